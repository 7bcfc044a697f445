package request

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// maxRewritten is the length of the longest root or path that a fix rewrites once for each of its slots.
const maxRewritten = 2000

// slot is a {{key}} or a :key in a URL, or a {key}, which is meant as one and never filled.
type slot struct {
	key        string
	in         *source.Value
	start, end int
	// certain is set where the text can be nothing but a slot that a parameter must fill.
	certain bool
}

func (s slot) text() string { return s.in.Str[s.start:s.end] }

func (s slot) hasColon() bool { return s.in.Str[s.start] == ':' }

func (s slot) hasSingleBraces() bool { return s.in.Str[s.start] == '{' && s.in.Str[s.start+1] != '{' }

func (c *checker) slotsIn(slots []slot, v *source.Value) []slot {
	text := v.Text()
	for p := range notation.Placeholders(text) {
		if p.Type == "" {
			slots = append(slots, slot{text[p.Start+2 : p.End-2], v, p.Start, p.End, c.knowsDeclared && !c.declared[text[p.Start+2:p.End-2]]})
		}
	}
	inQuery := false
	for i := range len(text) {
		inQuery = inQuery || text[i] == '?'
		if text[i] != ':' && text[i] != '{' {
			continue
		}
		end := i + 1
		for end < len(text) && (notation.IsAlphanumeric(text[end]) || text[end] == '_' || text[end] == '-' && text[i] == '{') {
			end++
		}
		if end == i+1 {
			continue
		}
		before, after, isName := text[max(i-1, 0):i], text[end:min(end+1, len(text))], text[i+1] > '9'
		if text[i] == ':' {
			// Elsewhere a colon is common in real URLs, as in /v1/models:list.
			standsAlone := (before == "/" || before == "=") && strings.Trim(after, "/?&") == ""
			slots = append(slots, slot{text[i+1 : end], v, i, end, standsAlone && isName})
		} else if before != "{" && after == "}" {
			// In a query, braces may be those of GraphQL or of a search language.
			slots = append(slots, slot{text[i+1 : end], v, i, end + 1, isName && !inQuery})
		}
	}
	return slots
}

// matchSlots matches a tool's insert parameters with the slots in its URL.
func (c *checker) matchSlots(t *tool, rootSlots []slot) {
	const maxRootSlots = 64 // each tool goes through them again
	slots := c.slotsIn(slices.Clip(rootSlots[:min(len(rootSlots), maxRootSlots)]), t.Path)
	filled := map[string]bool{}
	for _, s := range slots {
		if !s.hasSingleBraces() {
			filled[s.key] = false
		}
	}
	ambiguous := 0 // parameters that may be meant for any slot
	for _, p := range t.Parameters {
		key, location := p.Key.Text(), p.Location.Text()
		_, hasSlot := filled[key]
		switch {
		case location == "query" || location == "body":
		case hasSlot:
			filled[key] = true
			if t.keepsURL && location == "insert" {
				c.omission(t, p)
			}
		case key == "" || location != "insert" || c.reportSlotless(t, p):
			ambiguous++ // a key and a slot that do not match are one finding
		}
	}
	if !t.keepsURL {
		return
	}
	for _, s := range slots {
		if s.hasColon() && filled[s.key] && len(filled) > 1 {
			c.prefix(t, s)
		}
	}
	slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !s.certain || filled[s.key] && !s.hasSingleBraces() })
	if list := t.Value.Get("parameters"); len(slots) > ambiguous && list.Is(source.Array) && !list.Open {
		for _, s := range slots {
			c.reportUnfilled(t, s)
		}
	}
}

func (c *checker) reportUnfilled(t *tool, s slot) {
	c.hasUndeclared = true
	advice := ""
	if s.hasSingleBraces() {
		advice = "; expected " + source.Quote("{{"+s.key+"}}") + " and an insert parameter of that key"
	}
	c.Reportf(unfilledSlot, c.Within(s.in, s.start, s.end), "no insert parameter of tool %s fills the slot %s, so it is sent as it is written%s",
		source.Quote(t.Name), source.Quote(s.text()), advice)
}

// reportSlotless reports an insert parameter that has no slot, unless its value gets out in another
// way. It returns false if that way shows that the parameter is meant for no slot at all.
func (c *checker) reportSlotless(t *tool, p view.Parameter) bool {
	key, path := p.Key.Str, t.Path.Str
	canSearch := c.affords(t)
	switch {
	case !c.root.Known() && !c.Main.Lacks("root"), !canSearch && !expect.IsIdentifier(key):
		return true
	case canSearch && (hasColonSlot(path, key) || hasColonSlot(c.root.Text(), key)):
		return true
	case canSearch && t.insertsSlotFor(p):
		return false
	}
	single := "{" + key + "}"
	hasSingle := canSearch && t.keepsURL && strings.Contains(path, single)
	switch {
	case hasSingle:
	case t.Misreads(key), c.headerInputs[key], t.MayRead(key) && (isFromCaller(p) || t.MayBuildRequest() || strings.Contains(p.Value.Text(), "{{")):
		return false
	case t.MayBuildRequest() && (!t.keepsURL || !isFromCaller(p) || !isRequired(p)):
		if isFromCaller(p) {
			c.reportUnused(t, p)
		}
		return true
	}
	var fix []analysis.SuggestedFix
	if hasSingle && !strings.Contains(path, "{"+single) && !strings.Contains(path, single+"}") && !strings.Contains(path, "$"+single) && !c.TakesURLApart() {
		fix = c.Rewrite(t.Path, strings.ReplaceAll(path, single, "{"+single+"}"))
	}
	c.Fixf(noSlot, p.Key.Span, fix, "path %s has no slot for %s, so its value is dropped; expected %s in it", t.Path, p.Key, source.Quote("{{"+key+"}}"))
	return true
}

// insertsSlotFor reports whether an earlier insert parameter puts a parameter's slot into the URL.
func (t *tool) insertsSlotFor(p view.Parameter) bool {
	for _, earlier := range t.Parameters {
		if earlier.Entry == p.Entry {
			break
		}
		value := earlier.Value.Text()
		if earlier.Location.Text() == "insert" && (hasColonSlot(value, p.Key.Str) || strings.Contains(value, "{{"+p.Key.Str+"}}")) {
			return true
		}
	}
	return false
}

// hasColonSlot finds the :key slots that slotsIn cuts elsewhere, as in :sort-by or :lat_:lon.
func hasColonSlot(url, key string) bool {
	for {
		_, rest, found := strings.Cut(url, ":"+key)
		if !found || rest == "" || !notation.IsAlphanumeric(rest[0]) || strings.HasPrefix(rest[1:], ":") {
			return found
		}
		url = rest
	}
}

// prefix reports a :key slot whose start an earlier parameter with a shorter key replaces.
func (c *checker) prefix(t *tool, s slot) {
	if !c.affords(t) {
		return
	}
	for _, p := range t.Parameters {
		key := p.Key.Text()
		if p.Location.Text() != "insert" || key == "" || !strings.HasPrefix(s.key, key) {
			continue
		}
		if key != s.key {
			braces := "{{" + s.key + "}}"
			var fix []analysis.SuggestedFix
			if s.in == t.Path && len(s.in.Str) < maxRewritten && !c.TakesURLApart() {
				fix = c.Rewrite(s.in, s.in.Str[:s.start]+braces+s.in.Str[s.end:])
			}
			c.Fixf(slotPrefix, c.Within(s.in, s.start, s.end), fix, "the parameter %s also replaces the start of %s, so this sends %s; expected %s",
				p.Key, source.Quote(s.text()), source.Quote(t.pathWith("", "")), source.Quote(braces))
		}
		return
	}
}

// omission reports an insert parameter that a caller may leave out.
func (c *checker) omission(t *tool, p view.Parameter) {
	options := p.Z.Get("options").Elements()
	if len(options) == 0 || !isFromCaller(p) || isRequired(p) || !c.affords(t) {
		return
	}
	// A preRequest that reads the value may refuse the call.
	if t.MaySendParam(p.Key.Str) {
		return
	}
	sent := func() string { return source.Quote(t.pathWith(p.Key.Str, "undefined")) }
	if byDefault := notation.ConstraintOf(p.Z).Default; byDefault != nil {
		if slices.ContainsFunc(t.tests(), func(test *source.Value) bool { return test.Lacks(p.Key.Str) }) {
			c.Reportf(omittedInsert, byDefault.Span, "a test leaves %s out, and `flowmcp call` applies no default, so it sends %s", p.Key, sent())
		}
	} else if at := slices.IndexFunc(options, func(option *source.Value) bool { return option.Text() == "optional()" }); at >= 0 {
		c.Reportf(omittedInsert, options[at].Span, "a call that leaves %s out sends %s", p.Key, sent())
	}
}

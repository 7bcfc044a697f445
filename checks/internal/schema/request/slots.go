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

// slot is one in a root or a path.
type slot struct {
	notation.Slot
	in *source.Value
}

func (s slot) text() string { return s.in.Str[s.Start:s.End] }

func slotsIn(slots []slot, v *source.Value) []slot {
	for _, s := range notation.Slots(v.Text()) {
		slots = append(slots, slot{s, v})
	}
	return slots
}

// matchSlots matches a tool's insert parameters with the slots in its URL.
func (c *checker) matchSlots(t *tool, rootSlots []slot) {
	const maxRootSlots = 64 // each tool goes through them again
	slots := slotsIn(slices.Clip(rootSlots[:min(len(rootSlots), maxRootSlots)]), t.Path)
	if len(slots) == 0 && !slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return p.Location.Text() == "insert" }) {
		return
	}
	filled := map[string]bool{}
	for _, s := range slots {
		if s.Form != notation.SingleBraces {
			filled[s.Key] = false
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
		if s.Form == notation.Colon && filled[s.Key] && len(filled) > 1 {
			c.prefix(t, s)
		}
	}
	slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool {
		mayBeKey := s.Form == notation.Braces && !c.keys.Lacks(s.Key)
		return !s.Certain || mayBeKey || filled[s.Key] && s.Form != notation.SingleBraces
	})
	if list := t.Value.Get("parameters"); len(slots) > ambiguous && list.Is(source.Array) && !list.Open {
		for _, s := range slots {
			c.reportUnfilled(t, s)
		}
	}
}

func (c *checker) reportUnfilled(t *tool, s slot) {
	c.hasUndeclared = true
	advice := ""
	if s.Form == notation.SingleBraces {
		advice = "; expected " + source.Quote("{{"+s.Key+"}}") + " and an insert parameter of that key"
	}
	c.Reportf(unfilledSlot, c.Within(s.in, s.Start, s.End), "no insert parameter of tool %s fills the slot %s, so it is sent as it is written%s",
		source.Quote(t.Name), source.Quote(s.text()), advice)
}

// reportSlotless reports an insert parameter that has no slot, unless its value gets out in another
// way. It returns false if that way shows that the parameter is meant for no slot at all.
func (c *checker) reportSlotless(t *tool, p view.Parameter) bool {
	key, path := p.Key.Str, t.Path.Str
	canSearch := c.withinBudget(t)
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
	case hasSingle, t.Drops(key) && notation.IsFromCaller(p.Value) && isRequired(p):
	case t.Misreads(key), c.fillsHeader(key), t.MayRead(key) && (notation.IsFromCaller(p.Value) || t.MayBuildRequest() || notation.HasPlaceholder(p.Value.Text())):
		return false
	case t.MayBuildRequest() && (!t.keepsURL || !notation.IsFromCaller(p.Value) || !isRequired(p)):
		if notation.IsFromCaller(p.Value) {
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
		if earlier.Location.Text() == "insert" && notation.HasSlot(value, p.Key.Str) {
			return true
		}
	}
	return false
}

// hasColonSlot finds the :key slots that notation.Slots cuts elsewhere, as in :sort-by or :lat_:lon.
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
	if !c.withinBudget(t) {
		return
	}
	for _, p := range t.Parameters {
		key := p.Key.Text()
		if p.Location.Text() != "insert" || key == "" || !strings.HasPrefix(s.Key, key) {
			continue
		}
		if key != s.Key {
			braces := "{{" + s.Key + "}}"
			var fix []analysis.SuggestedFix
			if s.in == t.Path && len(s.in.Str) < maxRewritten && !c.TakesURLApart() {
				fix = c.Rewrite(s.in, s.in.Str[:s.Start]+braces+s.in.Str[s.End:])
			}
			c.Fixf(slotPrefix, c.Within(s.in, s.Start, s.End), fix, "the parameter %s also replaces the start of %s, so this sends %s; expected %s",
				p.Key, source.Quote(s.text()), source.Quote(t.pathWith("", "")), source.Quote(braces))
		}
		return
	}
}

// omission reports an insert parameter that a caller may leave out.
func (c *checker) omission(t *tool, p view.Parameter) {
	options := p.Z.Get("options").Elements()
	if len(options) == 0 || !notation.IsFromCaller(p.Value) || isRequired(p) || !c.withinBudget(t) {
		return
	}
	// A preRequest that reads the value may reject the call.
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

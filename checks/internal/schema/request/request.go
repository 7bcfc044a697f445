// Package request checks that FlowMCP can build a tool's request: that slots and insert parameters
// pair up, and that each placeholder has a value.
package request

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/notation"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a request.
var Check = expect.Check("request", "checks the slots and placeholders of a tool's request", run, []*rules.Rule{
	noSlot, unfilledSlot, undeclaredServerParam, undeclaredName, unsentBody,
})

type checker struct {
	*expect.Checker
	declared      map[string]bool // the server parameters
	knowsDeclared bool
}

func run(base *expect.Checker) {
	c := checker{Checker: base}
	c.declared, c.knowsDeclared = expect.Set(c.Main, "requiredServerParams")
	root := c.Main.Get("root")
	c.placeholders(root, false)
	rootSlots := c.slotsIn(nil, root)
	sentAsIs := false
	for i := range c.Tools {
		t := &c.Tools[i]
		asIs := !t.MayBuildRequest()
		c.placeholders(t.Path, false)
		for _, p := range t.Parameters {
			c.placeholders(p.Value, asIs)
			if method := t.Method.Text(); p.Location.Text() == "body" && (method == "GET" || method == "DELETE") {
				c.Reportf(unsentBody, p.Location.Span, "a %s request has no body, so FlowMCP does not send this parameter", method)
			}
		}
		sentAsIs = sentAsIs || asIs
		if asIs && t.Path.Text() != "" {
			c.matchSlots(t, rootSlots, root.Known() || c.Main.Lacks("root"))
		}
	}
	for _, header := range c.Main.Get("headers").Properties() {
		c.placeholders(header.Value, sentAsIs)
	}
}

// placeholders reports the server parameters in a value that are not declared, and, with
// includeBare, each {{NAME}} that is not one.
func (c checker) placeholders(v *source.Value, includeBare bool) {
	if !c.knowsDeclared || v.Text() == notation.UserParam {
		return
	}
	for p := range notation.Placeholders(v.Text()) {
		switch {
		case c.declared[p.Name]:
		case p.IsServerParam():
			c.Reportf(undeclaredServerParam, c.Within(v, p.Start, p.End), "the server parameter %s is not in requiredServerParams%s",
				source.Quote(p.Name), c.Hint(p.Name, maps.Keys(c.declared)))
		case includeBare && p.Type == "" && notation.IsWord(p.Name) && v.Str[p.Start:p.End] != notation.UserParam:
			c.Reportf(undeclaredName, c.Within(v, p.Start, p.End), "nothing fills %s; expected {{USER_PARAM}} or a name in requiredServerParams%s",
				source.Quote(v.Str[p.Start:p.End]), c.Hint(p.Name, maps.Keys(c.declared)))
		}
	}
}

// slot is a {{key}} or a :key in a URL.
type slot struct {
	key        string
	in         *source.Value
	start, end int
	// certain is set where the text can be nothing but a slot that a parameter must fill.
	certain bool
}

func (c checker) slotsIn(slots []slot, v *source.Value) []slot {
	text := v.Text()
	for p := range notation.Placeholders(text) {
		if p.Type == "" {
			slots = append(slots, slot{text[p.Start+2 : p.End-2], v, p.Start, p.End, c.knowsDeclared && !c.declared[p.Name]})
		}
	}
	for i := range len(text) {
		if text[i] != ':' {
			continue
		}
		end := i + 1
		for end < len(text) && (notation.IsAlphanumeric(text[end]) || text[end] == '_') {
			end++
		}
		// Elsewhere a colon is common in real URLs, as in /v1/models:list.
		isSegment := i > 0 && text[i-1] == '/' && (end == len(text) || text[end] == '/' || text[end] == '?')
		if end > i+1 {
			slots = append(slots, slot{text[i+1 : end], v, i, end, isSegment && text[i+1] > '9'})
		}
	}
	return slots
}

// matchSlots matches a tool's insert parameters with the slots in its URL.
func (c checker) matchSlots(t *view.Tool, rootSlots []slot, knowsRoot bool) {
	const maxRootSlots = 64 // each tool goes through them again
	slots := c.slotsIn(slices.Clip(rootSlots[:min(len(rootSlots), maxRootSlots)]), t.Path)
	filled := map[string]bool{}
	for _, s := range slots {
		filled[s.key] = false
	}
	var unmatched []*source.Value
	ambiguous := 0 // parameters that may be meant for any slot
	for _, p := range t.Parameters {
		key, location := p.Key.Text(), p.Location.Text()
		_, hasSlot := filled[key]
		switch {
		case location == "query" || location == "body":
		case hasSlot:
			filled[key] = true
		case key == "" || location != "insert":
			ambiguous++
		default:
			unmatched = append(unmatched, p.Key)
		}
	}
	// A key and a slot that do not match are one finding.
	ambiguous += len(unmatched)
	if knowsRoot {
		c.reportUnmatched(t, unmatched)
	}
	slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool { return !s.certain || filled[s.key] })
	if list := t.Value.Get("parameters"); len(slots) > ambiguous && list.Is(source.Array) && !list.Open {
		for _, s := range slots {
			c.Reportf(unfilledSlot, c.Within(s.in, s.start, s.end), "no insert parameter of tool %s fills the slot %s", source.Quote(t.Name), source.Quote(s.in.Str[s.start:s.end]))
		}
	}
}

func (c checker) reportUnmatched(t *view.Tool, unmatched []*source.Value) {
	const maxSearches = 64 // each reads the whole path
	for i, key := range unmatched {
		var fix []analysis.SuggestedFix
		if i < maxSearches {
			if hasColonSlot(t.Path.Str, key.Str) || hasColonSlot(c.Main.Get("root").Text(), key.Str) {
				continue
			}
			if single := "{" + key.Str + "}"; strings.Contains(t.Path.Str, single) && !strings.Contains(t.Path.Str, "{"+single) &&
				!strings.Contains(t.Path.Str, single+"}") && !strings.Contains(t.Path.Str, "$"+single) {
				fix = c.Rewrite(t.Path, strings.ReplaceAll(t.Path.Str, single, "{"+single+"}"))
			}
		} else if !expect.IsIdentifier(key.Str) {
			continue
		}
		c.Fixf(noSlot, key.Span, fix, "path %s has no slot for %s, so its value is dropped; expected %s in it", t.Path, key, source.Quote("{{"+key.Str+"}}"))
	}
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

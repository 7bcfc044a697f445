package request

import (
	"cmp"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// show gives what is sent for a parameter when a range of its value becomes empty: the path for an
// insert, and else the key with its value.
func (t *tool) show(p view.Parameter, gap source.Span) string {
	const reach = 24
	before, after := p.Value.Str[:gap.Start], p.Value.Str[gap.End:]
	if len(before) > reach {
		before = "…" // all of it, as the end of a token could not be told for one and masked
	}
	switch p.Location.Text() {
	case "insert":
		return t.pathWith(p.Key.Str, before+after)
	case "body":
		return "{ " + p.Key.Str + ": '" + before + after + "' }"
	}
	return p.Key.Str + "=" + before + after
}

// pathWith fills the path as FlowMCP does, with value for one key and an example for each other.
func (t *tool) pathWith(key, value string) string {
	const maxLength = 1000
	path := t.Path.Text()
	for _, p := range t.Parameters {
		if p.Location.Text() != "insert" || p.Key.Text() == "" || len(path) > maxLength {
			continue
		}
		text := value
		if p.Key.Str != key {
			text = t.example(p)
		}
		path = notation.Insert(path, p.Key.Str, text)
	}
	return path
}

// example is what the first test puts in a parameter's slot, or <key> where that is long or not known.
func (t *tool) example(p view.Parameter) string {
	const maxLength = 16
	text, anything := p.Value.Text(), "<"+p.Key.Str+">"
	if tests := t.tests(); text == notation.UserParam && len(tests) > 0 {
		given := tests[0].Get(p.Key.Str)
		text = given.Text()
		if given.Is(source.Number) {
			text = given.String()
		}
	}
	if len(text) > maxLength || notation.HasPlaceholder(text) {
		return anything
	}
	return cmp.Or(text, anything)
}

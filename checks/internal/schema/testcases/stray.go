package testcases

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// fixStray renames a key that no parameter takes in all of a tool's tests, if it is a typo, and else removes it.
func (in *inputs) fixStray(c *expect.Checker, t *view.Tool, m *mismatch) []analysis.SuggestedFix {
	var parts [][]analysis.SuggestedFix
	title := "remove " + source.Quote(m.key)
	isTypo := m.typo.Meant != "" && !slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return p.Key.Text() == m.key })
	if isTypo {
		title = "write " + source.Quote(m.typo.Meant)
	} else if isAwaited(c, t, m.key) {
		return nil
	}
	for _, test := range m.tests {
		switch {
		case isTypo:
			parts = append(parts, expect.RespellKey(c.File, test, m.typo))
		case slices.ContainsFunc(in.required, test.Lacks):
			return nil // it may be that value, under a wrong name
		case test.Get(m.key).Is(source.Object):
			return nil // it may be a part of the tool, behind a misplaced brace
		default:
			parts = append(parts, c.RemoveField("", test.Field(m.key)))
		}
	}
	return rules.Unsafe(expect.Combine(title, parts...))
}

// isAwaited reports whether a placeholder or a handler names a key. Then the test is right, and a parameter is missing.
func isAwaited(c *expect.Checker, t *view.Tool, key string) bool {
	slot := "{{" + key + "}}"
	if path := t.Path.Text(); strings.Contains(path, slot) || strings.Contains(path, ":"+key) {
		return true
	}
	if slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return strings.Contains(p.Value.Text(), slot) && p.Key.Text() != key }) {
		return true
	}
	return t.Handler != nil && slices.ContainsFunc(c.Code.Names, func(n source.Name) bool { return n.Role == source.Property && n.Text == key })
}

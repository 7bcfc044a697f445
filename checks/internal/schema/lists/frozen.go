package lists

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

const listChanged = "the handler changes a shared list, which FlowMCP has frozen; change a copy instead"

// Changes reports handlers that change a shared list.
var Changes = code.Traced(expect.Check("listchanges", "finds handlers that change a shared list", reportChanges, []*rules.Rule{frozen}))

// reportChanges finds handlers that change a list directly, through a constant that holds one, or where the trace follows it.
func reportChanges(c *expect.Checker) {
	factory := c.Exports.Get("handlers")
	if factory == nil || len(c.Main.Get("sharedLists").Elements()) == 0 {
		return
	}
	reported := map[int]bool{} // the offsets of the methods
	names := c.Code.In(factory.Span).Names
	aliased := map[int]bool{} // the offsets of the initial values that are a list, or a part of one
	for i, name := range names {
		isLists := name.Role == source.Bound && name.Text == "sharedLists" && name.Declaration == (source.Span{})
		if isLists && code.Marked(c.File.File, tree.Aliased, name.Span) {
			aliased[name.Span.Start] = true
		}
		if (isLists || aliased[name.Declaration.Start]) && code.Marked(c.File.File, tree.Mutated, name.Span) {
			c.Reportf(frozen, name.Span, listChanged)
			if code.Marked(c.File.File, tree.Receiver, name.Span) {
				method := slices.IndexFunc(names[i:], func(n source.Name) bool { return n.Called && builtin.ChangesArray(n.Text) })
				reported[names[i+method].Span.Start] = true
			}
		}
	}
	for _, f := range code.Of(c.Pass).Events {
		if f.Kind == flow.ListChanged && !reported[f.Span.Start] {
			c.Reportf(frozen, f.Span, listChanged)
		}
	}
}

package parameters

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

func reportEmptyEnum(c *expect.Checker, tool *view.Tool, p view.Parameter) {
	primitive, options := p.Z.Get("primitive"), p.Z.Get("options")
	var lists []*source.Value
	for _, option := range options.Elements() {
		if name, values, ok := notation.SplitCall(option.Text()); ok && name == "values" && !notation.IsBlankList(values) {
			lists = append(lists, option)
		}
	}
	if len(lists) == 0 {
		c.Reportf(emptyEnum, primitive.Span, "%s has no values, so it rejects every one; list them inside the parentheses", primitive)
		return
	}
	corrected := "enum" + strings.TrimPrefix(lists[0].Str, "values")
	var fix []analysis.SuggestedFix
	// An option that comes from a constant cannot be removed here.
	if len(lists) == 1 && options.Span.Contains(lists[0].Span) && !strings.ContainsAny(corrected, `['"`) {
		fix = moveValues(c, tool, p, lists[0], corrected)
	}
	c.Fixf(emptyEnum, primitive.Span, fix, "%s rejects every value, as FlowMCP ignores the option values(…); expected %s", primitive, source.Quote(corrected))
}

// moveValues writes the enum with its values. It also corrects the tests, and a default, that the enum would reject as numbers.
func moveValues(c *expect.Checker, tool *view.Tool, p view.Parameter, list *source.Value, enum string) []analysis.SuggestedFix {
	const title = "move the values into enum(…)"
	d := defaulted{c, tool, p, zod.Type{Constraint: notation.ConstraintOf(p.Z)}}
	_, d.z.Choices = notation.SplitPrimitive(enum)
	fix := expect.Combine(title, c.Rewrite(p.Z.Get("primitive"), enum), c.RemoveItem("", list))
	// No call has ever had this default: flowmcp call applies none, and the empty enum rejects it.
	if d.z.Default != nil && d.z.DefaultValue().Kind != source.String && p.Location.Text() != "insert" {
		if both := expect.Combine(title+", and leave the default to the API", fix, d.drop()); both != nil {
			fix = both
			fix[0].TextEdits = joinDeletions(fix[0].TextEdits)
		}
	}
	d.z.Complete(c, fix, tool.Value.Get("tests"), p.Key.Text())
	return fix
}

// joinDeletions makes one edit of two that overlap, as when neighbours are removed with the comma between them.
func joinDeletions(edits []analysis.TextEdit) (joined []analysis.TextEdit) {
	slices.SortFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Compare(a.Pos, b.Pos) })
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && edit.Pos < joined[last].End {
			joined[last].End = max(joined[last].End, edit.End)
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

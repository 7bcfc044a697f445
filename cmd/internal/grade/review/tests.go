package review

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules/source"
)

// withoutTests leaves out each list of tests that is plain data and stands in its tool or query.
// One that holds code stays, as does a constant, which other code may use too.
func withoutTests(text string) string {
	schema := view.Read(reuse.Module(text))
	tools := slices.Clone(schema.Tools)
	for _, resource := range schema.Resources {
		tools = append(tools, resource.Queries...)
	}
	var spans []source.Span
	for _, tool := range tools {
		field := tool.Value.Field("tests")
		if field == nil || !field.Value.Is(source.Array) || !isData(field.Value) {
			continue
		}
		span := field.Value.Span
		if span.Start >= field.KeySpan.End && strings.TrimSpace(text[field.KeySpan.End:span.Start]) == ":" {
			spans = append(spans, span)
		}
	}
	slices.SortFunc(spans, func(a, b source.Span) int { return a.Start - b.Start })
	var kept strings.Builder
	from := 0
	for _, span := range slices.Compact(spans) {
		kept.WriteString(text[from:span.Start])
		from = span.End
	}
	return kept.String() + text[from:]
}

// isData reports whether all of a value is known without running anything.
func isData(v *source.Value) bool {
	_, err := source.Hash8(v)
	return err == nil
}

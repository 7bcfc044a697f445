package rulestest_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/rulestest"
)

var draft = &rules.Rule{Code: "TEAM002", Name: "draft-name", Severity: rules.Warning}

var check = &rules.Check{
	Rules: []*rules.Rule{draft},
	Kinds: []catalog.Kind{catalog.Schema},
	Analyzer: &analysis.Analyzer{Name: "draft", Doc: "finds schemas that are named Draft", Run: func(pass *analysis.Pass) (any, error) {
		if name := rules.FileOf(pass).Exports.Get("main", "name"); name.Text() == "Draft" {
			draft.Reportf(pass, name.Span, "the schema is still named %s", name)
		}
		return nil, nil
	}},
}

func ExampleExpect() {
	var t *testing.T // the parameter of your test

	// The rule must report the marked range, and nothing else.
	rulestest.Expect(t, []*rules.Check{check}, "TEAM002", rules.Example{
		Path: "providers/tidewatch/tides.mjs",
		Text: "export const main = { name: «'Draft'» }",
	})
	// Without marks, it must report nothing.
	rulestest.Expect(t, []*rules.Check{check}, "TEAM002", rules.Example{
		Path: "providers/tidewatch/tides.mjs",
		Text: "export const main = { name: 'Tides' }",
	})
}

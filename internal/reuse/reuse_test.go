package reuse_test

import (
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

func TestOnlyARunOfBuiltInChecksReusesMemory(t *testing.T) {
	for _, builtIn := range []bool{false, true} {
		var kept *rules.File
		probe := &rules.Check{
			Rules: []*rules.Rule{{Code: "TEAM001", Severity: rules.Error}}, Kinds: []catalog.Kind{catalog.Schema},
			Analyzer: &analysis.Analyzer{Name: "probe", Doc: "keeps its file", Run: func(pass *analysis.Pass) (any, error) {
				kept = rules.FileOf(pass)
				return nil, nil
			}},
		}
		if builtIn {
			reuse.MarkBuiltIn(probe.Analyzer)
		}
		files := map[string]string{"providers/a/b.mjs": "export const main = {}"}
		linttest.Findings(t, linttest.Options(t, append(checks.All(), probe), files))
		if recycled := kept.Exports == nil; recycled != builtIn {
			t.Errorf("every check is built in: %v, but the file was recycled: %v", builtIn, recycled)
		}
	}
}

package rules_test

import (
	"fmt"
	"go/token"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
	"github.com/flowvet/flowvet/rules/source"
)

type tokenRange struct{ start, end token.Pos }

func (r tokenRange) Pos() token.Pos { return r.start }
func (r tokenRange) End() token.Pos { return r.end }

func TestReportingAsGoAnalysisDoes(t *testing.T) {
	for name, tt := range map[string]struct {
		report func(*analysis.Pass, tokenRange)
		want   string
	}{
		"Reportf":      {func(p *analysis.Pass, r tokenRange) { p.Reportf(r.start, "found") }, "«»'a'"},
		"ReportRangef": {func(p *analysis.Pass, r tokenRange) { p.ReportRangef(r, "found") }, "«'a'»"},
		"Report":       {func(p *analysis.Pass, r tokenRange) { p.Report(analysis.Diagnostic{Pos: r.start, End: r.end}) }, "«'a'»"},
		"own category": {func(p *analysis.Pass, r tokenRange) { p.Report(analysis.Diagnostic{Pos: r.start, Category: "style"}) }, "«»'a'"},
	} {
		t.Run(name, func(t *testing.T) {
			check := checkOf("BBB001", func(_ *rules.Rule, pass *analysis.Pass, file *rules.File) {
				at := file.Exports.Get("main").Span
				tt.report(pass, tokenRange{file.Pos(at.Start), file.Pos(at.End)})
			})
			// This check runs first, and its change to the pass must not reach the next.
			silences := checkOf("AAA001", func(_ *rules.Rule, pass *analysis.Pass, _ *rules.File) {
				pass.Report = func(analysis.Diagnostic) {}
			})
			rulestest.Expect(t, []*rules.Check{silences, check}, "BBB001", rules.Example{Path: schemaPath, Text: "export const main = " + tt.want})
		})
	}
}

func TestADiagnosticThatCannotBePlacedIsNamed(t *testing.T) {
	twoRules := checkOf("AAA001", func(_ *rules.Rule, pass *analysis.Pass, file *rules.File) { pass.Reportf(file.Pos(0), "found") })
	twoRules.Rules = append(twoRules.Rules, &rules.Rule{Code: "AAA002", Severity: rules.Error})
	for want, check := range map[string]*rules.Check{
		"has 2 rules": twoRules,
		`"ZZZ001" is in no check's Rules`: checkOf("AAA001", func(_ *rules.Rule, pass *analysis.Pass, _ *rules.File) {
			(&rules.Rule{Code: "ZZZ001"}).Reportf(pass, source.Span{}, "found")
		}),
		"must be in the file under check": checkOf("AAA001", func(_ *rules.Rule, pass *analysis.Pass, file *rules.File) {
			pass.Reportf(pass.Fset.AddFile(file.Path+".other", -1, 9).Pos(3), "found")
		}),
	} {
		result, err := lint.Run(linttest.Options(t, []*rules.Check{check}, map[string]string{schemaPath: "export const main = {}"}))
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Findings) > 0 || !strings.Contains(fmt.Sprint(result.Errors), want) {
			t.Errorf("%d findings and %v, want only an error with %q", len(result.Findings), result.Errors, want)
		}
	}
}

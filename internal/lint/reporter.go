package lint

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Reporter brings into a run what a command has found by other means, such as a live test or an evaluator.
// Its findings are then like any rule's: severity, config, suppressions, baseline, order and fixes apply.
type Reporter struct {
	// Codes are the rules that it reports. It is called for the kinds of file that their checks declare.
	Codes []string
	// Report is called once for each such file, and for several at a time.
	Report func(*Pass)
}

// Pass is one file's turn with a [Reporter].
type Pass struct {
	*rules.File
	GivenPath string                    // as the run's findings spell it
	Report    func(analysis.Diagnostic) // for a finding with fixes or related places
}

// Reportf reports a finding at a span of the file.
func (p *Pass) Reportf(code string, at source.Span, format string, args ...any) {
	p.Report(p.Diagnostic(code, at, format, args...))
}

// Diagnostic makes a finding for Report.
func (p *Pass) Diagnostic(code string, at source.Span, format string, args ...any) analysis.Diagnostic {
	return analysis.Diagnostic{Pos: p.Pos(at.Start), End: p.Pos(at.End), Category: code, Message: fmt.Sprintf(format, args...)}
}

// addTo gives the checks and one more, which calls the reporter, if there is one.
func (r *Reporter) addTo(checks []*rules.Check, asGiven func(path string) string) []*rules.Check {
	if r == nil {
		return checks
	}
	own := &rules.Check{Analyzer: &analysis.Analyzer{
		Name: "reporter", Doc: "reports what a command has found", Requires: []*analysis.Analyzer{rules.Input},
		Run: func(pass *analysis.Pass) (any, error) {
			file := rules.FileOf(pass)
			r.Report(&Pass{File: file, GivenPath: asGiven(file.Path), Report: pass.Report})
			return nil, nil
		},
	}}
	for _, check := range checks {
		for _, rule := range check.Rules {
			if slices.Contains(r.Codes, rule.Code) {
				own.Rules, own.Kinds = append(own.Rules, rule), append(own.Kinds, check.Kinds...)
				own.Broken = own.Broken || check.Broken
			}
		}
	}
	slices.Sort(own.Kinds)
	own.Kinds = slices.Compact(own.Kinds)
	return append(slices.Clone(checks), own)
}

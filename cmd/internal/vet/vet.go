// Package vet wraps the driver in one analyzer for go vet, where a pass is a Go package.
package vet

import (
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Analyzer checks a package's Go files and what they embed. go vet's cache is keyed on just those
// files, so a finding about any other would go stale.
func Analyzer(checks []*rules.Check) *analysis.Analyzer {
	a := &analysis.Analyzer{Name: "flowvet", Doc: "check the FlowMCP files that a package embeds"}
	level := a.Flags.String("severity", "warning", "the lowest severity to report: error, warning or info")
	a.Run = func(pass *analysis.Pass) (any, error) {
		lowest, ok := config.ParseSeverity(*level)
		if !ok {
			return nil, fmt.Errorf("-flowvet.severity is %q; expected error, warning or info", *level)
		}
		return nil, run(pass, checks, lowest)
	}
	return a
}

func run(pass *analysis.Pass, checks []*rules.Check, lowest rules.Severity) error {
	p := positions{fset: pass.Fset, files: map[string]*token.File{}}
	var paths []string
	for _, file := range pass.Files {
		in := pass.Fset.File(file.Pos())
		path, err := filepath.Abs(in.Name())
		if err != nil {
			return err
		}
		p.files[path] = in
		paths = append(append(paths, path), embedded(file, filepath.Dir(path))...)
	}
	if len(paths) == 0 {
		return nil
	}
	result, err := lint.Run(lint.Options{Checks: checks, Paths: paths})
	if err != nil {
		return err
	}
	byPath := map[string][]rules.Finding{}
	for _, f := range result.Findings {
		if f.Severity >= lowest {
			byPath[f.Path] = append(byPath[f.Path], f)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		// Given two fixes that overlap, go vet -fix fails and changes nothing.
		compatible := map[int]bool{}
		for _, i := range fix.Compatible(byPath[path]) {
			compatible[i] = true
		}
		for i, f := range byPath[path] {
			if !compatible[i] {
				f.Fixes = nil
			}
			pass.Report(p.diagnostic(&f))
		}
	}
	return errors.Join(result.Errors...)
}

// positions adds the files that findings are in to vet's file set.
type positions struct {
	fset  *token.FileSet
	files map[string]*token.File
}

func (p positions) pos(path string, at source.Position) token.Pos {
	if p.files[path] == nil {
		text, _ := os.ReadFile(path) // a file that cannot be read has its finding at its start
		p.files[path] = p.fset.AddFile(path, -1, len(text))
		if len(text) > 0 {
			p.files[path].SetLinesForContent(text)
		}
	}
	return p.files[path].Pos(at.Offset)
}

func (p positions) diagnostic(f *rules.Finding) analysis.Diagnostic {
	d := analysis.Diagnostic{
		Pos: p.pos(f.Path, f.Start), End: p.pos(f.Path, f.End), Category: f.Rule.Code, URL: f.Rule.Spec,
		Message: fmt.Sprintf("%s %s %s", f.Severity, f.Rule.Code, report.Safe(f.Message)),
	}
	for _, r := range f.Related {
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: p.pos(r.Path, r.Start), End: p.pos(r.Path, r.End), Message: report.Safe(r.Message)})
	}
	for _, offered := range f.Fixes {
		suggested := analysis.SuggestedFix{Message: offered.Title}
		for _, edit := range offered.Edits {
			suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: p.pos(f.Path, edit.Start), End: p.pos(f.Path, edit.End), NewText: []byte(edit.Text)})
		}
		d.SuggestedFixes = append(d.SuggestedFixes, suggested)
	}
	return d
}

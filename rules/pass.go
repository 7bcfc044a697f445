package rules

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// filePass runs the checks on one file.
type filePass struct {
	*driverRun
	*fileOutcome
	file       *File
	text       string
	readErr    error
	superseded bool
	parsed     bool // as the resolver would, so others may share it
	settings   *Settings

	pass     analysis.Pass // of the analyzer that is running
	onReport func(analysis.Diagnostic)
	readFile func(path string) ([]byte, error)
	paths    []string
	running  *analysis.Analyzer
	results  map[*analysis.Analyzer]any
	failed   map[*analysis.Analyzer]error
	own      *Locator
	others   map[string]*Locator
}

// scratch is the memory of one pass, which a worker uses again in its next batch.
type scratch struct {
	findings []Finding
	results  map[*analysis.Analyzer]any
}

// begin readies a parsed file for [filePass.run].
func (p *filePass) begin(scratch *scratch) {
	f := p.file
	if scratch.results == nil {
		scratch.results = make(map[*analysis.Analyzer]any, len(p.Checks))
	}
	p.findings, p.results = scratch.findings, scratch.results
	if p.Settings != nil {
		p.settings = p.Settings(f.Path)
	}
	if p.settings != nil {
		f.Options = p.settings.Options
	}
	f.fset = token.NewFileSet()
	f.own = f.fset.AddFile(f.Path, -1, len(f.Text))
	p.results[Input] = f
	p.paths, p.onReport = []string{f.Path}, p.report
	p.readFile = func(path string) ([]byte, error) {
		text, err := f.Resolver.Read(path)
		return []byte(text), err
	}
}

func (p *filePass) run(check *Check) {
	if !p.applies(check) {
		return
	}
	if err := p.analyze(check.Analyzer); err != nil {
		p.errors = append(p.errors, fmt.Errorf("rule %s (%s) failed on %s: %w", check.Analyzer.Name, codesOf(check), p.file.Path, err))
	}
}

// finish settles the findings, and keeps a copy of them that has just the right size.
func (p *filePass) finish(scratch *scratch) {
	f := p.file
	clear(p.results)
	p.mergeShared()
	if f.Kind != catalog.Script && !p.superseded {
		p.suppress()
	}
	Sort(p.findings)
	// A constant that is used twice is judged twice, at one place.
	p.findings = slices.CompactFunc(p.findings, func(a, b Finding) bool { return compare(&a, &b) == 0 })
	scratch.findings = p.findings[:0]
	p.findings = append([]Finding(nil), p.findings...)
	if p.Anchors {
		setAnchors(f.File, p.findings)
	}
	p.counted = f.Kind != catalog.Script || len(p.findings) > 0
	p.reads = f.Resolver.Reads()
}

func (p *filePass) applies(check *Check) bool {
	return check.Analyzer != nil && slices.Contains(check.Kinds, p.file.Kind) &&
		(check.Superseded || !p.superseded) && (check.Broken || !p.file.Broken()) &&
		slices.ContainsFunc(check.Rules, func(rule *Rule) bool { return p.settings.Severity(rule) != Off })
}

// analyze runs an analyzer once, after those that it requires. It fails if one of them does.
func (p *filePass) analyze(a *analysis.Analyzer) error {
	if _, done := p.results[a]; done || p.failed[a] != nil {
		return p.failed[a]
	}
	for _, required := range a.Requires {
		if required == Input {
			continue
		}
		if err := p.analyze(required); err != nil {
			return fmt.Errorf("%s: %w", required.Name, err)
		}
	}
	result, err := p.call(a)
	if err != nil {
		if p.failed == nil {
			p.failed = map[*analysis.Analyzer]error{}
		}
		p.failed[a] = err
		return err
	}
	p.results[a] = result
	return nil
}

func codesOf(check *Check) string {
	codes := make([]string, len(check.Rules))
	for i, rule := range check.Rules {
		codes[i] = rule.Code
	}
	return strings.Join(codes, ", ")
}

func (p *filePass) call(a *analysis.Analyzer) (_ any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	p.running = a
	// This undoes what the last analyzer changed, such as a wrapped Report.
	p.pass = analysis.Pass{Analyzer: a, Fset: p.file.fset, OtherFiles: p.paths, ResultOf: p.results, Report: p.onReport, ReadFile: p.readFile}
	return a.Run(&p.pass)
}

// add records a finding and returns it, or nil if its rule is off.
func (p *filePass) add(rule *Rule, at source.Span, message string) *Finding {
	severity := p.settings.Severity(rule)
	if severity == Off {
		return nil
	}
	f := p.locator().Finding(rule, at, message)
	f.Severity = severity
	p.findings = append(p.findings, f)
	return &p.findings[len(p.findings)-1]
}

// locator makes the findings of the file under check.
func (p *filePass) locator() *Locator {
	if p.own == nil {
		p.own = newLocator(p.file.Path, p.file.Text, secret.FindOnce(&p.file.Secrets, p.file.Text))
	}
	return p.own
}

// locate places a span of any file.
func (p *filePass) locate(path string, at source.Span) Location {
	if path == p.file.Path {
		return p.locator().locate(at)
	}
	if p.others[path] == nil {
		text, _ := p.file.Resolver.Read(path) // if it cannot be read, the place is its start
		if p.others == nil {
			p.others = map[string]*Locator{}
		}
		p.others[path] = newLocator(path, text, nil) // none of its text is shown
	}
	return p.others[path].locate(at)
}

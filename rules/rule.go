// Package rules is flowvet's engine. A check is a go/analysis analyzer whose pass is one file; the
// [Driver] runs the checks over many files and turns their diagnostics into findings.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Severity ranks a finding.
type Severity uint8

// A rule that is Off reports nothing until the config or --select turns it on.
const (
	Off Severity = iota
	Info
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"off", "info", "warning", "error"}[s] }

// Rule is all there is to say about one kind of fault. The explain command, the rule pages, SARIF
// help and editor links come from it, and tests run its examples.
type Rule struct {
	Code     string // capital letters and three digits
	Name     string // the fault, in kebab case
	Severity Severity
	Summary  string // one sentence: what is wrong
	Help     string // one sentence: what to do
	Why      string // a short paragraph of Markdown: why it matters, and where the rule stops
	Spec     string // URL of the chapter that it comes from, if any
	Fixable  bool   // some of its findings carry a safe fix
	// UnsafeFixable says that some of its findings carry a fix that is marked [Unsafe].
	UnsafeFixable bool
	// OptIn says that the Severity of your own rule is Off on purpose. Off is also the zero value,
	// so without OptIn the command warns that the rule has no Severity.
	OptIn bool
	// Formerly has the codes under which some of its findings were once reported, at the same place.
	// A suppression comment, a baseline entry, a config key or a flag with such a code covers them too.
	Formerly []string

	Bad, Good Example
}

// Example is a file that a rule is shown and tested with.
type Example struct {
	Path string // relative to a root, with slashes
	// Text is what a reader is shown. In a bad example, « and » stand around each reported range.
	Text string
	// The file is Base with Text in place of the first Replaces, or Text alone if Base is empty.
	Base, Replaces string
	With           map[string]string // the other files, by path
}

// Check is an analyzer and the rules that it reports. The analyzer gets its file from [FileOf].
// It reports with [Rule.Reportf]; if the check has one rule, pass.Reportf and its kin do as well.
type Check struct {
	Analyzer *analysis.Analyzer // nil for rules that something other than the driver reports
	Rules    []*Rule
	Kinds    []catalog.Kind // the files that it runs on
	// Superseded also runs it on snapshots and entries that have a newer one. Nobody can edit
	// those, so only rules about their names and hashes should. Such an entry is not even read.
	Superseded bool
	// Broken also runs it on files that did not parse.
	Broken bool
}

// Of lists the rules of some checks, sorted by code.
func Of(checks []*Check) []*Rule {
	var all []*Rule
	for _, check := range checks {
		all = append(all, check.Rules...)
	}
	slices.SortFunc(all, func(a, b *Rule) int { return strings.Compare(a.Code, b.Code) })
	return slices.Compact(all)
}

// Reportf reports a finding at a span of the pass's file.
func (r *Rule) Reportf(pass *analysis.Pass, at source.Span, format string, args ...any) {
	pass.Report(r.Diagnostic(pass, at, format, args...))
}

// Diagnostic makes a finding to report with pass.Report, once its fixes or related places are set.
func (r *Rule) Diagnostic(pass *analysis.Pass, at source.Span, format string, args ...any) analysis.Diagnostic {
	f := FileOf(pass)
	return analysis.Diagnostic{Pos: f.Pos(at.Start), End: f.Pos(at.End), Category: r.Code, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether a word is the rule's name or its code, in any case and with or without a dash.
func (r *Rule) Is(word string) bool {
	return word == r.Name || strings.EqualFold(strings.Replace(word, "-", "", 1), r.Code)
}

// Family is the letters of the rule's code.
func (r *Rule) Family() string { return strings.TrimRight(r.Code, "0123456789") }

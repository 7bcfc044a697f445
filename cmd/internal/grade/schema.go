package grade

import (
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/source"
)

// Schema is one schema of a run.
type Schema struct {
	island.MemberState // at the start, but for its Node, which is the latest
	Stop               Stop
	// Notes name what was not called or not checked, and what only warns.
	Notes []string

	text    string
	version string
	facts   facts
	tests   *live.Schema
	review  *review.Schema

	eligibility, testing, grading *Step // nil if it is left as it is

	verdicts []evaluator.Verdict
	calls    *live.Plan
	pretest  *pretest // the newest of today's file
}

// Steps lists the schema's steps, in their order.
func (s *Schema) Steps() []*Step {
	if s.grading == nil {
		return nil
	}
	return []*Step{s.eligibility, s.testing, s.grading}
}

// gradedHere reports whether the schema has its grade from flowvet, and so from working live tests.
func (s *Schema) gradedHere() bool {
	return s.Status.HasGrade() && s.Own.Stored.Entry.RestsOn(s.Digest)
}

func (s *Schema) toolNames() []string {
	names := make([]string, len(s.tests.Tools))
	for i, tool := range s.tests.Tools {
		names[i] = tool.Name
	}
	return names
}

func (s *Schema) unitOf(tool string) island.Unit {
	unit := s.Unit()
	unit.Name = tool
	return unit
}

// Entries is its grading, of this run or an earlier one: each tool's entry, and then its own. A veto is not a grading.
func (s *Schema) Entries() []NamedEntry {
	if s.grading == nil || s.grading.Entry() == nil || s.grading.Entry().IsVeto() {
		return nil
	}
	return s.grading.Entries
}

func (s *Schema) named(entry *grading.Entry) NamedEntry {
	if entry.Area == grading.SingleTest {
		return NamedEntry{stepName(entry.Area, entry.Record.Tool), entry, s.unitOf(entry.Record.Tool)}
	}
	return NamedEntry{stepName(entry.Area, s.ID), entry, s.Unit()}
}

// toolNamedIn finds the tool that a hint's target, such as tools.getTides.tests, is about. The longest name wins.
func (s *Schema) toolNamedIn(target string) string {
	target = strings.TrimPrefix(strings.TrimPrefix(target, "main."), "tools.")
	named := ""
	for _, tool := range s.tests.Tools {
		if len(tool.Name) > len(named) && strings.HasPrefix(target+".", tool.Name+".") {
			named = tool.Name
		}
	}
	return named
}

// facts is what code reads from a schema's text for its grading.
type facts struct {
	declaresOutput map[string]bool
	repeated       []string // the names that more than one tool has
	libraries      []string
}

func readFacts(file *source.File) facts {
	schema := view.Read(file)
	f := facts{declaresOutput: map[string]bool{}}
	for _, tool := range schema.Tools {
		if _, seen := f.declaresOutput[tool.Name]; seen {
			f.repeated = append(f.repeated, tool.Name)
		}
		f.declaresOutput[tool.Name] = tool.Value.Get("output") != nil
	}
	for _, library := range schema.Main.Get("requiredLibraries").Elements() {
		f.libraries = append(f.libraries, library.Text())
	}
	return f
}

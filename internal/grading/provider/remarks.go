package provider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/grader"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Remark is one thing that the summary and the findings both have to say. Its Message may quote a
// catalog, an API or an evaluator, and has yet to be made safe for a terminal.
type Remark struct {
	Code    string // one of the grader's
	Message string

	path, tool, field string
}

// Remarks lists the stops, and each grading's caps, unscored questions, low scores and hints.
func (o *Outcome) Remarks() []Remark {
	var remarks []Remark
	for _, s := range o.Schemas {
		if s.Stop != "" {
			remarks = append(remarks, Remark{Code: grader.Stopped, path: s.Path, Message: s.ID + " is " + string(s.Status) + ": " + s.Stop})
		}
		for _, entry := range s.Entries {
			name := s.ID
			if entry.Area == grading.SingleTest {
				name = "the tool " + entry.Record.Tool + " of " + s.ID
			}
			remarks = append(remarks, remarksOn(entry.Entry, name, Remark{path: s.Path, tool: entry.Record.Tool})...)
			if entry.Area != grading.SingleTest { // the schema's entry has its tools' hints too
				remarks = append(remarks, hintsOf(entry.Entry, name, s.Path, s.toolNamedIn)...)
			}
		}
	}
	for _, n := range o.Namespaces {
		remarks = append(remarks, n.stops...)
		for _, part := range n.Parts() {
			if entry := part.Stored.Entry; part.Status.HasGrade() && entry.Record != nil {
				path := cmp.Or(part.Path, n.schemas[0].Path)
				remarks = append(remarks, remarksOn(entry, n.PartName(part), Remark{path: path})...)
				remarks = append(remarks, hintsOf(entry, n.PartName(part), path, func(string) string { return "" })...)
			}
		}
	}
	for i := range remarks {
		remarks[i].Message = evaluator.DefuseMarker(remarks[i].Message)
	}
	return remarks
}

func remarksOn(entry *grading.Entry, name string, at Remark) []Remark {
	var remarks []Remark
	add := func(code, field, format string, args ...any) {
		remarks = append(remarks, Remark{Code: code, Message: fmt.Sprintf(format, args...), path: at.path, tool: at.tool, field: field})
	}
	for _, limit := range entry.Limits() {
		if limit.Grade != grading.Autonomous.MaxGrade() { // no provider gets more, as the summary says once
			add(grader.Capped, "", "%s is %s", name, limit)
		}
	}
	for _, answer := range entry.Gradings {
		question, _ := entry.Area.Question(answer.QuestionID)
		what, why := entry.Area.Describe(answer.QuestionID), evaluator.OneLine(answer.Reasoning)
		alone, _ := grading.Aggregate([]grading.Weighted{{Score: answer.Score, Weight: 1}}, grading.GroupBound, "") // the weight is valid
		unscored := answer.Determinism == grading.NonDeterministic || answer.NAReason == grading.NABlockedByPrecondition
		if alone.Grade.Status() == grading.Graded {
			add(grader.LowScore, question.Field, "%s scores %s on %s: %s", name, answer.Score, what, why)
		} else if alone.Grade == "" && unscored {
			add(grader.Unscored, question.Field, "%s has no score on %s: %s", name, what, why)
		}
	}
	return remarks
}

func hintsOf(entry *grading.Entry, name, path string, toolOf func(target string) string) []Remark {
	var remarks []Remark
	for _, priority := range []string{"high", "medium", "low"} {
		for _, hint := range entry.Record.ImprovementHints {
			if hint.Priority == priority {
				target := hint.TargetField
				remarks = append(remarks, Remark{
					Code: grader.Hint, path: path, tool: toolOf(target), field: target[strings.LastIndex(target, ".")+1:],
					Message: fmt.Sprintf("%s priority, %s, %s: %s", priority, name, evaluator.OneLine(target), evaluator.OneLine(hint.Suggestion)),
				})
			}
		}
	}
	return remarks
}

// Findings puts the remarks on the files, tools and keys that they concern.
func (o *Outcome) Findings(checks []*rules.Check, anchors bool) (*lint.Result, error) {
	byPath := map[string][]Remark{}
	for _, remark := range o.Remarks() {
		if remark.path != "" {
			byPath[remark.path] = append(byPath[remark.path], remark)
		}
	}
	if len(byPath) == 0 {
		return &lint.Result{Result: &rules.Result{Files: len(o.Schemas)}}, nil
	}
	const family = "JDG"
	report := func(pass *analysis.Pass, byCode map[string]*rules.Rule) {
		file := rules.FileOf(pass)
		schema := view.Read(file.File)
		for _, remark := range lint.ForFile(byPath, file) {
			byCode[remark.Code].Reportf(pass, remark.locate(schema), "%s", remark.Message)
		}
	}
	return lint.Run(lint.Options{
		Checks: lint.Activate(checks, family, []*analysis.Analyzer{rules.Input}, report),
		Paths:  slices.Sorted(maps.Keys(byPath)), Select: []string{family}, NoBaseline: true, Anchors: anchors,
	})
}

func (r Remark) locate(schema *view.Schema) source.Span {
	for _, tool := range schema.Tools {
		if tool.Name != r.tool {
			continue
		}
		if field := tool.Value.Field(r.field); field != nil {
			return field.KeySpan
		}
		return tool.NameSpan
	}
	if field := cmp.Or(schema.Main.Field(r.field), schema.Main.Field("namespace")); field != nil {
		return field.KeySpan
	}
	return source.Span{}
}

package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Remarks lists the stops, and each grading's caps, unscored questions, low scores and hints.
func (o *ProviderOutcome) Remarks() []Remark {
	var remarks []Remark
	for _, s := range o.Schemas {
		if s.Stop != "" {
			remarks = append(remarks, Remark{Code: Stopped, Path: s.Path, Message: s.ID + " is " + string(s.Status) + ": " + s.Stop})
		}
		for _, entry := range s.Entries {
			name := s.ID
			if entry.Area == grading.SingleTest {
				name = "the tool " + entry.Record.Tool + " of " + s.ID
			}
			remarks = append(remarks, remarksOn(entry.Entry, name, Remark{Path: s.Path, Part: entry.Record.Tool})...)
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
				remarks = append(remarks, remarksOn(entry, n.PartName(part), Remark{Path: path})...)
				remarks = append(remarks, hintsOf(entry, n.PartName(part), path, func(string) string { return "" })...)
			}
		}
	}
	return Defused(remarks)
}

func remarksOn(entry *grading.Entry, name string, at Remark) []Remark {
	var remarks []Remark
	add := func(code, field, format string, args ...any) {
		remarks = append(remarks, Remark{Code: code, Message: fmt.Sprintf(format, args...), Path: at.Path, Part: at.Part, Field: field})
	}
	for _, limit := range entry.Limits() {
		if limit.Grade != grading.Autonomous.MaxGrade() { // no provider gets more, as the summary says once
			add(Capped, "", "%s is %s", name, limit)
		}
	}
	for _, answer := range entry.Gradings {
		question, _ := entry.Area.Question(answer.QuestionID)
		what, why := entry.Area.Describe(answer.QuestionID), evaluator.OneLine(answer.Reasoning)
		_, scored := answer.Score.Points()
		scoreExpected := answer.Determinism == grading.NonDeterministic || answer.NAReason == grading.NABlockedByPrecondition
		if answer.Score.IsLow() {
			add(LowScore, question.Field, "%s scores %s on %s: %s", name, answer.Score, what, why)
		} else if !scored && scoreExpected {
			add(Unscored, question.Field, "%s has no score on %s: %s", name, what, why)
		}
	}
	return remarks
}

func hintsOf(entry *grading.Entry, name, path string, toolOf func(target string) string) []Remark {
	var remarks []Remark
	for _, priority := range Priorities {
		for _, hint := range entry.Record.ImprovementHints {
			if hint.Priority == priority {
				target := hint.TargetField
				remarks = append(remarks, Remark{
					Code: Hint, Path: path, Part: toolOf(target), Field: target[strings.LastIndex(target, ".")+1:],
					Message: HintMessage(name, hint),
				})
			}
		}
	}
	return remarks
}

// Findings puts the remarks on the files, tools and keys that they concern.
func (o *ProviderOutcome) Findings(checks []*rules.Check, anchors bool) (*lint.Result, error) {
	remarks := o.Remarks()
	if !slices.ContainsFunc(remarks, func(r Remark) bool { return r.Path != "" }) {
		return &lint.Result{Result: &rules.Result{Files: len(o.Schemas)}}, nil
	}
	return Report(lint.Options{Checks: checks, Anchors: anchors}, remarks, locateInSchema)
}

func locateInSchema(file *rules.File, r Remark) source.Span {
	schema := view.Read(file.File)
	for _, tool := range schema.Tools {
		if tool.Name != r.Part {
			continue
		}
		if field := tool.Value.Field(r.Field); field != nil {
			return field.KeySpan
		}
		return tool.NameSpan
	}
	if field := cmp.Or(schema.Main.Field(r.Field), schema.Main.Field("namespace")); field != nil {
		return field.KeySpan
	}
	return source.Span{}
}

func describeFindings(findings []rules.Finding) string {
	described := make([]string, len(findings))
	for i, f := range findings {
		described[i] = fmt.Sprintf("%s at line %d, %s", f.Rule.Code, f.Start.Line, f.Message)
	}
	return listOf(described)
}

// listOf keeps a list short enough for one line of output.
func listOf(items []string) string {
	const shown = 2
	if len(items) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(items[:shown], "; "), len(items)-shown)
	}
	return strings.Join(items, "; ")
}

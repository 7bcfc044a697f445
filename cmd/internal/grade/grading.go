package grade

import (
	"context"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// judged holds the evaluator's answers on a schema, which are new or come from its earlier entries.
type judged struct {
	tools     map[string][]grading.Grading
	schema    []grading.Grading
	hints     []grading.Hint
	iteration int
}

func (r *providerRun) planGrading(s *Schema) {
	step := s.grading
	step.Decide = func() (evaluator.State, error) { return r.decideGrading(s) }
	step.Build = func() (*evaluator.Request, error) { return r.schemaRequest(s) }
	step.Call = evaluator.NewCall(evaluator.JudgeBundle, func(reply evaluator.Bundle) error {
		run := r.entryRun(s, reply.Model)
		run.Iteration = step.Request.Iteration
		answers := judged{tools: map[string][]grading.Grading{}, hints: reply.Hints, iteration: run.Iteration}
		for _, answer := range reply.Answers {
			id, tool, isTools := strings.Cut(answer.QuestionID, "@")
			answer.QuestionID = id
			if isTools {
				answers.tools[tool] = append(answers.tools[tool], run.Judged(grading.SingleTest, answer))
			} else {
				answers.schema = append(answers.schema, run.Judged(grading.ToolsAggregateSchema, answer))
			}
		}
		if veto := reply.Veto; veto != nil {
			record := grading.Record{Digest: s.Digest, ImprovementHints: reply.Hints, Pretest: s.pretest.name}
			return r.reject(s, step, run.Veto(answers.schema, record, veto.TriggeredBy, veto.Evidence, veto.Reasoning, run.Evaluator))
		}
		return r.storeGrading(s, answers)
	})
}

func (r *providerRun) decideGrading(s *Schema) (evaluator.State, error) {
	earlier := r.earlierEntries(s)
	testsToCome := s.testing.State == evaluator.Due // in a dry run
	if !testsToCome {
		switch green, err := r.judgeTests(s); {
		case err != nil || s.Stop != "":
			return evaluator.Excluded, err
		case !green:
			s.Entries = earlier
			return evaluator.Current, nil
		}
	}
	if earlier == nil || r.forces(s.grading) {
		return evaluator.Due, nil
	}
	own := earlier[len(earlier)-1]
	if !testsToCome && s.gradedHere() && s.Own.Stored.Entry.GradingID == own.GradingID && own.Record.Pretest == s.pretest.name {
		s.Entries = earlier
		return evaluator.Current, nil
	}
	// The text is the same, so its judged answers hold. Only what code answers from the tests may differ.
	answers := judged{tools: map[string][]grading.Grading{}, schema: own.JudgedAnswers(), hints: own.Record.ImprovementHints, iteration: own.Record.Iteration}
	for i, tool := range s.tests.Tools {
		answers.tools[tool.Name] = earlier[i].JudgedAnswers()
	}
	s.grading.Work = func(context.Context) (func() error, error) {
		return func() error { return r.storeGrading(s, answers) }, nil
	}
	return evaluator.Due, nil
}

// earlierEntries finds a whole grading of today's text by today's rubric: each tool's entry, and then the schema's.
func (r *providerRun) earlierEntries(s *Schema) []NamedEntry {
	var entries []NamedEntry
	find := func(area grading.Area, tool string) bool {
		for stored := range r.view.History(s.unitOf(tool), area) {
			entry := stored.Entry
			if entry != nil && entry.IsVeto() {
				return false
			}
			if entry.RestsOn(s.Digest) && !entry.Blocked {
				entries = append(entries, s.named(entry))
				return !entry.FromOlderRubric() && entry.HasJudgment()
			}
		}
		return false
	}
	for _, tool := range s.tests.Tools {
		if !find(grading.SingleTest, tool.Name) {
			return nil
		}
	}
	if !find(grading.ToolsAggregateSchema, "") {
		return nil
	}
	return entries
}

// iterationAfter numbers the next grading of the text with this digest.
func iterationAfter(history grading.History, digest string) int {
	for stored := range history {
		if entry := stored.Entry; entry != nil && !entry.Blocked {
			if entry.RestsOn(digest) {
				return grading.SameIteration(entry)
			}
			return grading.NextIteration(entry)
		}
	}
	return 1
}

// storeGrading writes the tools' entries, and last the schema's, which alone can make it stable.
func (r *providerRun) storeGrading(s *Schema, answers judged) error {
	run, facts := r.entryRun(s, ""), s.facts
	run.Iteration = answers.iteration
	merge := func(area grading.Area, decided []grading.Answer, judged []grading.Grading) []grading.Grading {
		var gradings []grading.Grading
		for _, answer := range decided {
			gradings = append(gradings, run.Decided(area, answer))
		}
		return append(gradings, judged...) // of two answers to a question, the later counts
	}
	var entries []island.ProviderEntry
	var parts []grading.PartGrade
	for _, tool := range s.tests.Tools {
		record := grading.Record{Digest: s.Digest, Tool: tool.Name, TestDepth: live.TestDepth(0), Pretest: s.pretest.name}
		record.ImprovementHints = slices.DeleteFunc(slices.Clone(answers.hints), func(hint grading.Hint) bool { return s.toolNamedIn(hint.TargetField) != tool.Name })
		if evidence := s.pretest.Tools[tool.Name]; evidence != nil {
			record.TestDepth = evidence.TestDepth
		}
		entry, err := run.Entry(grading.SingleTest, merge(grading.SingleTest, s.decideTool(tool.Name), answers.tools[tool.Name]), record, nil)
		if err != nil {
			return err
		}
		entries = append(entries, island.ProviderEntry{Unit: s.unitOf(tool.Name), Entry: entry})
		parts = append(parts, grading.PartGrade{Name: "the tool " + tool.Name, Grade: entry.Grade})
	}
	record := grading.Record{Digest: s.Digest, ImprovementHints: answers.hints, Pretest: s.pretest.name}
	entry, err := run.Entry(grading.ToolsAggregateSchema, merge(grading.ToolsAggregateSchema, decideSchema(facts), answers.schema), record, parts)
	if err != nil {
		return err
	}
	entries = append(entries, island.ProviderEntry{Unit: s.Unit(), Entry: entry})
	if err := r.store(entries...); err != nil {
		return err
	}
	s.Entries = nil
	for _, stored := range entries {
		s.Entries = append(s.Entries, s.named(stored.Entry))
	}
	s.grading.Stored = s.Entries
	s.Node = grading.Node{Status: entry.Status, Grade: entry.Grade, NormalizedScore: entry.NormalizedScore}
	r.noteStored(s.grading)
	return nil
}

package grade

import (
	"context"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
)

// judged holds the evaluator's answers on a schema, which are new or come from its earlier entries.
type judged struct {
	tools     map[string][]grading.Grading
	schema    []grading.Grading
	hints     []grading.Hint
	iteration int
}

func (r *run) planGrading(s *Schema) {
	s.grading.Decide = func() (evaluator.State, error) { return r.decideGrading(s) }
	s.grading.Build = func() (*evaluator.Request, error) { return r.schemaRequest(s) }
	s.grading.Call = evaluator.NewCall(evaluator.JudgeBundle, func(reply evaluator.Bundle) error { return r.storeReply(s, reply) })
}

func (r *run) schemaBuilder(s *Schema, area grading.Area, model string) grading.Builder {
	b := r.builder(area, model)
	b.Group, b.SchemaID, b.Hash, b.Version, b.Record.Digest = s.Unit().Namespace, s.ID, string(s.SchemaHash), s.version, s.Digest
	return b
}

// storeReply stores the evaluator's veto, or else the grading.
func (r *run) storeReply(s *Schema, reply evaluator.Bundle) error {
	ofTool, ofSchema := r.schemaBuilder(s, grading.SingleTest, reply.Model), r.schemaBuilder(s, grading.ToolsAggregateSchema, reply.Model)
	answers := judged{tools: map[string][]grading.Grading{}, hints: reply.Hints, iteration: s.grading.Request.Iteration}
	for _, answer := range reply.Answers {
		id, tool, isTools := strings.Cut(answer.QuestionID, "@")
		answer.QuestionID = id
		if isTools {
			answers.tools[tool] = append(answers.tools[tool], ofTool.Judged(answer)...)
		} else {
			answers.schema = append(answers.schema, ofSchema.Judged(answer)...)
		}
	}
	veto := reply.Veto
	if veto == nil {
		return r.storeGrading(s, answers)
	}
	ofSchema.Record = s.record(answers)
	if err := r.store(s.grading, s.named(ofSchema.Veto(answers.schema, veto.TriggeredBy, veto.Evidence, veto.Reasoning, ofSchema.Evaluator))); err != nil {
		return err
	}
	s.reject(veto.TriggeredBy, veto.Evidence)
	return nil
}

func (s *Schema) record(answers judged) grading.Record {
	return grading.Record{Digest: s.Digest, Iteration: answers.iteration, ImprovementHints: answers.hints, Pretest: s.pretest.name}
}

func (r *run) decideGrading(s *Schema) (evaluator.State, error) {
	earlier := r.earlierEntries(s)
	testsToCome := s.testing.State == evaluator.Due // in a dry run
	if !testsToCome {
		switch green, err := r.applyTests(s); {
		case err != nil || s.Stop.Stopped():
			return evaluator.Excluded, err
		case !green:
			s.grading.Entries = earlier
			return evaluator.Current, nil
		}
	}
	if earlier == nil || r.forces(s.grading.Name) {
		return evaluator.Due, nil
	}
	own := earlier[len(earlier)-1]
	if !testsToCome && s.gradedHere() && s.Own.Stored.Entry.GradingID == own.GradingID && own.Record.Pretest == s.pretest.name {
		s.grading.Entries = earlier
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
func (r *run) earlierEntries(s *Schema) []NamedEntry {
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
func (r *run) storeGrading(s *Schema, answers judged) error {
	whole := r.schemaBuilder(s, grading.ToolsAggregateSchema, "")
	whole.Record = s.record(answers)
	var entries []NamedEntry
	for _, tool := range s.tests.Tools {
		b := r.schemaBuilder(s, grading.SingleTest, "")
		b.Record = s.record(answers)
		b.Record.Tool, b.Record.TestDepth = tool.Name, live.TestDepth(0)
		b.Record.ImprovementHints = slices.DeleteFunc(slices.Clone(answers.hints), func(hint grading.Hint) bool { return s.toolNamedIn(hint.TargetField) != tool.Name })
		if evidence := s.pretest.Tools[tool.Name]; evidence != nil {
			b.Record.TestDepth = evidence.TestDepth
		}
		entry, err := b.Entry(s.decideTool(tool.Name), answers.tools[tool.Name])
		if err != nil {
			return err
		}
		entries = append(entries, s.named(entry))
		whole.Parts = append(whole.Parts, grading.PartGrade{Name: "the tool " + tool.Name, Grade: entry.Grade})
	}
	entry, err := whole.Entry(decideSchema(s.facts), answers.schema)
	if err != nil {
		return err
	}
	if err := r.store(s.grading, append(entries, s.named(entry))...); err != nil {
		return err
	}
	s.Node = grading.Node{Status: entry.Status, Grade: entry.Grade, NormalizedScore: entry.NormalizedScore}
	return nil
}

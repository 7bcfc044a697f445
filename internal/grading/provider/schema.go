package provider

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/prompt"
	"github.com/flowvet/flowvet/internal/live"
	"github.com/flowvet/flowvet/rules/source"
)

const naToolType = "not-applicable-to-tool-type"

// judged holds the evaluator's answers on a schema, which are new or come from its earlier entries.
type judged struct {
	tools     map[string][]grading.Grading
	schema    []grading.Grading
	hints     []grading.Hint
	iteration int
}

func (r *run) planGrading(s *Schema) {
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

func (r *run) decideGrading(s *Schema) (evaluator.State, error) {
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
func (r *run) earlierEntries(s *Schema) []Named {
	var entries []Named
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

func (s *Schema) unitOf(tool string) island.Unit {
	unit := s.Unit()
	unit.Name = tool
	return unit
}

func (s *Schema) named(entry *grading.Entry) Named {
	if entry.Area == grading.SingleTest {
		return Named{stepName(entry.Area, entry.Record.Tool), entry}
	}
	return Named{stepName(entry.Area, s.ID), entry}
}

// iterationAfter counts up only after a change: asking again about the same thing improves nothing.
func iterationAfter(history grading.History, digest string) int {
	for stored := range history {
		if entry := stored.Entry; entry != nil && !entry.Blocked {
			if entry.RestsOn(digest) {
				return min(max(entry.Record.Iteration, 1), grading.MaxIteration)
			}
			return grading.NextIteration(entry)
		}
	}
	return 1
}

// facts is what code reads from a schema's text for its grading.
type facts struct {
	declaresOutput map[string]bool
	repeated       []string // the names that more than one tool has
	libraries      []string
}

func (s *Schema) facts() facts {
	schema := view.Read(source.Parse(source.Module, s.text))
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

// evidence is empty in a dry run whose tests are yet to be made.
func (s *Schema) evidence() *live.Evidence {
	if s.pretest == nil {
		return &live.Evidence{}
	}
	return &s.pretest.Evidence
}

func (s *Schema) docsText() string {
	if docs := s.evidence().Docs; docs != nil && docs.HTTP == http.StatusOK {
		return strings.TrimSpace(docs.Text)
	}
	return ""
}

func (r *run) schemaRequest(s *Schema) (*evaluator.Request, error) {
	facts := s.facts()
	asked := prompt.SchemaGrading{
		SchemaID: s.ID, Iteration: iterationAfter(r.view.History(s.Unit(), grading.ToolsAggregateSchema), s.Digest),
		Source: strings.ReplaceAll(s.text, "\r\n", "\n"), Libraries: facts.libraries, Docs: s.docsText(),
		ToolQuestions: grading.SingleTest.JudgedQuestions(),
	}
	request := &evaluator.Request{
		Protocol: evaluator.Protocol, Area: string(grading.ToolsAggregateSchema), SchemaID: s.ID, Tools: s.toolNames(),
		Iteration: asked.Iteration, Model: r.Model, Binding: s.Digest,
	}
	for _, tool := range s.tests.Tools {
		asked.Tools = append(asked.Tools, s.describeTests(tool))
		for _, question := range asked.ToolQuestions {
			if question.ID != grading.QuestionOutputFits || facts.declaresOutput[tool.Name] && tool.Write != live.JustifiedWrite {
				request.Questions = append(request.Questions, evaluator.Question{ID: question.ID + "@" + tool.Name, Text: question.Text()})
			}
		}
	}
	for _, question := range grading.ToolsAggregateSchema.JudgedQuestions() {
		if question.ID != grading.QuestionCoverage || asked.Docs != "" {
			asked.Questions = append(asked.Questions, question)
			request.Questions = append(request.Questions, evaluator.Question{ID: question.ID, Text: question.Text()})
		}
	}
	asked.IDs = idsOf(request)
	return finish(request, asked.Prompt)
}

func idsOf(request *evaluator.Request) []string {
	ids := make([]string, len(request.Questions))
	for i, question := range request.Questions {
		ids[i] = question.ID
	}
	return ids
}

func finish(request *evaluator.Request, writePrompt func() (string, error)) (_ *evaluator.Request, err error) {
	if request.ResponseSchema, err = evaluator.BundleSchema(grading.Area(request.Area), request.Questions); err != nil {
		return nil, err
	}
	request.Prompt, err = writePrompt()
	return request, err
}

func (s *Schema) describeTests(tool live.Tool) prompt.TestedTool {
	tested := prompt.TestedTool{Name: tool.Name}
	if tool.Write == live.JustifiedWrite {
		tested.Note = "it is a justified write, and a write is never called"
	}
	if evidence := s.evidence().Tools[tool.Name]; evidence != nil {
		for _, test := range evidence.Tests {
			tested.Tests = append(tested.Tests, prompt.TestResult{
				Test: test.Test, Working: test.Working, HTTP: test.HTTP, Bytes: int(test.ResponseBytes), Excerpt: test.Excerpt, Error: test.Error,
			})
		}
	}
	return tested
}

// storeGrading writes the tools' entries, and last the schema's, which alone can make it stable.
func (r *run) storeGrading(s *Schema, answers judged) error {
	run, facts := r.entryRun(s, ""), s.facts()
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

func notApplicable(question, reason, reasoning string) grading.Answer {
	return grading.Answer{QuestionID: question, Score: grading.NotApplicable, NAReason: reason, Reasoning: reasoning}
}

// decideTool gives the answers on a tool that take no judgment, and one that stands where the evaluator was not asked.
func (s *Schema) decideTool(name string) []grading.Answer {
	docs := grading.Answer{QuestionID: grading.QuestionDocsAnswer, Score: grading.Fail}
	switch got := s.pretest.Docs; {
	case got == nil:
		docs.Reasoning = "The schema has no docs link."
	case got.HTTP == 0:
		docs.Reasoning = "The first docs link did not answer."
	default:
		docs.Reasoning = fmt.Sprintf("The first docs link answered with HTTP %d.", got.HTTP)
		if got.HTTP == http.StatusOK {
			docs.Score = grading.Pass
		}
	}
	answers := []grading.Answer{
		docs, s.decideKey(),
		notApplicable(grading.QuestionOutputFits, naToolType, "The tool declares no output, or is a write that is never called."),
	}
	if tool := s.pretest.Tools[name]; tool != nil && tool.Extreme {
		answers = append(answers, grading.Answer{QuestionID: grading.QuestionResponseSize, Score: grading.Fail, Reasoning: "A response is larger than 10 MiB."})
	}
	return answers
}

func (s *Schema) decideKey() grading.Answer {
	verdict := s.verdictOn(prompt.KeyQuestion)
	answer := grading.Answer{QuestionID: grading.QuestionKeyFitsHost, Reasoning: "By the verdict on " + prompt.KeyQuestion + ": " + verdict.Reasoning}
	switch verdict.Verdict {
	case "":
		return notApplicable(answer.QuestionID, naToolType, "The schema needs no key.")
	case evaluator.Pass:
		answer.Score = grading.Pass
	case evaluator.Fail:
		answer.Score = grading.Fail
	default:
		return notApplicable(answer.QuestionID, grading.NABlockedByPrecondition, answer.Reasoning)
	}
	return answer
}

func decideSchema(f facts) []grading.Answer {
	unique := grading.Answer{QuestionID: grading.QuestionUniqueNames, Score: grading.Pass, Reasoning: "No two tools have the same name."}
	if len(f.repeated) > 0 {
		unique.Score, unique.Reasoning = grading.Fail, "More than one tool is named "+source.Quote(f.repeated[0])+"."
	}
	return []grading.Answer{unique, notApplicable(grading.QuestionCoverage, grading.NABlockedByPrecondition, "No text of the documentation could be fetched.")}
}

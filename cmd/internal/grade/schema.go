package grade

import (
	"slices"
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
	// Outage is set if this run's tests fell short only because the API did not deal with them.
	Outage       bool
	KeptOldTests bool // they were due, and need a flag that was not given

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

// gradedByFlowvet reports whether the schema has its grade from flowvet, and so from working live tests.
func (s *Schema) gradedByFlowvet() bool {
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

// judged holds the evaluator's answers on a schema, which are new or come from its earlier entries.
type judged struct {
	tools     map[string][]grading.Grading
	schema    []grading.Grading
	hints     []grading.Hint
	iteration int
}

// planSchema lists a schema's steps, unless its source alone rules it out.
func (r *run) planSchema(s *Schema) error {
	if s.grading == nil {
		return nil
	}
	r.outcome.Steps = append(r.outcome.Steps, s.Steps()...)
	s.eligibility.Subject = evaluator.EligibilityArea + "--" + s.ID
	s.grading.Subject = string(grading.ToolsAggregateSchema) + "--" + s.ID
	s.testing.Needs = []*evaluator.Task{&s.eligibility.Task}
	s.grading.Needs = []*evaluator.Task{&s.testing.Task}
	if err := r.check(s); err != nil || s.Stop.Stopped() {
		s.eligibility.State = evaluator.Excluded
		return err
	}
	r.planEligibility(s)
	r.planTests(s)
	if !s.gradedByFlowvet() && !r.round.Continues() {
		scaffoldWarner{r.view.Resolver, r.Workspace.Checks, r.Observer.Warn}.warnOfFiles(s.ID, s.Path)
	}
	s.grading.Decide = func() (evaluator.State, error) { return r.decideGrading(s) }
	s.grading.Build = func() (*evaluator.Request, error) { return r.schemaRequest(s) }
	s.grading.Call = evaluator.NewCall(evaluator.JudgeBundle, func(reply evaluator.Bundle) error { return r.storeReply(s, reply) })
	return nil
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
		switch pass, err := r.applyTests(s); {
		case err != nil || s.Stop.Stopped():
			return evaluator.Excluded, err
		case !pass:
			s.grading.Entries = earlier
			return evaluator.Current, nil
		}
	}
	if earlier == nil || r.forces(s.grading.Name) {
		return evaluator.Due, nil
	}
	own := earlier[len(earlier)-1]
	if !testsToCome && s.gradedByFlowvet() && s.Own.Stored.Entry.GradingID == own.GradingID && own.Record.Pretest == s.pretest.name {
		s.grading.Entries = earlier
		return evaluator.Current, nil
	}
	// The text is the same, so its judged answers hold. Only what code answers from the tests may differ.
	answers := judged{tools: map[string][]grading.Grading{}, schema: own.JudgedAnswers(), hints: own.Record.ImprovementHints, iteration: own.Record.Iteration}
	for i, tool := range s.tests.Tools {
		answers.tools[tool.Name] = earlier[i].JudgedAnswers()
	}
	s.grading.Work = workOf(func() error { return r.storeGrading(s, answers) })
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

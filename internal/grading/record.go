package grading

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// RecordVersion is the version of what flowvet keeps under its own key in an entry.
const RecordVersion = 2

// The versions of the specification's arithmetic that an entry names.
const (
	scoringSystem = "scoringSystem/1.0.0"
	gradingSystem = "gradingSystem/1.0.0"
)

// unknownModel stands where the specification demands a model, and the evaluator named none.
const unknownModel = "unknown"

// Record is what flowvet keeps in an entry beside the specification's keys.
type Record struct {
	FormatVersion    int           `json:"formatVersion"`
	RubricVersion    int           `json:"rubricVersion,omitzero"` // absent in format 1, whose rubric is 1
	Iteration        int           `json:"iteration"`
	ImprovementHints []Hint        `json:"improvementHints"`
	Digest           string        `json:"digest"`
	Namespaces       int           `json:"namespaces,omitzero"` // of a selection, like its pins
	Cap              *Cap          `json:"cap,omitzero"`
	CascadeStops     []CascadeStop `json:"cascadeStops,omitempty"`
	Pins             Lock          `json:"pins,omitzero"`

	// On the provider side: the tool, how well it is tested, the file of those tests, and why a status record blocks.
	Tool      string `json:"tool,omitzero"`
	TestDepth string `json:"testDepth,omitzero"`
	Pretest   string `json:"pretest,omitzero"`
	Detail    string `json:"detail,omitzero"`
}

// CascadeStop is a failure that kept a dependent question from being asked.
type CascadeStop struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitzero"`
}

// The kinds of cascade stop.
const (
	StopNoAbout      = ReasonNoAbout
	StopInvalidAbout = "invalid-about"
)

// Run is what an entry records beside the area output.
type Run struct {
	Lock         Lock     // gives the selection's id, the pins and the namespace count
	Version      string   // the definition's version, such as flowmcp/4.0.0
	PersonaIDs   []string // the definition's
	SkillID      string
	AboutHash    string
	Digest       string
	CascadeStops []CascadeStop
	Parts        []PartGrade // of the About and the skills, which limit the aggregate
	Script       Grader      // who gave the deterministic answers
	Evaluator    Grader      // who gave the others
	Model        string
}

// NewEntry turns a valid area output into the entry to store. It refuses what `check` would report.
func NewEntry(out Output, run Run, now time.Time) (*Entry, error) {
	namespaces := run.Lock.Namespaces()
	if !run.Lock.GateOpen() {
		return nil, errors.New("the gate is closed")
	}
	if Threshold(namespaces) == NotGradable {
		return nil, fmt.Errorf("%d namespaces are too few to grade", namespaces)
	}
	gradings, err := run.gradings(out)
	if err != nil {
		return nil, err
	}
	entry := &Entry{
		SchemaID: "selection." + run.Lock.SelectionID, SelectionID: run.Lock.SelectionID, SkillID: run.SkillID,
		Area: out.Area, Version: run.Version, SchemaHash: out.SchemaHash, AboutHash: run.AboutHash,
		Mode: ModeFull, Tier: GroupBound, Harness: Harness, Persona: out.Persona,
		ScoringSystem: scoringSystem, GradingSystem: gradingSystem,
		Gradings: gradings, MaxAttainableGrade: GroupBound.MaxGrade(),
		Record: &Record{
			FormatVersion: RecordVersion, RubricVersion: out.Area.Rubric().Version, Iteration: out.Iteration, ImprovementHints: out.ImprovementHints,
			Digest: run.Digest, Namespaces: namespaces, CascadeStops: run.CascadeStops, Pins: run.Lock,
		},
	}
	if !entry.HasJudgment() {
		return nil, fmt.Errorf("no judgment question of %s has a score, and deterministic answers alone are not a grading", out.Area)
	}
	if err := entry.Settle(SelectionLimits(out.Area, namespaces, run.CascadeStops), run.Parts); err != nil {
		return nil, err
	}
	entry.SetTime(now)
	return entry, nil
}

// gradings puts the answers in the Area's order, so that the mean does not depend on the evaluator's.
func (run Run) gradings(out Output) ([]Grading, error) {
	questions := out.Area.Questions()
	answers := map[string]Answer{}
	for _, answer := range out.Answers {
		answers[answer.QuestionID] = answer
	}
	if len(out.Answers) != len(questions) {
		return nil, fmt.Errorf("%s has %d questions, not %d", out.Area, len(questions), len(out.Answers))
	}
	gradings := make([]Grading, len(questions))
	for i, question := range questions {
		answer, answered := answers[question.ID]
		if !answered {
			return nil, fmt.Errorf("%s has no answer", question.ID)
		}
		g := Grading{Answer: answer, Weight: question.Weight, Determinism: Deterministic, Grader: run.Script}
		stopped := question.ID == QuestionDomainConformance && len(run.CascadeStops) > 0
		if _, counts := answer.Score.Points(); stopped && counts {
			return nil, fmt.Errorf("%s cannot be scored without a valid About", question.ID)
		}
		if !question.Deterministic && !stopped {
			g.markJudged(run.Evaluator, run.Model, SelectionContext{GroupID: run.Lock.SelectionID, PersonaIDs: run.PersonaIDs})
		}
		gradings[i] = g
	}
	return gradings, nil
}

// markJudged makes a grading an evaluator's.
func (g *Grading) markJudged(by Grader, model string, context SelectionContext) {
	g.Determinism, g.Grader, g.Model, g.Context = NonDeterministic, by, model, &context
	if by.Kind == "llm" {
		g.Model = cmp.Or(model, unknownModel)
	}
}

// HasJudgment reports whether one of the Area's judgment questions has a score that counts.
func (e *Entry) HasJudgment() bool {
	for _, g := range e.Gradings {
		question, known := e.Area.Question(g.QuestionID)
		if _, counts := g.Score.Points(); counts && g.Determinism != Deterministic && (!known || !question.Deterministic) {
			return true
		}
	}
	return false
}

// FromOlderRubric reports whether flowvet wrote the entry by a rubric that it has since replaced.
func (e *Entry) FromOlderRubric() bool {
	return e.Record != nil && max(e.Record.RubricVersion, 1) < e.Area.Rubric().Version
}

// GraderName says who gave the judged answers, or is "" if the entry does not say.
func (e *Entry) GraderName() string {
	for _, g := range e.JudgedAnswers() {
		if g.Grader.Name != "" && g.Model != "" && g.Model != g.Grader.Name && g.Model != unknownModel {
			return fmt.Sprintf("%s (%s)", g.Grader.Name, g.Model)
		} else if g.Grader.Name != "" {
			return g.Grader.Name
		}
	}
	return ""
}

// SetTime dates the entry and its answers.
func (e *Entry) SetTime(at time.Time) {
	e.GradingID = gradingID(e.SchemaHash, at)
	timestamp := at.UTC().Format(time.RFC3339)
	for i := range e.Gradings {
		e.Gradings[i].Timestamp = timestamp
	}
	if e.Veto != nil {
		e.Veto["timestamp"] = timestamp
	}
}

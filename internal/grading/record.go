package grading

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// RecordVersion is the version of what flowvet keeps under its own key in an entry.
const RecordVersion = 1

// Record is what flowvet keeps in an entry beside the specification's keys.
type Record struct {
	FormatVersion    int           `json:"formatVersion"`
	Iteration        int           `json:"iteration"`
	ImprovementHints []Hint        `json:"improvementHints"`
	Digest           string        `json:"digest"`
	Namespaces       int           `json:"namespaces"`
	Cap              *Cap          `json:"cap,omitzero"`
	CascadeStops     []CascadeStop `json:"cascadeStops,omitempty"`
	Pins             Lock          `json:"pins"`
}

// Cap is a limit on a grade below what its tier allows.
type Cap struct {
	Grade   Grade    `json:"grade"`
	Reasons []string `json:"reasons"` // CapBelowHardThreshold, or the kind of a cascade stop
}

// CascadeStop is a failure that kept a dependent question from being asked.
type CascadeStop struct {
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitzero"`
}

// The kinds of cascade stop, and the one other reason for a cap.
const (
	StopNoAbout           = ReasonNoAbout
	StopInvalidAbout      = "invalid-about"
	CapBelowHardThreshold = "below-hard-threshold"
)

// CapFor gives the cap on an Area's grade, or nil. A small selection caps every Area; a cascade stop only the aggregate.
func CapFor(area Area, namespaces int, stops []CascadeStop) *Cap {
	var reasons []string
	if Threshold(namespaces) != Uncapped {
		reasons = append(reasons, CapBelowHardThreshold)
	}
	if area == SelectionAggregate {
		for _, stop := range stops {
			reasons = append(reasons, stop.Kind)
		}
	}
	if reasons == nil {
		return nil
	}
	return &Cap{Grade: B, Reasons: reasons}
}

// Run is what an entry records beside the area output.
type Run struct {
	Lock         Lock     // gives the selection's id, the pins and the namespace count
	Version      string   // the definition's version, such as flowmcp/4.0.0
	PersonaIDs   []string // the definition's
	SkillID      string
	AboutHash    string
	Digest       string
	CascadeStops []CascadeStop
	Script       Grader // who gave the deterministic answers
	Evaluator    Grader // who gave the others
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
		ScoringSystem: "scoringSystem/1.0.0", GradingSystem: "gradingSystem/1.0.0",
		Gradings: gradings, MaxAttainableGrade: GroupBound.MaxGrade(),
		Record: &Record{
			FormatVersion: RecordVersion, Iteration: out.Iteration, ImprovementHints: out.ImprovementHints,
			Digest: run.Digest, Namespaces: namespaces, Cap: CapFor(out.Area, namespaces, run.CascadeStops),
			CascadeStops: run.CascadeStops, Pins: run.Lock,
		},
	}
	if !entry.HasJudgment() {
		return nil, fmt.Errorf("no judgment question of %s has a score, and deterministic answers alone are not a grading", out.Area)
	}
	result, err := entry.Compute()
	if err != nil {
		return nil, err
	}
	entry.AggregateGrade, entry.Grade = result.Grade, result.Grade
	entry.NormalizedScore, entry.Status = result.Score, result.Grade.Status()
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
			g.Determinism, g.Grader, g.Model = NonDeterministic, run.Evaluator, run.Model
			g.Context = &SelectionContext{GroupID: run.Lock.SelectionID, PersonaIDs: run.PersonaIDs}
			if g.Grader.Kind == "llm" {
				g.Model = cmp.Or(g.Model, "unknown")
			}
		}
		gradings[i] = g
	}
	return gradings, nil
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

// SetTime dates the entry and its answers.
func (e *Entry) SetTime(at time.Time) {
	e.GradingID = gradingID(e.SchemaHash, at)
	for i := range e.Gradings {
		e.Gradings[i].Timestamp = at.UTC().Format(time.RFC3339)
	}
}

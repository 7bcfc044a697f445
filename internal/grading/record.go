package grading

import (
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
	Digest           string        `json:"digest"`               // of the files that it rests on, which decides whether it is current
	ShownDigest      string        `json:"shownDigest,omitzero"` // of what the evaluator was shown, by which its answers carry over
	Namespaces       int           `json:"namespaces,omitzero"`  // of a selection, like its pins
	Cap              *Cap          `json:"cap,omitzero"`
	CascadeStops     []CascadeStop `json:"cascadeStops,omitempty"`
	Pins             Lock          `json:"pins,omitzero"`
	Origin           *Origin       `json:"origin,omitzero"` // nil unless it was restored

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

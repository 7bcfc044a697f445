package grading

import "time"

// Harness is the only harness that the specification allows. The true grader stands in graderIdentity.
const Harness = "claude-code"

// MaxIteration ends the improvement loop.
const MaxIteration = 5

// NABlockedByPrecondition is the naReason of an answer that a cascade stop prevented.
const NABlockedByPrecondition = "blocked-by-precondition"

// StampLayout is the time.Format layout of an island's timestamps.
const StampLayout = "2006-01-02T15-04-05Z"

// Stamp writes t as an island's timestamp. Stamps sort by time.
func Stamp(t time.Time) string { return t.UTC().Format(StampLayout) }

// Answer is the reply to one question.
type Answer struct {
	QuestionID string `json:"questionId"`
	Score      Score  `json:"score"`
	Reasoning  string `json:"reasoning"`
	Evidence   any    `json:"evidence,omitzero"` // a string or an object
	NAReason   string `json:"naReason,omitzero"`
}

// Hint is a suggestion for the improvement loop.
type Hint struct {
	TargetField string `json:"targetField"`
	Suggestion  string `json:"suggestion"`
	Priority    string `json:"priority"` // low, medium or high
}

// Output is an Area's merged answers in the envelope that all Areas share.
type Output struct {
	GradingID        string   `json:"gradingId"`
	SchemaHash       string   `json:"schemaHash"`
	Area             Area     `json:"area"`
	Iteration        int      `json:"iteration"`
	Timestamp        string   `json:"timestamp"`
	Persona          Persona  `json:"persona"`
	Answers          []Answer `json:"answers"`
	ImprovementHints []Hint   `json:"improvementHints"`
	Harness          string   `json:"harness"`
}

// NewOutput puts answers into the envelope. hash is the hash8 of what was graded.
func NewOutput(area Area, hash string, iteration int, persona Persona, answers []Answer, hints []Hint, now time.Time) Output {
	return Output{
		GradingID: gradingID(hash, now), SchemaHash: hash, Area: area, Iteration: iteration, Timestamp: Stamp(now),
		Persona: persona, Answers: answers, ImprovementHints: append([]Hint{}, hints...), Harness: Harness,
	}
}

func gradingID(hash string, at time.Time) string { return hash + "--" + Stamp(at) }

// NextIteration numbers the grading that follows previous, which may be nil: it counts up while hints are open.
func NextIteration(previous *Entry) int {
	if previous == nil || previous.Record == nil || len(previous.Record.ImprovementHints) == 0 {
		return 1
	}
	return min(max(previous.Record.Iteration, 0), MaxIteration-1) + 1
}

// SameIteration numbers a grading of what previous has graded already, since asking again improves nothing.
func SameIteration(previous *Entry) int { return min(max(previous.Record.Iteration, 1), MaxIteration) }

package prompt

import (
	"github.com/flowvet/flowvet/cmd/internal/grade/listing"
	"github.com/flowvet/flowvet/internal/grading"
)

// Improvement is a request for a better About or a better content of a skill.
type Improvement struct {
	Grading // that judged the text

	Text       string
	Scores     []Score // those below the best
	Hints      []grading.Hint
	Refusal    *Refusal // of an earlier reply, or nil
	Neighbours []Skill  // the other skills
}

// Score is how the text did on one question.
type Score struct {
	QuestionID string  `json:"questionId"`
	Score      float64 `json:"score"`
	Reasoning  string  `json:"reasoning"`
}

// Refusal is a new text that could not be kept, and why.
type Refusal struct {
	Text   string   `json:"text"`
	Faults []string `json:"faults"`
}

// Prompt writes the prompt.
func (i Improvement) Prompt() (string, error) { return render("improve", i) }

// Members lists every tool in full, as the new text may name any of them.
func (i Improvement) Members() string { return listing.Listing(i.Selection.Members, i.Text) }

// PersonaSketch says what the reader needs.
func (i Improvement) PersonaSketch() string { return personaSketches[i.Persona.Base] }

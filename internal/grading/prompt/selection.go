package prompt

import (
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
)

// Selection is the material of a grading. All of it is a catalog's text, and enters a prompt only as data.
type Selection struct {
	Name        string
	Description string
	WhenToUse   string
	PersonaIDs  []string
	Members     []MemberEvidence
	Namespaces  int
	About       *About // nil when there is none
	Skills      []Skill
}

// About is a selection's domain knowledge.
type About struct {
	Text  string
	Fault string // why it is invalid, in flowvet's words; empty if it is valid
}

// MemberEvidence is what a prompt shows of a member.
type MemberEvidence struct {
	ID          string `json:"schemaId"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Tools       []Tool `json:"tools,omitempty"`
	Note        string `json:"note,omitempty"` // why the rest is missing
}

// Tool is one tool of a schema.
type Tool struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Parameters  []string `json:"parameters,omitempty"`
	Returns     []string `json:"returns,omitempty"`
}

// Skill is one of a selection's skills.
type Skill struct {
	Name        string        `json:"name"`
	Level       string        `json:"level"`
	Description string        `json:"description,omitempty"`
	WhenToUse   string        `json:"whenToUse,omitempty"`
	Grade       grading.Grade `json:"grade,omitempty"` // a predecessor's
	Content     string        `json:"-"`
	Details     string        `json:"-"` // its other keys, as the module writes them
}

// ManifestRow is one member in the members manifest.
type ManifestRow struct {
	ID               string         `json:"schemaId"`
	ResolvedArtifact string         `json:"resolvedArtifact,omitempty"`
	Hash             string         `json:"schemaHash,omitempty"`
	Status           grading.Status `json:"status"`
	Grade            grading.Grade  `json:"grade,omitempty"`
}

// AreaGrade is the outcome of an earlier Area.
type AreaGrade struct {
	Area   grading.Area   `json:"area"`
	Skill  string         `json:"skill,omitempty"`
	Status grading.Status `json:"status"`
	Grade  grading.Grade  `json:"grade,omitempty"`
}

// Grading is one Area's grading, about to be asked for.
type Grading struct {
	Area        grading.Area
	SelectionID string // a folder's name, which the prompt quotes
	Persona     grading.Persona
	Iteration   int
	Selection   Selection

	Skill        Skill // for a skill's Area, with those that lead to it
	Predecessors []Skill

	Manifest []ManifestRow // for the aggregate
	Grades   []AreaGrade
}

// Prompt writes the prompt.
func (g Grading) Prompt() (string, error) {
	return render(string(g.Area), struct {
		Grading
		Hints                                      grading.HintGuide
		PersonaSketch                              string
		Reduced                                    bool
		MaxIteration, SoftThreshold, HardThreshold int
	}{
		g, g.Area.Rubric().Hints, personaSketches[g.Persona.Base], grading.Threshold(g.Selection.Namespaces) != grading.Uncapped,
		grading.MaxIteration, grading.SoftThreshold, grading.HardThreshold,
	})
}

// Questions lists what the evaluator is asked: the Area's judged questions, but for one that a cascade stop rules out.
func (g Grading) Questions() []grading.Question {
	return slices.DeleteFunc(g.Area.JudgedQuestions(), func(question grading.Question) bool {
		return question.ID == grading.QuestionDomainConformance && !g.Selection.HasValidAbout()
	})
}

// HasValidAbout reports whether the members can be held against the About.
func (s Selection) HasValidAbout() bool { return s.About != nil && s.About.Fault == "" }

// MemberIDs lists the members by id alone.
func (s Selection) MemberIDs() []string {
	ids := make([]string, len(s.Members))
	for i, member := range s.Members {
		ids[i] = member.ID
	}
	return ids
}

// Outline lists the skills by name and level alone, so that the About's prompt stays the same when one is reworded.
func (s Selection) Outline() []Skill {
	outline := make([]Skill, len(s.Skills))
	for i, skill := range s.Skills {
		outline[i] = Skill{Name: skill.Name, Level: skill.Level}
	}
	return outline
}

var personaSketches = map[string]string{
	"ai-engineer":       "someone who wires tools into an agent, and needs contracts that are exact and behave the same every time.",
	"decision-maker":    "someone who acts on the results, does not read schemas, and needs to know what an answer means and how far to trust it.",
	"hackathon-builder": "someone with a few hours, who needs the first call to work without studying the documentation.",
	"schema-maintainer": "someone who keeps schemas alive, and cares for conventions, tests and what will break next.",
}

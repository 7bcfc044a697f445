package prompt

import (
	"fmt"

	"github.com/flowvet/flowvet/internal/grading"
)

// Selection is the material of a grading. All of it is a catalog's text, and enters a prompt only as data.
type Selection struct {
	Name        string
	Description string
	WhenToUse   string
	PersonaIDs  []string
	Members     []Member
	Namespaces  int
	About       *About // nil when there is none
	Skills      []Skill
}

// About is a selection's domain knowledge.
type About struct {
	Text  string
	Fault string // why it is invalid, in flowvet's words; empty if it is valid
}

// Member is one member schema.
type Member struct {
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
	rubrics, err := g.Rubrics()
	if err != nil {
		return "", err
	}
	return render(string(g.Area), struct {
		Grading
		areaWording
		Rubrics                                    []Rubric
		PersonaSketch                              string
		Reduced                                    bool
		MaxIteration, SoftThreshold, HardThreshold int
	}{
		g, wordingOf(g.Area), rubrics, personaSketches[g.Persona.Base], grading.Threshold(g.Selection.Namespaces) != grading.Uncapped,
		grading.MaxIteration, grading.SoftThreshold, grading.HardThreshold,
	})
}

// Rubrics lists what the evaluator is asked: the Area's judgment questions, but for one that a cascade stop rules out.
func (g Grading) Rubrics() ([]Rubric, error) {
	return rubricsOf(g.Area, g.Selection.HasValidAbout())
}

func rubricsOf(area grading.Area, validAbout bool) ([]Rubric, error) {
	var asked []Rubric
	for _, question := range area.Questions() {
		if question.Deterministic || question.ID == grading.QuestionDomainConformance && !validAbout {
			continue
		}
		rubric, ok := rubricFor(question.ID)
		if !ok {
			return nil, fmt.Errorf("%s has no wording", question.ID)
		}
		asked = append(asked, rubric)
	}
	return asked, nil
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

// areaWording is what an Area's hints may point at, and where they are applied.
type areaWording struct {
	HintExample, HintTargets, Edits string
}

func wordingOf(area grading.Area) areaWording {
	switch area {
	case grading.AboutSelection:
		return areaWording{"Use Cases", "the heading of the About's section", "the About, in the folder's `resources/about/`"}
	case grading.SelectionAggregate:
		return areaWording{
			"members", "a key of the definition (members, description, whenToUse, personaIds, skills), a member's id, or about",
			"the folder's `selection.json`, or its About where a hint points there",
		}
	default:
		return areaWording{"content", "a key of the skill (content, description, whenToUse)", "the skill that the hint is about, in the folder's `skills/`"}
	}
}

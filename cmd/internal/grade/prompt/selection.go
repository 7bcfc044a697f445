package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/listing"
	"github.com/flowvet/flowvet/internal/grading"
)

// Selection is what a grading is shown. All of it is a catalog's text, and enters a prompt only as data.
type Selection struct {
	Name        string
	Description string
	WhenToUse   string
	PersonaIDs  []string
	Members     []listing.Member
	Namespaces  int
	About       *About // nil when there is none
	Skills      []Skill
}

// About is a selection's domain knowledge.
type About struct {
	Text     string
	Personas string // its section on personas
	Fault    string // why it is invalid, in flowvet's words; empty if it is valid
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
	Leads       []string      `json:"-"` // what code found wrong in its steps
}

// ManifestRow is one member in the members manifest.
type ManifestRow struct {
	ID, ResolvedArtifact, Hash string
	Status                     grading.Status
	Grade                      grading.Grade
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
	Draft       bool // for a review: the gate may be closed, and no grade follows

	Skill        Skill // for a skill's Area, with those that lead to it
	Predecessors []Skill

	Manifest []ManifestRow // for the aggregate
	Grades   []AreaGrade
}

// Prompt writes the prompt.
func (g Grading) Prompt() (string, error) { return render(string(g.Area), g.input()) }

// Digest identifies what the prompt gives to judge. That is all of it but the iteration, and the members'
// hashes and snapshots, which only number and name things.
func (g Grading) Digest() (string, error) {
	g.Iteration, g.Manifest = 0, slices.Clone(g.Manifest)
	for i := range g.Manifest {
		g.Manifest[i].Hash, g.Manifest[i].ResolvedArtifact = "", ""
	}
	return digest(string(g.Area), g.input())
}

func (g Grading) input() any {
	return struct {
		Grading
		Hints                                      grading.HintGuide
		PersonaSketch                              string
		Reduced                                    bool
		MaxIteration, SoftThreshold, HardThreshold int
	}{
		g, g.Area.Rubric().Hints, personaSketches[g.Persona.Base], grading.Threshold(g.Selection.Namespaces) != grading.Uncapped,
		grading.MaxIteration, grading.SoftThreshold, grading.HardThreshold,
	}
}

// Questions lists what the evaluator is asked: the Area's judged questions, but for one that a cascade stop rules out.
func (g Grading) Questions() []grading.Question {
	return slices.DeleteFunc(g.Area.JudgedQuestions(), func(question grading.Question) bool {
		return question.ID == grading.QuestionDomainConformance && !g.Selection.HasValidAbout()
	})
}

// Definition is what a prompt shows of selection.json.
func (s Selection) Definition() map[string]any {
	return map[string]any{"name": s.Name, "description": s.Description, "whenToUse": s.WhenToUse, "personaIds": s.PersonaIDs}
}

// HasValidAbout reports whether the members can be held against the About.
func (s Selection) HasValidAbout() bool { return s.About != nil && s.About.Fault == "" }

// Members lists as much of the members as the Area's questions need.
func (g Grading) Members() string {
	if g.Area.IsSkill() {
		return listing.Overview(g.Selection.Members, strings.Join([]string{g.Skill.Description, g.Skill.WhenToUse, g.Skill.Content, g.Skill.Details}, "\n"))
	}
	var texts []string
	if about := g.Selection.About; about != nil {
		texts = append(texts, about.Text)
	}
	if g.Area == grading.AboutSelection {
		return listing.Facts(g.Selection.Members, strings.Join(texts, "\n"))
	}
	for _, skill := range g.Selection.Skills {
		texts = append(texts, skill.Content)
	}
	return listing.Listing(g.Selection.Members, strings.Join(texts, "\n"))
}

// ShowsAbout reports whether one of the Area's questions is on the About.
func (g Grading) ShowsAbout() bool { return g.Area != grading.SkillsL1 && g.Area != grading.SkillsL2 }

// ManifestLines is the members manifest, with one line for each member.
func (g Grading) ManifestLines() string {
	var lines strings.Builder
	for _, row := range g.Manifest {
		lines.WriteString(listing.Line(fmt.Sprintf("%s %s %s %s %s", row.ID, row.Status, row.Grade, row.Hash, row.ResolvedArtifact)) + "\n")
	}
	return lines.String()
}

// Lens is the About's section on personas if that names the persona's lens, in words or as an id.
func (g Grading) Lens() string {
	about := g.Selection.About
	if about == nil {
		return ""
	}
	words := strings.NewReplacer("-", " ", "_", " ")
	if !strings.Contains(words.Replace(strings.ToLower(strings.Join(strings.Fields(about.Personas), " "))), words.Replace(strings.ToLower(g.Persona.Lens))) {
		return ""
	}
	return about.Personas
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

package grading

import (
	"fmt"
	"slices"
)

// Area names one of the specification's rubrics. All that is known of it is in its [Rubric].
type Area string

// Rubric is all that flowvet knows of an Area. Prompts, skills, entries, their folders and their checks
// derive from it, so a new Area takes this value and a prompt template of the Area's name.
type Rubric struct {
	Area         Area
	Version      int // goes up when the same work could earn another grade, so that older entries are asked about again
	Side         Side
	Tier         Tier
	Unit         Unit
	Folder       string // holds its _gradings, below the namespace's or the selection's folder
	NeedsPersona bool
	Hints        HintGuide
	Questions    []Question
}

// Side says whether an Area grades a provider's files or a selection's.
type Side int

// The two sides.
const (
	ProviderSide Side = iota + 1
	SelectionSide
)

// Unit is what one grading of an Area is about.
type Unit int

// The units.
const (
	UnitWhole Unit = iota + 1 // the namespace or the selection
	UnitSchema
	UnitTool
	UnitSkill
	UnitAbout
)

// HintGuide tells an evaluator what its improvement hints may point at, and an agent where to apply them.
type HintGuide struct {
	Example, Targets, Edits string
}

// Question is one dimension of an Area.
type Question struct {
	ID            string
	Topic         string
	Weight        float64
	Deterministic bool   // code answers it, so it has no wording
	Field         string // the key or heading that it looks at, if not the whole file

	Ask              string
	One, Three, Five string // what those scores look like
}

// Text is the question as a request lists it.
func (q Question) Text() string {
	return fmt.Sprintf("%s 1: %s 3: %s 5: %s", q.Ask, q.One, q.Three, q.Five)
}

var rubrics = slices.Concat(providerRubrics, selectionRubrics)

// Areas lists every Area, in the order in which they run.
func Areas() []Area { return areasOf(rubrics) }

// SelectionAreas lists the selection-side Areas.
func SelectionAreas() []Area { return areasOf(selectionRubrics) }

func areasOf(rubrics []Rubric) []Area {
	areas := make([]Area, len(rubrics))
	for i, rubric := range rubrics {
		areas[i] = rubric.Area
	}
	return areas
}

// SkillArea gives the Area that grades a selection's skill of level "L1", "L2" or "L3".
func SkillArea(level string) (Area, bool) {
	area := Area("selection-skills-" + level)
	if !area.Known() {
		return "", false
	}
	return area, true
}

// Rubric is the zero value for a name that is no Area's.
func (a Area) Rubric() Rubric {
	for _, rubric := range rubrics {
		if rubric.Area == a {
			return rubric
		}
	}
	return Rubric{}
}

// Known reports whether a is an Area's name.
func (a Area) Known() bool { return a.Rubric().Side != 0 }

// IsSelection reports whether a is a selection-side Area.
func (a Area) IsSelection() bool { return a.Rubric().Side == SelectionSide }

// IsSkill reports whether a grades one skill of a selection.
func (a Area) IsSkill() bool { return a.IsSelection() && a.Rubric().Unit == UnitSkill }

// Tier is the tier of the Area's gradings, or "" for an unknown Area.
func (a Area) Tier() Tier { return a.Rubric().Tier }

// Questions lists the Area's questions in order.
func (a Area) Questions() []Question { return slices.Clone(a.Rubric().Questions) }

// JudgedQuestions lists the questions that an evaluator answers.
func (a Area) JudgedQuestions() []Question {
	return slices.DeleteFunc(a.Questions(), func(q Question) bool { return q.Deterministic })
}

// Describe names one of the Area's questions for a message.
func (a Area) Describe(id string) string {
	if question, known := a.Question(id); known {
		return fmt.Sprintf("%s (%s)", id, question.Topic)
	}
	return id
}

// Question finds one of the Area's questions by its id.
func (a Area) Question(id string) (Question, bool) {
	for _, question := range a.Rubric().Questions {
		if question.ID == id {
			return question, true
		}
	}
	return Question{}, false
}

package grading

import (
	"fmt"
	"slices"
	"strings"
)

// Area is one of the specification's eleven rubrics.
type Area string

// The six provider-side Areas, which flowvet only reads.
const (
	SingleTest              Area = "single-test"
	ToolsAggregateSchema    Area = "tools-aggregate-schema"
	ToolsAggregateNamespace Area = "tools-aggregate-namespace"
	NamespaceDescription    Area = "namespace-description"
	NamespaceSkills         Area = "namespace-skills"
	AboutNamespace          Area = "about-namespace"
)

// The five selection-side Areas.
const (
	AboutSelection     Area = "about-selection"
	SkillsL1           Area = "selection-skills-L1"
	SkillsL2           Area = "selection-skills-L2"
	SkillsL3           Area = "selection-skills-L3"
	SelectionAggregate Area = "selection-aggregate"
)

// The questions that code answers, and the one that a cascade stop takes from the evaluator.
const (
	QuestionAboutExists       = "Q-about-selection-01"
	QuestionThresholds        = "Q-selection-aggregate-01"
	QuestionDomainConformance = "Q-selection-aggregate-03"
	QuestionTier              = "Q-selection-aggregate-05"
	QuestionCascadeStop       = "Q-selection-aggregate-06"
)

const skillAreaPrefix = "selection-skills-"

// SelectionAreas lists the selection-side Areas in the order in which they run.
func SelectionAreas() []Area {
	return []Area{AboutSelection, SkillsL1, SkillsL2, SkillsL3, SelectionAggregate}
}

// ProviderAreas lists the provider-side Areas.
func ProviderAreas() []Area {
	return []Area{SingleTest, ToolsAggregateSchema, ToolsAggregateNamespace, NamespaceDescription, NamespaceSkills, AboutNamespace}
}

// SkillArea gives the Area that grades a skill of level "L1", "L2" or "L3".
func SkillArea(level string) (Area, bool) {
	area := Area(skillAreaPrefix + level)
	if !area.IsSelection() {
		return "", false
	}
	return area, true
}

// IsSelection reports whether a is a selection-side Area.
func (a Area) IsSelection() bool { return rubrics[a] != nil }

// IsSkill reports whether a grades one skill of a selection.
func (a Area) IsSkill() bool { return a.IsSelection() && strings.HasPrefix(string(a), skillAreaPrefix) }

// Tier is the tier of the Area's gradings, or "" for an Area that the specification does not have.
func (a Area) Tier() Tier {
	switch {
	case a.IsSelection():
		return GroupBound
	case slices.Contains(ProviderAreas(), a):
		return Autonomous
	default:
		return ""
	}
}

// Question is one dimension of a selection Area.
type Question struct {
	ID            string
	Topic         string
	Weight        float64
	Deterministic bool
}

// Questions lists a selection Area's questions in order. Other Areas have none that flowvet knows.
func (a Area) Questions() []Question {
	questions := slices.Clone(rubrics[a])
	for i := range questions {
		questions[i].ID = fmt.Sprintf("Q-%s-%02d", a, i+1)
	}
	return questions
}

// Question finds one of the Area's questions by its id.
func (a Area) Question(id string) (Question, bool) {
	for _, question := range a.Questions() {
		if question.ID == id {
			return question, true
		}
	}
	return Question{}, false
}

var rubrics = map[Area][]Question{
	AboutSelection: {
		{Topic: "About exists", Weight: .34, Deterministic: true},
		{Topic: "theme", Weight: .33},
		{Topic: "persona use case", Weight: .33},
		{Topic: "why these namespaces", Weight: .25},
		{Topic: "skill levels explained", Weight: .25},
		{Topic: "no marketing", Weight: .25},
		{Topic: "decision-maker fit", Weight: .25},
	},
	SkillsL1: {
		{Topic: "one step to the next skill", Weight: .5},
		{Topic: "persona wording", Weight: .5},
		{Topic: "minimal input", Weight: .5},
		{Topic: "relevance", Weight: .5},
	},
	SkillsL2: {
		{Topic: "composition", Weight: .5},
		{Topic: "added value", Weight: .5},
		{Topic: "no L1 overlap", Weight: .34},
		{Topic: "condensed output", Weight: .33},
		{Topic: "real workflow", Weight: .33},
	},
	SkillsL3: {
		{Topic: "daily routine", Weight: .34},
		{Topic: "composition", Weight: .33},
		{Topic: "natural trigger", Weight: .33},
		{Topic: "actionable", Weight: .34},
		{Topic: "no About repetition", Weight: .33},
		{Topic: "cross-namespace", Weight: .33},
	},
	// The specification gives no weights here. These keep three free passes from lifting a middling selection to B.
	SelectionAggregate: {
		{Topic: "thresholds", Weight: .25, Deterministic: true},
		{Topic: "topic coherence", Weight: 1},
		{Topic: "domainConformance", Weight: 2},
		{Topic: "personaUseCaseFit", Weight: 1},
		{Topic: "group-bound tier", Weight: .25, Deterministic: true},
		{Topic: "cascade stop", Weight: .25, Deterministic: true},
	},
}

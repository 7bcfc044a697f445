package chain

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const chapter = spec.Grading + "13-skills.md"

var (
	signpost = sample.Skill("port-call", "L1", "For timing, see tide-planning.")
	topic    = sample.Skill("tide-planning", "L2", "For one ship, see arrival-window.")
	useCase  = sample.Skill("arrival-window", "L3", "Find the next high water.")
)

// shown is an example of a whole skill, beside the rest of its selection.
func shown(skill sample.File, others ...sample.File) rules.Example {
	return sample.Bound(append([]sample.File{skill}, others...)...).Whole(skill.Text)
}

var unnamedTopic = &rules.Rule{
	Code: "SKC001", Name: "signpost-omits-topic", Severity: rules.Error, Spec: chapter,
	Summary: "An L1 skill does not name one of the selection's L2 skills.",
	Help:    "Write the L2 skill's name in the L1 skill's content, description or whenToUse.",
	Why:     "An agent starts at the L1 skill, and cannot reach a topic that it does not name. The name must appear verbatim, in the same case. In the examples the L2 skill is `tide-planning`.",
	Bad:     shown(signpost.Changed("name: 'port-call'", "name: «'port-call'»").Changed("tide-planning", "the tides"), topic),
	Good:    shown(signpost, topic),
}

var unnamedUseCase = &rules.Rule{
	Code: "SKC002", Name: "orphaned-use-case", Severity: rules.Error, Spec: chapter,
	Summary: "No L2 skill names an L3 skill.",
	Help:    "Write this skill's name in the L2 skill whose topic it belongs to.",
	Why:     "A use case is reached through a topic. In the examples the L2 skill names `arrival-window`.",
	Bad:     sample.Bound(useCase, topic).Edit("name: 'arrival-window',", "name: «'arrival-time'»,"),
	Good:    sample.Bound(useCase, topic).Show("name: 'arrival-window',"),
}

var danglingName = &rules.Rule{
	Code: "SKC003", Name: "dangling-skill-name", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A selection skill refers to a skill that the selection does not have.",
	Help:    "Correct the name, or add the skill to the definition.",
	Why:     "A reference is a `{{skill:name}}` placeholder, or a hyphenated name in backticks right beside the word \"skill\". Other prose is not guessed at, and prose may name a provider's skill.",
	Bad:     sample.Bound(topic, useCase).Edit("content: 'For one ship, see arrival-window.'", "content: 'See arrival-window, then {{skill:«departure-window»}}.'"),
	Good:    sample.Bound(topic, useCase).Edit("content: 'For one ship, see arrival-window.'", "content: 'For one ship, follow {{skill:arrival-window}}.'"),
}

var badLevel = &rules.Rule{
	Code: "SKC004", Name: "bad-skill-level", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A selection skill has no valid `level`.",
	Help:    "Set `level` to L1 (signpost), L2 (topic) or L3 (use case).",
	Why:     "The level decides which Area grades the skill. Grading reads it and never assigns it.",
	Bad:     sample.Bound(signpost).Edit("level: 'L1',", "level: «'l1'»,"),
	Good:    sample.Bound(signpost).Show("level: 'L1',"),
}

var levelInName = &rules.Rule{
	Code: "SKC005", Name: "level-in-skill-name", Severity: rules.Error, Spec: chapter,
	Summary: "A selection skill has its level in its name.",
	Help:    "Name the skill for what it does.",
	Why:     "The level lives in the `level` field alone, so that changing it breaks no reference. Only the skill's own level counts: an L3 skill may be called `l2-bridge-fees`.",
	Bad:     sample.Bound(signpost).Edit("name: 'port-call',", "name: «'l1-port-call'»,"),
	Good:    sample.Bound(signpost).Show("name: 'port-call',"),
}

package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/source"
)

// aboutPart is no skill's id, since it is no folder's name.
const aboutPart = "/about"

// Remarks lists the stops, the caps, the unscored questions, the low scores, and the hints from high priority to low.
func (o *Outcome) Remarks() []Remark {
	remarks := o.stops()
	if o.Stop == NotStopped {
		remarks = slices.Concat(remarks, o.caps(), o.unscored(), o.lowScores(), o.hints())
	}
	return Defused(remarks)
}

func (o *Outcome) stops() []Remark {
	var remarks []Remark
	switch o.Stop {
	case GateClosed:
		for _, held := range o.Selection.HeldAtGate() {
			message := fmt.Sprintf("the member %s is %s, not stable", source.Quote(held.ID), held.Status)
			remarks = append(remarks, Remark{Code: Stopped, Field: held.ID, Message: strings.TrimSuffix(message+": "+held.Why, ": ")})
		}
		if remarks == nil {
			remarks = []Remark{{Code: Stopped, Field: "members", Message: "the lock has no members"}}
		}
	case TooFewNamespaces:
		remarks = []Remark{{Code: Stopped, Field: "members",
			Message: fmt.Sprintf("grading needs %d distinct namespaces, and the members have %d", grading.SoftThreshold, o.Namespaces())}}
	}
	for _, step := range o.In(evaluator.Excluded) {
		remarks = append(remarks, Remark{Code: Stopped, Part: step.part(), Message: fmt.Sprintf("%s is %s: %s", step.Name, step.Status, step.Why())})
	}
	return remarks
}

func (o *Outcome) caps() []Remark {
	var remarks []Remark
	if grading.Threshold(o.Namespaces()) == grading.CappedAtB {
		remarks = append(remarks, Remark{Code: Capped, Field: "members",
			Message: fmt.Sprintf("capped at B: A needs %d distinct namespaces, and the members have %d", grading.HardThreshold, o.Namespaces())})
	}
	for _, stop := range o.Selection.Stops {
		remarks = append(remarks, Remark{Code: Capped, Part: aboutPart, Field: stop.Detail, Message: "capped at B, with domainConformance not scored: " + stop.Detail})
	}
	for _, step := range o.graded() {
		for _, limit := range step.Entry.Limits() {
			if !slices.Contains([]string{grading.CapBelowHardThreshold, grading.StopNoAbout, grading.StopInvalidAbout}, limit.Reason) {
				remarks = append(remarks, Remark{Code: Capped, Part: step.part(), Message: step.Name + " is " + limit.String()})
			}
		}
	}
	if limit := o.Selection.Rollup.Limit; limit != nil {
		remarks = append(remarks, Remark{Code: Capped, Message: "the selection is " + limit.String()})
	}
	return remarks
}

// graded lists the steps that have an entry, of this run or an earlier one.
func (o *Outcome) graded() []*Step {
	return slices.DeleteFunc(slices.Clone(o.Steps), func(step *Step) bool { return step.Entry == nil })
}

func (o *Outcome) unscored() []Remark {
	var remarks []Remark
	for _, step := range o.graded() {
		for _, answer := range step.Entry.Unscored() {
			question, _ := step.Area.Question(answer.QuestionID)
			remarks = append(remarks, Remark{Code: Unscored, Part: step.part(), Field: question.Field,
				Message: fmt.Sprintf("%s has no score on %s, as the evaluator answered %q: %s",
					step.Name, step.Area.Describe(answer.QuestionID), answer.Score, evaluator.OneLine(answer.Reasoning))})
		}
	}
	return remarks
}

func (o *Outcome) lowScores() []Remark {
	var remarks []Remark
	for _, step := range o.graded() {
		for _, answer := range step.Entry.Gradings {
			question, known := step.Area.Question(answer.QuestionID)
			if known && !question.Deterministic && answer.Score.IsLow() {
				remarks = append(remarks, Remark{Code: LowScore, Part: step.part(), Field: question.Field,
					Message: fmt.Sprintf("%s scores %s on %s: %s", step.Name, answer.Score, step.Area.Describe(question.ID), evaluator.OneLine(answer.Reasoning))})
			}
		}
	}
	return remarks
}

func (o *Outcome) hints() []Remark {
	var remarks []Remark
	for _, priority := range Priorities {
		for _, step := range o.graded() {
			for _, hint := range step.Entry.Record.ImprovementHints {
				if hint.Priority == priority {
					remarks = append(remarks, Remark{Code: Hint, Part: o.partNamed(hint.TargetField, step), Field: hint.TargetField,
						Message: HintMessage(step.Name, hint)})
				}
			}
		}
	}
	return remarks
}

// partNamed follows a hint of the aggregate that points at the About or at a skill.
func (o *Outcome) partNamed(target string, from *Step) string {
	if from.Area != grading.SelectionAggregate {
		return from.part()
	}
	words := wordsOf(target)
	if len(words) > 0 && strings.EqualFold(words[0], "about") {
		return aboutPart
	}
	for _, step := range o.Steps {
		if step.SkillID != "" && (target == step.SkillID || len(words) > 1 && words[0] == "skills" && words[1] == step.SkillID) {
			return step.SkillID
		}
	}
	return ""
}

func (s *Step) part() string {
	if s.Area == grading.AboutSelection {
		return aboutPart
	}
	return s.SkillID
}

// wordsOf splits a target such as "members[2].schemaId".
func wordsOf(target string) []string {
	return strings.FieldsFunc(target, func(r rune) bool { return strings.ContainsRune(" .,:/#[]`'\"", r) })
}

package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// reducedScore is what code gives where a selection falls short of a full group without failing.
var reducedScore = grading.Score{Number: 3}

// entry merges the evaluator's answers with those of code, validates the area output, and makes it an entry.
func (r *run) entry(step *Step, judgment evaluator.Judgment) (*grading.Entry, error) {
	s, now := r.start, r.Workspace.Now()
	var stops []grading.CascadeStop
	if !step.Area.IsSkill() {
		stops = s.Stops
	}
	answers := slices.Concat(decided(step.Area, s.Lock, stops), judgment.Answers)
	slices.SortFunc(answers, func(a, b grading.Answer) int { return strings.Compare(a.QuestionID, b.QuestionID) })
	output := grading.NewOutput(step.Area, step.Hash, step.Request.Iteration, r.persona, answers, judgment.Hints, now)
	if err := validate(output); err != nil {
		return nil, err
	}
	entry, err := grading.NewEntry(output, grading.Run{
		Lock: *s.Lock, Version: s.Version, PersonaIDs: s.Inputs.PersonaIDs, SkillID: step.SkillID, AboutHash: s.About.Hash,
		Digest: step.Digest, CascadeStops: stops, Parts: step.partGrades(), Model: judgment.Model,
		Script:    grading.Grader{Kind: "script", Name: "flowvet", Version: r.Version},
		Evaluator: r.Evaluator.Identity().Grader(judgment.Model),
	}, now)
	if err != nil {
		return nil, err
	}
	if text, err := entry.Encode(); err != nil || len(text) > source.MaxFileSize {
		return nil, cmp.Or(err, evaluator.ErrTooLargeToStore)
	}
	return entry, nil
}

func validate(output grading.Output) error {
	text, err := grading.EncodeJSON(output)
	if err != nil {
		return err
	}
	file := source.Parse(source.JSON, string(text))
	if file.Broken() {
		return evaluator.ErrTooLargeToStore
	}
	if faults := schemas.Validate("area-output-"+string(output.Area), file.Document); len(faults) > 0 {
		return fmt.Errorf("the merged output of %s is not valid: %s", output.Area, faults[0].Message)
	}
	return nil
}

// decided gives the answers that take no judgment.
func decided(area grading.Area, lock *grading.Lock, stops []grading.CascadeStop) []grading.Answer {
	if area == grading.AboutSelection {
		exists := grading.Answer{QuestionID: grading.QuestionAboutExists, Score: grading.Pass, Reasoning: "The selection has an About with its seven sections."}
		if len(stops) > 0 {
			exists.Score, exists.Reasoning = grading.Fail, "The selection has no valid About: "+stops[0].Detail+"."
		}
		return []grading.Answer{exists}
	} else if area != grading.SelectionAggregate {
		return nil
	}
	namespaces := lock.Namespaces()
	thresholds := grading.Answer{
		QuestionID: grading.QuestionThresholds, Score: grading.Pass,
		Reasoning: fmt.Sprintf("%d distinct namespaces meet the hard threshold of %d.", namespaces, grading.HardThreshold),
		Evidence:  map[string]any{"namespaces": namespaces, "members": len(lock.Members)},
	}
	if grading.Threshold(namespaces) != grading.Uncapped {
		thresholds.Score = reducedScore
		thresholds.Reasoning = fmt.Sprintf("%d distinct namespaces meet the soft threshold of %d, but not the hard one of %d.",
			namespaces, grading.SoftThreshold, grading.HardThreshold)
	}
	tier := grading.Answer{QuestionID: grading.QuestionTier, Score: grading.Pass, Reasoning: "The grading is group-bound, and A is reachable."}
	if best := grading.HighestReachable(namespaces, stops); best != grading.A {
		tier.Score, tier.Reasoning = reducedScore, fmt.Sprintf("The grading is group-bound, but capped at %s.", best)
	}
	cascade := grading.Answer{QuestionID: grading.QuestionCascadeStop, Score: grading.Pass, Reasoning: "No cascade stop applies."}
	if len(stops) == 0 {
		return []grading.Answer{thresholds, tier, cascade}
	}
	cascade.Score, cascade.Reasoning = grading.Fail, "A cascade stop applies: "+stops[0].Detail+"."
	cascade.Evidence = map[string]any{"cascadeStops": stops}
	return []grading.Answer{thresholds, tier, cascade, {
		QuestionID: grading.QuestionDomainConformance, Score: grading.NotApplicable, NAReason: grading.NABlockedByPrecondition,
		Reasoning: "There is no valid About to hold the members against.",
	}}
}

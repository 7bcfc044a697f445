package grade

import (
	"fmt"
	"net/http"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/source"
)

const naToolType = "not-applicable-to-tool-type"

func notApplicable(question, reason, reasoning string) grading.Answer {
	return grading.Answer{QuestionID: question, Score: grading.NotApplicable, NAReason: reason, Reasoning: reasoning}
}

// decideTool gives the answers on a tool that take no judgment, and one that stands where the evaluator was not asked.
func (s *Schema) decideTool(name string) []grading.Answer {
	answers := []grading.Answer{
		s.decideDocs(), s.decideKey(),
		notApplicable(grading.QuestionOutputFits, naToolType, "The tool declares no output, or is a write that is never called."),
	}
	if tool := s.pretest.Tools[name]; tool != nil && tool.Extreme {
		answers = append(answers, grading.Answer{QuestionID: grading.QuestionResponseSize, Score: grading.Fail, Reasoning: "A response is larger than 10 MiB."})
	}
	return answers
}

func (s *Schema) decideDocs() grading.Answer {
	answer, got := grading.Answer{QuestionID: grading.QuestionDocsAnswer, Score: grading.Fail}, s.pretest.Docs
	if got == nil {
		answer.Reasoning = "The schema has no docs link."
		return answer
	}
	answer.Reasoning = fmt.Sprintf("The first docs link answered with HTTP %d.", got.HTTP)
	if got.HTTP == 0 {
		answer.Reasoning = "The first docs link did not answer."
	}
	switch {
	case got.HTTP == http.StatusOK:
		answer.Score = grading.Pass
	case s.gradedByFlowvet() && (got.HTTP == 0 || isOutage(got.HTTP)): // a failure could take away the grade that it has
		return notApplicable(answer.QuestionID, grading.NABlockedByPrecondition, answer.Reasoning)
	}
	return answer
}

func (s *Schema) decideKey() grading.Answer {
	verdict := evaluator.VerdictOn(s.verdicts, prompt.KeyQuestion)
	answer := grading.Answer{QuestionID: grading.QuestionKeyFitsHost, Reasoning: "By the verdict on " + prompt.KeyQuestion + ": " + verdict.Reasoning}
	switch verdict.Verdict {
	case "":
		return notApplicable(answer.QuestionID, naToolType, "The schema needs no key.")
	case evaluator.Pass:
		answer.Score = grading.Pass
	case evaluator.Fail:
		answer.Score = grading.Fail
	default:
		return notApplicable(answer.QuestionID, grading.NABlockedByPrecondition, answer.Reasoning)
	}
	return answer
}

func decideSchema(f facts) []grading.Answer {
	unique := grading.Answer{QuestionID: grading.QuestionUniqueNames, Score: grading.Pass, Reasoning: "No two tools have the same name."}
	if len(f.repeated) > 0 {
		unique.Score, unique.Reasoning = grading.Fail, "More than one tool is named "+source.Quote(f.repeated[0])+"."
	}
	return []grading.Answer{unique, notApplicable(grading.QuestionCoverage, grading.NABlockedByPrecondition, "No text of the documentation could be fetched.")}
}

// reducedScore is what code gives where a selection falls short of a full group without failing.
var reducedScore = grading.Score{Number: 3}

// decideSelection gives the answers on a part of a selection that take no judgment.
func decideSelection(area grading.Area, lock *grading.Lock, stops []grading.CascadeStop) []grading.Answer {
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

var decidedOnNamespace = []grading.Answer{
	notApplicable(grading.QuestionEnoughTools, naToolType, "The specification sets no number of tools."),
	{QuestionID: grading.QuestionNamespaceAboutExists, Score: grading.Pass, Reasoning: "A schema declares an About, and its file exists."},
}

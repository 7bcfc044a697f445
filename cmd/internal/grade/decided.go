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
	case s.gradedHere() && (got.HTTP == 0 || isOutage(got.HTTP)): // a failure could take away the grade that it has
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

package evaluator

import (
	"context"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
)

// Judgment is a checked reply to a grading request.
type Judgment struct {
	Answers []grading.Answer `json:"answers"`
	Hints   []grading.Hint   `json:"improvementHints"`
	Model   string           `json:"-"` // empty when nobody named one
}

// Judge gets the answers to a grading request.
func Judge(ctx context.Context, evaluator Evaluator, request *Request) (Judgment, error) {
	judgment, model, err := ask[Judgment](ctx, evaluator, request)
	judgment.Model = model
	return judgment, err
}

// JudgmentSchema is the responseSchema of a grading request with these questions.
func JudgmentSchema(questions []Question) ([]byte, error) {
	return responseSchema(Judgment{}.schema(), questions, nil)
}

func (Judgment) schema() string { return "evaluator-reply" }

func (j Judgment) faults(request *Request) []string {
	ids := make([]string, len(j.Answers))
	for i, answer := range j.Answers {
		ids[i] = answer.QuestionID
	}
	faults := coverageFaults(request, ids, func(id string) string {
		if _, known := grading.Area(request.Area).Question(id); known {
			return "is answered by flowvet, not by the evaluator"
		}
		return "is not a question of this request"
	})
	scored := slices.ContainsFunc(j.Answers, func(answer grading.Answer) bool {
		_, counts := answer.Score.Points()
		return counts
	})
	if len(faults) == 0 && !scored {
		faults = append(faults, "no question has a score, and deterministic answers alone are not a grading: score what can be judged, or report a blocker")
	}
	return faults
}

// ParseJudgment reads a reply that was kept, and reports whether it is a valid one to the request.
func ParseJudgment(text []byte, request *Request) (Judgment, bool) {
	judgment, _, failure := decode[Judgment](text, request)
	return judgment, failure == nil
}

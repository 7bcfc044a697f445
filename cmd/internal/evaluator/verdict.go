package evaluator

import (
	"context"
	"fmt"
	"slices"
)

// EligibilityArea is the area of a review's requests.
const EligibilityArea = "eligibility"

// The three verdicts.
const (
	Pass       = "pass"
	Fail       = "fail"
	CannotTell = "cannot-tell"
)

// Verdict is the answer to one eligibility question.
type Verdict struct {
	QuestionID string   `json:"questionId"`
	Verdict    string   `json:"verdict"`
	Reasoning  string   `json:"reasoning"`
	Tools      []string `json:"tools,omitempty"` // those at fault; none for the schema as a whole
}

// Verdicts is a checked reply to an eligibility request.
type Verdicts struct {
	Answers []Verdict `json:"answers"`
}

// Review gets the verdicts for an eligibility request.
func Review(ctx context.Context, evaluator Evaluator, request *Request) (Verdicts, error) {
	verdicts, _, err := ask[Verdicts](ctx, evaluator, request)
	return verdicts, err
}

// ParseVerdicts checks a reply that was kept from an earlier run as strictly as a new one.
func ParseVerdicts(text []byte, request *Request) (Verdicts, bool) {
	verdicts, _, failure := decode[Verdicts](text, request)
	return verdicts, failure == nil
}

// VerdictSchema is the responseSchema of an eligibility request with these questions and tools.
func VerdictSchema(questions []Question, tools []string) ([]byte, error) {
	return responseSchema(Verdicts{}.schema(), questions, tools)
}

func (Verdicts) schema() string { return "review-reply" }

func (v Verdicts) faults(request *Request) []string {
	known := map[string]bool{}
	for _, tool := range request.Tools {
		known[tool] = true
	}
	var ids, faults []string
	for _, answer := range v.Answers {
		ids = append(ids, answer.QuestionID)
		for _, tool := range answer.Tools {
			if !known[tool] {
				faults = append(faults, fmt.Sprintf("%s is not a tool of this schema", excerpt(tool)))
			}
		}
	}
	return append(coverageFaults(request, ids, func(string) string { return "is not a question of this request" }), faults...)
}

// VerdictOn finds the answer to a question. It is the zero value if there is none.
func VerdictOn(verdicts []Verdict, question string) Verdict {
	if i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.QuestionID == question }); i >= 0 {
		return verdicts[i]
	}
	return Verdict{}
}

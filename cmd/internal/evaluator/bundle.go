package evaluator

import (
	"context"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
)

// Bundle is a checked reply to a request that covers several Areas or units. In its ids, an "@" and the
// name of a tool or a skill follow the question's.
type Bundle struct {
	Judgment
	Veto *Veto `json:"veto"`
}

// Veto rejects a schema, whatever its scores.
type Veto struct {
	TriggeredBy string `json:"triggeredBy"`
	Evidence    string `json:"evidence"`
	Reasoning   string `json:"reasoning"`
}

// JudgeBundle gets the answers to a provider-side request.
func JudgeBundle(ctx context.Context, evaluator Evaluator, request *Request) (Bundle, error) {
	bundle, model, err := ask[Bundle](ctx, evaluator, request)
	bundle.Model = model
	return bundle, err
}

// BundleSchema is the responseSchema of a provider-side request. Only a schema's allows a veto.
func BundleSchema(area grading.Area, questions []Question) ([]byte, error) {
	if area != grading.ToolsAggregateSchema {
		return JudgmentSchema(questions)
	}
	return responseSchema(Bundle{}.schema(), questions, nil)
}

func (Bundle) schema() string { return "provider-reply" }

// faults asks for a score in each part, since each becomes an entry of its own.
func (b Bundle) faults(request *Request) []string {
	if b.Veto != nil && grading.Area(request.Area) != grading.ToolsAggregateSchema {
		return []string{"only the grading of a schema can have a veto"}
	}
	if faults := b.Judgment.faults(request); len(faults) > 0 || b.Veto != nil {
		return faults
	}
	var parts []string
	scored := map[string]bool{}
	for _, answer := range b.Answers {
		id, unit, _ := strings.Cut(answer.QuestionID, "@")
		part := strings.TrimSpace(id[len("Q-"):strings.LastIndex(id, "-")] + " " + unit)
		if _, listed := scored[part]; !listed {
			parts = append(parts, part)
		}
		_, counts := answer.Score.Points()
		scored[part] = scored[part] || counts
	}
	var faults []string
	for _, part := range parts {
		if !scored[part] {
			faults = append(faults, fmt.Sprintf("no question of %s has a score: score what can be judged, or report a blocker", excerpt(part)))
		}
	}
	return faults
}

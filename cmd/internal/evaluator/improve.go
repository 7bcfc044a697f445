package evaluator

import (
	"context"
	"encoding/json"

	"github.com/flowvet/flowvet/schemas"
)

// ImproveTask is the task of a request for a better text. Every other request has none.
const ImproveTask = "improve"

// NewText is a checked reply to such a request.
type NewText struct {
	Text string `json:"text"`
}

// Improve gets the new text.
func Improve(ctx context.Context, evaluator Evaluator, request *Request) (NewText, error) {
	reply, _, err := ask[NewText](ctx, evaluator, request)
	return reply, err
}

// NewTextSchema is the responseSchema of a request for a better text.
func NewTextSchema() ([]byte, error) {
	var schema jsonObject
	if err := json.Unmarshal(schemas.Text(NewText{}.schema()), &schema); err != nil {
		return nil, err
	}
	dropAnnotations(schema)
	return json.Marshal(schema)
}

func (NewText) schema() string { return "improve-reply" }

func (NewText) faults(*Request) []string { return nil }

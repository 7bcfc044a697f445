package console

import (
	"fmt"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
)

// TokensUsed is a sentence to add to a closing line, on the tokens used since the last such line. It is
// empty if the evaluator reported none.
func TokensUsed(judge evaluator.Evaluator) string {
	usage := evaluator.TakeUsage(judge)
	if usage == (evaluator.Usage{}) {
		return ""
	}
	return fmt.Sprintf(" The evaluator reported %d input and %d output tokens.", usage.Input, usage.Output)
}

package cli

import "github.com/flowvet/flowvet/internal/evaluator/standin"

// The stand-ins come first on PATH, so no script can reach a real Claude Code.
func init() {
	scriptPrograms["evaluator"], scriptPrograms["claude"] = standin.Evaluator, standin.Claude
}

package checks

import (
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/rules"
)

// reviewChecks are the rules that `review` and `grade` report, and `check` never does.
func reviewChecks() []*rules.Check { return []*rules.Check{judged.Eligibility, judged.Grading} }

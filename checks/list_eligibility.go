package checks

import (
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/checks/internal/schema/eligibility"
	"github.com/flowvet/flowvet/rules"
)

// eligibilityChecks say whether a schema may be graded; review reports the judged ones.
var eligibilityChecks = []*rules.Check{
	eligibility.Check, judged.Eligibility,
}

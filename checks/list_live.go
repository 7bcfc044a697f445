package checks

import (
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/rules"
)

// liveChecks hold what test reports.
var liveChecks = []*rules.Check{judged.Live}

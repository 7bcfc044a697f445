package checks

import (
	"github.com/flowvet/flowvet/checks/internal/schema/changes"
	"github.com/flowvet/flowvet/rules"
)

// changeChecks hold what diff reports.
var changeChecks = []*rules.Check{changes.Check}

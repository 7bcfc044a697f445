package checks

import (
	"github.com/flowvet/flowvet/checks/internal/entry"
	"github.com/flowvet/flowvet/checks/internal/index"
	"github.com/flowvet/flowvet/checks/internal/snapshot"
	"github.com/flowvet/flowvet/rules"
)

func islandChecks() []*rules.Check {
	return []*rules.Check{snapshot.Check, entry.Check, index.Check, index.FreshnessCheck}
}

package checks

import (
	"github.com/flowvet/flowvet/checks/internal/island/entry"
	"github.com/flowvet/flowvet/checks/internal/island/index"
	"github.com/flowvet/flowvet/checks/internal/island/snapshot"
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/rules"
)

// islandChecks read an island; grade reports the judged ones.
var islandChecks = []*rules.Check{
	snapshot.Check, entry.Check, index.Check, index.FreshnessCheck, judged.Grading,
}

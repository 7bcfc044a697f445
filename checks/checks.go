// Package checks lists flowvet's own checks. Each subject has a folder below it.
package checks

import (
	"slices"

	"github.com/flowvet/flowvet/rules"
)

// All returns a new list of every built-in check.
func All() []*rules.Check {
	return slices.Concat(fileChecks, declarationChecks, codeChecks, eligibilityChecks, liveChecks, changeChecks, selectionChecks, islandChecks)
}

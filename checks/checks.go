// Package checks lists flowvet's own checks. Each subject has a folder below it.
package checks

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/about"
	"github.com/flowvet/flowvet/checks/internal/chain"
	"github.com/flowvet/flowvet/checks/internal/definition"
	"github.com/flowvet/flowvet/checks/internal/eligibility"
	"github.com/flowvet/flowvet/checks/internal/removed"
	"github.com/flowvet/flowvet/checks/internal/syntax"
	"github.com/flowvet/flowvet/internal/baseline"
	"github.com/flowvet/flowvet/rules"
)

// All returns a new list of every built-in check.
func All() []*rules.Check {
	return slices.Concat(
		[]*rules.Check{
			syntax.Check, rules.Suppressions, baseline.Check,
			definition.Check, chain.Check, about.Check, removed.Check, eligibility.Check,
		},
		schemaChecks(), islandChecks(), reviewChecks(),
	)
}

// Package checks lists flowvet's own checks. Each subject has a folder below it.
package checks

import (
	"github.com/flowvet/flowvet/checks/internal/about"
	"github.com/flowvet/flowvet/checks/internal/chain"
	"github.com/flowvet/flowvet/checks/internal/definition"
	"github.com/flowvet/flowvet/checks/internal/eligibility"
	"github.com/flowvet/flowvet/checks/internal/entry"
	"github.com/flowvet/flowvet/checks/internal/handlers"
	"github.com/flowvet/flowvet/checks/internal/index"
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/checks/internal/lists"
	"github.com/flowvet/flowvet/checks/internal/manifest"
	"github.com/flowvet/flowvet/checks/internal/outputs"
	"github.com/flowvet/flowvet/checks/internal/parameters"
	"github.com/flowvet/flowvet/checks/internal/removed"
	"github.com/flowvet/flowvet/checks/internal/request"
	"github.com/flowvet/flowvet/checks/internal/resources"
	"github.com/flowvet/flowvet/checks/internal/security"
	"github.com/flowvet/flowvet/checks/internal/skills"
	"github.com/flowvet/flowvet/checks/internal/snapshot"
	"github.com/flowvet/flowvet/checks/internal/syntax"
	"github.com/flowvet/flowvet/checks/internal/testcases"
	"github.com/flowvet/flowvet/checks/internal/tools"
	"github.com/flowvet/flowvet/internal/baseline"
	"github.com/flowvet/flowvet/rules"
)

// All returns a new list of every built-in check.
func All() []*rules.Check {
	return []*rules.Check{
		// Any file.
		syntax.Check, rules.Suppressions, baseline.Check, removed.Check,
		// Modules.
		manifest.Check, manifest.Conventions, tools.Check, tools.Unique, parameters.Check, request.Check, outputs.Check,
		handlers.Check, security.Check, security.Data, testcases.Check, testcases.Coverage, lists.Check, resources.Check,
		skills.Check, eligibility.Check,
		// A selection's own files.
		definition.Check, chain.Check, about.Check,
		// Islands.
		snapshot.Check, entry.Check, index.Check, index.FreshnessCheck,
		// Reported by review and grade, never by check.
		judged.Eligibility, judged.Grading,
	}
}

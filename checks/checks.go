// Package checks lists flowvet's own checks. Each subject has a folder below it.
package checks

import (
	"github.com/flowvet/flowvet/checks/internal/file/removed"
	"github.com/flowvet/flowvet/checks/internal/file/syntax"
	"github.com/flowvet/flowvet/checks/internal/island/entry"
	"github.com/flowvet/flowvet/checks/internal/island/index"
	"github.com/flowvet/flowvet/checks/internal/island/snapshot"
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/checks/internal/schema/eligibility"
	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/internal/schema/manifest"
	"github.com/flowvet/flowvet/checks/internal/schema/outputs"
	"github.com/flowvet/flowvet/checks/internal/schema/parameters"
	"github.com/flowvet/flowvet/checks/internal/schema/request"
	"github.com/flowvet/flowvet/checks/internal/schema/resources"
	"github.com/flowvet/flowvet/checks/internal/schema/security"
	"github.com/flowvet/flowvet/checks/internal/schema/testcases"
	"github.com/flowvet/flowvet/checks/internal/schema/tools"
	"github.com/flowvet/flowvet/checks/internal/selection/about"
	"github.com/flowvet/flowvet/checks/internal/selection/chain"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/internal/lint/baseline"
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

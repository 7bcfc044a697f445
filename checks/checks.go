// Package checks lists flowvet's own checks. Each subject has a folder below it.
package checks

import (
	"github.com/flowvet/flowvet/checks/internal/catalog/agents"
	"github.com/flowvet/flowvet/checks/internal/catalog/listfile"
	"github.com/flowvet/flowvet/checks/internal/catalog/prompts"
	"github.com/flowvet/flowvet/checks/internal/catalog/registry"
	"github.com/flowvet/flowvet/checks/internal/catalog/reserved"
	"github.com/flowvet/flowvet/checks/internal/file/hidden"
	"github.com/flowvet/flowvet/checks/internal/file/removed"
	"github.com/flowvet/flowvet/checks/internal/file/syntax"
	"github.com/flowvet/flowvet/checks/internal/island/entry"
	"github.com/flowvet/flowvet/checks/internal/island/index"
	"github.com/flowvet/flowvet/checks/internal/island/snapshot"
	"github.com/flowvet/flowvet/checks/internal/judged"
	"github.com/flowvet/flowvet/checks/internal/schema/changes"
	"github.com/flowvet/flowvet/checks/internal/schema/eligibility"
	"github.com/flowvet/flowvet/checks/internal/schema/fixedvalues"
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
	"github.com/flowvet/flowvet/checks/internal/selection/placeholder"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/rules"
)

// All returns a new list of every built-in check.
func All() []*rules.Check {
	return []*rules.Check{
		// Any file.
		syntax.Check, rules.Suppressions, baseline.Check, removed.Check, hidden.Check,
		// What a schema declares.
		manifest.Check, manifest.Conventions, tools.Check, tools.Names, parameters.Check, parameters.Defaults, fixedvalues.Check, request.Check,
		outputs.Check, testcases.Check, testcases.Coverage, lists.Check, lists.Changes, resources.Check, eligibility.Check,
		// A module's code.
		handlers.Check, handlers.Faults, security.Check, security.Data, security.Secrets, security.Logs, security.Sockets, security.Scanner,
		// Skills and selections.
		skills.Check, definition.Check, chain.Check, about.Check, placeholder.Check,
		// The rest of a catalog.
		listfile.Check, registry.Check, registry.Listed, agents.Check, prompts.Check, reserved.Check,
		// Islands.
		snapshot.Check, entry.Check, index.Check, index.FreshnessCheck, index.CommittedCheck,
		// Reported by diff, test, review and grade, never by check.
		changes.Check, judged.Live, judged.Responses, judged.Untested, judged.Eligibility, judged.Grading,
	}
}

package checks

import (
	"github.com/flowvet/flowvet/checks/internal/catalog/agents"
	"github.com/flowvet/flowvet/checks/internal/catalog/listfile"
	"github.com/flowvet/flowvet/checks/internal/catalog/prompts"
	"github.com/flowvet/flowvet/checks/internal/catalog/registry"
	"github.com/flowvet/flowvet/checks/internal/catalog/reserved"
	"github.com/flowvet/flowvet/checks/internal/file/removed"
	"github.com/flowvet/flowvet/checks/internal/file/syntax"
	"github.com/flowvet/flowvet/checks/internal/schema/fixedvalues"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/internal/schema/resources"
	"github.com/flowvet/flowvet/internal/lint/baseline"
	"github.com/flowvet/flowvet/rules"
)

// fileChecks apply to any file, and to those that a catalog has beside its schemas and selections.
var fileChecks = []*rules.Check{
	syntax.Check, rules.Suppressions, baseline.Check, removed.Check, lists.Check, resources.Check,
	listfile.Check, registry.Check, registry.Listed, agents.Check, prompts.Check,
	reserved.Check, fixedvalues.Check,
}

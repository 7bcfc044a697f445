package checks

import (
	"github.com/flowvet/flowvet/checks/internal/selection/about"
	"github.com/flowvet/flowvet/checks/internal/selection/chain"
	"github.com/flowvet/flowvet/checks/internal/selection/definition"
	"github.com/flowvet/flowvet/checks/internal/selection/placeholder"
	"github.com/flowvet/flowvet/checks/internal/selection/skills"
	"github.com/flowvet/flowvet/rules"
)

// selectionChecks read a selection's own files.
var selectionChecks = []*rules.Check{
	skills.Check, definition.Check, chain.Check, about.Check, placeholder.Check,
}

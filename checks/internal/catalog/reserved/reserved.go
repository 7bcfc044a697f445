// Package reserved finds a provider or an agent that takes the name which ids keep for shared lists.
package reserved

import (
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Check reports the reserved namespace.
var Check = expect.Check("reserved", "finds the reserved namespace", run, []*rules.Rule{reservedNamespace}, catalog.Schema, catalog.Agent)

var reservedNamespace = &rules.Rule{
	Code: "ID901", Name: "reserved-namespace", Severity: rules.Warning, Spec: spec.Schemas + "16-id-schema.md",
	Summary: "A provider's namespace or an agent's name is `shared`.",
	Help:    "Choose another name.",
	Why:     "The specification keeps ids that start with `shared/` for shared lists. FlowMCP does not enforce it.",
	Bad:     sample.File{Path: "providers/shared/tides.mjs", Text: sample.Schema.Text}.Edit("namespace: 'tidewatch',", "namespace: «'shared'»,"),
	Good:    sample.File{Path: "providers/shared-tides/tides.mjs", Text: sample.Schema.Text}.Edit("namespace: 'tidewatch',", "namespace: 'shared-tides',"),
}

func run(c *expect.Checker) {
	name := c.Main.Get("namespace")
	if c.Kind == catalog.Agent {
		name = inventory.Manifest(c.File.File).Get("name")
	}
	if name.Text() == "shared" {
		c.Reportf(reservedNamespace, name.Span, "the name %s is reserved for the ids of shared lists", name)
	}
}

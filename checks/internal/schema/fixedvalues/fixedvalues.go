// Package fixedvalues checks the parameters whose value a schema sets itself.
package fixedvalues

import (
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

// Check reports a fixed value that its own z rejects.
var Check = expect.Check("fixedvalues", "checks fixed values against their z", run, []*rules.Rule{rejected})

var rejected = &rules.Rule{
	Code: "VAL920", Name: "fixed-value-fails-z", Severity: rules.Warning, Spec: spec.Schemas + "02-parameters.md",
	Summary: "A parameter's fixed value does not pass its own `z`.",
	Help:    "Correct the value or the `z`.",
	Why: "One of the two is wrong. The specification requires them to agree, and FlowMCP sends the value all the same. " +
		"A fixed value is always text, so `'10'` passes `number()`. An array or an object is not checked.",
	Bad:  sample.InParameters("{ position: { key: 'unit', value: «'feet'», location: 'query' }, z: { primitive: 'enum(m,ft)', options: [ 'optional()' ] } }"),
	Good: sample.InParameters("{ position: { key: 'days', value: '10', location: 'query' }, z: { primitive: 'number()', options: [ 'optional()' ] } }"),
}

func run(c *expect.Checker) {
	for _, tool := range c.Tools {
		for _, p := range tool.Parameters {
			if p.Value.Text() == "" || notation.HasPlaceholder(p.Value.Str) {
				continue
			}
			z, value := zod.Type{Constraint: notation.ConstraintOf(p.Z)}, p.Value
			switch z.Type {
			case "array", "object":
				continue
			case "number", "boolean":
				value = notation.Scalar(value.Str)
			}
			if expected := z.Violation(c.Resolver, value); expected != "" {
				c.Reportf(rejected, p.Value.Span, "the fixed value is %s; expected %s, as its z says", p.Value, expected)
			}
		}
	}
}

// Package outputs checks the output schemas of tools: the OUT rules.
package outputs

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a tool's output.
var Check = expect.Check("outputs", "checks the output schemas of a schema's tools", run, []*rules.Rule{
	noOutput, badMIME, badSchema, typeMismatch, tooDeep, misplacedProperties, misplacedItems, badNested, excludedKeyword,
})

func run(c *expect.Checker) {
	for i := range c.Tools {
		tool := expect.Named("tool", &c.Tools[i])
		if tool.Lacks("output") && tool.Lacks("outputSchema") {
			c.Reportf(noOutput, tool.At, "%s does not describe its output", tool)
		}
		output := expect.Describe("output", c.Optional(badSchema, tool, "output", source.Object))
		mime := c.OneOf(badMIME, output, "mimeType", notation.MIMETypes...)
		if schema := c.Required(badSchema, output, "schema", source.Object); schema != nil {
			top := expect.Describe("the output schema", schema)
			kind := c.OneOf(badSchema, top, "type", notation.OutputTypes...)
			checkTypeForMIME(c, top, mime, kind)
			w := walker{Checker: c}
			w.checkKeywords(schema, kind, 1, misplacedProperties, misplacedItems)
		}
	}
}

func checkTypeForMIME(c *expect.Checker, schema expect.Object, mime, kind string) {
	switch {
	case mime == "" || kind == "":
	case mime == "application/json":
		if kind != "object" && kind != "array" {
			c.Wrong(typeMismatch, schema, "type", `"object" or "array" for application/json`)
		}
	case kind != "string":
		c.Wrong(typeMismatch, schema, "type", `"string" for `+mime)
	case mime == "image/png" && schema.Get("format").Text() != "base64":
		c.Wrong(typeMismatch, schema, "format", `"base64" for image/png`)
	}
}

// walker goes through one output schema.
type walker struct {
	*expect.Checker
	reportedDepth bool
}

// checkKeywords checks the keywords of a schema whose type is kind, or is not known if that is empty.
func (w *walker) checkKeywords(schema *source.Value, kind string, depth int, forProperties, forItems *rules.Rule) {
	for i := range schema.Fields {
		switch field := &schema.Fields[i]; field.Key {
		case "properties":
			if w.checkPlacement(forProperties, field, kind, "object") && w.Is(badNested, expect.Describe("properties", field.Value), source.Object) {
				for j := range field.Value.Fields {
					w.nested(&field.Value.Fields[j], depth+1)
				}
			}
		case "items":
			if w.checkPlacement(forItems, field, kind, "array") {
				w.nested(field, depth)
			}
		case "$ref", "oneOf", "anyOf", "allOf", "required", "additionalProperties", "pattern", "minimum", "maximum":
			w.Reportf(excludedKeyword, field.KeySpan, "output schemas do not have the keyword %q", field.Key)
		}
	}
}

func (w *walker) checkPlacement(rule *rules.Rule, field *source.Field, kind, expected string) bool {
	if field.Value.Kind == source.Undefined {
		return false
	}
	if kind != "" && kind != expected {
		w.Reportf(rule, field.KeySpan, "a schema of the type %q has %s, which is allowed only for the type %q", kind, field.Key, expected)
	}
	return kind == "" || kind == expected
}

func (w *walker) nested(field *source.Field, depth int) {
	schema := field.Value
	if !w.Is(badNested, expect.Object{Value: schema, Noun: "the schema of", Name: field.Key}, source.Object) {
		return
	}
	if depth > notation.MaxOutputDepth && !w.reportedDepth {
		w.reportedDepth = true
		w.Reportf(tooDeep, field.KeySpan, "%s is on level %d of the output schema; expected at most %d levels", source.Quote(field.Key), depth, notation.MaxOutputDepth)
	}
	kind := ""
	switch v := schema.Get("type"); {
	case v == nil:
	case slices.Contains(notation.OutputTypes, v.Text()):
		kind = v.Str
	case v.Text() == "integer":
		w.Fixf(badNested, v.Span, w.Rewrite(v, "number"), `type is "integer"; expected "number"`)
	default:
		w.OneOf(badNested, expect.Describe("the schema", schema), "type", notation.OutputTypes...)
	}
	w.checkKeywords(schema, kind, depth, badNested, badNested)
}

package outputs

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter    = spec.Schemas + "04-output-schema.md"
	outputLine = "output: { mimeType: 'application/json', schema: { type: 'object' } },"
)

func output(text string) rules.Example {
	return sample.Schema.Edit(outputLine, "output: { "+text+" },")
}

func schema(text string) rules.Example {
	return sample.Schema.Edit("schema: { type: 'object' }", "schema: { "+text+" }")
}

var good = sample.Schema.Show(outputLine)

var noOutput = &rules.Rule{
	Code: "VAL036", Name: "missing-output", Severity: rules.Info, Spec: chapter,
	Summary: "A tool has no `output`.",
	Help:    "Describe the response, so that an agent knows its fields before it calls.",
	Why:     "The specification recommends it, and FlowMCP works without it.",
	Bad:     sample.Schema.Changed(outputLine, "").Edit("getTides: {", "«getTides»: {\n    // no output"),
	Good:    good,
}

var badMIME = &rules.Rule{
	Code: "OUT001", Name: "bad-mime-type", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`output.mimeType` is not application/json, image/png or text/plain.",
	Help:    "Use one of the three; XML and CSV are text/plain.",
	Why:     "FlowMCP rejects any other. The fix corrects the letter case. This was VAL060 in version 4.2 of the specification.",
	Bad:     output("mimeType: «'application/JSON'», schema: { type: 'object' }"),
	Good:    good,
}

var badSchema = &rules.Rule{
	Code: "OUT002", Name: "bad-output-schema", Severity: rules.Error, Spec: chapter,
	Summary: "`output` is not an object with a `schema` of a known `type`.",
	Help:    "Give `schema` the type string, number, boolean, object or array.",
	Why:     "FlowMCP rejects the schema. This was VAL061 in version 4.2 of the specification.",
	Bad:     output("mimeType: 'application/json', schema: { type: «'json'» }"),
	Good:    good,
}

var typeMismatch = &rules.Rule{
	Code: "OUT003", Name: "type-unfit-for-mime", Severity: rules.Error, Spec: chapter,
	Summary: "An output schema's type does not match its MIME type.",
	Help:    "Use object or array for JSON, string for text, and string with `format: 'base64'` for PNG.",
	Why:     "FlowMCP rejects the schema. This was VAL062 in version 4.2 of the specification.",
	Bad:     output("mimeType: 'application/json', schema: { type: «'string'» }"),
	Good:    output("mimeType: 'application/json', schema: { type: 'array' }"),
}

var tooDeep = &rules.Rule{
	Code: "OUT004", Name: "deep-output-schema", Severity: rules.Info, Spec: chapter,
	Summary: "An output schema is more than 4 levels deep.",
	Help:    "Stop at the fourth level, or flatten the response in a handler.",
	Why:     "Deep schemas cost an agent context and tell it little. Each `properties` is a level, and `items` is none. A schema is reported once. This was VAL063 in version 4.2 of the specification.",
	Bad:     schema("type: 'object', properties: {\n    a: { properties: { b: { properties: { c: { properties: { «d»: { type: 'number' } } } } } } }\n}"),
	Good:    schema("type: 'object', properties: {\n    a: { properties: { b: { properties: { c: { type: 'array', items: { type: 'number' } } } } } }\n}"),
}

var misplacedProperties = &rules.Rule{
	Code: "OUT005", Name: "properties-on-non-object", Severity: rules.Error, Spec: chapter,
	Summary: "An output schema has `properties`, and its type is not object.",
	Help:    "Describe the fields of an array's elements inside `items`.",
	Why:     "FlowMCP rejects this at the top level; further down it is OUT007. This was VAL064 in version 4.2 of the specification.",
	Bad:     schema("type: 'array', «properties»: { height: { type: 'number' } }"),
	Good:    schema("type: 'array', items: { type: 'object', properties: { height: { type: 'number' } } }"),
}

var misplacedItems = &rules.Rule{
	Code: "OUT006", Name: "items-on-non-array", Severity: rules.Error, Spec: chapter,
	Summary: "An output schema has `items`, and its type is not array.",
	Help:    "Set the type to array, or move a field named items into `properties`.",
	Why:     "FlowMCP rejects this at the top level; further down it is OUT007. This was VAL065 in version 4.2 of the specification.",
	Bad:     schema("type: 'object', «items»: { type: 'array' }"),
	Good:    schema("type: 'object', properties: { items: { type: 'array' } }"),
}

var badNested = &rules.Rule{
	Code: "OUT007", Name: "bad-nested-schema", Severity: rules.Info, Spec: chapter, Fixable: true,
	Summary: "A nested part of an output schema is malformed, or has an unknown type.",
	Help:    "Use string, number, boolean, object or array, and `nullable: true` for null.",
	Why:     "FlowMCP checks only the top level, so the schema loads. A part with no `type` is accepted. The fix writes number for integer.",
	Bad:     schema("type: 'object', properties: { count: { type: «'integer'» } }"),
	Good:    schema("type: 'object', properties: { count: { type: 'number' } }"),
}

var excludedKeyword = &rules.Rule{
	Code: "OUT008", Name: "excluded-keyword", Severity: rules.Info, Spec: chapter,
	Summary: "An output schema uses a JSON Schema keyword that the specification leaves out.",
	Help:    "Remove it, and say it in a `description` if it matters.",
	Why:     "`$ref`, `oneOf`, `anyOf`, `allOf`, `required`, `additionalProperties`, `pattern`, `minimum` and `maximum` have no effect. A property may have such a name.",
	Bad:     schema("type: 'object', «required»: [ 'height' ]"),
	Good:    schema("type: 'object', properties: { required: { type: 'boolean' } }"),
}

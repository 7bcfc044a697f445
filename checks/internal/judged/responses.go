package judged

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Responses holds what `test` makes of the content of responses.
var Responses = &rules.Check{Kinds: []catalog.Kind{catalog.Schema}, Rules: []*rules.Rule{
	errorResponse, outputMismatch, wrongFieldType, valueOutsideEnum, missingField, sameResponse,
}}

const (
	outputChapter = spec.Schemas + "04-output-schema.md"
	sampleOutput  = `output: { mimeType: 'application/json', schema: { type: 'object' } },`
	liftedBy      = " The test does not work, in `grade` too, unless a comment suppresses the finding; the config and a baseline only hide it."
	isLead        = " The test still works, and `grade` shows the finding to the evaluator."
)

func outputWith(field string) rules.Example {
	return sample.Schema.Edit(sampleOutput, "output: { mimeType: 'application/json', schema: { type: 'object', properties: {\n    "+field+"\n} } },")
}

var errorResponse = &rules.Rule{
	Code: "LIV004", Name: "error-response", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A response with HTTP 200 says that the call failed, and carries no data.",
	Help:    "Check the key and the test's values. If the error is the tool's result, declare it in the output, or suppress this with a reason.",
	Why: "Many APIs answer an expired key with status 200. A response says that it failed with a field such as `error` or `errors`, with `success` or `ok` false, " +
		"or with a `status` such as `\"error\"` or 401. Data is any other field that is not empty, has its declared type, and is more than a message, a code or the like. " +
		"An output that declares the error and no data beside it belongs to a tool that reports errors, and passes." + liftedBy + onlyTest,
	Bad:  sample.Schema.Edit(sampleTest, `«{» _description: 'The API answers { "error": "No such port" }', port: 'atlantis' },`),
	Good: sample.Schema.Show(sampleTest),
}

var outputMismatch = &rules.Rule{
	Code: "LIV005", Name: "output-mismatch", Severity: rules.Warning, Spec: outputChapter,
	Summary: "A response has nothing of the declared output.",
	Help:    "If the response is the data that the tool should return, correct the output, as `flowvet test --fix` does. If not, fix the request.",
	Why: "The response, or every item of it, has another type or none of the declared fields, so an agent finds nothing that it was promised. " +
		"An empty list proves nothing, and a response that the runner cut is compared as far as it goes." + liftedBy + onlyTest,
	Bad:  sample.Schema.Edit(sampleOutput, `«output»: { mimeType: 'application/json', schema: { type: 'array' } }, // the API returns an object`),
	Good: sample.Schema.Show(sampleOutput),
}

var wrongFieldType = &rules.Rule{
	Code: "LIV006", Name: "wrong-field-type", Severity: rules.Warning, Spec: outputChapter,
	Summary: "A field of a response has another type than declared, or is null and not nullable.",
	Help:    "Declare the type that the API returns, or add `nullable: true`.",
	Why:     "An agent plans its next step from the declared type." + isLead + onlyTest,
	Bad:     outputWith(`«metres»: { type: 'string' } // the API returns 2.4`),
	Good:    outputWith(`metres: { type: 'number' }`),
}

var valueOutsideEnum = &rules.Rule{
	Code: "LIV007", Name: "value-outside-enum", Severity: rules.Warning, Spec: outputChapter,
	Summary: "A field of a response has a value that its enum does not list.",
	Help:    "Add the value to the enum, or remove the enum.",
	Why:     "An agent takes an enum for the whole list of cases." + isLead + onlyTest,
	Bad:     outputWith(`«tide»: { type: 'string', enum: [ 'high', 'low' ] } // the API returns "slack"`),
	Good:    outputWith(`tide: { type: 'string', enum: [ 'high', 'low', 'slack' ] }`),
}

var missingField = &rules.Rule{
	Code: "LIV008", Name: "missing-field", Severity: rules.Warning, Spec: outputChapter,
	Summary: "No response has a field that the output declares.",
	Help:    "Rename or remove the field. If it is optional, add a test whose response has it.",
	Why: "The API may have renamed or dropped it. This covers the top-level fields and those of a list's items; the fields of a nested object count only when all are gone. " +
		"A field that is not declared is no fault." + isLead + onlyTest,
	Bad:  outputWith(`«height»: { type: 'number' } // the API calls it "metres"`),
	Good: outputWith(`metres: { type: 'number' }`),
}

var sameResponse = &rules.Rule{
	Code: "LIV009", Name: "same-response", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A tool returns the same response to every one of its different inputs.",
	Help:    "Check that each parameter has the name and the location that the API expects, or choose test values that give different results.",
	Why:     "Most APIs ignore a parameter that they do not know, so an agent gets an answer to another question than it asked." + isLead + onlyTest,
	Bad:     tool("«getTides»", "GET", "/ports/kiel/tides?ignored={{port}}", "High and low water at one port."),
	Good:    sample.Schema.Show(sampleTool),
}

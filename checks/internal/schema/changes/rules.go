package changes

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Check holds what `diff` reports. A file that was a schema may be any module now.
var Check = &rules.Check{
	Kinds:  []catalog.Kind{catalog.Schema, catalog.Script, catalog.Skill, catalog.ModuleSelection, catalog.List, catalog.Agent, catalog.Prompt, catalog.Proof},
	Broken: true,
	Rules: []*rules.Rule{
		removedSchema, removedTool, removedParameter, newRequired, newKey, narrowerInput, removedField, changedOutput,
		changedHost, changedDefault, changedHandler, changedRequest, notCompared, changedEnum, addition, widerInput, movedTool, changedGrade,
	},
}

// In each example, Base is the file in the revision, and the edit is the change.
const (
	onlyDiff   = " Only `flowvet diff` reports this."
	lastEntry  = `z: { primitive: 'string()', options: [] } }`
	root       = `root: 'https://api.tidewatch.example',`
	bareOutput = `schema: { type: 'object' }`
	height     = `properties: { height: { type: 'number' } }`
	trends     = `enum: [ 'rising', 'falling' ]`
	daysEntry  = `{ position: { key: 'days', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [ 'default(1)', 'max(14)' ] } }`
	daysZ      = `options: [ 'default(1)', 'max(14)' ]`
	hook       = `postRequest: async ( { response } ) => ( { response: response.tides } )`
)

var (
	withDays   = sample.Schema.Changed(lastEntry, lastEntry+",\n"+daysEntry)
	withHeight = sample.Schema.Changed(bareOutput, `schema: { type: 'object', `+height+` }`)
	withTrend  = withHeight.Changed(`height: { type: 'number' }`, `trend: { type: 'string', `+trends+` }`)
	withHook   = sample.Schema.Changed("export const main", "export const handlers = () => ( { getTides: {\n"+hook+"\n} } )\nexport const main")
	// beforeMove has a second tool, whose file the example of a move deletes.
	beforeMove = sample.Schema.Beside(sample.File{Path: "providers/tidewatch/levels.mjs", Text: sample.Schema.Changed("getTides: {", "getLevels: {").Text})
)

var removedSchema = &rules.Rule{
	Code: "DIF001", Name: "removed-schema", Severity: rules.Error,
	Summary: "A schema is removed or renamed.",
	Help:    "Keep the schema under its old name, or tell its users and update the selections that list it.",
	Why: "A selection lists a schema as `<namespace>.<file name>`, and a caller knows a tool by `main.namespace` and its name. " +
		"So a new file name or namespace renames the schema, and a new subfolder does not. A deleted file is reported at its old path, where only the config can suppress a finding." + onlyDiff,
	Bad:  sample.Schema.Edit(`namespace: 'tidewatch',`, `namespace: «'tide-watch'», // was 'tidewatch'`),
	Good: sample.Schema.Edit(`name: 'Tides',`, `name: 'Tide tables', // was 'Tides'; nothing refers to this`),
}

var removedTool = &rules.Rule{
	Code: "DIF002", Name: "removed-tool", Severity: rules.Error,
	Summary: "A tool, a resource or a query is removed or renamed.",
	Help:    "Keep it under its old name, or tell its callers and update the skills that name it.",
	Why: "Every call by the old name fails. A new tool with the same method and path counts as the renamed one, and is compared with it. " +
		"A tool that moves to another file of its namespace is reported only if a selection loses it that way." + onlyDiff,
	Bad:  sample.Schema.Edit(`getTides: {`, `«getTideTable»: { // was getTides`),
	Good: sample.Schema.Edit(`tools: {`, `'tools': { // the same tools, in any order`),
}

var removedParameter = &rules.Rule{
	Code: "DIF003", Name: "removed-parameter", Severity: rules.Error,
	Summary: "A parameter that the caller gives is removed, renamed or given a fixed value.",
	Help:    "Keep the parameter under its old key, or tell the tool's callers.",
	Why:     "FlowMCP drops a value that it has no parameter for, so the call may succeed and answer another question." + onlyDiff,
	Bad:     withDays.Edit(`key: 'days',`, `key: «'dayCount'», /* was 'days' */`),
	Good:    withDays.Edit(`key: 'days',`, `key: "days",`),
}

var newRequired = &rules.Rule{
	Code: "DIF004", Name: "new-required-parameter", Severity: rules.Error,
	Summary: "A tool requires a parameter that it did not require before.",
	Help:    "Make the parameter optional, or give it a default.",
	Why:     "Every call that leaves it out is rejected. A fixed value and a server key are not the caller's, so they are not reported here." + onlyDiff,
	Bad:     withDays.Edit(daysZ, `«options»: [ 'max(14)' ] /* had 'default(1)' */`),
	Good:    withDays.Edit(daysZ, `options: [ 'optional()', 'default(1)', 'max(14)' ]`),
}

var newKey = &rules.Rule{
	Code: "DIF005", Name: "new-required-key", Severity: rules.Error,
	Summary: "A schema requires a server key that it did not require before.",
	Help:    "Put the tools that need the key into a schema of their own, or tell the schema's users.",
	Why:     "No tool of the schema works for a user who has not set the key. A renamed key is a new one." + onlyDiff,
	Bad:     sample.Schema.Edit(`requiredServerParams: [],`, `requiredServerParams: [ «'TIDEWATCH_API_KEY'» ], // was []`),
	Good:    sample.Schema.Show(`requiredServerParams: [],`),
}

var narrowerInput = &rules.Rule{
	Code: "DIF006", Name: "narrower-parameter", Severity: rules.Error,
	Summary: "A parameter rejects a value that it took before.",
	Help:    "Keep taking the old values, or tell the tool's callers.",
	Why: "Its type has changed, its enum has lost a value, or its range, length or pattern is narrower. An enum's shared list counts too. " +
		"A changed pattern is reported only with a value that proves it." + onlyDiff,
	Bad:  withDays.Edit(`'max(14)'`, `«'max(7)'» /* was 'max(14)' */`),
	Good: withDays.Edit(`'max(14)'`, `'max(28)' /* was 'max(14)' */`),
}

var removedField = &rules.Rule{
	Code: "DIF007", Name: "removed-output-field", Severity: rules.Error,
	Summary: "A tool's output no longer declares a field.",
	Help:    "Keep the field, or tell the tool's callers.",
	Why:     "Callers and skills read the fields that `output.schema` promises, at any depth. A renamed field is a removed one." + onlyDiff,
	Bad:     withHeight.Edit(height, `«properties»: { level: { type: 'number' } } /* was height */`),
	Good:    withHeight.Edit(height, `properties: { height: { type: 'number' }, level: { type: 'number' } }`),
}

var changedOutput = &rules.Rule{
	Code: "DIF008", Name: "changed-output-type", Severity: rules.Error,
	Summary: "A tool's output, or a field of it, has another type.",
	Help:    "Keep the type, and put the new form into a new field.",
	Why:     "A caller that computes with a number fails on a string. Another `mimeType` counts, and so does a field that may now be null." + onlyDiff,
	Bad:     withHeight.Edit(`height: { type: 'number' }`, `height: { type: «'string'» } /* was 'number' */`),
	Good:    withHeight.Edit(`height: { type: 'number' }`, `height: { type: 'number', description: 'In metres.' }`),
}

var changedHost = &rules.Rule{
	Code: "DIF020", Name: "changed-host", Severity: rules.Warning,
	Summary: "A schema calls another host, port or scheme.",
	Help:    "Make sure that the new host belongs to the same provider.",
	Why:     "The new host gets every caller's values and every user's keys. A host that a handler chooses shows as a changed handler." + onlyDiff,
	Bad:     sample.Schema.Edit(root, `root: «'https://tides.mirror.example'», // was api.tidewatch.example`),
	Good:    sample.Schema.Edit(root, `root: 'https://' + 'api.tidewatch.example',`),
}

var changedDefault = &rules.Rule{
	Code: "DIF021", Name: "changed-default", Severity: rules.Warning,
	Summary: "An optional parameter's default is changed, added or removed.",
	Help:    "Make sure that callers who leave the parameter out expect the new value.",
	Why:     "The same call now sends another request." + onlyDiff,
	Bad:     withDays.Edit(`'default(1)'`, `«'default(7)'» /* was 'default(1)' */`),
	Good:    withDays.Edit(`'default(1)'`, `'default(1.0)' /* was 'default(1)' */`),
}

var changedHandler = &rules.Rule{
	Code: change.ChangedHandler, Name: "changed-handler", Severity: rules.Warning,
	Summary: "A tool's handler is changed, added or removed.",
	Help:    "Read the change, and run the tool's tests with flowvet test.",
	Why: "Only running it would tell what a caller notices. A handler includes each function and constant that it uses, and each module of the catalog that its file imports. " +
		"Layout, comments, quotes, the order of keys and the names of variables do not count." + onlyDiff,
	Bad:  withHook.Edit(hook, "// was response.tides\n«postRequest»: async ( { response } ) => ( { response: response.tides[ 0 ] } )"),
	Good: withHook.Edit(hook, "postRequest: async ({ response: reply }) => {\n    return { response: reply.tides };\n}"),
}

var changedRequest = &rules.Rule{
	Code: "DIF023", Name: "changed-request", Severity: rules.Warning,
	Summary: "The same call sends another request to the same host.",
	Help:    "Run the tool's tests with flowvet test.",
	Why:     "Its method, its path, a header, a fixed value or a parameter's location has changed, or a query's SQL. Callers need not change, but may get other answers." + onlyDiff,
	Bad:     sample.Schema.Edit(`path: '/ports/{{port}}/tides',`, `path: «'/v2/ports/{{port}}/tides'», // had no /v2`),
	Good:    sample.Schema.Edit(`path: '/ports/{{port}}/tides',`, `path: '/ports/:port/tides', // was {{port}}`),
}

var notCompared = &rules.Rule{
	Code: "DIF024", Name: "not-compared", Severity: rules.Warning,
	Summary: "Something has changed that cannot be compared without running it, or in a file that does not parse.",
	Help:    "Review this change yourself, as it may break a caller.",
	Why:     "An error needs proof, so flowvet says what it could not tell. A value that code computes is not reported while that code stays the same." + onlyDiff,
	Bad:     withDays.Edit(`z: { primitive: 'number()', `+daysZ+` }`, `«z»: { primitive: 'number()', options: [ 'default(1)', 'max(' + new Date().getDate() + ')' ] }`),
	Good:    withDays.Edit(daysZ, `options: [ 'default(1)', 'max(' + '14' + ')' ]`),
}

var changedEnum = &rules.Rule{
	Code: "DIF025", Name: "changed-output-enum", Severity: rules.Warning,
	Summary: "The `enum` of a tool's output, or of a field of it, has lost or gained a value.",
	Help:    "Make sure that callers and skills handle the values that the tool now gives.",
	Why:     "A caller that looks for a value which is gone never finds it, and one that knows the old values may fail on a new one." + onlyDiff,
	Bad:     withTrend.Edit(trends, `«enum»: [ 'RISING', 'FALLING' ] /* were in lower case */`),
	Good:    withTrend.Edit(trends, `enum: [ 'falling', 'rising' ]`),
}

var addition = &rules.Rule{
	Code: "DIF040", Name: "harmless-addition", Severity: rules.Info,
	Summary: "A schema, a tool, an optional parameter or an output field is new.",
	Help:    "Nothing is needed: every earlier call still works.",
	Why:     "A reviewer sees what the catalog now offers." + onlyDiff,
	Bad:     withHeight.Edit(height, `properties: { height: { type: 'number' }, «time»: { type: 'string' } /* new */ }`),
	Good:    withHeight.Show(height),
}

var widerInput = &rules.Rule{
	Code: "DIF041", Name: "wider-input", Severity: rules.Info,
	Summary: "A parameter takes more values, or a parameter or a key is no longer required.",
	Help:    "Nothing is needed: every earlier call still works.",
	Why:     "Taking it back later would break the callers that have come to use it." + onlyDiff,
	Bad:     withDays.Edit(`'max(14)'`, `«'max(28)'» /* was 'max(14)' */`),
	Good:    withDays.Show(`'max(14)'`),
}

var movedTool = &rules.Rule{
	Code: "DIF042", Name: "moved-tool", Severity: rules.Info,
	Summary: "A tool has moved to another schema of its namespace.",
	Help:    "Nothing is needed, unless a selection elsewhere has the tool through its old schema.",
	Why:     "Its id stays the same, so its callers notice nothing. It is compared with its earlier version, including its host, headers and keys." + onlyDiff,
	Bad:     beforeMove.Edit(`tools: {`, "tools: {\n    // was in levels.mjs\n    «getLevels»: { method: 'GET', path: '/levels', description: 'Water levels.', parameters: [] },"),
	Good:    sample.Schema.Show(`getTides: {`),
}

var changedGrade = &rules.Rule{
	Code: change.ChangedGrade, Name: "changed-grade", Severity: rules.Info,
	Summary: "The change raises or lowers a grade in a grade.json, or makes it stale.",
	Help:    "For a stale grade, flowvet check names the command that renews it.",
	Why: "A reviewer sees what the change does to each grade without reading the file. A first grade counts as raised, and a block or a veto as lowered. " +
		"A result that becomes invalid is noted too: in the examples, the revision has a B." + onlyDiff,
	Bad:  sample.Proof.Edit(sample.ProofNode, `«"tides"»: { "status": "stable", "grade": "A" }`),
	Good: sample.Proof.Show(sample.ProofNode),
}

package parameters

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const chapter = spec.Schemas + "02-parameters.md"

var (
	goodPosition = sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: 'query'")
	goodRange    = sample.InZ("primitive: 'number()', options: [ 'min(1)', 'max(100)', 'optional()' ]")
	goodEnum     = sample.InZ("primitive: 'enum(m,ft)', options: [ 'default(m)' ]")
)

var malformed = &rules.Rule{
	Code: "VAL040", Name: "malformed-parameter", Severity: rules.Error, Spec: chapter,
	Summary: "A parameter is not an object with `position` and `z`.",
	Help:    "Say in `position` where the value goes, and in `z` what it may be.",
	Why:     "FlowMCP rejects the schema. A fixed value needs a `z` too.",
	Bad:     sample.InParameters("«{» position: { key: 'unit', value: 'm', location: 'query' } }"),
	Good:    sample.InPosition("key: 'unit', value: 'm', location: 'query'"),
}

var badKey = &rules.Rule{
	Code: "VAL041", Name: "bad-parameter-key", Severity: rules.Error, Spec: chapter,
	Summary: "`position.key` is missing, empty or not a string.",
	Help:    "Set it to the name that the API gives the parameter.",
	Why:     "It names the value in the request, and in the tool's input.",
	Bad:     sample.InPosition("key: «''», value: '{{USER_PARAM}}', location: 'query'"),
	Good:    goodPosition,
}

var badValue = &rules.Rule{
	Code: "VAL042", Name: "bad-parameter-value", Severity: rules.Error, Spec: chapter,
	Summary: "`position.value` is missing, empty or not a string.",
	Help:    "Write '{{USER_PARAM}}', '{{SERVER_PARAM:KEY}}' or a fixed value in quotes.",
	Why:     "FlowMCP rejects an empty string as missing. It loads a number, and then every call throws.",
	Bad:     sample.InPosition("key: 'days', value: «7», location: 'query'"),
	Good:    sample.InPosition("key: 'days', value: '7', location: 'query'"),
}

var badLocation = &rules.Rule{
	Code: "VAL043", Name: "bad-parameter-location", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`position.location` is not insert, query or body.",
	Help:    "Use insert for a slot in the path, and `main.headers` for a header.",
	Why:     "FlowMCP rejects any other. The fix corrects the letter case.",
	Bad:     sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: «'Query'»"),
	Good:    goodPosition,
}

var badPrimitive = &rules.Rule{
	Code: "VAL044", Name: "bad-primitive", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "`z.primitive` is missing, or is not one of the six types.",
	Help:    "Write string(), number(), boolean(), array(), object() or enum(a,b).",
	Why:     "FlowMCP treats an unknown type as a string, and then rejects the numbers that callers send. The fix corrects the letter case and adds missing parentheses.",
	Bad:     sample.InZ("primitive: «'number'», options: [ 'optional()' ]"),
	Good:    sample.InZ("primitive: 'number()', options: [ 'optional()' ]"),
}

var badOptions = &rules.Rule{
	Code: "VAL045", Name: "malformed-options", Severity: rules.Error, Spec: chapter,
	Summary: "`z.options` is not an array of strings.",
	Help:    "List each option as a string in an array.",
	Why:     "FlowMCP rejects the schema, or throws when it builds the tool. It reads a missing `options` as an empty one, and so does flowvet.",
	Bad:     sample.InZ("primitive: 'string()', options: «'optional()'»"),
	Good:    goodPosition,
}

var emptyEnum = &rules.Rule{
	Code: "VAL046", Name: "empty-enum", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "An `enum()` has no values.",
	Help:    "Write the values inside the parentheses, with commas between them.",
	Why:     "FlowMCP has no `values(…)` option. It loads such a schema, and then rejects every real value. The fix moves the values into the primitive. One with its values in `z.enum` is left to VAL107.",
	Bad:     sample.InZ("primitive: «'enum()'», options: [ 'values(m,ft)', 'default(m)' ]"),
	Good:    goodEnum,
}

var unknownKey = &rules.Rule{
	Code: "VAL077", Name: "unknown-parameter-key", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A tool's parameter has a key other than `position`, `z` and `description`.",
	Help:    "Remove the key; optional() and default(…) belong in `z.options`.",
	Why:     "FlowMCP rejects the whole schema. It allows further keys inside `position` and `z`.",
	Bad:     sample.Schema.Edit("z: { primitive: 'string()', options: [] }", "z: { primitive: 'string()', options: [] }, «required»: true"),
	Good:    sample.Schema.Edit("z: { primitive: 'string()', options: [] }", "z: { primitive: 'string()', options: [] }, description: 'The name of the port.'"),
}

var badEnumKey = &rules.Rule{
	Code: "VAL107", Name: "hardcoded-enum-key", Severity: rules.Error, Spec: chapter,
	Summary: "`z.enum` holds something other than references to shared lists.",
	Help:    "Write fixed values in the primitive, as enum(a,b).",
	Why:     "FlowMCP rejects a `z.enum` unless it is an array of `{{list:field}}` strings. An enum that copies a shared list is VAL906.",
	Bad:     sample.InZ("primitive: 'string()', enum: [ «'m'», «'ft'» ], options: [ 'default(m)' ]"),
	Good:    goodEnum,
}

var regexWithSlashes = &rules.Rule{
	Code: "RUN001", Name: "regex-with-slashes", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A `regex(…)` option has its pattern between slashes.",
	Help:    "Write the pattern alone, without slashes or flags.",
	Why:     "FlowMCP hands the text to `new RegExp`, so the slashes must occur in the value, and real values are rejected. There is no fix where flags follow, as the option cannot express them.",
	Bad:     sample.InZ("primitive: 'string()', options: [ «'regex(/^[a-z]+$/)'», 'optional()' ]"),
	Good:    sample.InZ("primitive: 'string()', options: [ 'regex(^[a-z]+$)', 'optional()' ]"),
}

var ignoredOption = &rules.Rule{
	Code: "RUN008", Name: "ignored-option", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "An option in `z.options` is unknown or malformed.",
	Help:    "Write min(n), max(n), length(n), regex(…), optional() or default(…).",
	Why:     "FlowMCP silently ignores any other option, so a misspelled `optional()` leaves the parameter required.",
	Bad:     sample.InZ("primitive: 'string()', options: [ «'optinal()'» ]"),
	Good:    goodPosition,
}

var inapplicableOption = &rules.Rule{
	Code: "RUN009", Name: "option-unfit-for-type", Severity: rules.Error, Spec: chapter,
	Summary: "An option does not apply to the parameter's type.",
	Help:    "Remove the option, or change the type.",
	Why: "The specification says that it is ignored, but FlowMCP calls a method that Zod does not have for that type, and the tool cannot be registered. " +
		"`min` and `max` apply to strings, numbers and arrays, `length` to strings and arrays, and `regex` to strings.",
	Bad:  sample.InZ("primitive: 'enum(m,ft)', options: [ «'min(1)'», 'default(m)' ]"),
	Good: goodEnum,
}

var badDefault = &rules.Rule{
	Code: "RUN010", Name: "refused-default", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A default does not pass its parameter's own `z`.",
	Help:    "Choose a default that the type allows. For text that looks like a number or a boolean, write optional() and leave the default to the API.",
	Why: "Zod checks a default like any other value, so a call that leaves the parameter out fails. Whatever the type, FlowMCP turns a default that looks like a number or a boolean " +
		"into one, so `default(6)` passes neither `enum(4,6)` nor `string()`. No default passes `array()` or `object()`. The fix removes such a default, or makes `enum(true,false)` a `boolean()`.",
	Bad:  sample.InZ("primitive: 'enum(m,ft)', options: [ «'default(cm)'» ]"),
	Good: goodEnum,
}

var quotedDefault = &rules.Rule{
	Code: "RUN024", Name: "quoted-default", Severity: rules.Warning, Spec: chapter, Fixable: true, UnsafeFixable: true,
	Summary: "A default is written in quotes, which become part of the value.",
	Help:    "Write the default without quotes. If it would then look like a number, use number(), or optional() with no default.",
	Why:     "FlowMCP takes the text in the parentheses as it is. The safe fix removes the quotes, unless the rest would be rejected (RUN010) or a handler reads the value.",
	Bad:     sample.InZ(`primitive: 'string()', options: [ «'default("m")'» ]`),
	Good:    sample.InZ("primitive: 'string()', options: [ 'default(m)' ]"),
}

var oddChoice = &rules.Rule{
	Code: "RUN025", Name: "odd-enum-value", Severity: rules.Warning, Spec: chapter,
	Summary: "An enum has a value that is empty, repeated or in quotes.",
	Help:    "List each value once, without quotes, with one comma between two.",
	Why:     "FlowMCP only splits the text at its commas, so quotes become part of a value. Some clients reject an input schema whose enum has an empty or a repeated value.",
	Bad:     sample.InZ("primitive: «'enum(m,ft,)'», options: [ 'default(m)' ]"),
	Good:    goodEnum,
}

var invalidRegex = &rules.Rule{
	Code: "RUN026", Name: "invalid-regex", Severity: rules.Error, Spec: chapter,
	Summary: "JavaScript cannot compile the pattern of a `regex(…)` option.",
	Help:    "Write it in JavaScript's syntax, which has no `(?i)` and no `(?P<name>…)`.",
	Why:     "`new RegExp` throws when FlowMCP builds the input schema, so the tool cannot be registered.",
	Bad:     sample.InZ("primitive: 'string()', options: [ «'regex((?i)^[a-z]+$)'», 'optional()' ]"),
	Good:    sample.InZ("primitive: 'string()', options: [ 'regex(^[a-zA-Z]+$)', 'optional()' ]"),
}

var misreadRegex = &rules.Rule{
	Code: "RUN027", Name: "regex-escape-is-a-letter", Severity: rules.Warning, Spec: chapter,
	Summary: "A pattern has an escape of another dialect, which JavaScript reads as a plain letter.",
	Help:    "List the characters in a class, and anchor with ^ and $.",
	Why:     "FlowMCP compiles the pattern without flags. There `\\p{L}` matches the text `p{L}`, and `\\A`, `\\Z` and `\\z` match those letters, so real values are rejected.",
	Bad:     sample.InZ(`primitive: 'string()', options: [ «'regex(^\\p{L}+$)'», 'optional()' ]`),
	Good:    sample.InZ("primitive: 'string()', options: [ 'regex(^[a-zA-ZÀ-ÿ]+$)', 'optional()' ]"),
}

var emptyRange = &rules.Rule{
	Code: "RUN028", Name: "optional-range-empty", Severity: rules.Warning, Spec: chapter,
	Summary: "An optional parameter's bounds allow no value.",
	Help:    "Correct `min`, `max` or `length`.",
	Why:     "Under MCP, every call that gives the parameter fails.",
	Bad:     sample.InZ("primitive: 'number()', options: «[» 'min(100)', 'max(1)', 'optional()' ]"),
	Good:    goodRange,
}

var emptyRequiredRange = &rules.Rule{
	Code: "RUN029", Name: "required-range-empty", Severity: rules.Error, Spec: chapter,
	Summary: "The bounds of a parameter that is required, or has a default, allow no value.",
	Help:    "Correct `min`, `max` or `length`.",
	Why:     "Under MCP, every call fails.",
	Bad:     sample.InZ("primitive: 'number()', options: «[» 'min(100)', 'max(1)' ]"),
	Good:    goodRange,
}

var emptiedObject = &rules.Rule{
	Code: "RUN030", Name: "object-emptied", Severity: rules.Warning, Spec: chapter,
	Summary: "A parameter is an `object()`, which arrives empty under MCP.",
	Help:    "Declare one parameter for each field, or take a string() of JSON and parse it in a handler.",
	Why:     "FlowMCP builds `z.object( {} )`, and Zod strips every key that it was not told of. Only `flowmcp call` passes the object on.",
	Bad:     sample.InParameters("{\n    position: { key: 'filter', value: '{{USER_PARAM}}', location: 'body' },\n    z: { primitive: «'object()'», options: [ 'optional()' ] }\n}"),
	Good:    goodPosition,
}

var rejectedKey = &rules.Rule{
	Code: "RUN031", Name: "key-refused-by-clients", Severity: rules.Warning, Spec: chapter,
	Summary: "A parameter's key is not 1 to 64 ASCII letters, digits, `_`, `.` or `-`.",
	Help:    "Write the API's name in the path, as in `?$top={{top}}`, and fill it with an insert parameter of a plain key.",
	Why:     "Each key becomes a property of the tool's input schema, even that of a fixed value. Some clients reject every request while one of their tools has a property outside `^[a-zA-Z0-9_.-]{1,64}$`.",
	Bad:     sample.InPosition("key: «'filter[unit]'», value: '{{USER_PARAM}}', location: 'query'"),
	Good:    goodPosition,
}

var repeatedKey = &rules.Rule{
	Code: "RUN032", Name: "repeated-parameter-key", Severity: rules.Warning, Spec: chapter,
	Summary: "Two parameters of a tool have one key, and one of them is lost.",
	Help:    "Remove one, or write a repeated query key in the path.",
	Why:     "A query and a body hold each key once, and the input schema keeps only the last `z`. One value may go to two locations if both have the same `z`.",
	Bad:     sample.Schema.Edit("options: [] } }", "options: [] } },\n{ position: { key: «'port'», value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [] } }"),
	Good:    sample.Schema.Edit("options: [] } }", "options: [] } },\n{ position: { key: 'port', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [] } }"),
}

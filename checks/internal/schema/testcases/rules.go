package testcases

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter         = spec.Schemas + "10-tests.md"
	resourceChapter = spec.Schemas + "13-resources.md"

	once = " Where several tests of one tool have the same problem, as after a parameter is renamed, the first is reported."

	firstTest = "{ _description: 'An estuary port', port: 'cuxhaven' },"
	queryTest = "tests: [ { _description: 'Cuxhaven', code: 'DECUX' } ]"
)

var (
	schema        = sample.Schema
	good          = schema.Show(firstTest)
	goodQuery     = sample.Database.Show(queryTest)
	withUnit      = schema.Changed("parameters: [", "parameters: [ { position: { key: 'unit', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(m,ft)', options: [ 'default(m)' ] } },")
	withOneTest   = schema.Changed("{ _description: 'An island port', port: 'helgoland' },", "").Changed("{ _description: 'A Dutch port', port: 'delfzijl' }", "")
	withShortPort = withOneTest.Changed("options: []", "options: [ 'max(4)' ]")
	threeTests    = schema.Edit("tests: [\n                "+firstTest, "tests: [\n    "+firstTest+"\n    // two more follow, with other ports")
	triesUnit     = withUnit.Edit(firstTest, "{ _description: 'In feet', port: 'cuxhaven', unit: 'ft' },")
)

var tooFew = &rules.Rule{
	Code: "TST001", Name: "too-few-tests", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool has too few distinct tests to be graded.",
	Help:    "Add tests with real, public values that differ from each other.",
	Why: "Grading needs two working tests of a tool, or one if it has no required parameter, and blocks the whole schema without them. " +
		"Tests with the same values count once, whatever their descriptions. A justified write is never called, so it needs none.",
	Bad:  withOneTest.Edit("tests: [\n                "+firstTest, "«tests»: [\n    "+firstTest+"\n    { _description: 'The same port', port: 'cuxhaven' }"),
	Good: threeTests,
}

var fewerThanThree = &rules.Rule{
	Code: "TST902", Name: "fewer-than-three-tests", Severity: rules.Info, Spec: chapter, Formerly: []string{"TST001"},
	Summary: "A tool has enough tests to be graded, but fewer than 3 distinct ones.",
	Help:    "Add a test with other values.",
	Why: "Agents read tests as examples, and a spare one keeps the grade when another stops working. The specification asks for 3, and FlowMCP warns. " +
		"A tool that takes no input can be called in only one way, so one test is enough for it.",
	Bad:  schema.Edit("tests: [\n                "+firstTest, "«tests»: [\n    // only two follow"),
	Good: threeTests,
}

var noDescription = &rules.Rule{
	Code: "TST002", Name: "undescribed-test", Severity: rules.Error, Spec: chapter,
	Summary: "A test is not an object with a `_description` string.",
	Help:    "Say in `_description` what the test shows.",
	Why:     "Reports and captured responses name a test by it.",
	Bad:     schema.Edit(firstTest, "«{» port: 'cuxhaven' },"),
	Good:    good,
}

var missingValue = &rules.Rule{
	Code: "TST003", Name: "test-lacks-value", Severity: rules.Warning, Spec: chapter,
	Summary: "A test has no value for a required parameter.",
	Help:    "Add the value, or give the parameter optional() or default(…).",
	Why:     "The call fails before it reaches the API. The schema still loads, so this is a warning." + once,
	Bad:     schema.Edit(firstTest, "«{» _description: 'An estuary port' },"),
	Good:    good,
}

var invalidValue = &rules.Rule{
	Code: "TST004", Name: "refused-test-value", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A test's value does not pass its parameter's `z`.",
	Help:    "Correct the value, or the `z` if the API takes the value.",
	Why: "An agent that copies the test is rejected. The type, the enum's values, `min`, `max`, `length` and `regex` are checked, and nothing is converted: " +
		"'7' is not a number, and `array()` holds only strings. An enum from a shared list that cannot be found, a pattern that Go cannot read and a `z` that has a finding of its own are skipped.",
	Bad:  schema.Edit(firstTest, "{ _description: 'A port by its number', port: «27472» },"),
	Good: schema.Edit(firstTest, "{ _description: 'A port by its number', port: '27472' },"),
}

var noValidTest = &rules.Rule{
	Code: "TST901", Name: "refuses-own-tests", Severity: rules.Error, Spec: chapter, Formerly: []string{"TST004"},
	Summary: "No test has a value that passes a required parameter's `z`.",
	Help:    "Correct the `z`, so that it takes what the API does.",
	Why: "Under MCP, every call like the tool's own examples fails. `array()` holds only strings, so numbers or objects need a string() and a handler that parses it. " +
		"Where a value would pass in another form, as 7 would for '7', the test is at fault, and that is TST004. In the examples the parameter has `max(4)`, and there is one test.",
	Bad:  withShortPort.Edit(firstTest, "{ _description: 'An estuary port', port: «'cuxhaven'» },"),
	Good: withShortPort.Edit(firstTest, "{ _description: 'An estuary port', port: 'cux' },"),
}

var notJSON = &rules.Rule{
	Code: "TST005", Name: "test-not-json", Severity: rules.Error, Spec: chapter,
	Summary: "A test holds a value that JSON cannot, such as a function, a Date or undefined.",
	Help:    "Write a fixed value, and leave out a key that has none.",
	Why:     "Tests are part of `main`, which is hashed and stored as JSON.",
	Bad:     schema.Edit(firstTest, "{ _description: 'An estuary port', port: «undefined» },"),
	Good:    good,
}

var unknownKey = &rules.Rule{
	Code: "TST006", Name: "unknown-test-key", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A test has a key that is not a user parameter.",
	Help:    "Use the key of a {{USER_PARAM}} parameter, or remove it.",
	Why:     "The value is never sent, so the test does not try what it claims to. Fixed values and server parameters have no place in a test." + once,
	Bad:     schema.Edit(firstTest, "{ _description: 'An estuary port', «ports»: 'cuxhaven' },"),
	Good:    good,
}

var oneChoice = &rules.Rule{
	Code: "TST007", Name: "untried-enum", Severity: rules.Off, Spec: chapter,
	Summary: "The tests do not try two values of an enum.",
	Help:    "Add a test with another value.",
	Why:     "Different values often reach different code in the API. Leaving out an optional enum counts as one value. This is advice, so the rule is off.",
	Bad:     withUnit.Edit("key: 'unit',", "key: «'unit'», // no test gives it\n"),
	Good:    triesUnit,
}

var noOptional = &rules.Rule{
	Code: "TST008", Name: "untried-optional", Severity: rules.Off, Spec: chapter,
	Summary: "No test gives any of a tool's optional parameters.",
	Help:    "Add a test that gives one.",
	Why:     "Agents learn from tests what a parameter looks like. This is advice, so the rule is off.",
	Bad:     withUnit.Edit("tests: [", "«tests»: [\n    // none gives the optional unit"),
	Good:    triesUnit,
}

var untestedQuery = &rules.Rule{
	Code: "RES011", Name: "untested-query", Severity: rules.Warning, Spec: resourceChapter,
	Summary: "A resource's query has no test.",
	Help:    "Add a test with values that are in the database.",
	Why:     "Grading runs the query with it. FlowMCP loads the schema without one, so this is a warning, like TST001.",
	Bad:     sample.Database.Edit(queryTest, "«tests»: []"),
	Good:    goodQuery,
}

var invalidQueryValue = &rules.Rule{
	Code: "RES022", Name: "refused-query-test-value", Severity: rules.Warning, Spec: resourceChapter, UnsafeFixable: true,
	Summary: "A value in a query's test does not pass its parameter's `z`.",
	Help:    "Correct the value, or the `z`.",
	Why:     "This is TST004 for a query. In the examples `code` has the option `length(5)`.",
	Bad:     sample.Database.Edit(queryTest, "tests: [ { _description: 'Cuxhaven', code: «'CUX'» } ]"),
	Good:    goodQuery,
}

var queryNotJSON = &rules.Rule{
	Code: "RES023", Name: "query-test-not-json", Severity: rules.Error, Spec: resourceChapter,
	Summary: "A query's test holds a value that JSON cannot.",
	Help:    "Write a fixed value, and leave out a key that has none.",
	Why:     "This is TST005 for a query.",
	Bad:     sample.Database.Edit(queryTest, "tests: [ { _description: 'Cuxhaven', code: «/^DE/» } ]"),
	Good:    goodQuery,
}

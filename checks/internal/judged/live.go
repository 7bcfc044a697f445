package judged

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Live holds what `test` makes of the calls.
var Live = &rules.Check{Kinds: []catalog.Kind{catalog.Schema}, Rules: []*rules.Rule{failingTest, belowBar, oversizeResponse}}

const (
	liveChapter = spec.Grading + "06-determinism-and-tier.md"
	onlyTest    = " Only `flowvet test` reports this."
	sampleTest  = `{ _description: 'An estuary port', port: 'cuxhaven' },`
)

var failingTest = &rules.Rule{
	Code: "LIV001", Name: "failing-test", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A test does not get HTTP 200 and a response that is not empty.",
	Help:    "Give the test values that the API knows, or fix the tool's request.",
	Why: "The runtime also reports success for a 202, and for an error that a handler swallows, so the last HTTP status decides. " +
		"A tool that makes no request needs only a response. `null`, `\"\"`, `[]` and `{}` are empty." + onlyTest,
	Bad:  sample.Schema.Edit(sampleTest, `«{» _description: 'A port that the API does not know', port: 'atlantis' },`),
	Good: sample.Schema.Show(sampleTest),
}

var belowBar = &rules.Rule{
	Code: "LIV002", Name: "too-few-working-tests", Severity: rules.Error, Spec: liveChapter,
	Summary: "A tool has fewer working tests than grading requires.",
	Help:    "Fix the failing tests, or add tests with other values.",
	Why: "A tool needs two working tests, or one if it has no required parameter. Tests with the same input count once. " +
		"A schema is graded only when each of its tools has enough, except its justified writes." + onlyTest,
	Bad:  tool("«getTides»", "GET", "/retired/{{port}}/tides", "High and low water at one port."),
	Good: sample.Schema.Show(sampleTool),
}

var oversizeResponse = &rules.Rule{
	Code: "LIV003", Name: "oversize-response", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A test's response is larger than 1 MiB.",
	Help:    "Give the tool a limit or a filter, or shorten the response in a postRequest handler.",
	Why:     "A response of that size fills an agent's context. The test still works, but a response over 10 MiB lowers the tool's grade." + onlyTest,
	Bad:     sample.Schema.Edit(sampleTest, `«{» _description: 'Every port at once', port: 'all' },`),
	Good:    sample.Schema.Show(sampleTest),
}

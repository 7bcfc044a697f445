package judged

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Untested holds what `test` could not find out.
var Untested = &rules.Check{Kinds: []catalog.Kind{catalog.Schema, catalog.Definition}, Rules: []*rules.Rule{apiOutage, notTested}}

var apiOutage = &rules.Rule{
	Code: "LIV010", Name: "api-outage", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A tool lacks working tests only because its API returned 5xx, 408 or 429, or did not respond.",
	Help:    "Run the tests again later, with --delay if the API limits its rate. If it stays down, check the tool's address.",
	Why: "Such calls say nothing about the schema, so this takes the place of LIV001 and LIV002 for them. " +
		"Whatever its severity, it gives exit code 3, unless another finding gives 1 or `--fail-on` is `never`." + onlyTest,
	Bad:  tool("«getTides»", "GET", "/under-maintenance/{{port}}/tides", "High and low water at one port."),
	Good: sample.Schema.Show(sampleTool),
}

var notTested = &rules.Rule{
	Code: "LIV011", Name: "not-tested", Severity: rules.Warning, Spec: liveChapter,
	Summary: "A schema, a tool, a test or a selection's member was left out of the live tests.",
	Help:    "Remove the cause that the message names: pass the key with --key, or fix what flowvet check reports.",
	Why: "Without it, a run that skips a schema would look like one in which the schema works. " +
		"A justified write, a repeated test and a schema of resources alone are only listed." + onlyTest,
	Bad:  tool("«deleteTides»", "DELETE", "/ports/{{port}}/tides", "Removes the readings of one port."),
	Good: sample.Schema.Show(sampleTool),
}

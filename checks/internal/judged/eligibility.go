// Package judged holds the rules that rest on an evaluator's judgment. They have no analyzer, since
// `check` calls no evaluator.
package judged

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Eligibility holds what `review` makes of a failing verdict.
var Eligibility = &rules.Check{
	Kinds: []catalog.Kind{catalog.Schema},
	Rules: []*rules.Rule{
		verdictRule("ELG101", "judged-write", "a tool writes without a valid reason",
			"Remove the tool, or say in meta.writeJustification why the schema cannot read without it.",
			"A static check sees that a justification is there, not whether it is any good, nor what a query that is passed on can do.",
			tool("«runQuery»", "POST", "/graphql", "Runs any GraphQL document that the caller writes.")),
		verdictRule("ELG102", "judged-oauth-only", "an endpoint supports only OAuth",
			"Remove the tool, or use a static key if the provider offers one.",
			"A schema can only hold a static key. Whether the provider accepts one is in its documentation, not in the file.",
			tool("«getSavedPorts»", "GET", "/saved-ports", "The ports that the signed-in user has saved.")),
		verdictRule("ELG103", "judged-mixed-access", "a schema with a key holds endpoints that need none",
			"Move the free endpoints to a schema of their own.",
			"A header that all tools share hides which of them work without the key. It is asked only of schemas that declare one.",
			withKey(tool("«getStatus»", "GET", "/public/status", "Whether the gauges are reporting."))),
		verdictRule("ELG104", "judged-tenant-administration", "a tool administers one customer's account",
			"Remove the tool.",
			"A catalog is for endpoints that give the same data to any caller.",
			tool("«getInvoices»", "GET", "/invoices", "The invoices of the last year.")),
		verdictRule("ELG105", "judged-undocumented", "the provider does not document an endpoint",
			"Remove the tool, or link in docs to the page that describes its path.",
			"An endpoint that can be reached may still have been exposed by mistake. Only someone who knows the documentation can tell.",
			tool("«getMapData»", "GET", "/map/ajax.php", "The values behind the map on the website.")),
		verdictRule("ELG106", "judged-no-free-tier", "an endpoint is in paid plans only",
			"Remove the tool.",
			"Commercial sources belong in the catalog only as far as they have a free tier, and prices are not in the file.",
			tool("«getArchive»", "GET", "/enterprise/archive", "Fifty years of readings.")),
		verdictRule("ELG107", "judged-foreign-key", "a key is sent to a company other than its issuer",
			"Send the key only to its issuer's hosts.",
			"Names alone cannot show that two domains belong to one company. It is asked only of schemas that declare a key.",
			withKey(tool("«getForecast»", "GET", "/relay/stormdesk", "Passes the key on to a forecast service."))),
		verdictRule("ELG108", "judged-non-public", "an endpoint or its data is not for the public",
			"Remove the tool.",
			"The law or the provider's terms can forbid a use that works, and a schema for private data is outside the graded corpus.",
			tool("«getCrewList»", "GET", "/vessels/crew", "Names and passport numbers of crew members.")),
		verdictRule("ELG109", "judged-outside-audience", "the source is not one that the catalog is for",
			"Keep the schema in a private folder.",
			"The catalog is for authorities, public institutions and publishers of open data, and then for companies with a free tier.",
			tool("«getShifts»", "GET", "/intranet/shifts", "The duty roster of one harbour office.")),
	},
}

const sampleTool = `getTides: {
            method: 'GET',
            path: '/ports/{{port}}/tides',
            description: 'High and low water at one port.',`

func verdictRule(code, name, problem, help, why string, bad rules.Example) *rules.Rule {
	inGrade := " In `flowvet grade` it blocks the member before any call is made, unless a `flowvet-ignore` comment gives a reason."
	switch code {
	case "ELG101":
		inGrade += " Such a comment says that the tool only reads, so it is then called."
	case "ELG109":
		inGrade = " The specification states a preference here, so in `flowvet grade` it blocks no member."
	}
	return &rules.Rule{
		Code: code, Name: name, Severity: rules.Warning, Spec: spec.Grading + "02-eligibility.md",
		Summary: "The evaluator finds that " + problem + ".",
		Help:    help,
		Why:     why + " `flowvet review` reports this, as a warning because an evaluator can be wrong." + inGrade,
		Bad:     bad,
		Good:    sample.Schema.Show(sampleTool),
	}
}

func tool(name, method, path, description string) rules.Example {
	const indent = "\n            "
	return sample.Schema.Edit(sampleTool, name+": {"+indent+"method: '"+method+"',"+indent+"path: '"+path+"',"+indent+"description: '"+description+"',")
}

func withKey(example rules.Example) rules.Example {
	example.Base = sample.Schema.Changed("requiredServerParams: [],",
		"requiredServerParams: [ 'TIDEWATCH_API_KEY' ],\n    headers: { 'X-Api-Key': '{{SERVER_PARAM:TIDEWATCH_API_KEY}}' },").Text
	return example
}

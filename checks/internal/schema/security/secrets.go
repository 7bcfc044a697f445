package security

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/secret"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Secrets reports keys in a file's text.
var Secrets = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "secrets", Doc: "finds tokens in a file", Requires: []*analysis.Analyzer{rules.Input}, Run: runSecrets},
	Rules:    []*rules.Rule{writtenToken},
	Kinds: []catalog.Kind{
		catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Definition, catalog.About, catalog.List, catalog.Registry, catalog.Agent, catalog.Prompt,
	},
	Broken: true,
}

func runSecrets(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	for _, token := range secret.FindOnce(&file.Secrets, file.Text) {
		writtenToken.Reportf(pass, source.Span{Start: token.Start, End: token.End},
			"this looks like %s, which everyone who gets the file can use; revoke it, and use {{SERVER_PARAM:NAME}}", token.Kind)
	}
	return nil, nil
}

// Logs reports keys that a hook writes to a log.
var Logs = code.Traced(expect.Check("logs", "finds keys that are logged", runLogs, []*rules.Rule{loggedKey}))

func runLogs(c *expect.Checker) {
	reported := map[source.Span]bool{}
	for _, e := range code.Of(c.Pass).Events {
		if e.Kind == flow.LoggedKey && !reported[e.Span] {
			reported[e.Span] = true
			c.Reportf(loggedKey, e.Span,
				"this contains a server parameter, so a call of %s writes the key to the log; do not log it", source.Quote(e.Tool))
		}
	}
}

var writtenToken = &rules.Rule{
	Code: "SEC901", Name: "token-in-file", Severity: rules.Warning, Spec: chapter,
	Summary: "A file holds what looks like a well-known provider's token.",
	Help:    "Revoke the token, declare a name in `requiredServerParams`, and use {{SERVER_PARAM:NAME}}.",
	Why: "A catalog is shared, and its history keeps the token. This knows the formats that have a prefix of their own, such as those of " +
		"GitHub, AWS, Google, OpenAI, Anthropic, Stripe and Slack, and looks in comments too. It skips placeholders such as a row of `x`. " +
		"flowvet masks such a token in all that it prints or sends to an evaluator, whether or not this rule is on.",
	// The token is put together here, and is in a format that secret scanners do not take for a live one.
	Bad:  sample.InMain("headers: { Authorization: 'Bearer «sk-" + strings.Repeat("madeUp00", 4) + "»' },"),
	Good: sample.InMain("requiredServerParams: [ 'TIDEWATCH_KEY' ],\nheaders: { Authorization: 'Bearer {{SERVER_PARAM:TIDEWATCH_KEY}}' },"),
}

func logging(statement string) rules.Example {
	const gap = "// HANDLERS"
	file := sample.Schema.Changed("requiredServerParams: [],", "requiredServerParams: [ 'TIDEWATCH_KEY' ],\nheaders: { Authorization: '{{SERVER_PARAM:TIDEWATCH_KEY}}' },")
	file.Text += gap + "\n"
	return file.Edit(gap, "export const handlers = () => ( { getTides: { preRequest: async ( { struct } ) => {\n    "+statement+"\n    return { struct }\n} } } )")
}

var loggedKey = &rules.Rule{
	Code: "SEC902", Name: "logged-key", Severity: rules.Warning, Spec: chapter,
	Summary: "A hook logs a server parameter.",
	Help:    "Log the values that you need, without the key.",
	Why: "Logs are kept and passed around, and an MCP client reads the server's output. This follows the key through objects and strings, " +
		"and knows the URL, headers or body into which FlowMCP has put it. A part of the key, or its length, is fine.",
	Bad:  logging("console.error( 'sending', «struct.headers» )"),
	Good: logging("console.error( 'sending', struct.url )"),
}

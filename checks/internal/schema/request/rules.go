package request

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter  = spec.Schemas + "02-parameters.md"
	pathLine = "path: '/ports/{{port}}/tides',"
	hooks    = " A tool with a `preRequest` or `executeRequest` handler is not checked, as that may build the request itself."
)

var noSlot = &rules.Rule{
	Code: "VAL050", Name: "insert-without-slot", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "An insert parameter has no slot in the tool's path.",
	Help:    "Write {{key}} in the path where the value goes, or send it as a query parameter.",
	Why: "FlowMCP fills `{{key}}` and `:key`, in the path or the root. Without one it drops the value and calls the wrong URL. " +
		"The fix doubles the braces of `{key}`. In the examples the path is `/ports/{port}/tides`, then `/ports/:port/tides`." + hooks,
	Bad:  sample.Schema.Changed("{{port}}", "{port}").Edit("key: 'port', value: '{{USER_PARAM}}', location: 'insert'", "key: «'port'», value: '{{USER_PARAM}}', location: 'insert'"),
	Good: sample.Schema.Edit(pathLine, "path: '/ports/:port/tides',"),
}

var unfilledSlot = &rules.Rule{
	Code: "RUN002", Name: "unfilled-slot", Severity: rules.Error, Spec: chapter,
	Summary: "No parameter fills a slot in a tool's path.",
	Help:    "Add a parameter with that key and the location insert.",
	Why:     "The slot is sent as it is written. A `{{NAME}}` may also be a declared server parameter. A colon starts a slot only where that is a whole segment of the path." + hooks,
	Bad:     sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides/«{{day}}»',"),
	Good:    sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides:latest',"),
}

var undeclaredServerParam = &rules.Rule{
	Code: "RUN003", Name: "undeclared-server-param", Severity: rules.Error, Spec: chapter,
	Summary: "A `{{SERVER_PARAM:KEY}}` names a key that is not in `requiredServerParams`.",
	Help:    "Add the key to `requiredServerParams`.",
	Why:     "FlowMCP reads only the declared keys from the environment, and sends an empty string for any other.",
	Bad:     sample.InMain("requiredServerParams: [],\nheaders: { Authorization: 'Bearer «{{SERVER_PARAM:TIDEWATCH_KEY}}»' },"),
	Good:    sample.InMain("requiredServerParams: [ 'TIDEWATCH_KEY' ],\nheaders: { Authorization: 'Bearer {{SERVER_PARAM:TIDEWATCH_KEY}}' },"),
}

var undeclaredName = &rules.Rule{
	Code: "RUN004", Name: "undeclared-placeholder", Severity: rules.Warning, Spec: chapter,
	Summary: "A parameter's value or a header has a `{{NAME}}` that is not a declared server parameter.",
	Help:    "Write {{USER_PARAM}} for the caller's value, or declare the name in `requiredServerParams`.",
	Why:     "FlowMCP treats every other name as a server parameter, finds none, and sends an empty string instead of what the caller gave." + hooks,
	Bad:     sample.InPosition("key: 'unit', value: '«{{UNIT}}»', location: 'query'"),
	Good:    sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: 'query'"),
}

var unsentBody = &rules.Rule{
	Code: "RUN005", Name: "body-without-post", Severity: rules.Warning, Spec: chapter,
	Summary: "A GET or DELETE tool has a body parameter.",
	Help:    "Send it as a query parameter, or change the method.",
	Why:     "FlowMCP sends a body only with POST and PUT. A handler can still read the value, so this is a warning.",
	Bad:     sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: «'body'»"),
	Good:    sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: 'query'"),
}

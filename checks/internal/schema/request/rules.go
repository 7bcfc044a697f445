package request

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter      = spec.Schemas + "02-parameters.md"
	pathLine     = "path: '/ports/{{port}}/tides',"
	rootLine     = "root: 'https://api.tidewatch.example',"
	outputLine   = "output: { mimeType: 'application/json', schema: { type: 'object' } },"
	portPosition = "key: 'port', value: '{{USER_PARAM}}', location: 'insert'"
	hooks        = " What a `preRequest` or an `executeRequest` may rewrite is not checked."
)

var (
	inQuery     = sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: 'query'")
	withKey     = sample.Schema.Changed("requiredServerParams: []", "requiredServerParams: [ 'TIDEWATCH_KEY' ]")
	withoutSlot = sample.Schema.Changed("/ports/{{port}}", "")
	withArea    = sample.Schema.Changed("options: [] } }", "options: [] } },\n{ position: { key: 'portArea', value: 'outer', location: 'insert' }, z: { primitive: 'string()', options: [] } }")
	withOwnURL  = sample.File{Path: sample.Schema.Path, Text: sample.Schema.Text + `export const handlers = () => ( { getTides: { preRequest: async ( { struct, payload } ) => {
    struct.url = 'https://api.tidewatch.example/tides/' + payload.port
    return { struct }
} } } )
`}
)

func postedAs(contentType string) sample.File {
	return withoutSlot.Changed("'insert'", "'body'").Changed("tools:", "headers: { 'Content-Type': '"+contentType+"' }, tools:")
}

var noSlot = &rules.Rule{
	Code: "VAL050", Name: "insert-without-slot", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "An insert parameter has no slot in the tool's path.",
	Help:    "Write {{key}} in the path where the value goes, or send it as a query parameter.",
	Why: "FlowMCP fills `{{key}}` and `:key`, in the path or the root. Without one it drops the value and calls the wrong URL. A parameter that a handler reads needs no slot. " +
		"The fix doubles the braces of `{key}`. In the examples the path is `/ports/{port}/tides`, then `/ports/:port/tides`." + hooks,
	Bad:  sample.Schema.Changed("{{port}}", "{port}").Edit("key: 'port', value: '{{USER_PARAM}}', location: 'insert'", "key: «'port'», value: '{{USER_PARAM}}', location: 'insert'"),
	Good: sample.Schema.Edit(pathLine, "path: '/ports/:port/tides',"),
}

var unfilledSlot = &rules.Rule{
	Code: "RUN002", Name: "unfilled-slot", Severity: rules.Error, Spec: chapter,
	Summary: "No parameter fills a slot in a tool's path.",
	Help:    "Add a parameter with that key and the location insert.",
	Why: "The slot is sent as it is written. A `{{NAME}}` may also be a declared server parameter. " +
		"A `:key` counts only as a whole segment or value, and a `{key}`, which FlowMCP never fills, only before the query." + hooks,
	Bad:  sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides/«{{day}}»',"),
	Good: sample.Schema.Edit(pathLine, "path: '/ports/{{port}}/tides:latest',"),
}

var undeclaredServerParam = &rules.Rule{
	Code: "RUN003", Name: "undeclared-server-param", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A `{{SERVER_PARAM:KEY}}` names a key that is not in `requiredServerParams`.",
	Help:    "Add the key to `requiredServerParams`.",
	Why:     "FlowMCP reads only the declared keys from the environment, and sends an empty string for any other.",
	Bad:     sample.InMain("requiredServerParams: [],\nheaders: { Authorization: 'Bearer «{{SERVER_PARAM:TIDEWATCH_KEY}}»' },"),
	Good:    sample.InMain("requiredServerParams: [ 'TIDEWATCH_KEY' ],\nheaders: { Authorization: 'Bearer {{SERVER_PARAM:TIDEWATCH_KEY}}' },"),
}

var undeclaredName = &rules.Rule{
	Code: "RUN004", Name: "undeclared-placeholder", Severity: rules.Warning, Spec: chapter, Fixable: true, UnsafeFixable: true,
	Summary: "Nothing fills a placeholder in an optional parameter, or `{{USER_PARAM}}` in a header.",
	Help:    "Write {{USER_PARAM}} for the caller's value, or declare the name in `requiredServerParams`.",
	Why: "FlowMCP treats every other name as a server parameter, finds none, and sends an empty string instead of what the caller gave. " +
		"In a header, `{{USER_PARAM}}` needs a parameter of the header's name. For a required parameter this is RUN012, which describes the fix.",
	Bad:  sample.InPosition("key: 'unit', value: '«{{UNIT}}»', location: 'query'"),
	Good: inQuery,
}

var unsentBody = &rules.Rule{
	Code: "RUN005", Name: "body-without-post", Severity: rules.Warning, Spec: chapter,
	Summary: "A GET or DELETE tool has a body parameter.",
	Help:    "Send it as a query parameter, or change the method.",
	Why:     "FlowMCP sends a body only with POST and PUT. A parameter that a handler reads is not reported, and a required one is RUN017.",
	Bad:     sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: «'body'»"),
	Good:    inQuery,
}

var lostValue = &rules.Rule{
	Code: "RUN012", Name: "required-value-lost", Severity: rules.Error, Spec: chapter, Fixable: true, Formerly: []string{"RUN004"}, UnsafeFixable: true,
	Summary: "A required parameter's value has a `{{NAME}}` that nothing fills.",
	Help:    "Write {{USER_PARAM}} for the caller's value, or declare the name in `requiredServerParams`.",
	Why: "FlowMCP treats the name as a server parameter, finds none, and sends an empty string on every call: the bad example requests `/ports//tides`. " +
		"The fix writes `{{USER_PARAM}}`, and renames NAME in the tests to the parameter's key. There is none where the name may be a server key, where a handler reads it " +
		"or builds the request, where the value has several placeholders, or for an optional insert.",
	Bad:  sample.Schema.Edit(portPosition, "key: 'port', value: '«{{PORT}}»', location: 'insert'"),
	Good: sample.Schema.Show(portPosition),
}

var leftPlaceholder = &rules.Rule{
	Code: "RUN013", Name: "placeholder-sent-as-written", Severity: rules.Error, Spec: chapter, Fixable: true, Formerly: []string{"RUN004"},
	Summary: "A placeholder stands where FlowMCP does not fill it.",
	Help:    "Keep to one placeholder in a value, write {{KEY}} in a root or a path, or build the text in a handler.",
	Why: "Of a parameter's value or a header, FlowMCP fills the first `{{USER_PARAM}}`, or else the first placeholder, and sends the others with their braces. " +
		"In a root or a path it fills `{{KEY}}`, but not `{{SERVER_PARAM:KEY}}`; the fix writes the short form. `{USER_PARAM}` with too few braces is a fixed value." + hooks,
	Bad:  withKey.Edit(pathLine, "path: '/«{{SERVER_PARAM:TIDEWATCH_KEY}}»/ports/{{port}}/tides',"),
	Good: withKey.Edit(pathLine, "path: '/{{TIDEWATCH_KEY}}/ports/{{port}}/tides',"),
}

var slotPrefix = &rules.Rule{
	Code: "RUN014", Name: "slot-prefix", Severity: rules.Error, Spec: chapter, Fixable: true,
	Summary: "A `:key` slot starts with the key of an earlier insert parameter.",
	Help:    "Write the slot as {{key}}.",
	Why:     "FlowMCP replaces text, in the order of the parameters, so `port` turns `:portArea` into `cuxhavenArea`." + hooks,
	Bad:     withArea.Edit(pathLine, "path: '/ports/:port/«:portArea»/tides',"),
	Good:    withArea.Edit(pathLine, "path: '/ports/:port/{{portArea}}/tides',"),
}

var omittedInsert = &rules.Rule{
	Code: "RUN015", Name: "optional-insert", Severity: rules.Warning, Spec: chapter,
	Summary: "A caller may leave out a parameter that fills a slot.",
	Help:    "Make it required, or give it a default and a value in every test.",
	Why: "FlowMCP then writes `undefined` into the URL. A default prevents that under MCP, but `flowmcp call` applies none, " +
		"so a parameter with a default is reported only where a test leaves it out." + hooks,
	Bad:  sample.Schema.Edit("options: []", "options: [ «'optional()'» ]"),
	Good: sample.Schema.Edit("options: []", "options: [ 'default(cuxhaven)' ]"),
}

var unsentKey = &rules.Rule{
	Code: "RUN016", Name: "server-param-not-sent", Severity: rules.Warning, Spec: chapter,
	Summary: "A key in `requiredServerParams` is in no request.",
	Help:    "Send it in a header or a parameter, or remove it.",
	Why:     "FlowMCP does not offer the tools until the user has set the key, and then calls the API without it. A schema with an `executeRequest`, which is given the keys, is not checked.",
	Bad:     sample.InMain("requiredServerParams: [ «'TIDEWATCH_KEY'» ],"),
	Good:    sample.InMain("requiredServerParams: [ 'TIDEWATCH_KEY' ],\nheaders: { 'X-Api-Key': '{{SERVER_PARAM:TIDEWATCH_KEY}}' },"),
}

var lostBody = &rules.Rule{
	Code: "RUN017", Name: "required-body-without-post", Severity: rules.Error, Spec: chapter, Formerly: []string{"RUN005"},
	Summary: "A GET or DELETE tool has a required body parameter that no handler reads.",
	Help:    "Send it as a query parameter, or change the method.",
	Why:     "FlowMCP sends a body only with POST and PUT, so every call goes out without the value.",
	Bad:     withoutSlot.Edit(portPosition, "key: 'port', value: '{{USER_PARAM}}', location: «'body'»"),
	Good:    withoutSlot.Edit(portPosition, "key: 'port', value: '{{USER_PARAM}}', location: 'query'"),
}

var unusedParameter = &rules.Rule{
	Code: "RUN018", Name: "unused-parameter", Severity: rules.Warning, Spec: chapter,
	Summary: "A handler builds the request, and leaves out one of the tool's parameters.",
	Help:    "Read the value in the handler, or remove the parameter.",
	Why:     "The agent is offered the parameter, and its value has no effect. In the examples a `preRequest` builds the URL and reads only `port`.",
	Bad:     withOwnURL.Edit("parameters: [", "parameters: [\n    { position: { key: «'unit'», value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [ 'optional()' ] } },"),
	Good:    withOwnURL.Show(portPosition),
}

var objectAsText = &rules.Rule{
	Code: "RUN019", Name: "object-in-url", Severity: rules.Error, Spec: chapter,
	Summary: "A required `object()` goes into the URL, or into a longer text.",
	Help:    "Take a string() that holds the JSON, or one parameter for each field.",
	Why:     "FlowMCP converts the value as JavaScript does, and sends `[object Object]`." + hooks,
	Bad:     sample.InZ("primitive: «'object()'», options: []"),
	Good:    sample.InZ("primitive: 'string()', options: [ 'optional()' ]"),
}

var badHeader = &rules.Rule{
	Code: "RUN020", Name: "header-throws", Severity: rules.Error, Spec: chapter,
	Summary: "A header has a name or a character that `fetch` rejects.",
	Help:    "Write the name without spaces or a colon, and the value in ASCII on one line.",
	Why: "No request is made. A value may hold only Latin-1, without control characters, so a typographic dash or quote is enough. " +
		"Node also rejects `Expect`, `Keep-Alive`, `Transfer-Encoding` and `Upgrade`." + hooks,
	Bad:  sample.InMain("headers: { 'User-Agent': «'Tides – a client'» },"),
	Good: sample.InMain("headers: { 'User-Agent': 'Tides - a client' },"),
}

var wrongContentType = &rules.Rule{
	Code: "RUN021", Name: "json-body-under-other-type", Severity: rules.Error, Spec: chapter,
	Summary: "A tool sends a body, and the `Content-Type` header declares a form or XML.",
	Help:    "Encode and send the body in an `executeRequest` handler.",
	Why:     "FlowMCP passes every body through `JSON.stringify`, so the API cannot read it. In the examples `port` is a body parameter, and the header declares a form, then JSON." + hooks,
	Bad:     postedAs("application/x-www-form-urlencoded").Edit("method: 'GET',", "method: «'POST'»,"),
	Good:    postedAs("application/json").Edit("method: 'GET',", "method: 'POST',"),
}

var noURL = &rules.Rule{
	Code: "RUN022", Name: "url-without-host", Severity: rules.Error, Spec: chapter,
	Summary: "A tool's URL has no valid host, and no handler builds another.",
	Help:    "Write the API's address in `root`.",
	Why:     "`fetch` throws on every call. An empty root suits only a schema whose handlers make the requests." + hooks,
	Bad:     sample.Schema.Edit(rootLine, "root: «'https://<region>.tidewatch.example'»,"),
	Good:    sample.Schema.Show(rootLine),
}

var replyNotJSON = &rules.Rule{
	Code: "RUN023", Name: "reply-not-json", Severity: rules.Error, Spec: spec.Schemas + "04-output-schema.md",
	Summary: "A tool declares an output that is not JSON, and has no handler that could make it.",
	Help:    "Fetch and read the reply in an `executeRequest` handler.",
	Why: "Whatever `mimeType` says, FlowMCP reads the reply with `response.json()`, which throws on text, XML or an image. " +
		"A `postRequest` may make the output from a JSON reply, so a tool that has one is reported only if the hook treats the reply as text.",
	Bad:  sample.Schema.Edit(outputLine, "output: { mimeType: «'text/plain'», schema: { type: 'string' } },"),
	Good: sample.Schema.Show(outputLine),
}

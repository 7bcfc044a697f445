package handlers

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

func hookOf(file sample.File, name, parameters string, statements ...string) rules.Example {
	const end = "// HANDLERS"
	text := "export const handlers = ( { libraries } ) => ( {\n    getTides: {\n        " + name + ": async ( { " + parameters + " } ) => {\n"
	for _, statement := range statements {
		text += "            " + statement + "\n"
	}
	file.Text += end + "\n"
	return file.Edit(end, text+"        }\n    }\n} )")
}

func pre(statements ...string) rules.Example {
	return hookOf(sample.Schema, "preRequest", "struct, payload", statements...)
}

func execute(statements ...string) rules.Example {
	return hookOf(sample.Schema, "executeRequest", "struct, payload", statements...)
}

func post(statements ...string) rules.Example {
	return hookOf(sample.Schema, "postRequest", "response, struct", statements...)
}

var (
	posting    = sample.Schema.Changed("method: 'GET'", "method: 'POST'")
	withMoment = sample.Schema.Changed("requiredServerParams: [],", "requiredLibraries: [ 'moment' ],")
)

const (
	whatHooksGet = "`preRequest` and `postRequest` get the request in `struct` (`url`, `method`, `headers`, `body`) and the caller's values in `payload`. " +
		"`executeRequest` gets the result in `struct` (`status`, `messages`, `data`, `dataAsString`), and the request in `payload`, " +
		"with `userParams` and `serverParams`. The factory gets `sharedLists` and `libraries`. Where the specification differs, this follows FlowMCP's runtime."
	whatIsUsed = "FlowMCP takes `struct.url`, `struct.headers` and `struct.body` from what `preRequest` returns, `struct` and `response` " +
		"from `executeRequest`, and `response` from `postRequest`."
	whereItStops = " Aliases, destructuring and the module's own functions are followed. A value that goes to any other code is not judged."
)

var undefinedName = &rules.Rule{
	Code: "HND001", Name: "undefined-name", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "Code on the way to a result uses a name that is declared nowhere.",
	Help:    "Correct the name, declare it, or take it from the factory's `libraries`.",
	Why: "It throws a ReferenceError, which fails the call, or keeps the module from loading. The globals of Node 22 are known, " +
		"and a name behind a `typeof` test is fine. An ES module has no `module` or `exports`.",
	Bad:  post("return { response: «respnse».tides }"),
	Good: post("return { response: structuredClone( response.tides ) }"),
}

var undefinedNameAtTimes = &rules.Rule{
	Code: "HND002", Name: "undefined-name-aside", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "Code that a call can do without uses a name that is declared nowhere.",
	Help:    "Correct the name, or remove the code.",
	Why: "It is HND001 in code that runs only after a failure, only with an optional parameter or a setting such as `CONFIG.debug`, or never as far as the source shows, " +
		"or in a `try` whose `catch` lets the call go on.",
	Bad:  post("if( response.error ) { throw new «ApiError»( response.error ) }", "return { response }"),
	Good: post("if( response.error ) { throw new Error( response.error ) }", "return { response }"),
}

var notGiven = &rules.Rule{
	Code: "HND003", Name: "wrong-handler-argument", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A hook depends on something that FlowMCP does not give it.",
	Help:    "Read the value where this hook gets it.",
	Why:     "Every call then throws, fails, sends the word `undefined`, or loses a required value. " + whatHooksGet + whereItStops,
	Bad:     execute("const reply = await fetch( `https://api.tidewatch.example/${ payload.«port» }` )", "return { response: await reply.json() }"),
	Good:    execute("const reply = await fetch( `https://api.tidewatch.example/${ payload.userParams.port }` )", "return { response: await reply.json() }"),
}

var notGivenAtTimes = &rules.Rule{
	Code: "HND004", Name: "always-undefined", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A hook reads something that FlowMCP does not give it, and can go on without.",
	Help:    "Read the value where this hook gets it, or remove the read.",
	Why: "It is HND003 where the tool still works: an optional value is lost, a fallback is always taken, or only some calls throw. " +
		"Code that also looks in the right place, as in `payload.userParams ?? payload`, is fine.",
	Bad:  post("if( !struct.«status» ) { return { response } }", "return { response: response.tides }"),
	Good: post("if( !response.tides ) { return { response } }", "return { response: response.tides }"),
}

var replyNeverRead = &rules.Rule{
	Code: "HND005", Name: "reply-never-read", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A `postRequest` looks for the reply in the wrong place, so no call gets any of it.",
	Help:    "Read the parsed reply from `response`.",
	Why:     "In `postRequest`, `struct` is the request and `payload` the caller's values, so neither has `data`. Every call throws, or gives the same result.",
	Bad:     post("return { response: struct.«data»?.tides ?? [] }"),
	Good:    post("return { response: response?.tides ?? [] }"),
}

var replyMisread = &rules.Rule{
	Code: "HND006", Name: "reply-read-from-wrong-place", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "A `postRequest` looks for the reply in the wrong place, and falls back.",
	Help:    "Read the parsed reply from `response`.",
	Why:     "It is HND005 where the caller still gets the reply, but not in the shape that the hook was to give it.",
	Bad:     post("const raw = struct.«data»", "if( !raw?.tides ) { return { response } }", "return { response: raw.tides }"),
	Good:    post("if( !response?.tides ) { return { response } }", "return { response: response.tides }"),
}

var requestEditIgnored = &rules.Rule{
	Code: "HND007", Name: "work-ignored", Severity: rules.Error, Spec: chapter,
	Summary: "A hook builds its request or its result where FlowMCP does not look.",
	Help:    "Put a query into `struct.url`, return `{ struct }`, and give a result as `{ response }`.",
	Why:     whatIsUsed + " This is an error if the hook has no other effect, gives its whole result under another key than `response`, changes the method, or leaves the call with no result." + whereItStops,
	Bad:     pre("struct.«queryParams» = { unit: 'm' }", "return { struct }"),
	Good:    pre("struct.url += '?unit=m'", "return { struct }"),
}

var editIgnored = &rules.Rule{
	Code: "HND008", Name: "edit-ignored", Severity: rules.Warning, Spec: chapter,
	Summary: "A hook sets or returns something that FlowMCP does not use.",
	Help:    "Change `struct.url`, `struct.headers` or `struct.body`, return `{ response }`, or throw to fail the call.",
	Why:     "It is HND007 where the tool may still work. " + whatIsUsed + " A changed `payload` goes nowhere, and only `executeRequest` has a `status`. If it returns a struct without one, FlowMCP skips `postRequest`.",
	Bad:     post("struct.«tides» = response.tides", "return { struct }"),
	Good:    post("return { response: response.tides }"),
}

var noResult = &rules.Rule{
	Code: "HND009", Name: "hook-returns-nothing", Severity: rules.Error, Spec: chapter,
	Summary: "A hook never gives a result.",
	Help:    "Return `{ struct }`, or `{ response }`.",
	Why:     "FlowMCP reads a key of what a hook returns, so `undefined` and `null` fail the call. An `executeRequest` that gives no data leaves the caller with `null`, which is HND010 if the tool is no GET.",
	Bad:     post("response.tides = response.tides.slice( 0, 4 )", "«return»"),
	Good:    post("response.tides = response.tides.slice( 0, 4 )", "return { response }"),
}

var noResultAtTimes = &rules.Rule{
	Code: "HND010", Name: "path-returns-nothing", Severity: rules.Warning, Spec: chapter,
	Summary: "One way through a hook gives no result.",
	Help:    "Return `{ struct }` or `{ response }` on every path, or throw an error that says what is wrong.",
	Why:     "A call that takes this path fails with a TypeError that tells the caller nothing. The end of a hook after a loop, a `switch`, or two `if`s that test the same thing is left alone, as it is often never reached.",
	Bad:     post("if( !response.tides ) { «return» }", "return { response: response.tides }"),
	Good:    post("if( !response.tides ) { return { response } }", "return { response: response.tides }"),
}

var bodyEncoding = &rules.Rule{
	Code: "HND011", Name: "body-encoded-wrongly", Severity: rules.Error, Spec: chapter,
	Summary: "A request's body is encoded twice, or not at all.",
	Help:    "Leave the body an object in `preRequest`, and encode it yourself for `fetch`.",
	Why: "FlowMCP sends every body through `JSON.stringify`, so a string arrives in quotes and a `URLSearchParams` as `{}`. " +
		"`fetch` encodes nothing, so a plain object arrives as `[object Object]`.",
	Bad:  hookOf(posting, "preRequest", "struct, payload", "struct.«body» = JSON.stringify( { port: payload.port } )", "return { struct }"),
	Good: hookOf(posting, "preRequest", "struct, payload", "struct.body = { port: payload.port }", "return { struct }"),
}

var undeclared = &rules.Rule{
	Code: "HND012", Name: "undeclared-dependency", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "Code depends on a library, a list or a key that `main` does not declare.",
	Help:    "Add it to `requiredLibraries`, `sharedLists` or `requiredServerParams`.",
	Why:     "FlowMCP hands over only what is declared, so the code throws, fails, sends the word `undefined`, or goes without the key." + whereItStops,
	Bad:     post("return { response: libraries.«moment»( response.time ).fromNow() }"),
	Good:    hookOf(withMoment, "postRequest", "response", "return { response: libraries.moment( response.time ).fromNow() }"),
}

var undeclaredAtTimes = &rules.Rule{
	Code: "HND013", Name: "undeclared-optional-dependency", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "Code reads a library, a list or a key that `main` does not declare, and can go on without.",
	Help:    "Declare it, or remove the read.",
	Why:     "It is HND012 where the code has a fallback, or where only some calls need it. The value is undefined even if the server has it.",
	Bad:     post("return { response: libraries.«moment»?.( response.time ).fromNow() ?? response.time }"),
	Good:    hookOf(withMoment, "postRequest", "response", "return { response: libraries.moment?.( response.time ).fromNow() ?? response.time }"),
}

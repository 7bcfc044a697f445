package handlers

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

const (
	fetchReply = "const reply = await fetch( payload.url )"
	whenMinor  = " in code that runs only after a failure, only with an optional parameter or a setting, or only for some replies"
)

var notAwaited = &rules.Rule{
	Code: "HND014", Name: "promise-not-awaited", Severity: rules.Error, Spec: chapter,
	Summary: "A promise is used in place of its value.",
	Help:    "Add `await`. For an array of promises use `await Promise.all( … )`, and for an async generator `for await`.",
	Why: "A promise has none of its value's properties, is `{}` in JSON, and `[object Promise]` in a URL or a header. FlowMCP awaits what a hook returns, " +
		"and nothing inside that. `forEach` does not wait for an async callback, and `filter` takes its promise for true." + whereItStops,
	Bad:  execute(fetchReply, "return { response: «reply.json()» }"),
	Good: execute(fetchReply, "return { response: await reply.json() }"),
}

var notAwaitedAtTimes = &rules.Rule{
	Code: "HND015", Name: "promise-not-awaited-aside", Severity: rules.Warning, Spec: chapter,
	Summary: "Code that a call can do without uses a promise in place of its value.",
	Help:    notAwaited.Help,
	Why:     "It is HND014" + whenMinor + ", or an async callback of `forEach` that stores nothing.",
	Bad:     execute(fetchReply, "if( !reply.ok ) { throw new Error( `Failed: ${ «reply.text()» }` ) }", "return { response: await reply.json() }"),
	Good:    execute(fetchReply, "if( !reply.ok ) { throw new Error( `Failed: ${ await reply.text() }` ) }", "return { response: await reply.json() }"),
}

var alwaysThrows = &rules.Rule{
	Code: "HND016", Name: "always-throws", Severity: rules.Error, Spec: chapter,
	Summary: "Code on the way to a result throws whenever it runs.",
	Help:    "Correct the code as the message says.",
	Why: "It assigns to a `const`, uses a variable before its declaration or `this` before `super`, reads a body twice, gives `fetch` a body with GET or a URL with no host, " +
		"calls a method that the value lacks or a class without `new`, iterates a plain object, parses a reply that is parsed already, or puts a BigInt into JSON. " +
		"Or it gives `matchAll` a pattern without `g`, passes a value where a callback is needed, or reads from a cache's entry before any is stored. " +
		"A parameter is of the type that its `z` declares, and a reply holds only what JSON can. FlowMCP calls a hook detached from its object, so `this` has none of that object's members. " +
		"A value whose type the code tests is not judged." + whereItStops,
	Bad:  pre("const url = struct.url", "«url» += '?unit=m'", "return { struct: { ...struct, url } }"),
	Good: pre("let url = struct.url", "url += '?unit=m'", "return { struct: { ...struct, url } }"),
}

var throwsAtTimes = &rules.Rule{
	Code: "HND017", Name: "throws-aside", Severity: rules.Warning, Spec: chapter,
	Summary: "Code that a call can do without throws whenever it runs.",
	Help:    alwaysThrows.Help,
	Why:     "It is HND016" + whenMinor + ", or in a `try` whose `catch` lets the call go on.",
	Bad:     execute(fetchReply, "const text = await reply.text()", "if( !reply.ok ) { throw new Error( await «reply.text()» ) }", "return { response: text }"),
	Good:    execute(fetchReply, "const text = await reply.text()", "if( !reply.ok ) { throw new Error( text ) }", "return { response: text }"),
}

var valueLost = &rules.Rule{
	Code: "HND018", Name: "value-lost", Severity: rules.Error, Spec: chapter,
	Summary: "A value is lost on its way into the request or the result.",
	Help:    "Convert the value, or keep it, as the message says.",
	Why: "JSON writes a Map, a Set, an iterator or a Response as `{}`, and a string holds an object as `[object Object]`. The entries of a Map or a URLSearchParams " +
		"are not its properties. A function whose result is used must return one, and the result of `replace` or `concat` must be kept. " +
		"A value is also lost under a second `set` of its key, a later spread, or a `return` in `finally`. " +
		"`new URL( '/a', base )` drops the base's path, which counts if the tool's own URL has it. URLSearchParams encodes a value itself." + whereItStops,
	Bad:  post("return { response: «new Set( response.ports )» }"),
	Good: post("return { response: [ ...new Set( response.ports ) ] }"),
}

var valueLostAtTimes = &rules.Rule{
	Code: "HND019", Name: "value-lost-aside", Severity: rules.Warning, Spec: chapter,
	Summary: "Some calls lose a value on its way into the request or the result.",
	Help:    valueLost.Help,
	Why:     "It is HND018" + whenMinor + ", or a value that is encoded twice while no test has a character that this changes.",
	Bad:     post("let ports = response.ports", "if( response.hasRepeats ) { ports = new Set( ports ).«length» }", "return { response: ports }"),
	Good:    post("let ports = response.ports", "if( response.hasRepeats ) { ports = new Set( ports ).size }", "return { response: ports }"),
}

var wrongValue = &rules.Rule{
	Code: "HND021", Name: "wrong-value", Severity: rules.Error, Spec: chapter,
	Summary: "Code on the way to a result runs, and cannot compute what it says.",
	Help:    alwaysThrows.Help,
	Why: "It builds a URL and uses another, declares a variable again where it was to set it, adds to a query that all calls share, has `${ … }` in ordinary quotes, " +
		"encodes a whole query, starts a second query, or edits a URL after its last use. Or it takes an array's indexes for its items, reads an iterator twice, " +
		"asks a Set with `in`, reads past a list's end, sorts by a boolean, or has a condition with only one outcome. Or it gives `fetch` an option of another client, " +
		"sends a placeholder, leaves out a variable that its GraphQL query requires, uses what a table lacks, or has a cache that is never filled or never read." + whereItStops,
	Bad:  pre("struct.headers.Port = «'${ payload.port }'»", "return { struct }"),
	Good: pre("struct.headers.Port = `${ payload.port }`", "return { struct }"),
}

var wrongValueAtTimes = &rules.Rule{
	Code: "HND022", Name: "wrong-value-aside", Severity: rules.Warning, Spec: chapter,
	Summary: "Code computes a wrong value for some calls.",
	Help:    alwaysThrows.Help,
	Why:     "It is HND021" + whenMinor + ". It is also a month that is written from 0, numbers that are sorted as text, a `case` without its `break`, and an optional value that stays in a shared object for the next call.",
	Bad:     post("return { response: response.heights.map( Number ).«sort»() }"),
	Good:    post("return { response: response.heights.map( Number ).sort( ( a, b ) => a - b ) }"),
}

var withKey = sample.Schema.Changed("requiredServerParams: [],", "requiredServerParams: [ 'TIDEWATCH_KEY' ],\n    headers: { 'X-Api-Key': '{{SERVER_PARAM:TIDEWATCH_KEY}}' },")

var keyDropped = &rules.Rule{
	Code: "HND023", Name: "key-dropped", Severity: rules.Error, Spec: chapter,
	Summary: "A hook sends the tool's request without the header that holds its key.",
	Help:    "Spread `struct.headers` into the new headers, or give `payload.headers` to `fetch`.",
	Why:     "The headers that a `preRequest` returns replace those of `main`, and `fetch` sends only what it is given. A hook that reads a key or a header, or that requests another URL, is not judged.",
	Bad:     hookOf(withKey, "preRequest", "struct", "struct.«headers» = { Accept: 'application/json' }", "return { struct }"),
	Good:    hookOf(withKey, "preRequest", "struct", "struct.headers = { ...struct.headers, Accept: 'application/json' }", "return { struct }"),
}

var withOptional = sample.Schema.Changed("parameters: [", "parameters: [\n                { position: { key: 'datum', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [ 'optional()' ] } },")

var optionalUntested = &rules.Rule{
	Code: "HND020", Name: "optional-value-untested", Severity: rules.Warning, Spec: chapter,
	Summary: "A hook uses an optional parameter as if every call had it.",
	Help:    "Test the value first, or give it a default.",
	Why:     "A call that leaves it out throws, or sends the word `undefined`: a template, a header and URLSearchParams all turn a missing value into that word.",
	Bad:     hookOf(withOptional, "preRequest", "struct, payload", "struct.headers.Datum = `${ «payload.datum» }`", "return { struct }"),
	Good:    hookOf(withOptional, "preRequest", "struct, payload", "struct.headers.Datum = payload.datum ?? 'chart'", "return { struct }"),
}

package security

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter = spec.Schemas + "05-security.md"

	useLibraries = "List the package in `requiredLibraries`, and take it from the factory's `libraries`."
	writeItOut   = "Write the logic as ordinary code; read data with JSON.parse."
	useResource  = "Declare the file as a resource, or its values as a shared list."
	useOwnScope  = "Use the built-in by its own name, and keep state in the handlers factory."
	anyUse       = " Any use of the global counts, an alias or a destructuring too. A local variable or a property of that name does not, but see RUN036."
)

var withMoment = sample.Schema.Changed("export const main = {", "START").Changed("requiredServerParams: [],", "").Edit("START",
	`export const handlers = ( { libraries: { moment } } ) => ( {
    getTides: { postRequest: async ( { response } ) => ( { response: moment( response.time ).fromNow() } ) }
} )

export const main = {
    requiredLibraries: [ 'moment' ],`)

var anyImport = &rules.Rule{
	Code: "SEC001", Name: "forbidden-import", Severity: rules.Error, Spec: chapter,
	Summary: "A module imports code.",
	Help:    useLibraries,
	Why:     "A module may use only what FlowMCP hands it, and FlowMCP's scanner rejects any import. This finds `import`, `import()`, `export … from` and `import.meta`.",
	Bad:     sample.InHook("const moment = await «import»( 'moment' )"),
	Good:    withMoment,
}

var require = &rules.Rule{
	Code: "SEC002", Name: "forbidden-require", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `require`.",
	Help:    useLibraries,
	Why:     "It loads code that nobody approved, and an ES module does not have it." + anyUse,
	Bad:     sample.InHook("const moment = «require»( 'moment' )"),
	Good:    sample.InHook("response.pilot = response.rules.require"),
}

var eval = &rules.Rule{
	Code: "SEC003", Name: "forbidden-eval", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `eval`.",
	Help:    writeItOut,
	Why:     "It runs text as code, and that text may come from a response." + anyUse,
	Bad:     sample.InHook("const run = «eval»\nresponse.height = run( response.formula )"),
	Good:    sample.InHook("response.height = JSON.parse( response.formula )"),
}

var function = &rules.Rule{
	Code: "SEC004", Name: "forbidden-function-constructor", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses the `Function` constructor.",
	Help:    writeItOut,
	Why:     "Like `eval`, it runs text as code. This also finds an alias, `x.constructor.constructor` and the `constructor` of a function.",
	Bad:     sample.InHook("response.height = «Function»( 'return ' + response.formula )()"),
	Good:    sample.InHook("response.isLazy = response.height instanceof Function"),
}

var newFunction = &rules.Rule{
	Code: "SEC005", Name: "forbidden-new-function", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `new Function`.",
	Help:    writeItOut,
	Why:     "Like `eval`, it runs text as code.",
	Bad:     sample.InHook("const toFeet = new «Function»( 'm', 'return m * 3.28' )"),
	Good:    sample.InHook("const toFeet = ( m ) => m * 3.28"),
}

var process = &rules.Rule{
	Code: "SEC006", Name: "forbidden-process", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `process`.",
	Help:    "Declare the key in `requiredServerParams`, and use {{SERVER_PARAM:KEY}}.",
	Why:     "It exposes every provider's keys, and can end the server." + anyUse,
	Bad:     sample.InHook("const { env } = «process»"),
	Good:    sample.InHook("const process = response.steps[ 0 ]\nresponse.step = process?.name"),
}

var childProcess = &rules.Rule{
	Code: "SEC007", Name: "forbidden-child-process", Severity: rules.Error, Spec: chapter,
	Summary: "A module loads or uses `child_process`.",
	Help:    "Do the work in JavaScript, or behind an API.",
	Why:     "It runs any command with the server's privileges.",
	Bad:     sample.InHook("const { exec } = await «import»( 'node:child_process' )"),
	Good:    sample.InHook("response.kind = 'child_process'"),
}

var fs = &rules.Rule{
	Code: "SEC008", Name: "forbidden-fs", Severity: rules.Error, Spec: chapter,
	Summary: "A module loads or uses `fs`.",
	Help:    useResource,
	Why:     "It reads and writes any file that the server can." + anyUse,
	Bad:     sample.InHook("response.ports = «fs».readFileSync( 'ports.json' )"),
	Good:    sample.InHook("response.count = response.files.length"),
}

var nodeFS = &rules.Rule{
	Code: "SEC009", Name: "forbidden-node-fs", Severity: rules.Error, Spec: chapter,
	Summary: "A module loads `node:fs`.",
	Help:    useResource,
	Why:     "It reads and writes any file that the server can. The import itself is SEC001 or SEC002.",
	Bad:     sample.AfterMain("«import» { readFileSync } from 'node:fs'"),
	Good:    sample.AfterMain("// This schema once read its ports with node:fs."),
}

var fsPromises = &rules.Rule{
	Code: "SEC010", Name: "forbidden-fs-promises", Severity: rules.Error, Spec: chapter,
	Summary: "A module loads `fs/promises`.",
	Help:    useResource,
	Why:     "It reads and writes any file that the server can. The import itself is SEC001 or SEC002.",
	Bad:     sample.InHook("const { readFile } = require( «'fs/promises'» )"),
	Good:    sample.InHook("response.link = 'https://tidewatch.example/refs/promises'"),
}

var globalThis = &rules.Rule{
	Code: "SEC011", Name: "forbidden-global-this", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `globalThis`.",
	Help:    useOwnScope,
	Why:     "Through it a module reaches every forbidden global, and the state of other schemas." + anyUse,
	Bad:     sample.InHook("response.height = «globalThis»[ 'Math' ].round( response.height )"),
	Good:    sample.InHook("response.height = Math.round( response.height )"),
}

var global = &rules.Rule{
	Code: "SEC012", Name: "forbidden-global", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `global`.",
	Help:    useOwnScope,
	Why:     "It is Node's other name for `globalThis`." + anyUse,
	Bad:     sample.InHook("«global».lastTides = response"),
	Good:    sample.InHook("response.mean = response.global?.mean"),
}

var dirname = &rules.Rule{
	Code: "SEC013", Name: "forbidden-dirname", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `__dirname`.",
	Help:    useResource,
	Why:     "It exposes the server's paths, and an ES module does not have it.",
	Bad:     sample.InHook("response.file = `${ «__dirname» }/ports.json`"),
	Good:    sample.InHook("response.file = `__dirname/ports.json`"),
}

var filename = &rules.Rule{
	Code: "SEC014", Name: "forbidden-filename", Severity: rules.Error, Spec: chapter,
	Summary: "A module uses `__filename`.",
	Help:    "Write the schema's name as a string.",
	Why:     "It exposes the server's paths, and an ES module does not have it.",
	Bad:     sample.InHook("response.source = «__filename»"),
	Good:    sample.InHook("response.source = 'tidewatch/tides'"),
}

var setTimeout = &rules.Rule{
	Code: "SEC015", Name: "timeout-timer", Severity: rules.Warning, Spec: chapter,
	Summary: "A module uses `setTimeout`.",
	Help:    "Return at once, and leave waiting and retrying to the caller.",
	Why:     "The specification forbids timers. FlowMCP's scanner allows them, for pauses between requests, so this is a warning.",
	Bad:     sample.InHook("await new Promise( ( done ) => «setTimeout»( done, 1000 ) )"),
	Good:    sample.InHook("response.retryAfter = 1000"),
}

var setInterval = &rules.Rule{
	Code: "SEC016", Name: "interval-timer", Severity: rules.Warning, Spec: chapter,
	Summary: "A module uses `setInterval`.",
	Help:    "Use `preload` to keep an answer fresh.",
	Why:     "The timer outlives the call. The specification forbids it and FlowMCP's scanner allows it, so this is a warning.",
	Bad:     sample.InHook("«setInterval»( () => response.age++, 1000 )"),
	Good:    sample.InHook("response.chart.setInterval = 'hourly'"),
}

var notJSON = &rules.Rule{
	Code: "SEC017", Name: "code-in-main", Severity: rules.Error, Spec: chapter,
	Summary: "`main` holds a value that JSON cannot, such as a function.",
	Help:    "Move code into the `handlers` export, and write other values as strings.",
	Why:     "`main` is hashed and reviewed as JSON, where such a value is lost. In a test it is TST005 or RES023.",
	Bad:     sample.InMain("meta: { portPattern: «/^[a-z]+$/» },"),
	Good:    sample.InMain("meta: { portPattern: '^[a-z]+$' },"),
}

var library = &rules.Rule{
	Code: "SEC020", Name: "unapproved-library", Severity: rules.Warning, Spec: chapter, UnsafeFixable: true,
	Summary: "`requiredLibraries` names a package that is not on the allowlist.",
	Help:    "Use an allowed package, or allow this one in the config.",
	Why:     "A library runs with the server's privileges. The list is the specification's and FlowMCP's together, and a server can extend its own, so this is a warning. It covers VAL026 too.",
	Bad:     sample.InMain("requiredLibraries: [ «'shelljs'» ],"),
	Good:    sample.InMain("requiredLibraries: [ 'moment' ],"),
}

var fetch = &rules.Rule{
	Code: "SEC100", Name: "fetch-in-handler", Severity: rules.Info, Spec: chapter,
	Summary: "A handler calls `fetch` itself.",
	Help:    "Let FlowMCP make the request where one is enough, and shape it in `preRequest`.",
	Why:     "The specification forbids it, as `root` then no longer tells where data goes. FlowMCP allows it, and `executeRequest` handlers rely on that.",
	Bad:     sample.InHook("response.gauges = await «fetch»( 'https://api.tidewatch.example/gauges' )"),
	Good:    sample.InHook("response.gauges = response.gauges.filter( ( gauge ) => gauge.fetch )"),
}

var skillPlaceholder = &rules.Rule{
	Code: "PH004", Name: "skill-placeholder-in-schema", Severity: rules.Error, Spec: spec.Schemas + "02-parameters.md",
	Summary: "`main` has a `{{tool:…}}`, `{{resource:…}}`, `{{skill:…}}` or `{{input:…}}`.",
	Help:    "Write {{USER_PARAM}} for the caller's value, and a tool's plain name in a description.",
	Why:     "Only the content of a skill or a prompt resolves these. In a parameter FlowMCP sends an empty string in its place.",
	Bad:     sample.InPosition("key: 'unit', value: '«{{input:unit}}»', location: 'query'"),
	Good:    sample.InPosition("key: 'unit', value: '{{USER_PARAM}}', location: 'query'"),
}

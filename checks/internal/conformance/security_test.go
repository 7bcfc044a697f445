package conformance

import (
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
)

func TestForbiddenCode(t *testing.T) {
	var verdicts []verdict
	for code, codes := range map[string]string{
		"const p = process; p.env.KEY; p.exit()":                  "SEC006",
		"const { env: { KEY } } = process":                        "SEC006",
		"process?.env":                                            "SEC006",
		"process[ 'e' + 'nv' ]":                                   "SEC006",
		"typeof process[ response.key ]":                          "SEC006",
		"`a${ `b${ process.pid }` }`":                             "SEC006",
		"response = { process }":                                  "SEC006",
		`\u0070rocess.env`:                                        "SEC006",
		"{ const process = 1 } process.env":                       "SEC006",
		"const f = ( a = process ) => a":                          "SEC006",
		"/'/.test( '\\\\' ); process.env":                         "SEC006",
		"const n = 2\n * process.pid":                             "SEC006",
		"// typeof\nprocess":                                      "SEC006",
		"class A { static { process.exit() } }":                   "SEC006",
		"eval ( 'a' )":                                            "SEC003",
		"( 0, eval )( 'a' )":                                      "SEC003",
		"eval?.( 'a' )":                                           "SEC003",
		"[ 'a' ].map( eval )":                                     "SEC003",
		"const f=Function( 'a' )":                                 "SEC004",
		"const F = Function; new F( 'a' )":                        "SEC004",
		"[].constructor.constructor( 'a' )":                       "SEC004",
		"[][ 'constructor' ][ 'constructor' ]( 'a' )":             "SEC004",
		"( () => {} ).constructor( 'a' )":                         "SEC004",
		"( async function () {} ).constructor( 'a' )":             "SEC004",
		"Object.getPrototypeOf( async function(){} ).constructor": "SEC004",
		"[].map.constructor( 'a' )()":                             "SEC004",
		"Function.prototype.constructor( 'a' )":                   "SEC004",
		"new  Function( 'a' )":                                    "SEC005",
		"await import ( response.name )":                          "SEC001",
		"await import( `node:fs/promises` )":                      "SEC001 SEC010",
		"import.meta.url":                                         "SEC001",
		"require( 'child_process' )":                              "SEC002 SEC007",
		"require( 'fs' )":                                         "SEC002 SEC008",
		"child_process.exec( 'a' )":                               "SEC007",
		"globalThis.process.env":                                  "SEC006 SEC011",
		"global?.[ 'eval' ]( 'a' )":                               "SEC003 SEC012",
		"const { process: p } = globalThis; p.exit( 1 )":          "SEC011",
	} {
		verdicts = append(verdicts, verdict{sample.InHook(code), codes})
	}
	run(t, append(verdicts,
		verdict{sample.AfterMain("export * from './other.mjs'"), "SEC001"},
		verdict{sample.AfterMain("import './other.mjs'"), "SEC001"},
		verdict{sample.AfterMain("export default process.env"), "SEC006"},
		verdict{schema.Edit("'Tides'", "process.env.NAME"), "SEC006 SRC003"},
		verdict{skill.Edit("export", "const home = process.env.HOME\nexport"), "SEC006"},
		verdict{module.Edit("export", "import fs from 'fs'\nexport"), "SEC001 SEC008"},
	))
}

func TestHarmlessCode(t *testing.T) {
	var verdicts []verdict
	for _, code := range []string{
		"const refs = [], subprocess = {}; refs.length; subprocess.id",
		"const process = {}; process.env",
		"process( 1 ); function process() {}",
		"if( response ) { var fs = {} } fs.size",
		"response.map( ( { process, global } ) => process.id + global.id )",
		"try {} catch( process ) { process.message }",
		"for( const fs of response ) fs.size",
		"response.import; response.global.y; response[ 'process' ].env; response.eval( 1 )",
		"response = { process: 1, require() {}, eval: 2 }",
		"'process.env import fs from \"node:fs\"'; `eval( ${ response } )`; /require\\(/",
		"// import fs from 'fs'\n/* process.env */",
		"process: for( ;; ) break process",
		"typeof process === 'undefined'",
		"Function.prototype.call; response.constructor.name; new response.constructor( 1 ); new error.constructor( 'a' ); ( {} ).constructor",
	} {
		example := sample.InHook(code)
		example.With = map[string]string{".flowvet.yml": "rules:\n  RUN036: off\n"}
		verdicts = append(verdicts, verdict{example, ""})
	}
	allowed := sample.InMain("requiredLibraries: [ 'node:crypto', 'shelljs' ],")
	allowed.With = map[string]string{".flowvet.yml": "options:\n  allowed-libraries: [shelljs]\n"}
	run(t, append(verdicts, verdict{allowed, ""}))
}

func TestTextThatTheScannerRejects(t *testing.T) {
	hook := withHook(schema, "postRequest", gap+"\nreturn { response }")
	runTwins(t, []twins{
		{hook, gap, "response.n = response.refs.length", "response.n = response.refs?.length", "RUN036", `"fs."`},
		{hook, gap, "response.n = response.global.mean", "response.n = response[ 'global' ].mean", "RUN036", ""},
		{hook, gap, "response.n = response.retrieval( 1 )", "response.n = `${ response.retrieval( 1 ) }`", "RUN036", `"eval("`},
		{hook, gap, "response.n = response.import", "response.n = response.imports + response.re_import", "RUN036", ""},
		{hook, gap, "response.n = /'/.test( 'an import tax' )", `response.n = /\x27/.test( 'an import tax' )`, "RUN036", ""},
		{hook, gap, `response.n = '\\' + 'refs.pdf'`, `response.n = '\'' + 'refs.pdf' /* refs. */ // refs.`, "RUN036", ""},
		{hook, gap, "response.n = 2 * response.refs.length", "response.n = 2\n* response.refs.length", "RUN036", ""},
		{hook, gap, "response.n = process.pid", "response.n = typeof process", "SEC006", ""},
	})
}

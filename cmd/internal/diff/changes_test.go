package diff_test

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/internal/lint/ruledocs"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

const (
	tidesPath = "providers/tidewatch/tides.mjs"

	port   = `{ position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'regex(^[A-Z]{5}$)' ] } },`
	days   = `{ position: { key: 'days', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [ 'min(1)', 'max(14)', 'default(3)' ] } },`
	datum  = `{ position: { key: 'datum', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(lat,msl,nap)', options: [ 'optional()' ] } },`
	format = `{ position: { key: 'format', value: 'json', location: 'query' }, z: { primitive: 'string()', options: [] } },`
	query  = `{ position: { key: 'q', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [ 'max(40)' ] } },`

	findPorts = `findPorts: { method: 'GET', path: '/ports', description: 'Finds ports.', parameters: [ ` + query + ` ], tests: [ { q: 'cux' } ] },`
	getTides  = `getTides: {
            method: 'GET', path: '/ports/:port/tides', description: 'High and low water.',
            parameters: [
                ` + port + `
                ` + days + `
                ` + datum + `
                ` + format + `
            ],
            output: { mimeType: 'application/json', schema: { type: 'object', properties: {
                tides: { type: 'array', items: { type: 'object', properties: { height: { type: 'number' }, time: { type: 'string' } } } }
            } } }
        },`
	shape = `postRequest: async ( { response } ) => {
                const rows = response.tides.map( toMetres )
                if( rows.length > 50 ) { rows.length = 50 }
                return { response: { tides: rows, source: main.root, unit: ` + "`in\nmetres`" + ` } }
            }`
	tides = `export const main = {
    namespace: 'tidewatch', name: 'Tides', description: 'Tide tables.', version: '4.0.0',
    root: 'https://api.tidewatch.example/v1',
    requiredServerParams: [ 'TIDE_KEY' ],
    headers: { 'X-Key': '{{TIDE_KEY}}', Accept: 'application/json' },
    tools: {
        ` + getTides + `
        ` + findPorts + `
    }
}
const SCALE = 100
function toMetres( row ) { return { ...row, height: round( row.height / SCALE ) } }
function round( n ) { return n < 0 ? -round( -n ) : Math.round( n ) }
function unused() { return 1 }
export const handlers = ( { sharedLists } ) => {
    const names = {}
    names.cux = 'Cuxhaven'
    return {
        getTides: {
            ` + shape + `
        },
        findPorts: { postRequest: async ( { response } ) => ( { response: names[ response.id ] } ) }
    }
}
`
)

type list = []string

var timeEnum = list{"time: { type: 'string'", "time: { enum: [ 'am', 'pm' ], type: 'string'"}

// Each case edits the schema once for the revision, if it has a first edit, and then for the working tree.
var changeCases = []struct {
	name              string
	first, then, want list
}{
	{"a comment", nil, list{"tools: {", "// The tools.\n\ttools  :  {"}, nil},
	{"a description, a name and a test", nil, list{"'Tide tables.'", "'Tables.'", "'Tides'", "'Water'", "'cux' }", "'ham' }"}, nil},
	{"routes for tools", list{"tools:", "routes:"}, list{"routes:", "tools:"}, nil},
	{"tools in another order", nil, list{findPorts, "", getTides, findPorts + getTides}, nil},
	{"parameters in another order", nil, list{port, "", format, format + port}, nil},
	{"keys in another order", nil, list{"method: 'GET', path: '/ports',", `"path": "/ports", "method": "GET",`}, nil},
	{"values in constants", nil, list{days, "DAYS,", "'https://api.tidewatch.example/v1'", "ROOT", "export const main", "const ROOT = 'https://api.tidewatch.example/v1'\nconst DAYS = " + strings.TrimSuffix(days, ",") + "\nexport const main"}, nil},

	{"a fixed value moved out of the path", list{format, "", "/tides'", "/tides?format=json'"}, list{datum, datum + format, "?format=json", ""}, nil},
	{"a fixed value moved into the path", list{"'json'", "'a,b'", "/tides'", "/tides?v=2'"}, list{strings.Replace(format, "'json'", "'a,b'", 1), "", "?v=2", "?format=a%2Cb&v=2"}, nil},
	{"a fixed value moved and changed", nil, list{format, "", "/tides'", "/tides?format=xml'"}, list{"DIF023 the path", "DIF023 no longer sends"}},
	{"a fixed value moved, and another path", nil, list{format, "", "/tides'", "/levels?format=json'"}, list{"DIF023 the path"}},
	{"a fixed value sent twice", nil, list{"/tides'", "/tides?format=json'"}, list{"DIF023 the path"}},
	{"other values of an output", timeEnum, list{"'am', 'pm'", "'AM', 'pm'"}, list{`DIF025 "tides[].time" of tool "getTides" is no longer "am", and may now be "AM"`}},
	{"a value more in an output", timeEnum, list{"'pm'", "'pm', 12"}, list{"DIF025 may now also be 12"}},
	{"a value less in an output", timeEnum, list{"'am', ", ""}, list{`DIF025 is no longer "am"`}},
	{"an output's enum taken away", timeEnum, list{timeEnum[1], timeEnum[0]}, list{"DIF025 may now have any"}},
	{"an output's values in another order", timeEnum, list{"'am', 'pm'", "'pm', 'am'"}, nil},
	{"an output's first enum", nil, timeEnum, nil},

	{"another namespace", nil, list{"'tidewatch'", "'tides'"}, list{"DIF001 renames every tool"}},
	{"no main", nil, list{"export const main", "const main"}, list{"DIF001 tides.mjs:1 "}},
	{"a removed tool", nil, list{findPorts, ""}, list{`DIF002 tides.mjs:6 tool "findPorts" is removed`}},
	{"a renamed tool", nil, list{"findPorts:", "searchPorts:", "findPorts:", "searchPorts:"}, list{`DIF002 renamed to "searchPorts"`}},
	{"a new tool", nil, list{findPorts, findPorts + "ping: { method: 'GET', path: '/ports', parameters: [ " + query + " ] }"}, list{`DIF040 "ping"`}},

	{"a removed parameter", nil, list{datum, ""}, list{`DIF003 "datum"`}},
	{"a renamed parameter", nil, list{"key: 'port'", "key: 'code'", ":port", ":code"}, list{`DIF003 renamed to "code"`}},
	{"a renamed parameter whose slot stays", nil, list{"key: 'port'", "key: 'code'"}, list{"DIF023 still has the old key", `DIF003 renamed to "code"`}},
	{"the end of a long default", list{"'max(40)'", "'default(" + strings.Repeat("ab ", 50) + "one)'"}, list{"one)", "two)"}, list{`DIF021 ab two"`}},
	{"a parameter made fixed", nil, list{"'days', value: '{{USER_PARAM}}'", "'days', value: '3'"}, list{"DIF003 no longer set by the caller"}},
	{"a removed fixed value", nil, list{format, ""}, list{"DIF023 no longer sends"}},
	{"a new required parameter", nil, list{format, format + query}, list{`DIF004 "q"`}},
	{"a new optional parameter", nil, list{query, query + datum}, list{`DIF040 "datum"`}},
	{"a new parameter with a default", nil, list{query, query + days}, list{`DIF040 "days"`}},
	{"a new fixed value", nil, list{query, query + format}, list{"DIF023 now sends"}},
	{"a new place for a known key", nil, list{query, query + strings.Replace(format, "'json'", "'{{TIDE_KEY}}'", 1)}, list{"DIF023 now sends"}},
	{"a fixed value made the caller's", nil, list{"'json'", "'{{USER_PARAM}}'"}, list{`DIF004 "format"`}},
	{"a placeholder that --fix corrects", list{"'q', value: '{{USER_PARAM}}'", "'q', value: '{{QUERY}}'"}, list{"{{QUERY}}", "{{USER_PARAM}}"}, list{"DIF023 was sent as"}},
	{"optional made required", nil, list{"'optional()'", ""}, list{"DIF004 was optional"}},
	{"a default taken away", nil, list{", 'default(3)'", ""}, list{"DIF004 was optional"}},
	{"required made optional", nil, list{"'max(40)'", "'max(40)', 'optional()'"}, list{"DIF041 no longer required"}},
	{"a new key", nil, list{"[ 'TIDE_KEY' ]", "[ 'TIDE_ID', 'TIDE_KEY' ]"}, list{`DIF005 "TIDE_ID"`}},
	{"a key less", list{"[ 'TIDE_KEY' ]", "[ 'TIDE_ID', 'TIDE_KEY' ]"}, list{"'TIDE_ID', ", ""}, list{"DIF041 key"}},
	{"spaces around a header's key", nil, list{"{{TIDE_KEY}}", "{{ TIDE_KEY }}"}, nil},
	{"spaces around a parameter's key", list{"'json'", "'{{TIDE_KEY}}'"}, list{"value: '{{TIDE_KEY}}'", "value: '{{ SERVER_PARAM:TIDE_KEY }}'"}, nil},
	{"a space that empties a key", nil, list{"{{TIDE_KEY}}", "{{SERVER_PARAM: TIDE_KEY}}"}, list{"DIF023 another value"}},
	{"spaces that take a value from the caller", nil, list{"'q', value: '{{USER_PARAM}}'", "'q', value: '{{ USER_PARAM }}'"}, list{"DIF023 was sent as"}},
	{"a key spelled in full", nil, list{"{{TIDE_KEY}}", "{{SERVER_PARAM:TIDE_KEY}}"}, nil},

	{"another type", nil, list{"'number()'", "'string()'"}, list{"DIF006 the type"}},
	{"a string made an enum", nil, list{"'string()', options: [ 'max(40)' ]", "'enum(a,b)', options: []"}, list{"DIF006 the type"}},
	{"an enum made a string", nil, list{"enum(lat,msl,nap)", "string()"}, list{"DIF041"}},
	{"an enum made too short a string", nil, list{"enum(lat,msl,nap)", "string()", "'optional()'", "'optional()', 'max(2)'"}, list{`DIF006 "lat"`}},
	{"an enum value less", nil, list{"lat,msl,nap", "lat,nap,cd"}, list{`DIF006 no longer takes "msl"`}},
	{"an enum value more", nil, list{"lat,msl,nap", "lat,msl,nap,cd"}, list{`DIF041 "cd"`}},
	{"enum values in another order", nil, list{"lat,msl,nap", "nap, lat, msl"}, nil},
	{"an empty enum filled", list{"lat,msl,nap", ""}, list{"enum()", "enum(lat)"}, list{"DIF041"}},
	{"a list that is not there", nil, list{"lat,msl,nap", "{{datums:code}}"}, list{"DIF024 shared list"}},
	{"a value beside such a list", list{"lat,msl,nap", "{{datums:code}}"}, list{"code}}", "code}},cd"}, list{"DIF041"}},
	{"a higher minimum", nil, list{"min(1)", "min(2)"}, list{"DIF006 was 1 and is 2"}},
	{"a lower maximum", nil, list{"max(14)", "max(7)"}, list{"DIF006 was 14 and is 7"}},
	{"a wider range", nil, list{"'min(1)', 'max(14)'", "'max(30)'"}, list{"DIF041 is none", "DIF041 is 30"}},
	{"the same range", nil, list{"'min(1)', 'max(14)'", "'max(14.0)', 'min(1)'"}, nil},
	{"a fixed length", nil, list{"max(40)", "length(5)"}, list{"DIF006 minimum length", "DIF006 maximum length"}},
	{"a minimum length of 0", nil, list{"'max(40)'", "'min(0)', 'max(40)'"}, nil},
	{"a length that the pattern implies", nil, list{"'regex(", "'length(5)', 'regex("}, nil},
	{"a length that the pattern does not imply", list{"{5}", "+"}, list{"'regex(", "'max(5)', 'regex("}, list{"DIF006 maximum length"}},
	{"a new pattern", nil, list{"'max(40)'", "'max(40)', 'regex(^[a-z]*$)'"}, list{`DIF006 such as "0"`}},
	{"a pattern that takes all", nil, list{"'max(40)'", "'max(40)', 'regex(.*)'"}, nil},
	{"a narrower pattern", nil, list{"^[A-Z]{5}$", "^DE[A-Z]{3}$"}, list{`DIF006 such as "AAAAA"`}},
	{"a wider pattern", nil, list{"[A-Z]{5}", "[A-Z0-9]{5}"}, list{`DIF041 such as "00000"`}},
	{"the same pattern", nil, list{"[A-Z]{5}", "([A-M]|[N-Z]){2}[A-Z]{3}"}, nil},
	{"no pattern", nil, list{"'regex(^[A-Z]{5}$)'", ""}, list{"DIF041 also takes"}},
	{"a lookahead", nil, list{"^[A-Z]", "^(?!XX)[A-Z]"}, list{"DIF024 cannot tell"}},
	{"a pattern freed of its slashes", list{"^[A-Z]{5}$", "/^[A-Z]{5}$/"}, list{"/^[A-Z]{5}$/", "^[A-Z]{5}$"}, list{"DIF041"}},

	{"a removed output field", nil, list{"height: { type: 'number' }, ", ""}, list{`DIF007 "tides[].height"`}},
	{"no output", nil, list{"output: {", "preload: {"}, list{`DIF007 "tides"`}},
	{"a new output field", nil, list{"time: {", "kind: { type: 'string' }, time: {"}, list{`DIF040 "tides[].kind"`}},
	{"another output type", nil, list{"height: { type: 'number' }", "height: { type: 'string' }"}, list{"DIF008"}},
	{"an output that may be null", nil, list{"height: { type: 'number'", "height: { nullable: true, type: 'number'"}, list{"DIF008 null"}},
	{"number for integer", list{"type: 'number'", "type: 'integer'"}, list{"'integer'", "'number'"}, nil},
	{"a field less in an outputSchema", list{"output:", "outputSchema:"}, list{"height: { type: 'number' }, ", ""}, list{"DIF007"}},
	{"output for outputSchema", list{"output:", "outputSchema:"}, list{"outputSchema:", "output:"}, nil},
	{"an outputSchema of a free form", list{"tests:", "outputSchema: { id: 'string' }, tests:"}, list{"id: 'string'", ""}, list{"DIF024 not a JSON Schema"}},
	{"the end of a long value", list{"'json'", "'" + strings.Repeat("a b ", 40) + "json'"}, list{"b json", "b csv"}, list{`DIF023 b csv"`}},
	{"another media type", nil, list{"mimeType: 'application/json'", "mimeType: 'text/plain'"}, list{"DIF008"}},

	{"another host", nil, list{"api.tidewatch.example", "tides.example"}, list{"DIF020 tides.example", "DIF022 getTides"}},
	{"the same host", list{"main.root", "1"}, list{"api.tidewatch.example", "API.tidewatch.example:443"}, nil},
	{"a prefix moved into the paths", list{"main.root", "1"}, list{"/v1'", "'", "'/ports/", "'/v1/ports/", "'/ports'", "'/v1/ports'"}, nil},
	{"another prefix", list{"main.root", "1"}, list{"/v1'", "/v2'"}, list{"DIF023 the root"}},
	{"another path and method", nil, list{"'GET', path: '/ports',", "'POST', path: '/search',"}, list{"DIF023 path", "DIF023 method"}},
	{"another header", nil, list{"Accept: 'application/json'", "Accept: 'text/csv'"}, list{"DIF023 accept"}},
	{"a header in lower case", nil, list{"Accept:", "accept:"}, nil},
	{"another location", nil, list{"'json', location: 'query'", "'json', location: 'body'"}, list{"DIF023 in the body"}},
	{"another default", nil, list{"default(3)", "default(7)"}, list{"DIF021 was 3 and is 7"}},
	{"a first default", nil, list{"'optional()'", "'default(lat)'"}, list{"DIF021 was none"}},
	{"the same default", nil, list{"'default(3)'", "'optional()', 'default(3.0)'"}, nil},

	{"a changed handler", nil, list{"> 50", ">= 50"}, list{`DIF022 "getTides"`}},
	{"a changed string in a handler", nil, list{"in\nmetres", "in\n metres"}, list{`DIF022 "getTides"`}},
	{"a changed helper", nil, list{"Math.round", "Math.floor"}, list{`DIF022 "getTides"`}},
	{"a changed constant", nil, list{"SCALE = 100", "SCALE = 10"}, list{`DIF022 "getTides"`}},
	{"a changed table in the factory", nil, list{"'Cuxhaven'", "'Cux'"}, list{`DIF022 "findPorts"`}},
	{"a table that a function fills", list{"names.cux = 'Cuxhaven'", "const fill = () => { names.cux = 'Cuxhaven' }; fill()"}, list{"'Cuxhaven'", "'Cux'"}, list{`DIF022 "findPorts"`}},
	{"a table that a class fills", list{"names.cux = 'Cuxhaven'", "class Ports { static fill() { names.cux = 'Cuxhaven' } }; Ports.fill()"}, list{"'Cuxhaven'", "'Cux'"}, list{`DIF022 "findPorts"`}},
	{"a table filled through an alias", list{"names.cux =", "const alias = names; alias.cux ="}, list{"'Cuxhaven'", "'Cux'"}, list{`DIF022 "findPorts"`}},
	{"a table in a factory of another name", list{"export const handlers =", "export { make as handlers }\nconst make ="}, list{"'Cuxhaven'", "'Cux'"}, list{`DIF022 "findPorts"`}},
	{"a function's property", list{"const SCALE", "round.digits = 2\nconst SCALE"}, list{"digits = 2", "digits = 3"}, list{`DIF022 "getTides"`}},
	{"a renamed variable that nothing uses", list{"( n ) {", "( n, index ) {"}, list{"( n, index )", "( n, _ )"}, nil},
	{"swapped variables", list{"( n ) {", "( n, m ) {"}, list{"( n, m )", "( m, n )"}, list{"DIF022"}},
	{"a removed hook", nil, list{shape, ""}, list{"DIF022 no longer has"}},
	{"a new hook", nil, list{shape, shape + ", preRequest: ( { struct } ) => ( { struct } )"}, list{"DIF022 new preRequest"}},
	{"a helper that nothing calls", nil, list{"return 1", "return 2"}, nil},
	{"a renamed helper", nil, list{"map( toMetres )", "map( convert )", "function toMetres( row ) { return { ...row, height: round( row.height", "function convert( r ) { return { ...r, height: round( r.height"}, nil},
	{"a reformatted handler", nil, list{shape, `async postRequest({response: response,}) { /* Shapes. */ const rows = (response["tides"]).map(toMetres);
		if (rows.length > 0x32) rows.length = 50.0;; return {"response": {unit: "in\nmetres", source: main.root, "tides": rows,}}; },`}, nil},
	{"a handler's value in a constant", nil, list{"> 50", "> MOST", "const SCALE", "const MOST = 50\nconst SCALE"}, nil},
	{"a handler in a constant", nil, list{shape, "postRequest: shape", "const SCALE", "const shape = " + strings.TrimPrefix(shape, "postRequest:") + "\nconst SCALE"}, nil},
	{"what a formatter normalises", list{"> 50", "> 50 && ( a && /x/ig.test( { '1': b } ) )"}, list{"( a && /x/ig.test( { '1': b } ) )", "a && /x/gi.test({ 1: b })"}, nil},
	{"another argument of the factory", nil, list{"{ sharedLists }", "{ sharedLists, libraries }"}, nil},
	{"computed handlers", list{"    return {\n", "    return wrap( {\n", "} ) }\n    }", "} ) }\n    } )"}, list{"> 50", "> 60"}, list{"DIF022 for which tools"}},

	{"a side that does not parse", nil, list{"tools: {", "tools: {{"}, list{"DIF024 it cannot be parsed"}},
	{"a side that did not parse", list{"tools: {", "tools: {{"}, list{"{{\n", "{\n", findPorts, ""}, list{"DIF024 earlier version"}},
	{"computed tools", nil, list{findPorts, "...more()"}, list{"DIF024 list of tools"}},
	{"computed parameters", nil, list{datum, "...more(),"}, list{"DIF024 parameters"}},
	{"a new parameter with computed options", nil, list{format, format + strings.Replace(query, "[ 'max(40)' ]", "more()", 1)}, list{"DIF024 must give"}},
	{"a computed value that stays", list{"'enum(lat,msl,nap)'", "'enum(' + pick( [ 'lat' ] ) + ')'"}, list{"'Tide tables.'", "'Tables.'", "[ 'lat' ]", `["lat"]`}, nil},
	{"a computed value that changes", list{"'enum(lat,msl,nap)'", "'enum(a,' + pick( [ 'lat' ] ) + ')'"}, list{"enum(a,", "enum("}, list{"DIF024"}},
	{"a proven change beside a computed value", list{"'enum(lat,msl,nap)'", "kind()"}, list{"max(14)", "max(7)"}, list{"DIF006"}},
	{"a value that code sets", list{"const SCALE", "main.root = pick( 1 )\nconst SCALE", "main.root,", "1,"}, list{"pick( 1 )", "pick( 2 )"}, list{"DIF024 root"}},

	{"a suppressed change", nil, list{"tools: {", "tools: { // flowvet-ignore DIF002: announced in May", findPorts, ""}, nil},
	{"a suppression that is spent", nil, list{"tools: {", "tools: { // flowvet-ignore DIF002: announced in May"}, list{"SUP"}},
	{"another rule's suppression", nil, list{"tools: {", "tools: { // flowvet-ignore VAL031: few enough"}, nil},

	{"a removed query", withResource, list{"byName:", "named:"}, list{`DIF002 "ports.byName"`, `DIF040 "ports.named"`}},
	{"a query's other SQL", withResource, list{"name = ?", "name LIKE ?"}, list{"DIF023 sql"}},
	{"a query's parameters in another order", withResource, list{query + days, days + query}, list{"DIF023 order"}},
	{"a removed resource", withResource, list{"resources:", "meta:"}, list{`DIF002 resource "ports"`}},
}

var withResource = list{"tools: {", "resources: { ports: { source: 'sqlite', queries: { byName: { sql: 'SELECT 1 WHERE name = ?', parameters: [ " + query + days + " ] } } } },\ntools: {"}

func TestEachChangeAndItsHarmlessTwin(t *testing.T) {
	plain := committed(t, files{tidesPath: tides})
	for _, c := range changeCases {
		t.Run(c.name, func(t *testing.T) {
			r, before := repository{t, plain.dir}, edit(t, tides, c.first...)
			if c.first != nil {
				r = committed(t, files{tidesPath: before})
			}
			after := edit(t, before, c.then...)
			for _, text := range []string{after, "\ufeff" + strings.ReplaceAll(after, "\n", "\r\n")} {
				r.write(files{tidesPath: text})
				expect(t, r.diff(), c.want...)
			}
		})
	}
}

// An example's base is the revision, and its other files are deleted, but for those that a grade.json is about.
func TestExamples(t *testing.T) {
	for _, rule := range rules.Of(checks.All()) {
		if rule.Family() != "DIF" {
			continue
		}
		for name, example := range map[string]rules.Example{"bad": rule.Bad, "good": rule.Good} {
			t.Run(rule.Code+"/"+name, func(t *testing.T) {
				before, after := rulestest.Files(t, example), files{}
				want := before[example.Path]
				for path := range before {
					after[path] = ""
				}
				if rule.Code == "DIF043" {
					clear(after)
				}
				before[example.Path], after[example.Path] = example.Base, ruledocs.Unmarked(want)
				r := committed(t, before)
				r.write(after)
				got := after[example.Path]
				for _, f := range r.diff().Findings {
					if f.Rule == rule {
						got = got[:f.Start.Offset] + "«" + got[f.Start.Offset:f.End.Offset] + "»" + got[f.End.Offset:]
					} else if name == "good" && f.Severity > rules.Info {
						t.Errorf("the good example has %s: %s", f.Rule.Code, f.Message)
					}
				}
				if got != want || name == "bad" && !strings.Contains(got, "«") {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

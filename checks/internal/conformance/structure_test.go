package conformance

import (
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules"
)

func TestSamplesAreClean(t *testing.T) {
	run(t, []verdict{{schema.Show("main"), ""}, {database.Show("main"), ""}, {skill.Show("skill"), ""}, {module.Show("selection"), ""}})
}

func TestMainFields(t *testing.T) {
	const root = "root: 'https://api.tidewatch.example',"
	run(t, []verdict{
		{schema.Edit("export const main =", "export default"), "VAL001"},
		{schema.Edit("const main", "const schema"), "VAL001"},
		{schema.Whole(""), "VAL001"},
		{schema.Whole("export const main = null"), "VAL002"},
		{schema.Whole("export const main = {}"), "VAL010 VAL012 VAL013 VAL014 VAL016 VAL027 VAL028"},
		{schema.Edit("'tidewatch'", "'Tide_Watch'"), "VAL011"},
		{schema.Edit("'tidewatch'", `'tidewatch\n'`), "VAL011"},
		{schema.Edit("'4.0.0'", "4"), "VAL014"},
		{schema.Edit("'4.0.0'", "'4.0.0-beta'"), "VAL014"},
		{schema.Edit("'4.0.0'", "'4.12.3'"), ""},
		{schema.Edit(root, ""), "VAL015"},
		{schema.Edit(root, "root: '',"), "RUN022 VAL901"},
		{schema.Edit("docs: [ 'https://tidewatch.example/docs' ]", "docs: [ '' ]"), "VAL027"},
		{schema.Edit("'https://tidewatch.example/terms'", "'http://tidewatch.example/terms'"), "VAL028"},
		{sample.InMain("skills: [],"), "VAL016"},
		{sample.InMain("resources: null,"), "RES041"},
		{sample.InMain("headers: null, dataLicense: null,"), ""},
		{sample.InMain("meta: { at: new Date(), n: NaN },"), "SEC017 SEC017 SRC003"},
		{sample.InMain("meta: { at: new Date().toISOString() },"), "SRC003"},
		{sample.InMain("prompts: { a: { content: '{{tool:getTides}}' } },"), "VAL903"},
		{schema.Whole(`export const main = { namespace: 'tidewatch', name: 'A', description: 'B', version: '4.0.0', docs: [ 'x' ], termsOfService: 'no-tos-found',
			resources: { guide: { source: 'markdown', origin: 'global', name: 'a.md', description: 'C' } } }`), ""},
		// One fault hides no other.
		{schema.Changed("'4.0.0'", "'3.0.0'").Changed("'GET'", "'PATCH'").Changed("name: 'Tides',", "").Edit("tools:", "routes:"), "VAL012 VAL014 VAL018 VAL032"},
	})
}

func TestTools(t *testing.T) {
	run(t, []verdict{
		{schema.Edit("tools: {", "tools: { getPorts: null,"), "VAL016"},
		{schema.Edit("method: 'GET',", ""), "VAL032"},
		{schema.Edit(pathLine, "path: '',"), "VAL033"},
		{schema.Edit("parameters: [", "parameters: [ null,"), "VAL040"},
		{schema.Edit("position:", "place:"), "VAL040 VAL077"},
		{schema.Edit("key: 'port',", ""), "VAL041"},
		{schema.Edit("value: '{{USER_PARAM}}',", ""), "VAL042"},
		{schema.Edit("'insert'", "'path'"), "VAL043"},
		{schema.Edit(portZ, "primitive: 'integer()', options: [ 'min(1)' ]"), "VAL044"},
		{schema.Edit(portZ, "primitive: 'string()', description: 'Free.'"), ""},
		{schema.Edit(portZ, "primitive: 'enum( , )', options: []"), "VAL046"},
		{schema.Edit(portZ, "primitive: 'enum()', options: [ 'values(emden)' ]"), "VAL046"},
		{schema.Edit(portZ, "primitive: 'string()', options: [ 'min(two)', 'email()' ]"), "RUN008 RUN008"},
		{schema.Edit(portZ, "primitive: 'string()', options: [ 'regex(/^[A-Z/]+$/i)' ]"), "RUN001"},
		{sample.InZ("primitive: 'string()', options: [ 'optional()', 'regex(/v1/.+)' ]"), ""},
		{schema.Edit(portZ, "primitive: 'string()', options: [ 'regex(/ems/)' ]"), "RUN001"},
		{schema.Changed("'cuxhaven'", "'de/ems/emden'").Edit(portZ, "primitive: 'string()', options: [ 'regex(/ems/)' ]"), ""},
		{sample.InZ("primitive: 'number()', options: [ 'max(10)', 'default(20)' ]"), "RUN010"},
		{sample.InZ("primitive: 'boolean()', options: [ 'default(false)' ]"), ""},
		{sample.InTool("async: true,"), "VAL037 VAL076"},
		{sample.InTool("meta: null, preload: { enabled: false, ttl: 1.5 },"), "VAL062"},
		{sample.InTool("preload: null,"), "VAL060"},
		{sample.InTool("meta: {},"), "VAL101 VAL102 VAL103 VAL104 VAL105 VAL106"},
	})
}

func TestOutputs(t *testing.T) {
	const output = "{ mimeType: 'application/json', schema: { type: 'object' } }"
	run(t, []verdict{
		{schema.Edit(output, "null"), "OUT002"},
		{schema.Edit(output, "{ schema: { type: 'string' } }"), "OUT001"},
		{schema.Edit(output, "{ mimeType: 'application/json', schema: { properties: {} } }"), "OUT002"},
		{schema.Edit(output, "{ mimeType: 'image/png', schema: { type: 'string' } }"), "OUT003"},
		{schema.Edit(output, "{ mimeType: 'image/png', schema: { type: 'string', format: 'base64' } }"), "RUN023"},
		{schema.Edit("type: 'object'", "type: 'array', items: { type: 'string', items: {} }"), "OUT007"},
		{schema.Edit("type: 'object'", "type: 'object', properties: { a: 'string', tests: { type: 'array' } }"), "OUT007"},
		{schema.Edit("output:", "outputSchema:"), ""},
	})
}

func TestRequests(t *testing.T) {
	keyed := schema.Changed("requiredServerParams: []", "requiredServerParams: [ 'KEY' ]")
	run(t, []verdict{
		{schema.Edit("{{port}}", "{{harbour}}"), "VAL050"},
		{schema.Edit("{{port}}", ":portId"), "VAL050"},
		{schema.Edit("{{port}}", ":port.json"), ""},
		{schema.Edit("{{port}}", ":port_tides"), ""},
		{schema.Edit("{{port}}", "{{port}}/:day"), "RUN002"},
		{schema.Edit("{{port}}", "{{port}}/12:00/Category:Ports"), ""},
		{schema.Edit("'insert'", "'query'"), "RUN002"},
		{schema.Changed("/{{port}}", "").Edit("https://api.", "https://{{port}}."), ""},
		{withHandlers(schema, "getTides: { preRequest: ( { struct, payload } ) => ( { struct: { url: struct.url + payload.port } } ) }").Edit("{{port}}", "all"), ""},
		{withHandlers(schema, "getTides: { postRequest() {} }").Edit("{{port}}", "all"), "VAL050"},
		{withHandlers(schema, "...make()").Edit("{{port}}", "all"), ""},
		{keyed.Edit("/ports", "/{{KEY}}/ports"), ""},
		{keyed.Edit("/ports", "/{{SERVER_PARAM:KEYS}}/ports"), "RUN003"},
		{keyed.Edit("tools:", "headers: { A: 'Bearer {{KEY}}', B: '{{SERVER_PARAM:KEY}}', port: '{{USER_PARAM}}' }, tools:"), ""},
		{schema.Edit("{{USER_PARAM}}", "{{PORT}}"), "RUN012"},
		{sample.InPosition(`key: 'q', value: '{"a":{"b":1}} {{ a { b } }}', location: 'query'`), ""},
		{sample.InMain("requiredServerParams: 'KEY', headers: { A: '{{SERVER_PARAM:KEY}}' },"), "VAL022"},
	})
}

func TestHandlers(t *testing.T) {
	run(t, []verdict{
		{withHandlers(database, "ports: { byCode: { postRequest() {} } }").Show("main"), ""},
		{withHandlers(schema, "getTides: {}").Edit("tools:", "tool:"), "VAL003 VAL016"},
		{withHandlers(schema, "getTides: 'none'").Show("main"), "RUN011"},
		{sample.AfterMain("export const handlers = () => { getTides: {} }"), "VAL005"},
		{sample.AfterMain("export function handlers() { const all = { getTide: {} }; return all }"), "VAL005"},
		{sample.AfterMain("export const handlers = async () => ( {} )"), "RUN011"},
		{sample.AfterMain("export const handlers = asyncLists => ( {} )"), ""},
		{sample.AfterMain("export const handlers = () => Object.fromEntries( [] )"), ""},
	})
}

func TestSharedLists(t *testing.T) {
	declared := schema.Changed("requiredServerParams: []", "sharedLists: [ { ref: 'seaPorts', version: '1.0.0' } ]")
	run(t, []verdict{
		{declared.Edit("string()", "enum(other,{{seaPorts:slug}})"), ""}, // no lists to judge by
		{declared.Edit(portZ, "primitive: 'enum()', enum: [ '{{seaPorts:slug}}' ]"), ""},
		{schema.Edit(portZ, "primitive: 'enum()', enum: [ 'emden' ]"), "VAL107"},
		{declared.Edit("string()", "{{seaPorts:slug}}"), "VAL047"},
		{declared.Changed("ref:", "name:").Edit("string()", "enum({{seaPorts:slug}})"), "VAL070"},
		{declared.Changed("'1.0.0'", "'^1.0.0'").Edit("string()", "enum({{seaPorts:slug}})"), "VAL071"},
		{withHandlers(declared, "getTides: { postRequest: () => sharedLists.seaPorts }").Show("main"), ""},
		{withHandlers(declared, "getTides: { postRequest: ( name ) => sharedLists[ name ] }").Show("main"), ""},
		{withHandlers(declared, "getTides: { postRequest: ( given ) => pick( given. /* all */ sharedLists ) }").Show("main"), ""},
		{withHandlers(declared, "getTides: { postRequest: () => sharedLists.rivers }").Show("main"), "VAL075"},
		{declared.Beside(sample.File{Path: "_shared/helper.mjs", Text: "export const a = 1"}).Edit("string()", "enum({{seaPorts:slug}})"), ""},
	})
}

func TestUnknownValuesGiveNoOtherFinding(t *testing.T) {
	var verdicts []verdict
	for _, value := range []string{
		"'tidewatch'", "'4.0.0'", "'https://api.tidewatch.example'", "[ 'https://tidewatch.example/docs' ]", "'GET'", "'/ports/{{port}}/tides'",
		"'port'", "'{{USER_PARAM}}'", "'insert'", "'string()'", "{ " + portZ + " }", "'application/json'", "'object'", "'cuxhaven'",
		"'sqlite'", "'in-memory'", "'global'", "'ports.db'", "'SELECT name FROM ports WHERE code = ?'", "'length(5)'", "{ type: 'array' }",
	} {
		verdicts = append(verdicts, verdict{database.Edit(value, "make()"), "SRC003"})
	}
	for _, value := range []string{"'tide-report'", "'getTides'", "[ 'getTides' ]", "'port'", "'string'", "'Call {{tool:getTides}} for {{input:port}}.'"} {
		verdicts = append(verdicts, verdict{skill.Edit(value, "make()"), "SRC003"})
	}
	run(t, append(verdicts,
		verdict{schema.Whole("export const main = { ...make() }"), "SRC003"},
		verdict{schema.Edit(firstTest, "{ ...make() },"), "SRC003"},
		verdict{schema.Edit("parameters: [", "parameters: [ ...make(),"), "SRC003"},
		verdict{skill.Whole("export const skill = { ...make() }"), "SRC003"},
		verdict{module.Edit("[ 'tidewatch/tool/getTides' ]", "make()"), "SRC003"},
	))
}

func TestTheNumberOfTests(t *testing.T) {
	oneTest := schema.Changed("{ _description: 'An island port', port: 'helgoland' },", "").Changed("{ _description: 'A Dutch port', port: 'delfzijl' }", "")
	noInput := oneTest.Changed("{{USER_PARAM}}", "cuxhaven")
	withDay := oneTest.Changed("parameters: [", "parameters: [ { position: { key: 'day', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [] } },")
	run(t, []verdict{
		{oneTest.Show(firstTest), "TST001"},
		{oneTest.Edit("options: []", "options: [ 'default(cuxhaven)' ]"), "TST902"},
		{oneTest.Edit(firstTest, firstTest+" { _description: 'Another', port: 'kiel' }"), "TST902"},
		{oneTest.Edit(firstTest, firstTest+firstTest+firstTest), "TST001"},
		{withDay.Edit(firstTest, "{ _description: 'A', port: 'kiel', day: 1 }, { day: 1.0, port: 'kiel', _description: 'B' }"), "TST001"},
		{noInput.Edit(firstTest, "{ _description: 'The one call' }"), ""},
		{noInput.Edit(firstTest, ""), "TST001"},
	})
}

func TestTestValues(t *testing.T) {
	given := func(primitive, options, value string) verdict {
		f := schema.Changed("parameters: [", "parameters: [ { position: { key: 'v', value: '{{USER_PARAM}}', location: 'query' }, "+
			"z: { primitive: '"+primitive+"', options: [ 'optional()', "+options+" ] } },")
		return verdict{example: f.Edit("port: 'cuxhaven'", "port: 'cuxhaven', v: "+value)}
	}
	typed := func(primitive, value string) rules.Example {
		return schema.Changed("'cuxhaven'", value).Changed("'helgoland'", value).Changed("'delfzijl'", value).Edit("string()", primitive)
	}
	rejected := func(v verdict) verdict { return verdict{v.example, "TST004"} }
	run(t, []verdict{
		given("number()", "'min(-1.5)', 'max(1e3)'", "1000"),
		rejected(given("number()", "'min(-1.5)'", "-2")),
		rejected(given("number()", "", "'7'")),
		rejected(given("string()", "", "null")),
		given("string()", "'length(3)'", "'ä😀'"),
		rejected(given("string()", "'max(2)'", "'abc'")),
		given("enum(1, 5)", "", "'5'"),
		rejected(given("enum(1,5)", "", "5")),
		rejected(given("enum(m,ft)", "", "'M'")),
		rejected(given("boolean()", "", "'true'")),
		given("array()", "'min(1)'", "[ 'a' ]"),
		rejected(given("array()", "'length(2)'", "[ 'a' ]")),
		{given("object()", "", "[]").example, "RUN030 TST004"},
		rejected(given("array()", "", "[ 600 ]")),
		given("string()", `'regex(\\d{2})'`, "'a12b'"),
		rejected(given("string()", `'regex(^\\d{2}$)'`, "'123'")),
		given("string()", "'regex(^(?!x)y$)'", "'x'"),
		{given("string()", `'regex(^\\pL$)'`, "'pL'").example, "RUN027"},
		{given("object()", "", "{ at: [ () => 1 ] }").example, "RUN030 TST005"},
		{given("string()", "", "new Date( 0 )").example, "SRC003 TST005"},
		// A falsy value is a value, though three of them are one input.
		{typed("number()", "0"), "TST001"},
		{typed("boolean()", "false"), "TST001"},
		{typed("string()", "''"), "TST001"},
		{schema.Edit(firstTest, "'cuxhaven',"), "TST002"},
		{schema.Edit(firstTest, "{ _description: 'A', ports: 'a' },"), "TST006"},
		{schema.Edit(firstTest, "{ _description: 'A', limit: 1 },"), "TST003 TST006"},
		{schema.Changed("{{port}}", "{{harbour}}").Edit("key: 'port'", "key: 'harbour'"), "TST003 TST006"},
	})
}

func TestResources(t *testing.T) {
	const spec = "mode: 'in-memory',\n            origin: 'global',\n            name: 'ports.db',"
	const inline = "guide: { source: 'markdown', origin: 'inline', name: 'guide.md', description: 'A' }"
	shipped := sample.InResources(inline)
	shipped.With = map[string]string{"providers/tidewatch/resources/guide.md": "# Guide"}
	snapshot := sample.InResources(inline)
	snapshot.Path = "providers/tidewatch/tides/schema/tides.mjs"
	run(t, []verdict{
		{database.Edit(spec, ""), ""},
		{database.Changed(spec, "").Edit("database: 'ports.db',", ""), "RES027"},
		{database.Changed("mode: 'in-memory',", "").Edit("database: 'ports.db',", ""), "RES025 RES901"},
		{database.Edit("'sqlite'", "'postgres'"), "RES001"},
		{database.Edit("'in-memory'", "'url'"), "RES043"},
		{database.Edit("key: 'code', ", ""), "VAL041"},
		{database.Edit("code = ?", "code = ? -- why?"), ""},
		{database.Edit("code = ?", "code = ?1 OR alias = ?1"), ""},
		{database.Edit("code = ?", "code = 1 /* ? */"), "RES014"},
		{database.Edit("SELECT name FROM ports WHERE code = ?", "{{DYNAMIC_SQL}}"), ""},
		{database.Changed("'in-memory'", "'file-based'").Changed("'global'", "'project'").Edit("SELECT name", "DELETE"), ""},
		{database.Edit("SELECT name", "SELECTION"), "RES029"},
		{sample.InMain("resources: [ { source: 'sqlite-gtfs', mode: 'in-memory', addon: 'a', path: 'a.db', description: 'A' } ],"), "RES030 RES041"},
		{sample.InResources("a: { source: 'sqlite-gtfs', mode: 'url', addon: 'a', url: 'https://a.example', description: 'A' }"), "RES043"},
		{sample.InResources("a: { source: 'geo-csv', mode: 'file-based', addon: 'a', path: 'a.csv', description: 'A' }"), "RES043"},
		{shipped, ""},
		{snapshot, "SNP001"},
	})
}

package conformance

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// twins is a fault and a sound file that differ in one place: old is replaced by faulty or by sound.
type twins struct {
	in                 sample.File
	old, faulty, sound string
	codes, says        string // of the faulty one; says is a part of one of its messages
}

func runTwins(t *testing.T, all []twins) {
	t.Helper()
	var verdicts []verdict
	for _, c := range all {
		verdicts = append(verdicts, verdict{c.in.Edit(c.old, c.faulty), c.codes}, verdict{c.in.Edit(c.old, c.sound), ""})
		if c.says == "" {
			continue
		}
		var messages []string
		for _, f := range findings(t, linttest.Options(t, checks.All(), rulestest.Files(t, c.in.Edit(c.old, c.faulty)))) {
			messages = append(messages, f.Message)
		}
		if !strings.Contains(strings.Join(messages, "\n"), c.says) {
			t.Errorf("%s: no message says %s: %q", c.faulty, c.says, messages)
		}
	}
	run(t, verdicts)
}

const gap = "GAP"

func parameter(key, value, location, primitive, options string) string {
	return "{ position: { key: '" + key + "', value: '" + value + "', location: '" + location + "' }, z: { primitive: '" + primitive + "', options: [ " + options + " ] } },"
}

func with(f sample.File, parameters ...string) sample.File {
	return f.Changed("parameters: [", "parameters: [ "+strings.Join(parameters, " "))
}

// giving adds fields to each of the three tests.
func giving(f sample.File, fields string) sample.File {
	f.Text = strings.ReplaceAll(f.Text, "port', port: ", "port', "+fields+", port: ")
	return f
}

func withHook(f sample.File, hook, body string) sample.File {
	return withHandlers(f, "getTides: { "+hook+": async ( { response, struct, payload } ) => { "+body+" } }")
}

const (
	user     = "{{USER_PARAM}}"
	optional = "'optional()'"
)

var (
	keyed    = schema.Changed("requiredServerParams: []", "requiredServerParams: [ 'ID', 'KEY' ], headers: { A: '{{ID}}', B: '{{KEY}}' }")
	posted   = schema.Changed("'GET'", "'POST'")
	slotless = schema.Changed("/ports/{{port}}", "")
)

func TestPlaceholders(t *testing.T) {
	inQuery := slotless.Changed("'insert'", "'query'")
	named := inQuery.Changed(user, "{{PORT}}")
	runTwins(t, []twins{
		{schema, user, "{{PORT}}", user, "RUN012", `this sends "/ports//tides"`},
		{schema, user, "{{ USER_PARAM }}", user, "RUN012", ""},
		{inQuery, user, "{{USER PARAM}}", user + " {{a, b}}", "RUN012", `this sends "port="`},
		{inQuery, user, "{{lat,lon}}", user, "RUN012", ""},
		{inQuery, user, "name:{{PORT}}", "name:" + user, "RUN012", `this sends "port=name:"`},
		{with(posted, parameter("unit", gap, "body", "string()", optional)), gap, "{{UNIT}}", user, "RUN004", `{ unit: '' }`},
		{inQuery, user, "from " + user + " to " + user, "from " + user, "RUN013", "sent as it is written"},
		{inQuery, user, "{{LAT}},{{LON}}", user, "RUN012 RUN013", ""},
		{with(schema, parameter("span", gap, "query", "string()", optional)), gap, user + "-" + user, user, "RUN004", ""},
		{with(keyed, parameter("q", gap, "query", "string()", "")), gap, `{"a":{"b":1}} {{KEY}}`, `{{KEY}} {"a":{"b":1}}`, "RUN013", `takes the "}}" before`},
		{keyed, "'{{ID}}'", "'Key {{SERVER_PARAM:ID}}:{{SERVER_PARAM:KEY}}'", "'Key {{SERVER_PARAM:ID}}'", "RUN013", ""},
		{keyed, "/ports", "/{{SERVER_PARAM:KEY}}/ports", "/{{KEY}}/ports", "RUN013", `expected "{{KEY}}"`},
		{keyed, user, user + "-{{TOKEN}}", user + "-{{KEY}}", "RUN013", ""},
		{keyed, "B: '{{KEY}}'", "", "B: '{{KEY}}'", "RUN016", `every user must set "KEY"`},
		{keyed, "B: '{{KEY}}'", "B: '{{KYE}}'", "B: '{{KEY}}'", "RUN046", `did you mean "KEY"`},
		{keyed, "B: '{{KEY}}'", "B: 'Bearer {KEY}'", "B: 'Bearer {{KEY}}'", "RUN046", `expected "{{KEY}}"`},
		{keyed, "B: '{{KEY}}'", "B: '${KEY}'", "B: '{{KEY}}', C: '${KEY}'", "RUN046", `"${KEY}"`},
		{keyed, user, "{USER_PARAM}", user, "RUN013 TST006", "is not a placeholder"},
		{keyed, "A:", "Port: '" + user + "', A:", "port: '" + user + "', A:", "RUN004", `"Port: undefined"`},

		// Beside a hook, it depends on what the hook does.
		{withHook(named, "preRequest", gap+"; return { struct }"), gap, "struct.headers.A = 'b'", "struct.url = 'https://a.example/' + payload.port", "RUN012", `"port="`},
		{withHook(named, "preRequest", gap+"; return { struct }"), gap, "struct.search = { port: payload.port }", "struct.url += payload.port", "RUN012", ""},
		{withHook(named, "preRequest", "struct.url = 'https://a.example/' + payload."+gap+"; return { struct }"), gap, "PORT", "port", "RUN012", `no handler reads "port"`},
		{withHook(named, "executeRequest", "return { response: await send( "+gap+" ) }"), gap, "payload.url", "payload.userParams", "RUN012", ""},
		{withHook(inQuery, "postRequest", "return { response: response[ payload.port ] }"), user, "{{PORT}}", user, "RUN004", ""},
		{withHook(schema, "postRequest", "return { response: { ...response, port: payload.port } }"), user, "{{PORT}}", user, "RUN012", ""},
	})
}

func TestSlots(t *testing.T) {
	area := parameter("portArea", "outer", "insert", "string()", "")
	areaLast := schema.Changed("options: [] } }", "options: [] } }, "+area)
	inBody := slotless.Changed("'insert'", "'body'")
	fetching := func(body string) sample.File {
		return withHook(schema, "executeRequest", body).Changed("export", "// flowvet-ignore-file SEC100: it fetches on purpose\nexport")
	}
	runTwins(t, []twins{
		{schema, "/ports", "/{owner}/ports", "/ports", "RUN002", `"{owner}", so it is sent as it is written`},
		{schema, "/tides", "/tides?day=:day", "/tides?query={day}", "RUN002", ""},
		{schema, "{{port}}", "{port}", ":port", "VAL050", ""},
		{areaLast, user, user + "/:area", user + "/:portArea", "VAL050", ""},
		{fetching(gap+"\nreturn { response: await fetch( url ) }").Changed("/tides", "/:day"), gap,
			"const { url } = payload", "for( const url of [ 'https://a.example/' + payload.userParams.port + payload.url.length ] )", "RUN002", ""},
		{withHook(schema, "preRequest", "struct.url += '?a=1'; "+gap+"; return { struct }").Changed("/tides", "/:day").
			Changed("export", "const urls = { fill( s, p ) { s.url = 'https://a.example/' + p.port } }\nexport"), gap, "", "urls.fill( struct, payload )", "RUN002", ""},
		{areaLast, "{{port}}", ":port/:portArea", ":port/{{portArea}}", "RUN014", `this sends "/ports/cuxhaven/cuxhavenArea/tides"`},
		{with(schema, area), "{{port}}", ":port", ":port/:portArea", "VAL050", ""},
		{schema, "options: []", "options: [ 'optional()' ]", "options: [ 'default(emden)' ]", "RUN015", `sends "/ports/undefined/tides"`},
		{schema.Changed("options: []", "options: [ 'default(emden)' ]"), ", port: 'cuxhaven'", "", ", port: 'emden'", "RUN015", "applies no default"},
		{withHook(slotless, "postRequest", "return { response: "+gap+" }"), gap, "response.tides", "response[ payload.port ]", "VAL050", ""},
		{withHook(schema, "postRequest", "return { response: response[ payload.port ] }"), "{{port}}", "{port}", "all", "VAL050", ""},
		{withHook(schema, "preRequest", "struct.headers.A = 'b'; return { struct }"), "/tides", "/:day", "/tides", "RUN002", ""},
		{withHook(slotless, "preRequest", "struct.url = 'https://a.example/' + "+gap+"; return { struct }"), gap, "'all'", "payload.port", "RUN018", ""},
		{fetching("return { response: await fetch( "+gap+" ) }").Changed("{{port}}", "{port}"), gap, "payload.url", "payload.url.replace( '{port}', payload.userParams.port )", "VAL050", ""},
		{fetching("const { url } = payload; return { response: await fetch( "+gap+", {} ) }").Changed("/tides", "/:day"), gap, "url", "fill( url )", "RUN002", ""},
		{fetching(gap+"; return { response: await fetch( url ) }").Changed("/tides", "/:day"), gap, "const { url } = payload", "const url = pick( payload.url )", "RUN002", ""},
		{withHook(schema, "preRequest", gap+"; return { struct }").Changed("/tides", "/:day"), gap, "struct[ 'url' ] += '?a=1'", "struct.url += '?a=1'; fill( struct )", "RUN002", ""},
		{withHook(schema, "executeRequest", "if( !payload.serverParams.KEY ) { throw new Error() } return { response: "+gap+" }"), gap, "1", "payload.userParams.port", "RUN018", ""},
		{inBody, "'GET'", "'DELETE'", "'PUT'", "RUN017", `the required "port" is never sent`},
		{withHook(inBody, "executeRequest", "return { response: await send( "+gap+" ) }"), gap, "payload.url", "payload.userParams.port", "RUN005", ""},
		{withHook(inBody, "executeRequest", "return { response: await send( "+gap+" ) }"), gap, "1", "payload.body", "RUN005", ""},
	})
}

func TestAFaultInTheURLCountsWhereHooksKeepTheURL(t *testing.T) {
	pre := withHook(schema, "preRequest", gap+"; return { struct }").Changed("/tides", "/:day")
	execute := withHook(schema, "executeRequest", "const port = payload.userParams.port; return { response: await "+gap+" }").
		Changed("/tides", "/:day").Changed("export", "// flowvet-ignore-file SEC100: it fetches on purpose\nexport")
	const edit = "struct.url = struct.url.replace( ':day', 'today' )"
	runTwins(t, []twins{
		{pre.Changed("{{port}}/:day", "{port}"), gap, "// add the page to the url\nstruct.url += '?page=1'", "struct.url = struct.url.replace( '{port}', payload.port )", "VAL050", ""},
		{pre, gap, "struct.url = `${struct.url}?page=1`", "struct.url = `https://a.example/${payload.port}?from=${struct.url}`", "RUN002", ""},
		{pre, gap, "struct.url = struct.url.concat( '?q=', payload.port.slice( 1 ) )", "struct.url += '?a=1'; " + edit, "RUN002", ""},
		{pre, gap, "const add = ( url ) => url + '?a=1'; struct.url = add( String( struct.url ) )", "if( payload.port ) { " + edit + " }", "RUN002", ""},
		{pre, gap, "for( const c of payload.port ) { struct.url += c }", "let next = struct.url; for( const c of payload.port ) { struct.url = next; next = c }", "RUN002", ""},
		{pre, gap, "[ 1 ].forEach( () => { struct.url += '?a=1' } )", "[ 1 ].forEach( () => { " + edit + " } )", "RUN002", ""},
		{execute, gap, "fetch( /* url = */ payload.url + '?a=1' )", "fetch( payload.url.replace( ':day', 'today' ) )", "RUN002", ""},
		{execute, gap, "( ( to ) => fetch( to ) )( payload.url )", "fetch( payload.url ).catch( () => fetch( 'https://a.example/' + port ) )", "RUN002", ""},
	})
}

func TestHeadersAndReplies(t *testing.T) {
	const output = "{ mimeType: 'application/json', schema: { type: 'object' } }"
	headed := schema.Changed("tools:", "headers: { "+gap+" }, tools:")
	text := schema.Changed(output, "{ mimeType: 'text/plain', schema: { type: 'string' } }")
	form := with(headed.Changed("'GET'", "'POST'"), parameter("unit", "m", "body", "string()", ""))
	runTwins(t, []twins{
		{headed, gap, "'User-Agent': 'Tides – client'", "'User-Agent': 'Gezeiten für alle'", "RUN020", "U+2013"},
		{headed, gap, `A: 'one\ntwo'`, `A: 'one\n'`, "RUN020", ""},
		{headed, gap, "'X Api': 'a'", "'X_Api': 'a'", "RUN020", ""},
		{headed, gap, "'Keep-Alive': '300'", "Connection: 'keep-alive'", "RUN020", ""},
		{form, gap, "'content-type': 'text/xml'", "'Content-Type': 'application/vnd.platform+json'", "RUN021", ""},
		{form, gap, "'Content-Type': 'multipart/form-data; boundary=a'", "'Content-Type': 'application/vnd.platform.v1'", "RUN021", ""},
		{withHook(text, "postRequest", "return { response: "+gap+" }"), gap, "response.split( ',' )[ 0 ]", "Object.keys( response )[ 0 ].split( ',' )[ 0 ]", "RUN023", ""},
		{withHook(text, "postRequest", "const "+gap+" = response; return { response: csv.split( ',' )[ 0 ] }"), gap, "csv", "{ csv }", "RUN023", ""},
		{withHook(text, "postRequest", "const first = ( "+gap+" ) => csv.split( ',' )[ 0 ]; return { response: first( response ) }"), gap, "csv", "{ csv }", "RUN023", ""},
		{schema, "api.tidewatch.example", "{your host}", "api.tidewatch.example:8443", "RUN022", ""},
		{withHook(text, gap, "return { response: String( response ).split( ',' )[ 0 ] + struct.url + payload.url }"), gap, "postRequest", "executeRequest", "RUN023", ""},
		{withHook(text, "postRequest", "return { response: "+gap+" }"), gap, "response.trim()", "response.text.trim()", "RUN023", ""},
		{schema, output, "{ mimeType: 'text/plain', schema: { type: 'string' } }", output, "RUN023", "reads every reply as JSON"},
	})
}

func TestInputSchemas(t *testing.T) {
	typed := func(primitive, options string) sample.File {
		return with(schema, parameter("v", user, "query", primitive, options))
	}
	keyGap := with(schema, parameter(gap, user, "query", "string()", optional))
	runTwins(t, []twins{
		{typed(gap, "'default(2026)'"), gap, "enum(2025,2026)", "number()", "RUN010", "as a number"},
		{typed(gap, "'default(false)'"), gap, "enum(true,false)", "boolean()", "RUN010", "as a boolean"},
		{typed("string()", gap), gap, "'default(01067)'", "'default(D-01067)'", "RUN010", `a call that leaves "v" out fails`},
		{typed("string()", gap), gap, "'default(0x1f)'", "'default(0xg)'", "RUN010", ""},
		{typed("string()", gap), gap, "'default(1e3)'", "'default(2026-01-01)'", "RUN010", ""},
		{typed("string()", gap), gap, "'default(Infinity)'", "'default(inf)'", "RUN010", ""},
		{typed("string()", gap), gap, "'min(1)', 'default()'", "'default()'", "RUN010", ""},
		{typed("array()", gap), gap, "'default([])'", optional, "RUN010", ""},
		{typed("string()", gap), gap, `'default("matte")'`, `'default("a" or "b")'`, "RUN024", "together with the quotes"},
		{typed(gap, optional), gap, "enum(lat,msl,lat)", "enum(lat,msl,LAT)", "RUN025", `"lat" twice`},
		{typed(gap, optional), gap, `enum("lat","msl")`, `enum(5",7")`, "RUN025", `rejects "lat"`},
		{typed(gap, optional), gap, "enum(m,,ft)", "enum(m, ft)", "RUN025", "empty value"},
		{typed(gap, "'min(1)', "+optional), gap, "boolean()", "array()", "RUN009", ""},
		{typed("string()", gap+", "+optional), gap, `'regex(^\\p{L}+$)'`, `'regex(^\\\\p+$)'`, "RUN027", ""},
		{schema, "options: []", "options: [ 'regex((?i)^[A-Z]+$)' ]", "options: [ 'regex(^(?!x)[a-z]+$)' ]", "RUN026", "throws when it builds the tool"},
		{schema, "options: []", "options: [ 'regex(^(?P<n>[a-z]+)$)' ]", "options: [ 'regex(^(?<n>[a-z]+)$)' ]", "RUN026", ""},
		{schema, "options: []", "options: [ 'regex(^[a-z+$)' ]", "options: [ 'regex(^[a-z]+]?$)' ]", "RUN026", ""},
		{schema, "options: []", `options: [ 'regex(^\\p{L}+$)' ]`, `options: [ 'regex(^\\w+$)' ]`, "RUN027 TST901 TST901 TST901", "only the letter"},
		{typed("number()", gap+", "+optional), gap, "'min(100)', 'max(1)'", "'min(1)', 'max(1)'", "RUN028", ""},
		{schema, "options: []", "options: [ 'length(8)', 'max(7)' ]", "options: [ 'max(9)' ]", "RUN029 TST004 TST004 TST004", ""},
		{with(posted, parameter("filter", user, "body", gap, optional)), gap, "object()", "string()", "RUN030", "arrives as {}"},
		{keyGap, gap, "filter[port]", "filter.port-1_a", "RUN031", ""},
		{keyGap, gap, "$top", "top", "RUN031", ""},
		{keyGap, gap, "höhe", "hoehe", "RUN031", ""},
		{keyGap, gap, strings.Repeat("k", 65), strings.Repeat("k", 64), "RUN031", ""},
		{with(schema, parameter("field", "time", "query", "string()", ""), parameter(gap, "height", "query", "string()", "")), gap, "field", "fields", "RUN032", "only the last value"},
		{schema.Changed("options: [] } }", "options: [] } }, "+parameter("port", user, "query", gap, "")), gap, "number()", "string()", "RUN032", ""},
		{schema, "High and low water at one port.", strings.Repeat("ü", 1025), strings.Repeat("ü", 1024), "RUN033", "1025 characters"},
	})
}

func TestToolsThatRejectTheirTests(t *testing.T) {
	const all = "TST901 TST901 TST901"
	given := func(primitive, value string) sample.File {
		return giving(with(posted, parameter("v", user, "body", primitive, "")), "v: "+value)
	}
	listed := with(schema, parameter("v", user, "query", "enum({{seaPorts:slug}})", optional)).
		Changed("requiredServerParams: []", "sharedLists: [ { ref: 'seaPorts', version: '1.0.0', filter: { key: 'open', value: true } } ]").
		Beside(sample.File{Path: "_lists/sea-ports.mjs", Text: `export const list = {
			meta: { name: 'seaPorts', version: '1.0.0', fields: [ { key: 'slug', type: 'string' }, { key: 'open', type: 'boolean' } ] },
			entries: [ { slug: 'emden', open: true }, { slug: 'rungholt', open: false } ] }`})
	runTwins(t, []twins{
		{schema, "options: []", "options: [ 'max(4)' ]", "options: [ 'max(9)' ]", all, "a length of at most 4"},
		{schema, "options: []", "options: [ 'max(8)' ]", "options: []", "TST004", ""},
		{listed, "port: 'cuxhaven'", "port: 'cuxhaven', v: 'rungholt'", "port: 'cuxhaven', v: 'emden'", "TST004", `one of "emden"`},
		{listed, ":slug", ":code", ":slug", "VAL049", `its fields are "open", "slug"`},
	})
	t.Run("forms", func(t *testing.T) {
		run(t, []verdict{
			{given("array()", "[ 600, 950 ]").Show("main"), all},
			{given("object()", "{ a: 1 }").Edit("'body'", "'query'"), "RUN019 RUN030"},
			{given("array()", "[ '600' ]").Show("main"), ""},
			{given("array()", "'a,b'").Show("main"), all},
			{given("number()", "'high'").Show("main"), all},
			{given("enum(m,ft)", "'cm'").Show("main"), all},
			{given("number()", "'7'").Show("main"), "TST004 TST004 TST004"},
			{given("enum(1,2)", "2").Show("main"), "TST004 TST004 TST004"},
			{given("number()", "'high'").Edit("options: [  ]", "options: [ 'optional()' ]"), "TST004 TST004 TST004"},
		})
	})
}

func TestToolNames(t *testing.T) {
	const long = "getPredictedHighAndLowWaterForOneHarbourAndItsApproachChannels"
	other := func(path, namespace, tool string) sample.File {
		return sample.File{Path: "providers/" + path, Text: schema.Changed("'tidewatch'", "'"+namespace+"'").Changed("getTides", tool).Text}
	}
	twoTools := func(second string) sample.File {
		_, entry, _ := strings.Cut(schema.Text, "getTides")
		return schema.Changed("tools: {", "tools: { "+second+entry[:strings.LastIndex(entry, "    }\n}")]+",")
	}
	const about = "High and low water at one port."
	withPorts := schema.Beside(other("tidewatch/ports.mjs", "tidewatch", "listPorts"), other("harbours/a.mjs", "harbours", "getBerths"))
	runTwins(t, []twins{
		{twoTools("getUTCOffset"), "getTides", "getUtcoffset", "getUtcOffset", "RUN006", `"get_utcoffset_tidewatch"`},
		{twoTools(long + "Daily"), "getTides", long + "Weekly", "getWeekly", "RUN006", ""},
		{schema.Beside(other("tidewatch/a.mjs", "tidewatch", "getTides")), "getTides", "getTides", "getTide", "RUN006 RUN034", `of "tidewatch.a" also gets`},
		{schema.Beside(other("sea-tidewatch/a.mjs", "sea-tidewatch", "getMean")), "getTides", "getMeanSea", "getMean", "RUN006 RUN034", ""},
		{schema.Beside(other("zone/a.mjs", "zone", long+"Daily")), "getTides", long + "Weekly", "getWeekly", "RUN006 RUN034", ""},
		{withPorts, about, "Use listPort for names.", "Use listPorts for names.", "RUN035", `did you mean "listPorts"`},
		{withPorts, about, "IDs come from `listPorts` or `findPort`.", "Use the findPort parameter, or call with getAll=true.", "RUN035", `"findPort"`},
		{withPorts, about, "See getBerths.", "See getBerths of harbours.", "RUN035", ""},
		{with(withPorts, parameter("method", gap, "query", "string()", "")).Changed(about, "Answers via getLevel."), gap, "getDepth", "getLevel", "RUN035", ""},
		{withPorts, about, "Codes are given by listPrice.", "Sorted by listPrice. Filter by searchTerm.", "RUN035", ""},
		{withPorts, about, "Then call getLevel.", "Wraps getLevel of the API. Filter by portId.", "RUN035", ""},
	})
}

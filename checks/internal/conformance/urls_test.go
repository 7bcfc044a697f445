package conformance

import "testing"

func TestURLs(t *testing.T) {
	const host = "https://api.tidewatch.example"
	inParameters := with(schema, gap)
	query := func(value, primitive, options string) string {
		return parameter("q", value, "query", primitive, options)
	}
	fixed := func(value string) string { return query(value, "string()", optional) }
	inQuery := schema.Changed("/ports/{{port}}/tides", "/tides?port={{port}}")
	computed := schema.Changed("export const main", "const API = { version: 'v2' }\nexport const main")
	runTwins(t, []twins{
		{schema, host, "https://pilot:secret@api.tidewatch.example", host + "/@pilot", "RUN040", "fetch refuses"},
		{schema, host, "https://pilot@api.tidewatch.example", "https://@api.tidewatch.example", "RUN040", ""},
		{schema, host, host + "/v1?format=json", host + "/index.php?route=/v1", "RUN041", "not sent as a path"},
		{schema, host, host + "?a=/b&key=1", host + "/?key=1&url=", "RUN041", ""},
		{schema, host, host + "/v1#docs", host + "/v1%23docs", "RUN042", "no tool's path"},
		{schema, "/ports/{{port}}", "/ports#{{port}}", "/ports/%23{{port}}", "RUN042", `the required "port"`},
		{slotless.Changed("'insert'", "'query'"), "'/tides'", "'/tides#today'", "'/tides?today'", "RUN042", `the required "port"`},
		{schema, "/tides'", "/tides#today'", "/tides'", "RUN043", ""},

		{inParameters, gap, fixed("time%2Cheight"), fixed("time,height"), "RUN044", `write "time,height"`},
		{inParameters, gap, fixed("K%C3%B6ln"), fixed("%bee%"), "RUN044", `write "Köln"`},
		{inParameters, gap, fixed("https%3A%2F%2Fa.example"), fixed("https://a.example/a%20b"), "RUN044", ""},
		{inParameters, gap, fixed("a%20b"), fixed("%Y%m%d"), "RUN044", ""},
		{inParameters, gap, fixed("100%25"), fixed("%41"), "RUN044", ""},
		{inParameters, gap, parameter("page%5Bsize%5D", "1", "query", "string()", optional), parameter("page.size", "1", "query", "string()", optional), "RUN031 RUN044", ""},
		{giving(inParameters, "q: 'a'"), gap, query(user, "string()", "'default(a%20b)'"), query(user, "string()", "'default(100%)'"), "RUN044", ""},
		{slotless.Changed("'insert'", "'query'"), "'cuxhaven'", "'den%20helder'", "'den helder #1?'", "RUN044", ""},

		{computed, "'" + host + "'", "`" + host + "/${ API.release }`", "`" + host + "/${ API.version }`", "RUN047", "is undefined"},
		{computed, "'" + host + "'", "`" + host + "/${ API }`", "'" + host + "/undefined'", "RUN047", "is an object"},
		{computed.Changed("const API", "const at = ( a ) => `"+host+"/${ a }`\nconst API"), "'" + host + "'", "at()", "at( 'undefined' )", "RUN047", ""},
		{computed.Changed("'v2'", "'v2', area: 'undefined'"), "'" + host + "'", "`" + host + "/${ API }`", "`" + host + "/${ API.area }`", "RUN047", ""},

		{schema, "'cuxhaven'", "'#12'", "'%2312'", "RUN045", "write %23"},
		{schema, "'cuxhaven'", "'a?b=1'", "'de/cuxhaven&co'", "RUN045", "ends the path"},
		{schema.Changed("}}/tides", "}}"), "'cuxhaven'", "'where?'", "'cuxhaven?unit=m'", "RUN045", ""},
		{inQuery, "'cuxhaven'", "'P&O'", "'where?&unit=m'", "RUN045", "ends the value"},
		{schema, "options: []", "options: [ 'default(#1)' ]", "options: [ 'default(a1)' ]", "RUN045", ""},
	})
}

func TestAHookMayRepairAURL(t *testing.T) {
	own := withHook(schema, "preRequest", "struct.url = 'https://api.tidewatch.example/' + encodeURIComponent( payload.port ); return { struct }")
	run(t, []verdict{
		{own.Edit("https://api.tidewatch.example", "https://a:b@api.tidewatch.example?key=1#c"), ""},
		{own.Edit("'cuxhaven'", "'#12'"), ""},
	})
}

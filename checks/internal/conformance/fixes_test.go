package conformance

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func TestFixes(t *testing.T) {
	t.Parallel()
	const url = "root: 'https://api.tidewatch.example',"
	for _, c := range []struct {
		in                sample.File
		old, faulty, want string // want is empty if the fault has no one right answer
	}{
		{schema, "'GET'", `"get"`, `"GET"`},
		{schema, "'GET'", "'PATCH'", ""},
		{schema, "'tidewatch'", "'TideWatch'", "'tidewatch'"},
		{schema, "'tidewatch'", "'Tide Watch'", ""},
		{schema, "'4.0.0'", "'flowmcp/4.2'", "'4.2.0'"},
		{schema, "'4.0.0'", "'3.0.0'", ""},
		{schema, url, "root: `https://a.example//`,", "root: `https://a.example`,"},
		{schema, url, "root: 'http://a.example',", ""},
		{schema.Changed(url, "").Changed("tools: {", "ROOT"), "ROOT", "root: 'https://a.example/', tools: { a: { path: '?b' },", ""},
		{schema, pathLine, "path: 'ports/{port}',", "path: '/ports/{{port}}',"},
		{schema, pathLine, "path: '/ports/${port}',", ""},
		{schema.Changed("export", "const routes = {}\nexport"), "tools:", "routes, meta:", ""},
		{keyed, "/ports", "/{{SERVER_PARAM:KEY}}/ports", "/{{KEY}}/ports"},
		{schema, "options: []", `options: [ 'default("6")' ]`, ""},
		{schema, "tools:", "'routes':", "'tools':"},
		{schema, "requiredServerParams: [],", "tags: [], schemaHash: 'a', docs2: 1,", "tags: [], docs2: 1,"},
		{schema, "'string()'", "'z.String( )'", "'string()'"},
		{schema, "'string()'", "'enum'", ""},
		{schema, portZ, "primitive: 'enum()', options: [ 'values(a,b)', 'optional()' ]", "primitive: 'enum(a,b)', options: [ 'optional()' ]"},
		{schema, portZ, "options: [ 'optional()', 'values(a)' ], primitive: 'enum()'", "options: [ 'optional()' ], primitive: 'enum(a)'"},
		{schema, portZ, "primitive: 'enum()', options: ['values(a)']", "primitive: 'enum(a)', options: []"},
		{schema, portZ, "primitive: 'enum()', options: [ 'values(a)', 'values(b)' ]", ""},
		{schema.Changed("export", "const options = [ 'values(a)' ]\nexport"), portZ, "primitive: 'enum()', options", ""},
		{schema, "options: []", `options: [ 'regex(/^\\d{8}\\/$/)' ]`, `options: [ 'regex(^\\d{8}\\/$)' ]`},
		{schema, "options: []", "options: [ 'regex(/^a$/i)' ]", ""},
		{database, "value: '{{USER_PARAM}}' }", "value: 'a', location: 'query' }", "value: 'a' }"},
		{skill, "'flowmcp/4.0.0'", "'FlowMCP/4.0'", "'flowmcp/4.0.0'"},
		{skill, "'flowmcp/4.0.0'", "'1.0.0'", ""},
		{module, "tidewatch/tool/getTides", "tidewatch/getTides", "tidewatch/tool/getTides"},
		{module, "tidewatch/tool/getTides", "tidewatch/tide-tables", ""},
	} {
		want := c.in.Changed(c.old, c.want)
		if c.want == "" {
			want = c.in.Changed(c.old, c.faulty)
		}
		if got := rulestest.Fixed(t, checks.All(), c.in.Edit(c.old, c.faulty)); got != want.Text {
			t.Errorf("%s is fixed to:\n%s", c.faulty, got)
		}
	}
}

func TestPlaceholderFix(t *testing.T) {
	t.Parallel()
	named := func(key, name, options string) sample.File {
		return with(schema, parameter(key, "{{"+name+"}}", "query", "string()", options))
	}
	fixed := func(key, options string) sample.File {
		return with(schema, parameter(key, user, "query", "string()", options))
	}
	unit := giving(named("unit", "UNIT", ""), "UNIT: 'm'")
	var many, manyFixed, tests, testsFixed []string
	for i := range 30 {
		n := strconv.Itoa(i)
		many, tests = append(many, parameter("k"+n, "{{K"+n+"}}", "query", "string()", "")), append(tests, "K"+n+": 'a'")
		manyFixed, testsFixed = append(manyFixed, parameter("k"+n, user, "query", "string()", "")), append(testsFixed, "k"+n+": 'a'")
	}
	for name, c := range map[string]struct{ faulty, want sample.File }{ // want is empty if there is no safe fix
		"renames the tests' keys":  {unit, giving(fixed("unit", ""), "unit: 'm'")},
		"quotes a key":             {giving(named("sort-by", "SORT", ""), "SORT: 'm'"), giving(fixed("sort-by", ""), "'sort-by': 'm'")},
		"keeps a key's quotes":     {giving(named("unit", "UNIT", ""), `"UNIT": 'm'`), giving(fixed("unit", ""), `"unit": 'm'`)},
		"optional and untested":    {named("unit", "UNIT", optional), fixed("unit", optional)},
		"a token that tests give":  {giving(named("token", "TOKEN", ""), "token: 'ETH'"), giving(fixed("token", ""), "token: 'ETH'")},
		"after its quoted default": {named("unit", "UNIT", `'default("m")'`), fixed("unit", "'default(m)'")},
		"many in one tool":         {giving(with(schema, many...), strings.Join(tests, ", ")), giving(with(schema, manyFixed...), strings.Join(testsFixed, ", "))},

		"a key by its name":        {faulty: giving(named("apikey", "TIDES", ""), "apikey: 'demo'")},
		"a key that no test gives": {faulty: named("account", "ACCOUNT", "")},
		"an optional key":          {faulty: named("token", "TOKEN", optional)},
		"a misspelled key":         {faulty: with(keyed, parameter("k", "{{KEYS}}", "query", "string()", optional))},
		"read by a handler":        {faulty: withHook(unit, "postRequest", "return { response: response[ payload.UNIT ] }")},
		"passed on by a handler":   {faulty: withHook(unit, "postRequest", "return { response: shape( response, payload ) }")},
		"added by a handler":       {faulty: withHook(unit, "preRequest", "struct.url += payload.unit; return { struct }")},
		"both names in a test":     {faulty: giving(named("unit", "UNIT", ""), "UNIT: 'm', unit: 'ft'")},
		"another parameter's key":  {faulty: named("harbour", "port", "")},
		"two placeholders":         {faulty: giving(with(schema, parameter("at", "{{LAT}},{{LON}}", "query", "string()", "")), "LAT: '1', LON: '2'")},
		"an optional insert":       {faulty: schema.Changed(user, "{{PORT}}").Changed("options: []", "options: [ 'optional()' ]")},
		"a test in a constant":     {faulty: unit.Changed("export", "const test = { _description: 'A', UNIT: 'm' }\nexport").Changed("tests: [", "tests: [ test,")},
		"a shorthand in a test":    {faulty: giving(named("unit", "UNIT", ""), "UNIT").Changed("export", "const UNIT = 'm'\nexport")},
	} {
		if got := rulestest.Fixed(t, checks.All(), c.faulty.Show("main")); got != cmp.Or(c.want.Text, c.faulty.Text) {
			t.Errorf("%s: fixed to:\n%s", name, got)
		}
	}
}

func TestNoFixOfAValueThatCodeReads(t *testing.T) {
	t.Parallel()
	const slash = "tidewatch.example/',\n    required"
	for _, c := range []struct{ old, faulty, reads, readsOther string }{
		{"tidewatch.example',\n    required", slash, "`${ main.root }ports`", "main.name"},
		{"tidewatch.example',\n    required", slash, "struct.url.replace( '//ports', '/p' )", "main.docs[ 0 ]"},
		{"tidewatch.example',\n    required", slash, "describe( main )", "describe( main.tools )"},
		{"'GET'", "'get'", "main.tools.getTides.method", "main.root"},
		{"'4.0.0'", "'v4.0'", "main[ payload.port ]", "main[ 'root' ]"},
		{"'string()'", "'String'", "main.tools.getTides.parameters[ 0 ].z.primitive", "main.namespace"},
		{"name: 'Tides',", "name: 'Tides', schemaHash: 'a',", "main.schemaHash", "1"},
	} {
		reading := func(expression string) sample.File {
			return withHook(schema, "preRequest", "struct.headers.A = "+expression+"; return { struct }")
		}
		if faulty := reading(c.reads).Changed(c.old, c.faulty); rulestest.Fixed(t, checks.All(), faulty.Show("main")) != faulty.Text {
			t.Errorf("%s is fixed although code reads %s", c.faulty, c.reads)
		}
		if got := rulestest.Fixed(t, checks.All(), reading(c.readsOther).Edit(c.old, c.faulty)); strings.Contains(got, c.faulty) {
			t.Errorf("%s is not fixed although code reads only %s", c.faulty, c.readsOther)
		}
	}
	reader := skill.Changed("'flowmcp/4.0.0'", "'FlowMCP/4.0'")
	reader.Text += "export const isOld = () => skill.version === 'FlowMCP/4.0'\n"
	if rulestest.Fixed(t, checks.All(), reader.Show("skill")) != reader.Text {
		t.Error("a skill's version is fixed although code reads it")
	}
}

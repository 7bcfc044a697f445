package conformance

import (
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

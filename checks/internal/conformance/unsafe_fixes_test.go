package conformance

import (
	"cmp"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
)

// expectUnsafeFix requires that only --unsafe changes a file, and that each rule with such a fix says so.
func expectUnsafeFix(t *testing.T, faulty sample.File, want string) {
	t.Helper()
	example := faulty.Whole(faulty.Text)
	if got := rulestest.Fixed(t, checks.All(), example); got != faulty.Text {
		t.Errorf("a plain --fix gives:\n%s", got)
	}
	if got := rulestest.FixedUnsafe(t, checks.All(), example); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	for _, f := range linttest.Findings(t, linttest.Options(t, checks.All(), rulestest.Files(t, example))) {
		if len(f.UnsafeFixes) > 0 && !f.Rule.UnsafeFixable {
			t.Errorf("%s has an unsafe fix, but UnsafeFixable is not set", f.Rule.Code)
		}
	}
}

func TestUnsafeFixesOfHooks(t *testing.T) {
	t.Parallel()
	const pre, execute, post = "preRequest: ", "executeRequest: ", "postRequest: "
	const setURL = "; struct.url += port.trim(); return { struct } }"
	for _, c := range []struct{ hook, faulty, want string }{ // want is empty if there is no fix
		{post, "({ response, struct }) => ({ response: struct?.data.a })", "({ response, struct }) => ({ response: response.a })"},
		{post, "({ struct }) => ({ response: [ struct.data.a, struct['data'].b ] })", "({ response, struct }) => ({ response: [ response.a, response.b ] })"},
		{post, "({ response: r, struct }) => ({ response: struct.data.a })", "({ response: r, struct }) => ({ response: r.a })"},
		{post, "(all) => ({ response: all.struct.data.a })", "(all) => ({ response: all.response.a })"},
		{post, "({ data }) => ({ response: data.a })", "({ response: data }) => ({ response: data.a })"},
		{post, "({ struct }) => { const { data } = struct; return { response: data.a } }", "({ response, struct }) => { const data = response; return { response: data.a } }"},
		{
			post, "({ struct }) => { const response = struct.data.a; return { response } }",
			"({ response: givenResponse, struct }) => { const response = givenResponse.a; return { response } }",
		},
		{post, "({ struct }) => ({ response: JSON.parse(struct.dataAsString).a })", ""},
		{post, "({ struct }) => ({ response: (struct || {}).data.a })", ""},
		{post, "({ response }) => ({ response: [ respnse.a, respnse.b ] })", "({ response }) => ({ response: [ response.a, response.b ] })"},
		{post, "({ response }) => { { const total = 1; response.n = total } return { response: totl } }", ""},
		{execute, "({ payload }) => ({ response: payload?.port.trim() })", "({ payload }) => ({ response: payload.userParams?.port.trim() })"},
		{execute, "({ payload }) => ({ response: payload['port'].trim() })", "({ payload }) => ({ response: payload.userParams['port'].trim() })"},
		{execute, "({ payload: { port } }) => ({ response: port.trim() })", "({ payload: { userParams: { port } } }) => ({ response: port.trim() })"},
		{execute, "({ userParams }) => ({ response: userParams.port })", "({ payload: { userParams } }) => ({ response: userParams.port })"},
		{
			execute, "({ payload }) => { const { port } = payload; return { response: port.trim() } }",
			"({ payload }) => { const { port } = payload.userParams; return { response: port.trim() } }",
		},
		{
			execute, "({ payload }) => { const { url, port: p } = payload; return { response: url + p.trim() } }",
			"({ payload }) => { const { url, userParams: { port: p } } = payload; return { response: url + p.trim() } }",
		},
		{execute, "({ payload }) => ({ response: payload.userParams._allParams.port })", "({ payload }) => ({ response: payload.userParams.port })"},
		{execute, "({ payload }) => ({ response: payload.userParams.prot.trim() })", "({ payload }) => ({ response: payload.userParams.port.trim() })"},
		{pre, "({ struct, payload }) => { const port = payload.userParams.port" + setURL, "({ struct, payload }) => { const port = payload.port" + setURL},
		{pre, "({ struct, payload }) => { const { userParams: { port } } = payload" + setURL, "({ struct, payload }) => { const { port } = payload" + setURL},
		{pre, "({ struct }) => { const port = struct.port" + setURL, "({ payload, struct }) => { const port = payload.port" + setURL},
	} {
		with := func(function string) sample.File {
			file := schema
			file.Text += "export const handlers = () => ({ getTides: { " + c.hook + function + " } })\n"
			return file
		}
		expectUnsafeFix(t, with(c.faulty), with(cmp.Or(c.want, c.faulty)).Text)
	}
}

// withDays gives the tool a second parameter, and its first test some more keys.
func withDays(value, z, keys string) sample.File {
	parameter := "{ position: { key: 'days', value: '" + value + "', location: 'query' }, z: { " + z + " } },"
	return schema.Changed("parameters: [", "parameters: [ "+parameter).Changed("port: 'cuxhaven'", "port: 'cuxhaven'"+keys)
}

func TestUnsafeFixesOfParameters(t *testing.T) {
	t.Parallel()
	z := func(primitive, options string) string {
		return "primitive: '" + primitive + "', options: [ " + options + " ]"
	}
	number, text := z("number()", "'optional()'"), z("string()", "'optional()'")
	for _, c := range []struct{ z, keys, wantZ, wantKeys string }{
		{number, ", days: '52.5'", number, ", days: 52.5"},
		{number, ", days: '007'", number, ", days: '007'"},
		{z("number()", "'max(3)', 'optional()'"), ", days: '4'", "", ", days: '4'"},
		{text, ", days: 7", text, ", days: '7'"},
		{number, ", dayz: 7", number, ", days: 7"},
		{number, ", days: 7, dayz: 8", number, ", days: 7, dayz: 8"},
		{number, ", format: 'json', verbose: true", number, ""},
		{number, ", output: { mimeType: 'a' }", number, ", output: { mimeType: 'a' }"},
		{z("string()", "'default(7)'"), "", text, ""},
		{z("string()", `'default("7")'`), "", text, ""},
		{z("number()", `'default("7")'`), "", z("number()", "'default(7)'"), ""},
		{z("enum(1,2)", "'optional()', 'default(1)'"), "", z("enum(1,2)", "'optional()'"), ""},
		{z("enum(true,false)", "'default(true)'"), ", days: 'false'", z("boolean()", "'default(true)'"), ", days: false"},
		{z("enum(a,b)", "'default(c)'"), "", "", ""},
		{z("number()", "'optinal()'"), ", days: 1", number, ", days: 1"},
	} {
		expectUnsafeFix(t, withDays("{{USER_PARAM}}", c.z, c.keys), withDays("{{USER_PARAM}}", cmp.Or(c.wantZ, c.z), c.wantKeys).Text)
	}
}

func TestUnsafeFixesOfTypos(t *testing.T) {
	t.Parallel()
	handled := schema
	handled.Text += "export const handlers = () => ({ getTides: { postRequest: ({ response }) => ({ response: response.a }) } })\n"
	for _, c := range []struct {
		good        sample.File
		right, typo string
	}{
		{schema, "termsOfService:", "termOfService:"},
		{schema, "output:", "ouptut:"},
		{schema.Changed("Params: [],", "Params: [ 'API_KEY' ], headers: { a: '{{API_KEY}}' },"), "{{API_KEY}}", "{{API_KY}}"},
		{handled, "({ getTides", "({ getTide"},
		{handled, "postRequest", "postRequets"},
		{sample.Definition.Beside(schema), "tidewatch.tides", "tidewatch.tide"},
		{sample.Definition.Beside(schema), `"whenToUse"`, `"whenToUs"`},
		{sample.Bound(sample.Skill("plan", "L1", "Call {{tool:tidewatch/getTides}}.")).Beside(schema), "getTides", "getTdies"},
	} {
		expectUnsafeFix(t, c.good.Changed(c.right, c.typo), c.good.Text)
	}
}

func TestASafeFixLeavesNoNewFinding(t *testing.T) {
	t.Parallel()
	for _, faulty := range []sample.File{
		withDays("{{DAYS}}", "primitive: 'number()', options: [ 'optional()' ]", ", DAYS: '52.52'"),
		withDays("{{USER_PARAM}}", "primitive: 'enum()', options: [ 'values(1,7)', 'default(1)' ]", ", days: 7"),
		withDays("{{USER_PARAM}}", "primitive: 'enum()', options: [ 'optional()', 'values(1,7)', 'default(1)' ]", ""),
	} {
		fixed := rulestest.Fixed(t, checks.All(), faulty.Whole(faulty.Text))
		for _, f := range linttest.Findings(t, linttest.Options(t, checks.All(), map[string]string{faulty.Path: fixed})) {
			if f.Severity >= rules.Warning {
				t.Errorf("%s %s is left in:\n%s", f.Rule.Code, f.Message, fixed)
			}
		}
	}
}

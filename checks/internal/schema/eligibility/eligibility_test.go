package eligibility

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules/rulestest"
)

func expectCodes(t *testing.T, file sample.File, note string, want ...string) {
	t.Helper()
	var got, messages []string
	for _, f := range linttest.Findings(t, linttest.Options(t, only, rulestest.Files(t, file.Whole(file.Text)))) {
		got, messages = append(got, f.Rule.Code), append(messages, f.Message)
	}
	if !slices.Equal(got, strings.Fields(strings.Join(want, " "))) {
		t.Errorf("%s: got %v, want %v %q", note, got, want, messages)
	}
}

func withHook(file sample.File, prelude, hook, body string) sample.File {
	file.Text = prelude + "\n" + file.Text + "export const handlers = () => ( { getTides: { " + hook + ": async ( { struct, payload } ) => { " + body + " } } } )"
	return file
}

func TestDescriptions(t *testing.T) {
	for text, want := range map[string]string{
		"Needs a valid OAuth 2.0 token.":                          "ELG002",
		"OAuth2 login is required, there is no key.":              "ELG012",
		"Only available through OAuth.":                           "ELG012",
		"Uses the client credentials grant.":                      "ELG012",
		"Does not require OAuth.":                                 "",
		"Requires OAuth or an API key.":                           "",
		"Write endpoints require OAuth and are left out.":         "",
		"Lists services that require OAuth.":                      "",
		"Access token metadata.":                                  "",
		"Unofficial Harbour Radio API.":                           "ELG015",
		"Reverse-engineered from the mobile app.":                 "ELG005",
		"This endpoint is undocumented.":                          "ELG005",
		"Calls the internal API of the site.":                     "ELG015",
		"Send your private API key.":                              "",
		"Uses no undocumented endpoints.":                         "",
		"Reverse-engineered firmware samples.":                    "",
		"Internal transactions of an address.":                    "",
		"Requires a Pro subscription.":                            "ELG016",
		"Not available on the free plan.":                         "ELG016",
		"Available only to enterprise customers.":                 "ELG016",
		"Higher limits require a paid plan.":                      "",
		"Does not require a paid plan.":                           "",
		"Lists the members of your workspace.":                    "ELG014",
		"Take the key from your account page.":                    "",
		"No API key is needed.":                                   "ELG013",
		"Ships with no key equipment. Use addReading for others.": "",
	} {
		expectCodes(t, withKey.Changed("High and low water at one port.", text), text, want)
	}
}

func TestWrites(t *testing.T) {
	for _, c := range []struct{ name, method, path, description, want string }{
		{"dropPort", "delete", "/ports", "Ports.", "ELG001"},
		{"editPort", "PATCH", "/ports", "Ports.", "ELG001"},
		{"add_reading", "GET", "/readings", "A reading.", "ELG011"},
		{"updateBerth", "GET", "/berth", "Changes a berth.", "ELG011"},
		{"note", "GET", "/notes/delete.php", "A note.", "ELG011"},
		{"note", "GET", "/api.php?action=edit&cmd=remove", "A note.", "ELG011"},
		{"bookBerth", "POST", "/bookings", "A berth.", "ELG011"},
		{"newComment", "POST", "/comments", "Posts a comment on a port.", "ELG011"},
		{"bookReviews", "GET", "/books", "Reviews of a book.", ""},
		{"getSet", "GET", "/set/{{id}}", "One card set.", ""},
		{"registerSearch", "GET", "/register", "Search the company register.", ""},
		{"listAddOns", "GET", "/add-ons", "Lists add-ons.", ""},
		{"sparql", "POST", "/sparql", "Submit a query.", ""},
		{"placeDetails", "POST", "/place", "Details of a place.", ""},
	} {
		file := base.Changed("getTides", c.name).Changed("GET", c.method).Changed("/ports/{{port}}/tides", c.path).Changed("High and low water at one port.", c.description)
		expectCodes(t, file, c.name+" "+c.path, c.want)
	}
}

func TestHandlers(t *testing.T) {
	for _, c := range []struct{ prelude, hook, body, want string }{
		{"", "preRequest", "struct.method = 'DELETE'", "ELG001"},
		{"const Q = `\nmutation Rate { rate }`", "preRequest", "struct.body = { query: Q }", "ELG001"},
		{"const Q = { rate: 'mutation { rate }' }", "preRequest", "struct.body = Q.rate", "ELG001"},
		{"function send( x ) { return fetch( x, { method: 'PUT' } ) }", "executeRequest", "return send( payload.url )", "ELG001"},
		{"", "executeRequest", "await rpc.send( 'eth_sendRawTransaction', [ payload.tx ] )", "ELG001"},
		{"", "executeRequest", "await fetch( `${struct.root}/charts/create` )", "ELG011"},
		{"", "executeRequest", "await fetch( u, { body: new URLSearchParams( { grant_type: 'authorization_code' } ) } )", "ELG002"},
		{"", "executeRequest", "form.set( 'grant_type', 'client_credentials' ); await fetch( u )", "ELG012"},
		{"// Unofficial API, may break", "preRequest", "", "ELG005"},
		{"// The private API endpoints are not included", "preRequest", "", ""},
		{"", "preRequest", "if( payload.method === 'eth_sendTransaction' ) throw new Error( 'read only' )", ""},
		{"", "preRequest", "if( [ 'eth_sendTransaction', 'eth_sendRawTransaction' ].includes( m ) ) throw 1", ""},
		{"", "preRequest", "struct.label = 'mutation rate (per year)'", ""},
		{"", "postRequest", "return { method: 'DELETE' }", ""},
		{"", "executeRequest", "struct.data = { method: 'DELETE', path: '/create' }", ""},
	} {
		expectCodes(t, withHook(base, c.prelude, c.hook, c.body), c.prelude+c.body, c.want)
	}
}

func TestJustification(t *testing.T) {
	good := base.Changed("method: 'GET',", justified("writeJustification"))
	const reason = "'A table can only be read from a job, which expires after an hour.'"
	expectCodes(t, good, "valid", "ELG020")
	expectCodes(t, good.Changed(reason, "' '"), "blank", "ELG001")
	expectCodes(t, good.Changed(reason, "true"), "no text", "ELG001")
	expectCodes(t, good.Changed(reason, "'High and low water at one port'"), "the description", "ELG001")
	expectCodes(t, good.Changed("isReadOnly: false", "isReadOnly: true"), "read-only", "ELG001")
	expectCodes(t, good.Changed(reason, "reason()"), "unknown")
	expectCodes(t, good.Changed("at one port.", "at one port. Requires OAuth."), "waives only the write", "ELG020", "ELG002")
}

func TestMixedAccess(t *testing.T) {
	two := base.Changed(paramsLine, "requiredServerParams: [ 'TIDEWATCH_KEY' ],").Changed(toolsLine, listPorts("listPorts", "/ports"))
	expectCodes(t, withHook(two, "", "preRequest", "struct.headers.k = payload.serverParams.TIDEWATCH_KEY"), "in a handler", "ELG003")
	expectCodes(t, withHook(two, "", "preRequest", "const { serverParams } = payload"), "never used")
	expectCodes(t, two.Changed("'/ports'", "'/ports?k={{TIDEWATCH_KEY}}'"), "bare", "ELG003")
	expectCodes(t, two.Changed("'/ports'", "'/ports?k={{SEARCH}}'"), "user input")
	expectCodes(t, two.Changed("'/ports'", "'/ports?k={{SERVER_PARAM:TIDEWATCH_EMAIL}}'"), "no credential")
	expectCodes(t, two.Changed("'/ports'", "'/ports?k={{TIDEWATCH_KEY}}'").Changed("'/ports/{{port}}/tides'", "path()"), "unknown path")
	shared := withHook(two, "const call = ( p, k ) => fetch( p.url, k )", "executeRequest", "return call( payload, payload.serverParams )")
	expectCodes(t, shared.Changed("( { getTides", "( { listPorts: { executeRequest: ( { payload } ) => call( payload ) }, getTides"), "shared helper", "ELG013")
}

func TestKeyDomains(t *testing.T) {
	for _, c := range []struct{ key, host, want string }{
		{"GITHUB_TOKEN", "api.github.com", ""},
		{"GITHUB_TOKEN", "api.github.com.quietowl.example", "ELG017"},
		{"OPENAI_API_KEY", "api.github.com", "ELG007"},
		{"OPENAI_API_KEY", `api.github.com\\@api.openai.com`, "ELG007"},
		{"API_KEY", "api.quietowl.example", ""},
		{"API_DATA_GOV_KEY", "api.tides.gov", ""},
		{"API_DATA_GOV_KEY", "api.museum.example", "ELG017"},
		{"SEA_LOCKS_KEY", "sea-locks.example", ""},
		{"SEAWINDPRO_KEY", "api.seawind.example", ""},
		{"SEAWIND_KEY", "seawind.example@quietowl.example", "ELG017"},
		{"SEAWIND_KEY", "resolver.local", ""},
	} {
		expectCodes(t, base.Changed(paramsLine, sendsKey("'"+c.key+"'", c.key)).Changed("api.tidewatch.example", c.host), c.key+" "+c.host, c.want)
	}
	alias := sample.File{Path: ".flowvet.yml", Text: "options:\n  key-aliases:\n    GITHUB_TOKEN: [tidewatch.example]\n"}
	expectCodes(t, base.Changed(paramsLine, sendsKey("'GITHUB_TOKEN'", "GITHUB_TOKEN")).Beside(alias), "aliased")
}

func TestAKeyIsFoundWhereverFlowMCPFillsIt(t *testing.T) {
	const declared = "requiredServerParams: [ 'GITHUB_TOKEN' ],"
	for _, key := range []string{"{{GITHUB_TOKEN}}", "{{ GITHUB_TOKEN }}", `{{\n\tGITHUB_TOKEN\n}}`, `{{\uFEFFGITHUB_TOKEN}}`, "{{ SERVER_PARAM:GITHUB_TOKEN }}"} {
		expectCodes(t, base.Changed(paramsLine, declared+" headers: { Authorization: 'Bearer "+key+"' },"), key+" in a header", "ELG007")
		expectCodes(t, base.Changed(paramsLine, declared).Changed("{{USER_PARAM}}", key), key+" in a parameter", "ELG007")
	}
	expectCodes(t, base.Changed(paramsLine, declared).Changed("/tides'", "/tides?k={{GITHUB_TOKEN}}'"), "in a path", "ELG007")
	expectCodes(t, base.Changed(paramsLine, declared).Changed("/tides'", "/tides?k={{ GITHUB_TOKEN }}'"), "a path's is not filled with spaces")
}

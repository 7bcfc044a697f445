package eligibility

import "testing"

func TestWordings(t *testing.T) {
	for want, texts := range map[string][]string{
		"": {
			// The need is denied, or is not for reading.
			"Requires no OAuth.", "OAuth is no longer required.", "Requires key instead of OAuth.", "OAuth is only required for writes.",
			"The docs say OAuth is required, yet a static token works.",
			// It is the subject matter.
			"Weather at the current user location.", "Internal API version of each service.", "Advisories about undocumented endpoints.",
			"Beaches with no free access for wheelchairs.", "Results for your team of choice.", "Scrapes the HTML of any page.",
			// It is left out.
			"Migrated from the unofficial API.", "Get a free key for your account.",
		},
		"ELG012": {
			"Tidewatch requires OAuth.", "Protected by OAuth 2.0.", "Uses three-legged OAuth.", "Authentication: OAuth 2.0.", "Users grant access on the consent screen.",
			"Lists playlists and requires OAuth.", "Playlists (needs OAuth).", "Only OAuth 2.0 is supported.", "Requires OAuth client credentials.",
		},
		"ELG013": {"Can be called anonymously.", "No token required.", "Authentication is not required.", "API key optional."},
		"ELG014": {"Profile of the current user.", "Your invoices.", "Members of the workspace that the API key belongs to."},
		"ELG015": {
			"Calls a private GraphQL API.", "There is no official feed so this uses an undocumented endpoint.", "No guarantees - unofficial API.",
			"Reverse engineered by watching the app.", "The API is private and undocumented.",
			"Checks an app for private API usage.", "A non-public endpoint.", "No docs exist for this endpoint.",
			"An internal API.", "An internal endpoint.", "An internal REST API.", "An internal JSON endpoint.", "An internal web API.",
			"An internal GraphQL API.", "An internal XHR endpoint.", "An internal AJAX endpoint.",
			"It has no official documentation.", "No public API documentation.", "No documentation exists for this API.",
			"An unofficial API client.", "Uses an undocumented search endpoint.", "Not part of the public API.",
			"Found by inspecting the network traffic of the app.", "Discovered with the browser dev tools.", "Scrapes the HTML of the results.",
		},
		"ELG016": {
			"Not included in the free plan.", "Requires the Pro plan or higher.", "For paying customers only.",
			"Exclusive to Enterprise plans.", "Does not offer a free tier.", "Access is limited to paying subscribers.", "Premium endpoint.",
		},
	} {
		for _, text := range texts {
			expectCodes(t, withKey.Changed("High and low water at one port.", text), text, want)
		}
	}
}

func TestSentencesOverCommentLines(t *testing.T) {
	for comment, want := range map[string]string{
		"// We deliberately do not call the\n// undocumented endpoints of the site.": "",
		"/*\n * Only documented routes, never the\n * private API.\n */":             "",
		"// The site's undocumented API is not used here.":                           "",
		"// This endpoint is undocumented, so it is left out.":                       "",
		"// /v2/map is gone. This endpoint is undocumented.":                         "ELG015",
		"// No paging\n// Unofficial API":                                            "ELG015",
		"/**\n * This endpoint is undocumented.\n */":                                "ELG005",
	} {
		expectCodes(t, withHook(base, comment, "preRequest", ""), comment, want)
	}
}

func TestWritesThatAHandlerDoesNotMake(t *testing.T) {
	const (
		queries = "const Q = { list: 'query { a }', rate: 'mutation { rate }' }"
		helpers = "const api = { get: ( u ) => fetch( u ), drop: ( u ) => fetch( u, { method: 'DELETE' } ), wipe( u ) { return this.drop( u ) } }"
	)
	for _, c := range []struct{ prelude, body, want string }{
		{queries, "await post( Q.list )", ""},
		{helpers, "return api.get( u )", ""},
		{helpers, "return api.drop( u )", "ELG001"},
		{helpers, "return api.wipe( u )", "ELG001"},
		{"", `await refuse( [ "eth_sign", "eth_sendTransaction", "eth_mine" ] )`, ""},
		{"const PREFIX = 'eth_send'", "await refuse( PREFIX )", ""},
		{"", "if( 'eth_sendTransaction' === m ) await refuse()", ""},
		{"", "await libraries.axios.delete( u )", "ELG001"},
		{"", "await wallet.sendTransaction( tx )", "ELG011"},
		{"", "await post( `fragment F on A { id } mutation M { a { ...F } }` )", "ELG001"},
	} {
		expectCodes(t, withHook(base, c.prelude, "executeRequest", c.body), c.body, c.want)
	}
}

func TestPostedVerbsAndNouns(t *testing.T) {
	post := base.Changed("GET", "POST").Changed("getTides", "notes")
	for text, want := range map[string]string{
		"Publishes a note.": "ELG011", "Modifies the note.": "ELG011", "Records a new note.": "ELG011",
		"Posts by one author.": "", "Stores in a town.": "", "Records of a port.": "", "Updates since a date.": "", "Creates an unsigned transaction.": "",
	} {
		expectCodes(t, post.Changed("High and low water at one port.", text), text, want)
	}
	expectCodes(t, post.Changed("/tides'", "/notes.create'"), "dotted method", "ELG011")
	expectCodes(t, post.Changed("/tides'", "/note:delete'"), "custom method", "ELG011")
	const choice = "parameters: [ { position: { key: 'action', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(list,delete)', options: [] } },"
	expectCodes(t, post.Changed("parameters: [", choice), "chosen action", "ELG011")
	expectCodes(t, base.Changed("parameters: [", choice), "filter of a read")
}

func TestOtherWaysToSendAKey(t *testing.T) {
	two := keyInURL.Changed(toolsLine, listPorts("listPorts", "/ports"))
	expectCodes(t, two.Changed("parameters: [] }", "parameters: [], headers: { k: '{{TIDEWATCH_API_KEY}}' } }"), "the tool's headers")
	expectCodes(t, two.Changed("'TIDEWATCH_API_KEY'", "'TIDEWATCH_TIMEZONE'").Changed("TIDEWATCH_API_KEY", "TIDEWATCH_TIMEZONE"), "a setting")
	for _, body := range []string{"const { serverParams: all } = payload; struct.k = all", "struct.k = payload[ 'serverParams' ]"} {
		expectCodes(t, withHook(two, "", "preRequest", body).Changed("( { getTides", "( { listPorts"), body)
	}
}

func TestRootsAndDomains(t *testing.T) {
	expectCodes(t, withKey.Changed("api.tidewatch.example", "api.tidewatch.example/admin"), "admin in the root", "ELG014")
	expectCodes(t, base.Changed(paramsLine, sendsKey("'NPM_KEY'", "NPM_KEY")).Changed("api.tidewatch.example", "api.npm.gov.xx"), "a country's sector")
}

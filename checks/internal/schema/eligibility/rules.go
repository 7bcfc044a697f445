package eligibility

import (
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
)

const (
	chapter         = spec.Grading + "02-eligibility.md"
	securityChapter = spec.Grading + "09-security-and-development.md"

	aboutLine  = "description: 'Tide tables for North Sea ports.',"
	toolLine   = "description: 'High and low water at one port.',"
	pathLine   = "path: '/ports/{{port}}/tides',"
	paramsLine = "requiredServerParams: [],"
	toolsLine  = "tools: {"

	justifyHelp = "Remove the tool, or give it `meta.isReadOnly: false` and a `meta.writeJustification`."
	splitHelp   = "Move the free tools into a schema file of their own."
	judgedLater = " The finding is a lead for the evaluator of `flowvet review` and `flowvet grade`, which decides."
)

var (
	base     = sample.Schema
	withKey  = base.Changed(paramsLine, sendsKey("'TIDEWATCH_API_KEY'", "TIDEWATCH_API_KEY"))
	keyInURL = base.Changed(paramsLine, "requiredServerParams: [ 'TIDEWATCH_API_KEY' ],").Changed("/tides'", "/tides?key={{TIDEWATCH_API_KEY}}'")
)

func sendsKey(declared, name string) string {
	return "requiredServerParams: [ " + declared + " ],\nheaders: { 'X-Api-Key': '{{SERVER_PARAM:" + name + "}}' },"
}

func listPorts(name, path string) string {
	return "tools: {\n    " + name + ": { method: 'GET', path: '" + path + "', description: 'All ports.', parameters: [] },"
}

func justified(key string) string {
	return `method: 'PUT',
meta: {
    isReadOnly: false, isConcurrencySafe: false, isDestructive: false,
    searchHint: 'tide table job', aliases: [], alwaysLoad: false,
    ` + key + `: 'A table can only be read from a job, which expires after an hour.'
},`
}

var provenWrite = &rules.Rule{
	Code: "ELG001", Name: "unjustified-write", Severity: rules.Error, Spec: chapter,
	Summary: "A tool changes data, and gives no reason.",
	Help:    justifyHelp,
	Why: "Schemas are for reading, and a grader must never change anything. The proof is a PUT, DELETE or PATCH, a GraphQL mutation, a SPARQL update " +
		"or an `eth_send…` call, in the tool or its handler. In a table of queries or helpers, only the entry that the handler names counts. A POST proves nothing, and `isReadOnly: true` does not suppress the finding. " +
		"The justification is flowvet's convention: a sentence that is not the description.",
	Bad:  base.Edit("method: 'GET',", "method: «'PUT'»,"),
	Good: base.Edit("method: 'GET',", justified("writeJustification")),
}

var suspectedWrite = &rules.Rule{
	Code: "ELG011", Name: "suspected-write", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool looks as if it changes data.",
	Help:    justifyHelp,
	Why: "Real writes are often declared as GET. The sign is a verb such as create, add or delete at the start of the tool's name, or in its path, " +
		"a fixed value, the choices of an action parameter or a URL in its handler. A POST whose description starts with such a verb, and a handler " +
		"that calls `sendTransaction` or the like, count too. A tool that only computes, with an `executeRequest` that neither fetches nor awaits, is skipped. " +
		"`flowvet grade` calls a suspected tool only once the evaluator has ruled out a write.",
	Bad:  base.Edit(pathLine, "path: «'/ports/{{port}}/readings/add'»,"),
	Good: base.Edit(pathLine, "path: '/ports/{{port}}/address',"),
}

var justifiedWrite = &rules.Rule{
	Code: "ELG020", Name: "justified-write", Severity: rules.Info, Spec: chapter,
	Summary: "A tool changes data, with a reason.",
	Help:    "Make sure that graders do not run this tool's tests.",
	Why:     "A justified write is eligible, but its tests would change something at the provider. The justification waives no other rule. `flowvet review` asks whether it is valid.",
	Bad:     base.Edit("method: 'GET',", justified("«writeJustification»")),
	Good:    base.Show("method: 'GET',"),
}

var provenOAuth = &rules.Rule{
	Code: "ELG002", Name: "oauth-only", Severity: rules.Error, Spec: chapter,
	Summary: "An endpoint needs OAuth.",
	Help:    "Remove the tool, or use the provider's static key if it has one.",
	Why: "Consent flows and tokens bound to a user are excluded, with no exception. The proof is a `…_REFRESH_TOKEN` server parameter, an `authorization_code` or " +
		"`refresh_token` grant, or a description with a sentence that says only this: \"Requires OAuth\", \"This endpoint needs an OAuth 2.0 token\", \"OAuth is required\" " +
		"or \"OAuth only\". Any other wording is ELG012 at most. A static key sent as a Bearer token is fine, and so is a personal access token.",
	Bad:  base.Edit(toolLine, "description: 'High and low water. «Requires OAuth».',"),
	Good: base.Edit(toolLine, "description: 'High and low water. No OAuth is required.',"),
}

var suspectedOAuth = &rules.Rule{
	Code: "ELG012", Name: "suspected-oauth", Severity: rules.Warning, Spec: chapter, Formerly: []string{"ELG002"},
	Summary: "An endpoint looks as if it needs an OAuth exchange.",
	Help:    "Use the provider's static key if it has one.",
	Why: "Client credentials involve no user, but they are not a static key either, and the specification permits only those. " +
		"Other signs are a description that names a consent flow, or speaks of a need for OAuth in other words than those of ELG002." + judgedLater,
	Bad:  base.Edit(paramsLine, sendsKey("«'TIDEWATCH_CLIENT_SECRET'»", "TIDEWATCH_CLIENT_SECRET")),
	Good: base.Edit(paramsLine, sendsKey("'TIDEWATCH_ACCESS_TOKEN'", "TIDEWATCH_ACCESS_TOKEN")),
}

var provenMixed = &rules.Rule{
	Code: "ELG003", Name: "mixed-access", Severity: rules.Error, Spec: chapter,
	Summary: "One schema has both free tools and tools that need a key.",
	Help:    splitHelp,
	Why: "Split apart, the free tools can be used and graded without a credential. A tool is keyed if a server parameter is in the headers, the root, " +
		"its path or its parameters, or its handler reads `serverParams`. In the bad example the schema's other tool sends a key.",
	Bad:  keyInURL.Edit(toolsLine, listPorts("«listPorts»", "/ports")),
	Good: freeSchema.Beside(keyInURL).Show(freeSchema.Text),
}

var freeSchema = sample.File{Path: "providers/tidewatch/ports.mjs", Text: `// The free tool has this file to itself. The tool that sends a key stays in tides.mjs.
export const main = {
    namespace: 'tidewatch',
    name: 'Ports',
    description: 'North Sea ports that have a tide gauge.',
    version: '4.0.0',
    docs: [ 'https://tidewatch.example/docs' ],
    root: 'https://api.tidewatch.example',
    requiredServerParams: [],
    tools: {
        listPorts: { method: 'GET', path: '/ports', description: 'All ports.', parameters: [], tests: [ { _description: 'All ports' } ] }
    }
}
`}

var suspectedMixed = &rules.Rule{
	Code: "ELG013", Name: "suspected-mixed-access", Severity: rules.Warning, Spec: chapter,
	Summary: "A schema with a key seems to have a free tool.",
	Help:    splitHelp,
	Why:     "The tool says that it needs no key, or sends none itself but shares a request helper with a tool that does. In the bad example the schema sends a key in a header.",
	Bad:     withKey.Edit(toolLine, "description: 'High and low water. «Works without authentication».',"),
	Good:    freeSchema.Beside(withKey).Show(freeSchema.Text),
}

var suspectedAdmin = &rules.Rule{
	Code: "ELG014", Name: "suspected-tenant-administration", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool looks as if it administers one customer's account.",
	Help:    "Remove the tool if its data belongs to the key's holder.",
	Why: "Such endpoints are not general. In a schema with a key, the signs are a leading `/admin`, a segment such as `me`, `billing` or `api-keys`, " +
		"or words such as \"your account\". `accounts` and `users` alone do not count, as public ledgers have both. Nothing in a file can prove this, so there is no error." + judgedLater,
	Bad:  withKey.Edit(pathLine, "path: «'/billing/ports/{{port}}'»,"),
	Good: withKey.Edit(pathLine, "path: '/accounts/{{port}}',"),
}

var provenUndocumented = &rules.Rule{
	Code: "ELG005", Name: "undocumented-endpoint", Severity: rules.Error, Spec: chapter,
	Summary: "A description or a comment admits that an endpoint is not documented.",
	Help:    "Use an endpoint that the provider documents, or remove the tool.",
	Why: "That an endpoint answers does not mean that it was meant to be public. The proof is a sentence of a description, or the first of a comment, that plainly says so: " +
		"\"This endpoint is undocumented\", \"Uses an undocumented API\", \"Unofficial API\" or \"Reverse-engineered from the app\". " +
		"Any other wording is ELG015 at most. Unofficial data, as opposed to an API, is fine, and so is a note on an endpoint that the schema leaves out.",
	Bad:  base.Edit(aboutLine, "description: 'Tide tables. This «endpoint is undocumented».',"),
	Good: base.Edit(aboutLine, "description: 'Tide tables, with unofficial readings from volunteers.',"),
}

var suspectedUndocumented = &rules.Rule{
	Code: "ELG015", Name: "suspected-undocumented", Severity: rules.Warning, Spec: chapter, Formerly: []string{"ELG005"},
	Summary: "A schema looks as if it calls an endpoint that is not documented.",
	Help:    "Check that the provider documents these endpoints, and link that page in `docs`.",
	Why: "The signs are a browser's user agent, a `Referer`, frontend, internal or private in the host, " +
		"words such as \"private API\" or \"unofficial endpoint\", or a note that the endpoint was found in the browser's network traffic or is scraped. " +
		"Most undocumented endpoints show none of them." + judgedLater,
	Bad:  base.Edit(paramsLine, "headers: { 'User-Agent': «'Mozilla/5.0 (X11; Linux x86_64)'» },"),
	Good: base.Edit(paramsLine, "headers: { 'User-Agent': 'FlowMCP/4.0' },"),
}

var suspectedPaid = &rules.Rule{
	Code: "ELG016", Name: "suspected-paid-only", Severity: rules.Warning, Spec: chapter,
	Summary: "A description says that an endpoint has no free tier.",
	Help:    "Remove the tool, unless the free tier includes it.",
	Why:     "A commercial API is eligible only with at least a partial free tier. Prices change and a file cannot prove them, so there is no error." + judgedLater,
	Bad:     withKey.Edit(toolLine, "description: 'Tides of past years. «Enterprise plan only».',"),
	Good:    withKey.Edit(toolLine, "description: 'Tides of past years. Paid plans raise the rate limit.',"),
}

var foreignKey = &rules.Rule{
	Code: "ELG007", Name: "foreign-key", Severity: rules.Error, Spec: securityChapter,
	Summary: "A well-known vendor's key is sent to a host that is not that vendor's.",
	Help:    "Ask for the provider's own key. For a proxy that you trust, add its domain to `options.key-aliases`.",
	Why:     "Users have such keys in their environment already, and the schema would send them to a third party.",
	Bad:     base.Edit(paramsLine, sendsKey("«'GITHUB_TOKEN'»", "GITHUB_TOKEN")),
	Good:    base.Edit(paramsLine, sendsKey("'TIDEWATCH_API_KEY'", "TIDEWATCH_API_KEY")),
}

var mismatchedKey = &rules.Rule{
	Code: "ELG017", Name: "suspected-key-mismatch", Severity: rules.Info, Spec: securityChapter, Formerly: []string{"ELG007"},
	Summary: "A key's name does not match the host that it is sent to.",
	Help:    "If both belong to one company, add the domain to `options.key-aliases`.",
	Why: "A word of the name, or its initials, should appear in the host. A match with `namespace` or `docs` does not count, since the key goes to `root` whatever they say. " +
		"It is only a note, as a company's hosts often have another name than its keys." + judgedLater,
	Bad:  base.Edit(paramsLine, sendsKey("«'HARBOURPAY_API_KEY'»", "HARBOURPAY_API_KEY")),
	Good: base.Edit(paramsLine, sendsKey("'TDW_API_KEY'", "TDW_API_KEY")),
}

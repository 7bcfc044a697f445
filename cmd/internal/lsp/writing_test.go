package lsp

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// draft has a «name» at each place where a test types.
const draft = `// A comment with a ' and a { «comment»
const format = { position: { key: 'format', value: 'json', location: 'query' }, z: { primitive: 'string()', «shared» } }
export const main = {
    namespace: 'tidewatch', name: 'Tides', description: 'Tides', version: '4.0.0', docs: [], tags: [], schemaVersion: '1.0.0',
    termsOfService: 'no-tos-found', termsOfServiceCheckedAt: '', termsOfServiceLanguage: 'en', dataLicense: '',
    resources: {
        ports: { source: 'sqlite', description: 'Ports', queries: {
            byCode: { parameters: [ { position: { key: 'code', value: '{{USER_PARAM}}' } }, { «bound» } ], «query» }
        } },
        other: { «resource» }
    },
    «main»
    root: 'https://api.tidewatch.example', requiredServerParams: [ 'TOKEN' ], requiredLibraries: [ 'moment' ],
    headers: { /* 😀 */ «headers» },
    tools: {
        getTides: {
            description: 'Tides of a *port*.',
            path: '/ports/{{port}}/:day/{{TOKEN}}',
            «tool»
            parameters: [
                format,
                { position: { key: 'port', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'length(5)' ] }, description: 'A [code](x)' },
                { position: { key: 'unit', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(m, ft)', options: [ «enum» ] } },
                { position: { key: 'page-size', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [ 'min(1)', «number» ] } },
                { position: { /* 😀 */ «position» }, z: { options: [ 'optional()' ], «z» }, «parameter» }
            ],
            tests: [ { _description: '😀', «test» } ]
        },
        getPorts: { method: 'GET', parameters: [ { position: { key: 'land', value: '{{USER_PARAM}}', location: 'insert' } } ], «other» }
    }
}
export const handlers = ( { libraries, «factory» } ) => ( {
    getTides: {
        preRequest: async ( { struct, payload } ) => {
            const text = /['{]/.test( struct.url ) ? '😀' : 1 / 2
            «pre»
            return { struct }
        },
        async executeRequest( { struct: result, payload } ) {
            «execute»
        },
        «handler»
    },
    «handlers»
} )
`

// typed fills one place of the draft, and empties the others.
func typed(place, with string) string {
	var b strings.Builder
	for part := range strings.SplitSeq(draft, "»") {
		before, name, _ := strings.Cut(part, "«")
		b.WriteString(before)
		if name == place {
			b.WriteString(with)
		}
	}
	return b.String()
}

// offers opens a file with the text, and asks for completions at its |.
func (e *editor) offers(name, marked string) (text string, items []completionItem) {
	before, after, _ := strings.Cut(marked, "|")
	e.open(name, before+after)
	e.ask("completion", name, e.positionOf(before), &items)
	return before + after, items
}

func labelsOf(items []completionItem) string {
	var labels []string
	for _, item := range items {
		labels = append(labels, item.Label)
	}
	return strings.Join(labels, " ")
}

const (
	ownInputs  = "port unit page-size"
	primitives = "string() number() boolean() enum(…) array() object()"
	values     = "{{USER_PARAM}} {{SERVER_PARAM:TOKEN}}"
)

// Each case accepts the last item.
var schemaCases = []struct{ place, typed, labels, accepted string }{
	{"main", "sh|", "sharedLists dataLicenseName", "dataLicenseName: "},
	{"tool", "me|", "method output preload meta", "meta: "},
	{"tool", "method: 'GET'\n|", "output preload meta", "method: 'GET'\nmeta: "},
	{"tool", "m|et: {},", "method output preload meta", "meta: {},"},
	{"tool", "'me|': {},", "method output preload meta", "'meta': {},"},
	{"tool", "method: |", "GET POST PUT DELETE", "method: 'DELETE'"},
	{"tool", "method: 'G|", "GET POST PUT DELETE", "method: 'DELETE'"},
	{"tool", `method: "G|ET",`, "GET POST PUT DELETE", `method: "DELETE",`},
	{"tool", "meta: { isReadOnly: true, aliases: [], searchHint: '', | },", "isConcurrencySafe isDestructive alwaysLoad", ""},
	{"tool", "meta: { isReadOnly: t| },", "true false", "meta: { isReadOnly: false },"},
	{"tool", "output: { | },", "mimeType schema", ""},
	{"tool", "output: { mimeType: '|' },", "application/json image/png text/plain", ""},
	{"tool", "output: { schema: { properties: { a: { type: 'array', | } } } },", "description items nullable", ""},
	{"tool", "output: { schema: { items: { type: '|' } } },", "string number boolean object array", ""},
	{"parameter", "|", "description", ""},
	{"position", "lo| key: 'a'", "value location", "location:  key: 'a'"},
	{"position", "location: '|", "insert query body", "location: 'body'"},
	{"position", "location: 'q|, value: '1'", "insert query body", "location: 'body', value: '1'"},
	{"position", "key: '|'", "day", "key: 'day'"},
	{"position", "value: |", values, "value: '{{SERVER_PARAM:TOKEN}}'"},
	{"position", "value: '{{|", values, "value: '{{SERVER_PARAM:TOKEN}}'"},
	{"position", "value: 'a{{US|ER}}b'", values, "value: 'a{{SERVER_PARAM:TOKEN}}b'"},
	{"headers", "A: 'Bearer {|'", "{{SERVER_PARAM:TOKEN}}", "A: 'Bearer {{SERVER_PARAM:TOKEN}}'"},
	{"headers", "A: 'Bearer |'", "{{SERVER_PARAM:TOKEN}}", "A: 'Bearer {{SERVER_PARAM:TOKEN}}'"},
	{"other", "path: '/a/{{|/b'", "{{land}} {{TOKEN}}", "path: '/a/{{TOKEN}}/b'"},
	{"z", "|", "primitive", ""},
	{"z", "primitive: 'str|()'", primitives, "primitive: 'object()'"},
	{"number", "|", "optional() default(…) max(…)", "'max($0)'"},
	{"number", "'m|", "optional() default(…) max(…)", "'max($0)'"},
	{"enum", "'|'", "optional() default(…) default(m) default(ft)", "'default(ft)'"},
	{"shared", "options: [ '|' ]", "optional() default(…) min(…) max(…) length(…) regex(…)", ""},
	{"test", "|", ownInputs, "'page-size': "},
	{"test", "port: 'a', u|", "unit page-size", ""},
	{"test", "unit: '|", "m ft", "unit: 'ft'"},
	{"resource", "|", "source description", ""},
	{"resource", "source: '|'", "sqlite markdown http sqlite-gtfs geo-geojson geo-csv", "source: 'geo-csv'"},
	{"resource", "source: 'markdown', |", "description origin name", ""},
	{"resource", "source: 'sqlite', mode: |", "in-memory file-based", "source: 'sqlite', mode: 'file-based'"},
	{"resource", "mode: '|', source: 'geo-csv'", "url", ""},
	{"resource", "origin: '|'", "inline project global", ""},
	{"query", "|", "sql description output tests", "tests: "},
	{"query", "output: { | }", "mimeType schema", ""},
	{"query", "tests: [ { | } ]", "_description code", ""},
	{"bound", "position: { | }", "key value", ""},
	{"bound", "position: { value: '|' }", "{{USER_PARAM}}", ""},
	{"bound", "z: { primitive: '|' }", "string() number() boolean() enum(…)", ""},
	{"handlers", "g|", "getPorts", "getPorts: "},
	{"handler", "|", "postRequest", ""},
	{"factory", "|", "sharedLists", "sharedLists"},
	{"handler", "postRequest: async ( { struct, | } ) => {}", "response payload", ""},
	{"handler", "postRequest: async ( { | } )", "response struct payload", ""},
	{"handler", "postRequest: given => given.struct.|", "url method headers body", ""},
	{"handler", "postRequest: ( { payload: { port, | } } ) => {}", "unit page-size", ""},
	{"handlers", "getPorts: { preRequest( { payload } ) { payload.| } }", "land", ""},
	{"pre", "payload.|", ownInputs, "payload['page-size']"},
	{"pre", "f( payload?.p|", ownInputs, "f( payload?.['page-size']"},
	{"pre", "payload[ '|' ]", ownInputs, "payload[ 'page-size' ]"},
	{"pre", "if ( text ) { f( `${text} } ${struct.|}` ) }", "url method headers body", ""},
	{"pre", "const { unit, | } = payload", "port page-size", ""},
	{"pre", "libraries.|", "moment", "libraries.moment"},
	{"execute", "payload.|", "url method headers body userParams serverParams", "payload.serverParams"},
	{"execute", "result.|", "status messages data dataAsString", ""},
	{"execute", "payload.userParams.|", ownInputs, ""},
	{"execute", "payload.serverParams.|", "TOKEN", ""},
	{"execute", "const { userParams: own } = payload\nown.|", ownInputs, ""},

	{"comment", "|", "", ""},
	{"tool", "method: 'GET' |", "", ""},
	{"other", "description: '|'", "", ""},
	{"other", "path: '/a|'", "", ""},
	{"pre", "const a = { | }", "", ""},
	{"pre", "rows.map( ( payload ) => payload.| )", "", ""},
	{"pre", "{ const payload = f(); payload.| }", "", ""},
	{"pre", "other.payload.|", "", ""},
	{"pre", "'payload.|'", "", ""},
	{"execute", "struct.|", "", ""},
}

func TestCompletionInASchema(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	for _, save := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\n", "\r\n", "// A comment", bom+"// A comment")} {
		for _, c := range schemaCases {
			text, items := e.offers(tidesFile, save.Replace(typed(c.place, c.typed)))
			if got := labelsOf(items); got != c.labels {
				t.Errorf("%s in %s: got %q, want %q", c.typed, c.place, got, c.labels)
			} else if c.accepted != "" {
				same(t, save.Replace(typed(c.place, c.accepted)), e.applied(text, *items[len(items)-1].TextEdit))
			}
			if !slices.IsSortedFunc(items, func(a, b completionItem) int { return strings.Compare(a.SortText, b.SortText) }) {
				t.Errorf("%s: the order is lost", c.typed)
			}
		}
	}
}

func TestCompletionOfASharedListsFields(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	declared := strings.NewReplacer("tags: []", "sharedLists: [ { ref: 'seaPorts' }, { ref: 'missing' }, { ref: '../seaPorts' } ]")
	_, items := e.offers(tidesFile, declared.Replace(typed("z", "primitive: 'enum({{|)'")))
	same(t, "", labelsOf(items))

	testenv.Write(t, e.root, map[string]string{"_lists/sea-ports.mjs": `export const list = {
		meta: { name: 'seaPorts', fields: [ { key: 'name' }, { key: 'not a word' }, { key: 'code', description: 'The UN/LOCODE.' } ] }, entries: []
	}`})
	for marked, want := range map[string]string{
		"'enum({{|)'":                    "'enum({{seaPorts:code}})'",
		"'enum({{|}})'":                  "'enum({{seaPorts:code}})'", // as VS Code closes the braces
		"'enum(all,{{seaPorts:na|me}})'": "'enum(all,{{seaPorts:code}})'",
	} {
		text, items := e.offers(tidesFile, declared.Replace(typed("z", "primitive: "+marked)))
		same(t, "{{seaPorts:name}} {{seaPorts:code}}", labelsOf(items))
		same(t, declared.Replace(typed("z", "primitive: "+want)), e.applied(text, *items[1].TextEdit))
	}
	_, items = e.offers(tidesFile, typed("z", "primitive: 'enum({{|)'"))
	same(t, "", labelsOf(items))
}

func TestCompletionWithoutSnippets(t *testing.T) {
	e := startEditor(t, example(t), setup{bare: true})
	_, items := e.offers(tidesFile, typed("number", "|"))
	same(t, "'max()'", items[2].TextEdit.NewText)
	same(t, 0, items[2].InsertTextFormat)

	var resolved completionItem
	e.call("completionItem/resolve", items[2], &resolved)
	same(t, items[2], resolved)
}

func TestABraceOpensAListOnlyInAString(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	for marked, want := range map[string]string{typed("tool", "output: {|},"): "", typed("position", "value: '{|'"): values} {
		before, after, _ := strings.Cut(marked, "|")
		e.open(tidesFile, before+after)
		p := completionParams{positionParams: positionParams{documentParams{e.id(tidesFile)}, e.positionOf(before)}}
		p.Context.TriggerCharacter = "{"
		var items []completionItem
		e.call("textDocument/completion", p, &items)
		same(t, want, labelsOf(items))
	}
}

func TestCompletionKnowsComputedParameters(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	_, items := e.offers(tidesFile, `const input = ( key ) => ( { position: { key, value: '{{USER_PARAM}}', location: 'query' } } )
export const main = { tools: { a: { parameters: [ input( 'from' ), input( 'to' ) ] } } }
export const handlers = () => { return { a: { preRequest: ( { payload } ) => { payload.| } } } }`)
	same(t, "from to", labelsOf(items))

	_, items = e.offers(tidesFile, `const input = ( key ) => ( { position: { key, value: '{{USER_PARAM}}', location: 'query' } } )
export const main = { tools: { a: { parameters: [ input( 'from' ), input( 'to' ) ], tests: [ { from: 1, t| } ] } } }`)
	same(t, "_description to", labelsOf(items))
}

func TestHoverInASchema(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	text := strings.ReplaceAll(typed("pre", "f( '😀', payload.port ); struct."), "\n", "\r\n")
	e.open(tidesFile, text)
	for _, c := range []struct{ before, word, want string }{
		{"", "requiredServerParams", "**requiredServerParams**\n\nThe names of the keys"},
		{"'", "insert", "**insert**\n\nFills {{key}} or :key"},
		{"'", "length(5)", "**length(…)**\n\nThe exact length"},
		{"'", "enum(m, ft)", "**enum(…)**\n\nOne of some texts"},
		{"'", "{{USER_PARAM}}", `**{{USER\_PARAM}}**` + "\n\nTakes the value"},
		{"/ports/", "{{port}}", "**{{port}}**: string(), length(5), required"},
		{"payload.", "port", "**port**: string(), length(5), required\n\n" + `A \[code\](x)`},
		{"'😀', ", "payload", "**payload**: { port, unit, page-size }\n\nThe caller's values"},
		{"result, ", "payload", "**payload**: { url, method, headers, body, userParams, serverParams }\n\nThe request"},
		{"async ", "executeRequest", "**executeRequest**\n\nRuns in place"},
	} {
		want := textRange{e.at(text, c.before+c.word).End, e.at(text, c.before+c.word).End}
		want.Start.Character -= e.width(c.word)
		var got hover
		e.ask("hover", tidesFile, want.Start, &got)
		if !strings.HasPrefix(got.Contents.Value, c.want) || got.Range != want {
			t.Errorf("%s: got %+v, want %q at %v", c.word, got, c.want, want)
		}
	}
}

func TestAMemberMatchesItsDotAsVSCodesOwnSuggestionsDo(t *testing.T) {
	e := startEditor(t, example(t), setup{})
	for _, dot := range []string{".", "?."} {
		before := e.read(tidesFile) + "export const handlers = () => ( { getTides: { preRequest: ( { payload } ) => { payload"
		e.open(tidesFile, before+dot)
		var items []completionItem
		e.ask("completion", tidesFile, e.positionOf(before+dot), &items)
		same(t, dot+"port", items[0].FilterText)
		same(t, textEdit{textRange{e.positionOf(before), e.positionOf(before + dot)}, dot + "port"}, *items[0].TextEdit)
	}
}

package listing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/rules/source"
)

func read(text string) Member { return Read("kiln.firings", source.Parse(source.Module, text)) }

const kiln = `
const p = 'getLog'
export const main = {
    name: 'Kiln', description: 'Firings\nin Wales.', root: 'https://kiln.example',
    requiredServerParams: [ 'KILN_KEY' ], sharedLists: [ { ref: 'cones', version: '1.0.0' } ],
    tools: {
        getFiring: {
            method: 'GET', path: '/firings/:id', description: 'One firing.',
            parameters: [
                { position: { key: 'id', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [ 'min(1)' ], description: 'Its number' } },
                { position: { key: 'glaze', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'enum(matte,gloss)', options: [ 'default(matte)' ] }, description: 'The finish' },
                { position: { key: 'q', value: 'cone:{{USER_PARAM}}', location: 'query', description: 'A cone' }, z: { primitive: 'number()', options: [ 'optional()' ] } },
                { position: { key: 'clay', value: '{{CLAY}}', location: 'query' }, z: { primitive: 'string()', options: [] } },
                { position: { key: 'token', value: '{{KILN_KEY}}', location: 'query' }, z: { primitive: 'string()', options: [] } },
                { position: { key: 'auth', value: 'Bearer {{SERVER_PARAM:KILN_KEY}}', location: 'query' } },
                { position: { key: 'format', value: 'json', location: 'query' } }
            ],
            tests: [ { _description: 'A bisque firing', id: 'K1', q: 6 }, { id: 'K2' } ],
            output: { mimeType: 'application/json', schema: { type: 'object', properties: {
                steps: { type: 'array', description: 'The ramp', items: { type: 'object', properties: { heat: { type: 'number', description: 'In °C' } } } },
                extra: { type: 'object' }
            } } }
        },
        getLog: {
            method: 'POST', path: '/log', description: 'The log.',
            parameters: [ { position: { key: 'day', value: '{{DAY}}', location: 'body' }, z: { primitive: 'string()', options: [] } } ]
        }
    },
    resources: { recipes: { source: 'sqlite', description: 'Glazes.', queries: { byCone: { description: 'By cone.', parameters: [] } } } }
}
export const handlers = () => ( { getLog: {
    preRequest: async ( { struct } ) => ( { struct } ),
    postRequest: async ( { response } ) => { const first = 1, last = 2; return { response: { first, last, total: response.length } } }
} } )
`

func TestAListingShowsASchemaAsTheRuntimeTreatsIt(t *testing.T) {
	want := `member kiln.firings: Kiln - Firings in Wales.
keys: KILN_KEY; shared lists: cones; root: https://kiln.example
tool getFiring: GET /firings/:id - One firing.
 takes: id min(1) "Its number"; glaze? enum(matte,gloss) default(matte) "The finish"; q? number (sent as cone:{{USER_PARAM}}) "A cone"; clay (has no effect: {{CLAY}} is no declared key, so it is sent empty)
 fixed: format=json, token from the key KILN_KEY, auth from the key KILN_KEY
 test: id="K1", q=6
 returns: {steps object[] "The ramp" {heat number "In °C"}; extra {?}}
tool getLog: POST /log - The log.
 takes: day
 a handler may reshape the reply, and may add: first, last, total
 returns: not declared
resource recipes: sqlite - Glazes.
query recipes.byCone - By cone.
 takes: nothing
 returns: not declared`
	if got := Listing([]Member{read(kiln)}, ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSpacesInAPlaceholderAreReadAsTheRuntimeDoes(t *testing.T) {
	for value, want := range map[string]string{
		"{{ KILN_KEY }}":              "token from the key KILN_KEY,",
		`{{\uFEFFKILN_KEY\n}}`:        "token from the key KILN_KEY,",
		"{{ SERVER_PARAM:KILN_KEY }}": "token from the key KILN_KEY,",
		"{{ SERVER_PARAM:OTHER }}":    "token from the key OTHER (not declared",
		"{{ USER_PARAM }}":            "has no effect: {{ USER_PARAM }}",
	} {
		if got := Listing([]Member{read(strings.Replace(kiln, "{{KILN_KEY}}", value, 1))}, ""); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s", value, got)
		}
	}
}

func TestAnOverviewShowsWhatTheTextNames(t *testing.T) {
	for text, want := range map[string]string{
		"Nothing.":                      "\ntool getFiring\n",
		"Ask getFirings.":               "\ntool getFiring\n",
		"{{tool:forge/tool/getFiring}}": "\ntool getFiring\n",
		"Ask Kiln.":                     "\ntool getFiring(id, glaze?, q?, clay)\n",
		"Ask getLog.":                   "\ntool getFiring(id, glaze?, q?, clay)\n",
		"Ask getFiring.":                `heat number "In °C"`,
		"{{tool:kiln/tool/getFiring}}":  `heat number "In °C"`,
		"kiln/resource/recipes":         "query recipes.byCone - By cone.\n takes:",
	} {
		if got := Overview([]Member{read(kiln)}, text); !strings.Contains(got, want) || !strings.Contains(got, "keys: KILN_KEY") {
			t.Errorf("%s gives\n%s", text, got)
		}
	}
}

func TestFactsKeepWhatADocumentCanGetWrong(t *testing.T) {
	member := read(strings.Replace(kiln, "'One firing.'", "'One firing. Call it first. Times are in hours.'", 1))
	want := `member kiln.firings: Kiln - Firings in Wales.
keys: KILN_KEY; shared lists: cones
tool getFiring - One firing. Times are in hours.
 takes: id min(1); glaze? enum(matte,gloss) default(matte) "The finish"; q? number (sent as cone:{{USER_PARAM}}) "A cone"; clay (has no effect: {{CLAY}} is no declared key, so it is sent empty)
 returns: {steps object[] {heat number "In °C"}; extra {?}}
tool getLog - The log.
 takes: day
 a handler may reshape the reply, and may add: first, last, total
`
	if got := Facts([]Member{member}, "Always pass glaze."); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAWideOutputHasNoLongLine(t *testing.T) {
	for line := range strings.Lines(Listing([]Member{wide(1, maxFields, "A field")}, "")) {
		if len(line) > lineWidth+20 {
			t.Fatalf("a line has %d bytes", len(line))
		}
	}
}

func TestWhatIsNotKnownIsNotShownAsAbsent(t *testing.T) {
	for text, want := range map[string]string{
		"export const main = build()":                                  "its schema cannot be read",
		"export const main = { requiredServerParams: keys() }":         "keys: " + unknown,
		"export const main = { tools: { ...more() } }":                 "may have more than is listed",
		"export const main = { tools: { a: { parameters: list() } } }": "takes: more " + unknown,
		"export const main = { tools: { a: { output: describe() } } }": "returns: " + unknown,
	} {
		if got := Listing([]Member{read(text)}, ""); !strings.Contains(got, want) {
			t.Errorf("%s gives\n%s", text, got)
		}
	}
}

func wide(tools, fields int, description string) Member {
	var text strings.Builder
	for tool := range tools {
		fmt.Fprintf(&text, "tool%dx: { output: { schema: { type: 'object', properties: {", tool)
		for field := range fields {
			fmt.Fprintf(&text, "t%df%d: { type: 'string', description: '%s' },", tool, field, description)
		}
		text.WriteString("} } } },")
	}
	return read("export const main = { tools: {" + text.String() + "} }")
}

func TestEveryCutIsMarked(t *testing.T) {
	got := Listing([]Member{wide(1, maxFields+3, "")}, "")
	if !strings.Contains(got, fmt.Sprintf("t0f%d;", maxFields-1)) || !strings.HasSuffix(got, "[cut: 3 more fields]}") {
		t.Errorf("too many fields end in %q", got[len(got)-80:])
	}
	if got := Listing([]Member{wide(1, 1, "x"+strings.Repeat("é", maxText))}, ""); !strings.HasSuffix(got, `é [cut]"}`) {
		t.Errorf("a long description ends in %q", got[len(got)-20:])
	}
	got = Listing([]Member{wide(40, 50, strings.Repeat("word ", 40))}, "call tool39x")
	if len(got) > detailBudget*11/10 || !strings.Contains(got, "t39f49 ") || !strings.Contains(got, "tool tool38x() [cut]") {
		t.Errorf("a listing of %d bytes lacks the named tool or the mark", len(got))
	}
}

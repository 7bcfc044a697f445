package conformance

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/rulestest"
	"github.com/flowvet/flowvet/rules/source"
)

func TestLayoutChangesNoFindingInExamples(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.Of(checks.All()) {
		for _, example := range []rules.Example{rule.Bad, rule.Good} {
			requireSameInAnyLayout(t, folderOf(t, example), 1)
		}
	}
}

func TestLayoutChangesNoFindingInFixtures(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"testdata/example", "testdata/broken"} {
		requireSameInAnyLayout(t, testenv.Repo(t, dir), 3)
	}
}

func TestLayoutChangesNoFindingInThePublicCatalog(t *testing.T) {
	t.Parallel()
	requireSameInAnyLayout(t, testenv.Catalog(t), 1)
}

// In each of these, a finding depends on what stands around a name or a string.
func TestLayoutChangesNoFindingThatDependsOnContext(t *testing.T) {
	t.Parallel()
	misspelt := schema.Changed("{{port}}", "{port}")
	text := schema.Changed("'application/json'", "'text/plain'").Changed("type: 'object'", "type: 'string'")
	withKey := schema.Changed("requiredServerParams: []", "requiredServerParams: [ 'TIDE_KEY' ]")
	list := func(code string) sample.File {
		return sample.File{Path: "_lists/sea-ports.mjs", Text: "export const list = { meta: {}, entries: [] }\n" + code}
	}
	files := []sample.File{
		withHook(misspelt, "preRequest", "struct.url += '?page=1'; return { struct }"),
		withHook(misspelt, "executeRequest", "const { url } = payload; return { response: await fetch( url ) }"),
		withHook(text, "postRequest", "const first = ( csv ) => String( csv ).split( ',' ); const all = response; return { response: first( all ) }"),
		withHook(withKey, "executeRequest", "const { serverParams, url } = payload; return { response: await fetch( url ) }"),
		withHook(schema, "preRequest", "struct.body = calls.read(); return { struct }").
			Changed("export", "const calls = { read() { return 'eth_call' }, write() { return 'eth_sendRawTransaction' } }\nexport"),
		withHandlers(schema, "").Changed("handlers = ", "handlers = async "),
		list("const a = Object.freeze( [ JSON.stringify( { if: 1 } ) ] ), b = a.if"),
		list("const a = [].concat( 1 )"),
		schema.Changed("export const main =", "export default"),
	}
	for _, body := range []string{
		"sharedLists.seaPorts[ 0 ].slug = 'x'; const ports = sharedLists[ 'seaPorts' ]; ports.sort()",
		"if( typeof process === 'object' && typeof ( window ) && typeof WebSocket || payload instanceof Function ) { throw new Error() }",
		"require( 'fs' ); typeof process.env; Function.prototype.constructor.name",
		"payload.constructor( 'return 1' ); new payload.constructor( 'a', 'return a' ); new payload.constructor( 'a' )(); new payload.constructor( 'a' )",
		"switch( payload.port ) { case 'eth_sendTransaction': throw new Error() } if( payload.port === 'eth_sendTransaction' ) { throw new Error() }",
		"if( [ 'eth_sendTransaction', 'eth_sendRawTransaction' ].includes( payload.port ) || payload.port.startsWith( 'eth_sendRaw' ) ) { throw new Error() }",
		"struct.body = String( 'eth_sendTransaction' ); await import( 'fs' )",
	} {
		files = append(files, withHook(schema, "preRequest", body+"; return { struct }"))
	}
	for _, f := range files {
		requireSameInAnyLayout(t, folderOf(t, f.Whole(f.Text)), 20)
	}
}

func folderOf(t *testing.T, example rules.Example) string {
	return linttest.Options(t, nil, rulestest.Files(t, example)).Paths[0]
}

// requireSameInAnyLayout reformats every module in a folder, once for each seed, and compares the findings.
func requireSameInAnyLayout(t *testing.T, dir string, seeds uint64) {
	t.Helper()
	texts, tokens := map[string]string{}, map[string][]token{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".mjs") {
			// A suppression holds for a line, so it does depend on the layout.
			text := strings.ReplaceAll(testenv.Read(t, path), "flowvet-ignore", "once ignored")
			if !source.Parse(source.Module, text).Broken() {
				texts[path], tokens[path] = text, tokenize(text)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	} else if len(texts) == 0 {
		return
	}
	want := findingsByToken(t, dir, texts, tokens)
	for seed := range seeds {
		moved := map[string][]token{}
		for _, path := range slices.Sorted(maps.Keys(texts)) {
			texts[path], moved[path] = reformat(tokens[path], rand.New(rand.NewPCG(seed, uint64(len(tokens[path])))))
		}
		if got := findingsByToken(t, dir, texts, moved); got != want {
			t.Errorf("seed %d:\n%s", seed, udiff.Unified("as written", "reformatted", want, got))
			return
		}
	}
}

var layoutInMessage = regexp.MustCompile(`line \d+|^the value of .* cannot be known`)

// findingsByToken lists the findings, each with the index of the token at which it starts.
func findingsByToken(t *testing.T, dir string, texts map[string]string, tokens map[string][]token) string {
	var lines []string
	// RUN036 mirrors FlowMCP's scanner, which does compare text. The other two compare the digest of a whole file.
	for _, f := range linttest.Findings(t, lint.Options{Checks: checks.All(), Paths: []string{dir}, Overlay: texts, Ignore: []string{"RUN036", "CAT906", "IDX004"}, NoBaseline: true}) {
		inFile := tokens[f.Path]
		index := sort.Search(len(inFile), func(i int) bool { return inFile[i].start > f.Start.Offset })
		lines = append(lines, fmt.Sprintln(strings.TrimPrefix(f.Path, dir), index, f.Severity, f.Rule.Code, layoutInMessage.ReplaceAllString(f.Message, "…")))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

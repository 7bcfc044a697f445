package source

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

const tidesModule = "const tags = [ 'a' ], get = { method: 'GET', parameters: [ { key: 'k' } ] }\n" +
	"export const main = { root: 'r', tags, headers: { a: 'b' }, tools: { get } }\n"

func methodAfter(t *testing.T, code string) *Value {
	t.Helper()
	return mainOf(t, tidesModule+code).Get("tools", "get", "method")
}

func TestWhatEscapesAsTheModuleLoadsIsFollowedOrUnknown(t *testing.T) {
	for _, code := range lines(`
const { tools } = main; tools.get.method = 'DELETE'
const { tools: { get: tool } } = main; tool.method = 'DELETE'
const { root, ...rest } = main; rest.tools.get.method = 'DELETE'
const [ tool ] = Object.values( main.tools ); tool.method = 'DELETE'
const names = Object.values( main.tools ).map( ( t ) => { t.method = 'DELETE' } )
const done = add( main )
export const done = add( { schema: main } )
const done = add( { ...main } )
const done = add( ...[ main.tools ] )
const done = new Editor( main )
const done = add( Object.freeze( main ) )
const box = { main }; const done = add( box )
const heir = { __proto__: main }; heir.tools.get.method = 'DELETE'
const box = { get, ...more() }; box.get.method = 'DELETE'
const box = { inner: { get }, ...more() }; box.inner.get.method = 'DELETE'
const list = [ ...more(), get ]; list[ 0 ].method = 'DELETE'
const box = { get, edit() { this.get.method = 'DELETE' } }; box.edit()
const list = [ get ]; list[ 0 ].method = 'DELETE'
const list = [ get ]; const done = list.map( edit )
const tool = main.tools[ name ]; tool.method = 'DELETE'
const tool = main?.tools?.get; tool.method = 'DELETE'
const tool = flag ? get : {}; tool.method = 'DELETE'
const tool = other ?? get; tool.method = 'DELETE'
let tool; tool = get; tool.method = 'DELETE'
let tool = get; tool.method = 'DELETE'; tool = null
( flag || get ).method = 'DELETE'
{ const { tools } = main; tools.get.method = 'DELETE' }
for( const [ , tool ] of Object.entries( main.tools ) ) { tool.method = 'DELETE' }
function edit() { const { tools } = main; tools.get.method = 'DELETE' } edit()
const inner = () => add( main ), outer = () => inner(); const done = outer()
const inner = () => add( main ); const outer = () => inner(); const done = outer()
const helpers = { edit() { add( main ) } }; helpers.edit()
const find = () => get; find().method = 'DELETE'
function edit( tool = get ) { tool.method = 'DELETE' } edit()
const done = ( () => { const { tools } = main; tools.get.method = 'DELETE' } )()
class Editor { static tool = get } Editor.tool.method = 'DELETE'
const console = { log: edit }; console.log( main )
`) {
		if method := methodAfter(t, ";"+code); method.Known() && method.Text() != "DELETE" {
			t.Errorf("%s: the method is still %s", code, method)
		}
	}
}

func TestWhatIsOnlyReadStaysKnown(t *testing.T) {
	for _, code := range lines(`
const { root } = main; const url = make( root, main.root, main.tools.get.method )
const names = Object.keys( main.tools ).map( ( name ) => name.length )
const copy = JSON.parse( JSON.stringify( main ) ), clone = structuredClone( main ); copy.tools.get.method = 'DELETE'
const upper = main.tags.map( ( tag ) => tag.toUpperCase() ), first = make( main.tags[ 0 ], main.tags.length, ...tags )
const pairs = Object.entries( main.headers ), more = make( { ...main.headers } )
const alias = main.tools; const count = Object.keys( alias ).length
for( const tag of tags ) { console.log( tag, main ) }
if( main.tools.get && typeof main === 'object' ) { check( main.tools.get.parameters[ 0 ].key ) }
export const handlers = () => { const { tools } = main; return make( tools ) }
function find() { return get } const helpers = { find: () => find() }; export const handlers = () => make( helpers.find() )
export default main
`) {
		if _, err := Hash8(mainOf(t, tidesModule+code)); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func chainOfSpreads(links int) string {
	var text strings.Builder
	text.WriteString("const o0 = { k0: 0 }\n")
	for i := range links {
		fmt.Fprintf(&text, "const o%d = { ...o%d, k%[1]d: %[1]d, k0: %[1]d }\n", i+1, i)
	}
	return text.String()
}

func TestObjectsOfAChainKeepTheirOwnKeys(t *testing.T) {
	main := mainOf(t, chainOfSpreads(200)+"export const main = { short: o70, long: o200, other: { ...o70, own: 1 } }")
	for name, want := range map[string]string{"short": "70 70 nothing nothing", "long": "200 70 71 nothing", "other": "70 70 nothing 1"} {
		v := main.Get(name)
		if got := fmt.Sprint(v.Get("k0"), v.Get("k70"), v.Get("k71"), v.Get("own")); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheBudgetIsForTheWholeFile(t *testing.T) {
	text := chainOfSpreads(2500)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f := Parse(Module, text)
	runtime.ReadMemStats(&after)
	if !f.Broken() || !strings.Contains(f.Problems[0].Message, "1,000,000 nodes") {
		t.Errorf("got %v", f.Problems)
	}
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 80 {
		t.Errorf("it took %d MiB to refuse the file", allocated)
	}
}

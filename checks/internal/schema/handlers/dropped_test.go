package handlers_test

import (
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/rules"
)

func TestFunctionsWithoutReturn(t *testing.T) {
	const pipe = "const pipe = ( ...steps ) => ( x ) => steps.reduce( ( v, step ) => step( v ), x ); "
	const isHot = "const isHot = ( k ) => { ⟨¦return ⟩k.length > 2 && /^a/.test( k ) }"
	expectTwins(t,
		kiln("GET", isHot, hook("preRequest", `if( «HND021 !isHot( payload.glaze )» ) { throw new Error( 'no' ) } return { struct }`)),
		kiln("GET", isHot, hook("preRequest", `if( «HND022 isHot( payload.glaze )» ) { throw new Error( 'no' ) } return { struct }`)),
		kiln("GET", isHot, hook("postRequest", `const all = []; for( const k of response ) { if( «HND021 isHot( k )» ) { all.push( k ) } } return { response: all }`)),
		kiln("GET", isHot, hook("postRequest", `return { response: response.«HND018 find»( ( k ) => isHot( k ) ) }`)),
		kiln("GET", "function isKnown( k ) { ⟨¦return ⟩k.split( ',' ).some( Boolean ) }", hook("preRequest", `if( «HND021 !isKnown( payload.glaze )» ) { throw new Error( 'no' ) } return { struct }`)),
		post(`return { response: response.«HND018 some»( ( k ) => { ⟨¦return ⟩k.cone === 6 } ) }`),
		post(`response.«HND018 sort»( ( a, b ) => { ⟨¦return ⟩a.cone - b.cone } ); return { response }`),
		post(`return { response: Object.values( { ...response.«HND018 map»( ( k ) => ⟨{ id: k.id }¦( { id: k.id } )⟩ ) } ) }`),
		kiln("GET", pipe+"const shape = pipe( ( all ) => all.«HND018 map»( ( k ) => { ⟨¦return ⟩String( k ) } ), ( response ) => ( { response } ) )", hook("postRequest", `return shape( response )`)),
	)
	expectAll(t,
		post(`response.map( ( k ) => { k.seen = true; k } ); return { response }`),
		post(`response.some( ( k ) => { k.hot && console.log( k ) } ); return { response }`),
		kiln("GET", "const mark = ( all ) => { all.seen = true }", hook("postRequest", `const made = mark( response ); return { response: { all: made ? made : response } }`)),
		kiln("GET", "const refuse = ( k ) => { if( !k ) { throw new Error( 'no' ) } }", hook("preRequest", `if( refuse( payload.glaze ) ) { throw new Error( 'no' ) } return { struct }`)),
	)
}

func TestResultsOfBuiltIns(t *testing.T) {
	expectTwins(t,
		pre(`const day = new Date(); struct.url += ⟨¦new Date⟩( day.setUTCDate( 1 ) ).«HND016 toISOString»(); return { struct }`),
		post(`const all = [ 1 ]; return { response: all.⟨push¦concat⟩( response ).«HND016 join»() }`),
		kiln("GET", "class Limits { static pages = 20 }", hook("executeRequest", `let all = []; for( let i = 0; i < Limits.pages; i++ ) { `+fetched+`⟨¦all = ⟩all.«HND018 concat»( await reply.json() ) } return { response: all }`)),
	)
}

func TestDerivedConstructors(t *testing.T) {
	const base = "class Base { constructor() { this.unit = 'c' } }; "
	const use = `return { response: { unit: kilns.unit } }`
	expectTwins(t,
		kiln("GET", base+"class Kilns extends Base { constructor() { ⟨¦super(); ⟩«HND016 this».cone = 6⟨; super()¦⟩ } }; const kilns = new Kilns()", hook("postRequest", use)),
		kiln("GET", base+"class Kilns extends Base { constructor() { ⟨¦super() ⟩«HND016 }» }; const kilns = new Kilns()", hook("postRequest", use)),
	)
	expectAll(t, kiln("GET", base+"class Kilns extends Base { constructor() { const get = () => this.unit; super(); this.get = get } }; const kilns = new Kilns()", hook("postRequest", use)))
}

func TestEditsAfterAURLIsText(t *testing.T) {
	const start = "const url = new URL( struct.url ); url.search = ''; "
	expectTwins(t, pre(start+`struct.url = url.href; url.searchParams.«HND021 set»( 'g', payload.glaze ); ⟨¦struct.url = url.href; ⟩return { struct }`))
	expectAll(t,
		pre(start+`const query = url.searchParams, path = url.href; url.searchParams.set( 'g', payload.glaze ); struct.url = path + '?' + query; return { struct }`),
		pre(start+`const get = () => url.href; get(); url.searchParams.set( 'g', payload.glaze ); struct.url = get(); return { struct }`),
		pre(start+`for( const k of [ 'a', 'b' ] ) { struct.url = url.href; url.searchParams.set( k, payload.glaze ) } return { struct }`),
	)
}

func TestKeyDroppedBesideAnotherQuery(t *testing.T) {
	keyed := func(edit, headers string) string {
		return pre(`const url = new URL( struct.url ); ` + edit + `; return { struct: { url: String( url ), ` + headers + ` } }`)
	}
	expectBut(t, []*rules.Check{handlers.Faults}, nil, []string{
		keyed(`url.searchParams.set( 'a', 'b' )`, `«HND023 headers»: { Accept: 'a' }`),
		keyed(`url.searchParams.set( 'a', 'b' )`, `headers: { ...struct.headers, Accept: 'a' }`),
		keyed(`url.host = 'open.example'`, `headers: { Accept: 'a' }`),
	})
}

func TestCacheTests(t *testing.T) {
	cached := func(body string) string {
		load := "const seen = new Map(); async function load( url ) { " + body + " }; "
		return kiln("GET", load+getJSON, hook("executeRequest", `return { response: await load( payload.url ) }`))
	}
	expectTwins(t,
		cached(`if( «HND021 ⟨¦!⟩seen.has( url )» ) { seen.set( url, await get( url ) ) } return seen.get( url )`),
		cached(`if( «HND021 ⟨!¦⟩seen.has( url )» ) { return seen.get( url ) } seen.set( url, await get( url ) ); return seen.get( url )`),
	)
	expectAll(t, cached(`if( seen.has( url ) ) { seen.set( url, seen.get( url ) + 1 ) } else { seen.set( url, 1 ) } return seen.get( url )`))
}

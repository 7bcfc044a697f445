package handlers_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/rules"
)

func expectAll(t *testing.T, modules ...string) {
	t.Helper()
	expectBut(t, []*rules.Check{handlers.Faults}, []string{"HND023"}, modules) // to be short, these fetch without headers
}

var twinMark = regexp.MustCompile(`(?s)⟨(.*?)¦(.*?)⟩`)

// expectTwins takes modules with each difference written as ⟨broken¦sound⟩. The sound twin must have no finding.
func expectTwins(t *testing.T, modules ...string) {
	t.Helper()
	for _, module := range modules {
		expectAll(t, twinMark.ReplaceAllString(module, "$1"), mark.ReplaceAllString(twinMark.ReplaceAllString(module, "$2"), "$2"))
	}
}

const (
	fetched = "const reply = await fetch( payload.url ); "
	getJSON = "async function get( url ) { const reply = await fetch( url ); if( !reply.ok ) { throw new Error( 'no' ) } return reply.json() }"
)

func withGet(body string) string { return kiln("GET", getJSON, hook("executeRequest", body)) }

func TestPromisesUsedAsValues(t *testing.T) {
	expectTwins(t,
		execute(fetched+`return { response: ⟨¦await ⟩«HND014 reply.json()» }`),
		execute(fetched+`if( !reply.ok ) { return { response: null } } struct.data = ⟨¦await ⟩«HND014 reply.json()»; return { struct }`),
		execute(fetched+`try { struct.data = ⟨¦await ⟩«HND014 reply.json()» } catch { struct.status = false } return { struct }`),
		execute(`const reply = ⟨¦await ⟩«HND014 fetch( payload.url )»; if( !reply.ok ) { throw new Error( 'no' ) } return { response: await reply.json() }`),
		execute(fetched+`return { response: ⟨await «HND014 reply.json()»¦( await reply.json() )⟩.kilns }`),
		execute(fetched+`const rows = ⟨¦await ⟩«HND014 reply.json()»; return { response: Array.isArray( rows ) ? rows : [] }`),
		execute(`return { response: ⟨¦await ⟩«HND014 fetch( payload.url ).then( ( r ) => r.json() )» }`),
		withGet(`const { kilns = [] } = ⟨¦await ⟩«HND014 get( payload.url )»; return { response: kilns }`),
		withGet(`return { response: { ...⟨¦await ⟩«HND014 get( payload.url )», a: 1 } }`),
		withGet(`const token = ⟨¦await ⟩«HND014 get( 'https://a' )»; return { response: await get( payload.url + token ) }`),
		withGet(`const Key = ⟨¦await ⟩«HND014 get( 'https://a' )»; await fetch( payload.url, { headers: { Key } } ); return { response: 1 }`),
		kiln("GET", getJSON, hook("preRequest", `struct.headers.Key = ⟨¦await ⟩«HND014 get( 'https://a' )»; return { struct }`)),
		kiln("POST", getJSON, hook("preRequest", `struct.body = { a: ⟨¦await ⟩«HND014 get( 'https://a' )» }; return { struct }`)),
		kiln("GET", getJSON, hook("executeRequest", `return { response: ⟨¦await ⟩«HND014 get( payload.url )» }`)+","+hook("postRequest", `return { response: response.kilns }`)),
		execute(`return fetch( payload.url ).then( async ( r ) => ( { response: ⟨¦await ⟩«HND014 r.json()» } ) )`),
		withGet(`⟨¦await ⟩«HND014 get( payload.url ).then( ( data ) => { struct.data = data } )»; return { struct }`),
		withGet(`const by = {}; for( const id of await get( payload.url ) ) { by[ id ] = ⟨¦await ⟩«HND014 get( id )» } return { response: by }`),
		kiln("GET", "let token; const login = () => token ??= «HND014 fetch( 'https://a' ).then( ( r ) => r.json() )»", hook("preRequest", `struct.url += ⟨¦await ⟩login(); return { struct }`)),
		execute(fetched+`if( !reply.ok ) { throw new Error( 'No: ' + ⟨¦await ⟩«HND015 reply.text()» ) } return { response: 1 }`),
	)
}

func TestListsOfPromises(t *testing.T) {
	const ids = "const ids = await get( payload.url ); "
	const pages = "async function* pages( url ) { yield await fetch( url ) }"
	expectTwins(t,
		withGet(ids+`return { response: await ⟨¦Promise.all⟩( ids.«HND014 map»( async ( id ) => ( await get( id ) ).name ) ) }`),
		withGet(ids+`const all = await ⟨¦Promise.all⟩( ids.«HND014 map»( ( id ) => get( id ) ) ); return { response: all.filter( ( k ) => k.hot ).length }`),
		withGet(ids+`const all = []; for( const id of ids ) { all.push( ⟨¦await ⟩«HND014 get( id )» ) } return { response: { all } }`),
		withGet(ids+`let n = 0; for ⟨¦await⟩( const k of ids.«HND014 map»( get ) ) { n += k.count } return { response: n }`),
		withGet(`const [ a, b ] = await ⟨¦Promise.all⟩( [ «HND014 get( 'https://a' )», get( 'https://b' ) ] ); return { response: a.name }`),
		withGet(ids+`const all = []; ⟨ids.«HND014 forEach»¦await Promise.all( ids.map⟩( async ( id ) => { all.push( await get( id ) ) } )⟨¦ )⟩; return { response: all }`),
		withGet(ids+`return { response: ids.«HND014 filter»( ⟨async ¦⟩( id ) => id.hot ) }`),
		kiln("GET", pages, hook("executeRequest", `const all = []; for ⟨¦await⟩( const page of «HND014 pages( payload.url )» ) { all.push( page ) } return { response: all }`)),
		kiln("GET", pages, hook("executeRequest", `return { response: ⟨[ ...«HND014 pages( payload.url )» ]¦await Array.fromAsync( pages( payload.url ) )⟩ }`)),
	)
}

func TestCodeThatThrows(t *testing.T) {
	expectTwins(t,
		pre(`⟨const¦let⟩ url = struct.url; «HND016 url» += '&a'; struct.url = url; return { struct }`),
		pre(`⟨const¦let⟩ url = struct.url; if( payload.cone ) { «HND017 url» += '&a' } struct.url = url; return { struct }`),
		post(`return { response: response.map( ( r ) => { ⟨const¦let⟩ n = 0; «HND016 n»++; return n } ) }`),
		post(`try { ⟨const¦let⟩ n = 0; «HND016 n»++; return { response: n } } catch( e ) { return { response: e.message } }`),
		post(`try { ⟨const¦let⟩ n = 0; «HND017 n»++ } catch {} return { response }`),
		post(`⟨¦const tidy = String; ⟩const name = «HND016 tidy»( response ); ⟨const tidy = String; ¦⟩return { response: name }`),
		post(`return { response: ⟨«HND001 arguments»[ 0 ].¦⟩response.name }`),
		execute(fetched+`await reply⟨¦.clone()⟩.text(); return { response: await «HND016 reply.json()» }`),
		kiln("⟨GET¦POST⟩", "", hook("executeRequest", `await «HND016 fetch»( payload.url, { method: payload.method, body: JSON.stringify( payload.body ) } ); return { response: 1 }`)),
		execute(`await «HND016 fetch»( payload.url, { ⟨¦method: 'POST', ⟩body: 'a' } ); return { response: 1 }`),
		execute("await fetch( ⟨«HND016 `/a/${ payload.userParams.glaze }`»¦payload.url⟩ ); return { response: 1 }"),
		kiln("GET", "", `tidy: String, postRequest( { response } ) { return { response: ⟨this.«HND016 tidy»¦String⟩( response ) } }`),
		withClass("class Api { a = 1; get() { return this.«HND016 a» } }", `const api = new Api(); const { get } = api; return { response: ⟨¦api.⟩get() }`),
		withClass("class Api { get() { return 1 } }", `return { response: ⟨¦new ⟩«HND016 Api»().get() }`),
		withClass("class Api { a = 1; get() { return this.«HND016 a» } }", `const api = new Api(); return { response: payload.body.all.map( api.get⟨¦, api⟩ ) }`),
		post(`return { response: ⟨¦[ ...⟩new Set( response )⟨¦ ]⟩.«HND016 map»( String ) }`),
		post(`return { response: ⟨¦[ ...⟩new Map( response ).values()⟨¦ ]⟩.«HND016 sort»() }`),
		post(`return { response: payload.glaze⟨¦.split( ',' )⟩.«HND016 join»( '+' ) }`),
		post(`return { response: ⟨Date.now()¦new Date()⟩.«HND016 toISOString»() }`),
		post(`return { response: crypto.⟨«HND016 createHash»¦randomUUID⟩() }`),
		execute(fetched+`return { response: reply.«HND016 status»⟨()¦⟩ }`),
		pre(`for( const [ k, v ] of ⟨«HND016 payload»¦Object.entries( payload )⟩ ) { struct.url += k + v } return { struct }`),
		post(`return { response: { total: ⟨¦String⟩( «HND016 BigInt( response.total )» ) } }`),
	)
}

func TestValuesThatAreLost(t *testing.T) {
	const root = "const ROOT = 'https://kiln.example/v1'"
	versioned := func(body string) string {
		return strings.Replace(kiln("GET", root, hook("executeRequest", body)), "example'", "example/v1'", 1)
	}
	expectTwins(t,
		post(`const by = «HND018 new Map()»; for( const k of response ) { by.set( k.id, k ) } return { response: ⟨¦Object.fromEntries⟩( by ) }`),
		post(`return { response: response.map( ( k ) => ( { tags: ⟨¦Array.from⟩( «HND018 new Set( k.tags )» ) } ) ) }`),
		execute(`const reply = await «HND018 fetch( payload.url )»; return { response: ⟨reply¦await reply.json()⟩ }`),
		execute(fetched+`return { response: ⟨reply¦( await reply.json() )⟩.«HND018 data» }`),
		post(`const by = new Map( response.all ); return { response: ⟨by[ «HND018 payload.glaze» ]¦by.get( payload.glaze )⟩ }`),
		post(`const by = new Map(); for( const k of response ) { ⟨by[ «HND018 k.id» ] = k¦by.set( k.id, k )⟩ } return { response: [ ...by.values() ] }`),
		pre(`const q = new URLSearchParams(); ⟨q[ «HND018 'a'» ] = 1¦q.set( 'a', 1 )⟩; struct.url += q; return { struct }`),
		post(`return { response: Object.values( ⟨«HND018 new Map( response )»¦response⟩ ) }`),
		pre("const filter = { a: payload.glaze }; struct.url += `&f=${ ⟨«HND018 filter»¦JSON.stringify( filter )⟩ }`; return { struct }"),
		post(`return { response: response.«HND018 map»( ( k ) => { ⟨¦return ⟩k.name } ) }`),
		post(`return { response: response.«HND018 filter»( ( k ) => { ⟨¦return ⟩k.hot } ) }`),
		post(`return { response: { names: response.⟨«HND018 forEach»¦map⟩( ( k ) => k.name ) } }`),
		post(`return { response: response.«HND018 reduce»( ( by, k ) => { by[ k.id ] = k⟨¦; return by⟩ }, {} ) }`),
		post(`return { response: response.reduce( ( by, k ) => by.set( k.id, k ), «HND018 new Map()» )⟨¦.size⟩ }`),
		execute(fetched+`return { response: await reply.«HND018 json»⟨¦()⟩ }`),
		execute(`let url = payload.url; ⟨¦url = ⟩url.«HND018 replace»( 'a', 'b' ); await fetch( url ); return { response: 1 }`),
		post(`let all = []; for( const page of response ) { ⟨¦all = ⟩all.«HND018 concat»( page ) } return { response: all }`),
		pre(`const url = new URL( struct.url ); url.searchParams.set( 'g', ⟨«HND019 encodeURIComponent( payload.glaze )»¦payload.glaze⟩ ); struct.url = url.href; return { struct }`),
		versioned(`await fetch( ⟨«HND018 new URL( '/firings', ROOT )»¦new URL( '/oauth/token', ROOT )⟩ ); return { response: 1 }`),
		versioned(`await fetch( ⟨«HND018 new URL( 'firings', main.root )»¦new URL( 'firings', ROOT + '/' )⟩ ); return { response: 1 }`),
	)
}

func TestOptionalValuesThatNothingTests(t *testing.T) {
	expectTwins(t,
		execute("const { glaze, cone⟨¦ = 6⟩ } = payload.userParams; await fetch( `https://a?${ new URLSearchParams( { glaze, «HND020 cone» } ) }` ); return { response: 1 }"),
		pre("⟨¦if( payload.cone ) ⟩struct.url += `&c=${ «HND020 payload.cone» }`; return { struct }"),
		post(`return { response: payload.cone⟨¦?⟩.«HND020 toFixed»() }`),
	)
}

func TestSoundCodeThatLooksLikeAMistake(t *testing.T) {
	const plain = "const plain = ( v ) => { if( v instanceof Map ) { return Object.fromEntries( v ) } return Array.isArray( v ) ? v.map( plain ) : v }"
	expectAll(t,
		withGet(`const a = get( 'https://a' ), b = get( 'https://b' ); return { response: [ await a, await b ] }`),
		withGet(`let a = get( 'https://a' ); if( typeof a.then === 'function' ) { a = await a } return { response: a }`),
		withGet(`const all = [ get( 'https://a' ) ]; for( let i = 0; i < 1; i++ ) { all[ i ] = await all[ i ] } return { response: all }`),
		withGet(`const all = { a: get( 'https://a' ) }; for( const k in all ) { all[ k ] = await all[ k ] } return { response: all }`),
		withGet(`let data; const done = get( 'https://a' ); get( 'https://b' ).then( ( d ) => { data = d } ); await done; return { response: { data } }`),
		withGet(`get( 'https://log' ).catch( () => {} ); return { response: 1 }`),
		withGet(`const by = {}; for( const id of await get( 'https://a' ) ) { by[ id ] = get( id ) } for( const id in by ) { by[ id ] = await by[ id ] } return { response: by }`),
		withGet(`return get( payload.url ).then( ( response ) => ( { response } ) )`),
		withGet(`return { response: await [ 'a', 'b' ].reduce( async ( sum, id ) => ( await sum ) + await get( id ), 0 ) }`),
		withGet(`const all = await Promise.all( [ fetch( 'https://a' ), fetch( 'https://b' ) ] ); return { response: await Promise.all( all.map( ( r ) => r.json() ) ) }`),
		withGet(`const [ a, b ] = await Promise.all( [ fetch( 'https://a' ), fetch( 'https://b' ) ] ); return { response: [ await a.json(), await b.json() ] }`),
		kiln("GET", getJSON, hook("executeRequest", `return { response: get( payload.url ) }`)+","+hook("postRequest", `return { response: await response }`)),
		execute(`let reply = await fetch( payload.url ); if( !reply.ok ) { await reply.text(); reply = await fetch( payload.url ) } return { response: await reply.json() }`),
		execute(fetched+`return { response: reply.ok ? await reply.json() : await reply.text() }`),
		execute(fetched+`return { response: reply.statusCode ?? reply.status }`),
		execute(`const body = payload.method === 'GET' ? undefined : '{}'; await fetch( payload.url, { method: payload.method, body } ); return { response: 1 }`),
		withGet(`const all = payload.body.ids.map( async ( id, i ) => { await get( id ); return all[ i - 1 ] } ); return { response: await Promise.all( all ) }`),
		withGet(`const job = get( 'https://a' ); job.cancel = () => {}; job.cancel(); return { response: await job }`),
		post(`const ids = payload.glaze.split( ',' ); return { response: Array.isArray( ids ) ? ids : ids.split( ',' ) }`),
		post(`const isFull = false; return { response: response.map( ( k ) => { if( isFull ) { return k } } ).filter( Boolean ) }`),
		execute(`return [ ( url ) => fetch( url ), ( r ) => r.json(), ( response ) => ( { response } ) ].reduce( ( p, step ) => p.then( step ), Promise.resolve( payload.url ) )`),
		post(`const by = {}; for( const k of response ) { by[ k ] = new Set() } Object.assign( by, libraries.moment() ); return { response: by }`),
		post(`const show = () => late; const late = 1; return { response: show() }`),
		post(`const rows = response.map( ( k ) => ( { tags: new Set( k ) } ) ); for( const r of rows ) { r.tags = [ ...r.tags ] } return { response: rows }`),
		post(`const rows = []; const row = { tags: new Set() }; rows.push( row ); row.tags = [ ...row.tags ]; return { response: rows }`),
		post(`const by = new Map(); for( const k of response ) { by[ k ] = ( by[ k ] ?? 0 ) + 1 } return { response: by }`),
		post(`let last; for( const k of response ) { if( k.i > 0 ) { last.next = k } last = k } return { response }`),
		post(`const g = payload.glaze; return { response: Array.isArray( g ) ? g.join() : g }`),
		post(`const all = []; response.map( ( k ) => { all.push( k ) } ); return { response: all }`),
		post(`return { response: JSON.stringify( { n: 1n }, ( k, v ) => String( v ) ) }`),
		kiln("GET", plain, hook("postRequest", `return { response: plain( new Map( response ) ) }`)),
		kiln("GET", "", `preRequest( { struct } ) { this.at = 1; return { struct } }, postRequest() { return { response: this.at } }`),
		pre(`const q = new URLSearchParams( { c: payload.cone } ); if( payload.cone === undefined ) { q.delete( 'c' ) } struct.url += q; return { struct }`),
	)
}

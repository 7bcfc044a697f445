package handlers_test

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/rules"
)

func TestValuesInTheWrongVariable(t *testing.T) {
	const shared = "const FIRINGS = new URL( 'https://kiln.example/firings' )"
	const own = "const url = ⟨FIRINGS¦new URL( FIRINGS )⟩; "
	expectTwins(t,
		execute(`const «HND021 url» = new URL( payload.url ); url.searchParams.set( 'page', 2 ); await fetch( ⟨payload.¦⟩url ); return { response: 1 }`),
		execute("const «HND021 url» = `${ payload.url }&page=2`; await fetch( ⟨payload.¦⟩url ); return { response: 1 }"),
		execute(`let «HND021 url» = payload.url; url += '&page=2'; await fetch( ⟨payload.¦⟩url ); return { response: 1 }`),
		execute(`const «HND021 headers» = new Headers(); headers.set( 'a', 'b' ); await fetch( payload.url⟨¦, { headers }⟩ ); return { response: 1 }`),
		withGet(`let rows; try { ⟨const ¦⟩«HND021 rows» = await get( payload.url ) } catch( e ) { throw e } return { response: { rows } }`),
		kiln("GET", "const seen = new Map()", hook("executeRequest", `let row = seen.get( payload.url ); if( !row ) { ⟨let ¦⟩«HND021 row» = await ( await fetch( payload.url ) ).json(); seen.set( payload.url, row ) } return { response: row }`)),
		kiln("GET", shared, hook("executeRequest", own+`url.searchParams.«HND021 append»( 'g', payload.userParams.glaze ); await fetch( url ); return { response: 1 }`)),
		kiln("GET", shared, hook("executeRequest", own+`const { cone } = payload.userParams; if( cone ) { url.searchParams.«HND022 set»( 'c', cone ) } await fetch( url ); return { response: 1 }`)),
		kiln("GET", "const USUAL = { cone: 6 }", hook("postRequest", `return { response: Object.assign( ⟨¦{}, ⟩«HND022 USUAL», payload ) }`)),
		post(`const «HND021 hot» = response.filter( ( k ) => k.hot ); return { response⟨¦: hot⟩ }`),
		pre(`const «HND021 next» = { ...struct, url: 'https://a' }; return { struct⟨¦: next⟩ }`),
		kiln("GET", "const all = []", hook("postRequest", `⟨¦all.length = 0; ⟩for( const k of response ) { all.«HND021 push»( k ) } return { response: { all } }`)),
		kiln("GET", "const USUAL = Object.freeze( { cone: 6, at: Date.now() } )", hook("postRequest", `const o = ⟨USUAL¦{ ...USUAL }⟩; o.«HND016 cone» = 1; return { response: o }`)),
		pre(`⟨return { struct, payload: { «HND007 glaze»: payload.glaze.trim() } }¦return { struct }⟩`),
	)
}

func TestStringsThatArePutTogetherWrongly(t *testing.T) {
	expectTwins(t,
		pre("struct.url += ⟨«HND021 '&g=${ payload.glaze }'»¦`&g=${ payload.glaze }`⟩; return { struct }"),
		post("return { response: { title: ⟨«HND021 'Kiln ${ response.id }'»¦'Costs ${ amount }'⟩ } }"),
		pre(`struct.url += «HND021 '⟨?¦&⟩unit=c'»; return { struct }`),
		strings.ReplaceAll(pre("struct.url = «HND021 `${ struct.url }⟨&¦?⟩unit=c`»; return { struct }"), "'query'", "'insert'"),
		pre("const q = new URLSearchParams( { a: 1 } ); struct.url += `&${ ⟨«HND021 encodeURIComponent( q.toString() )»¦q⟩ }`; return { struct }"),
		pre("struct.url += '&⟨¦q=⟩' + «HND021 encodeURIComponent( `g=${ payload.glaze }` )»; return { struct }"),
		execute(`await fetch( «HND016 encodeURI⟨Component¦⟩( payload.url )» ); return { response: 1 }`),
		pre(`struct.url += String( new Date().«HND022 getUTCMonth»()⟨¦ + 1⟩ ).padStart( 2, '0' ); return { struct }`),
		pre(`struct.url += new Date().⟨«HND021 getDay»¦getDate⟩().toString().padStart( 2, '0' ); return { struct }`),
		pre(`struct.url += new URLSearchParams( «HND020 [ [ 'c', payload.cone⟨¦ ?? 6⟩ ] ]» ); return { struct }`),
		post(`return { response: JSON.parse( «HND016 response»⟨¦.body⟩ ) }`),
		execute(fetched+`return { response: JSON.parse( «HND016 await reply.⟨json¦text⟩()» ) }`),
	)
}

func TestLoopsThatMissTheirItems(t *testing.T) {
	const pipe = "const pipe = ( ...steps ) => ( x ) => steps.reduce( ( v, step ) => step( v ), x ), each = ( f ) => ( all ) => all.«HND018 map»( f ); "
	expectTwins(t,
		pre(`for( const g ⟨in¦of⟩ «HND021 payload.glaze.split( ',' )» ) { struct.url += g } return { struct }`),
		post(`const all = []; for( const k ⟨in¦of⟩ response ) { all.push( k.«HND018 name» ) } return { response: all }`),
		kiln("GET", "function* names( all ) { yield* all }", hook("postRequest", `const all = ⟨names( response )¦[ ...names( response ) ]⟩; return { response: [ new Set( all ).size, Array.from( «HND021 all» ) ] }`)),
		post(`return { response: response.map( ⟨«HND021 parseInt»¦Number⟩ ) }`),
		post(`return { response: [ ...response.map( Number ) ].«HND022 sort»(⟨¦ ( a, b ) => a - b ⟩) }`),
		post(`return { response: response.sort( ( a, b ) => «HND021 a.cone ⟨>¦-⟩ b.cone» ) }`),
		kiln("GET", pipe+"const shape = pipe( each( ( k ) => ⟨{ name: k.name }¦( { name: k.name } )⟩ ) )", hook("postRequest", `return { response: shape( response ) }`)),
	)
}

func TestConditionsWithOneOutcome(t *testing.T) {
	const refuses = " ) { throw new Error( 'no' ) } return { struct }"
	expectTwins(t,
		kiln("GET", "const GLAZES = new Set( [ 'ash' ] )", hook("preRequest", `if( !( ⟨«HND021 payload.glaze in GLAZES»¦GLAZES.has( payload.glaze )⟩ )`+refuses)),
		kiln("GET", "const GLAZES = ⟨[ 'ash' ]¦{ ash: 1 }⟩", hook("preRequest", `if( !( «HND021 payload.glaze in GLAZES» )`+refuses)),
		pre(`let { glaze } = payload; if( «HND021 glaze ⟨=¦===⟩ 'lead'»`+refuses),
		pre(`if( payload.glaze === 'lead' || ⟨¦payload.glaze === ⟩«HND021 'zinc'»`+refuses),
		pre(`if( «HND021 typeof payload.glaze !== '⟨String¦string⟩'»`+refuses),
		pre(`if( ⟨«HND022 Number( payload.glaze ) === NaN»¦isNaN( payload.glaze )⟩`+refuses),
		pre(`if( «HND021 payload.glaze !== 'ash' ⟨||¦&&⟩ payload.glaze !== 'tin'»`+refuses),
		pre(`struct.headers.Hot = ⟨«HND021 'is ' + payload.glaze» ? 'a' : 'b'¦'is ' + ( payload.glaze ? 'a' : 'b' )⟩; return { struct }`),
		execute(fetched+`if( «HND021 reply.status !== ⟨'200'¦200⟩» ) { throw new Error( 'no' ) } return { response: 1 }`),
		execute(fetched+`if( ⟨¦!⟩«HND016 reply.ok» ) { throw new Error( 'no' ) } return { response: await reply.json() }`),
		execute(fetched+`try { if( ⟨¦!⟩«HND016 reply.ok» ) { throw new Error( 'no' ) } struct.data = await reply.json() } catch( e ) { struct.status = false } return { struct }`),
		pre(`struct.url = ⟨«HND021 struct.url + payload.glaze» ? '&a' : '&b'¦struct.url + ( payload.glaze ? '&a' : '&b' )⟩; return { struct }`),
		kiln("GET", "const ROOT = 'https://kiln.example/firings'", hook("preRequest", `struct.url = ⟨«HND021 ROOT + payload.glaze» ? '?a' : ''¦ROOT + ( payload.glaze ? '?a' : '' )⟩; return { struct }`)),
		pre("const base = `https://kiln.example/${ payload.glaze }`; struct.url = ⟨«HND021 base + payload.glaze» ? '?a' : ''¦base + ( payload.glaze ? '?a' : '' )⟩; return { struct }"),
		pre(`const unit = 'cone '; struct.headers.Hot = ⟨«HND021 unit + payload.glaze» ? 'a' : 'b'¦unit + ( payload.glaze ? 'a' : 'b' )⟩; return { struct }`),
		post(`let n; switch( payload.glaze ) { case 'ash': «HND022 n» = 1; ⟨¦break; ⟩default: n = 2 } return { response: n }`),
	)
}

func TestReadsThatFindNothing(t *testing.T) {
	const table = "const CODES = { ash: 'a', salt: 's' }\n"
	byEnum := func(choices, body string) string {
		return table + strings.Replace(pre(body), "string()", "enum("+choices+")", 1)
	}
	expectTwins(t,
		post(`const all = []; for( let i = 0; «HND021 i <⟨=¦⟩ response.length»; i++ ) { all.push( response[ i ].name ) } return { response: all }`),
		post(`return { response: response[ «HND021 response.length»⟨¦ - 1⟩ ] }`),
		post(`return { response: response.map( String )⟨[ «HND021 -1» ]¦.at( -1 )⟩ }`),
		post(`return { response: response.⟨filter¦find⟩( ( k ) => k.hot ).«HND018 name» }`),
		post(`return { response: Object.⟨keys¦values⟩( response ).map( ( k ) => k.«HND018 name» ) }`),
		post(`return { response: Object.entries( response ).map( ( ⟨{ «HND018 key» }¦[ key ]⟩ ) => key ) }`),
		execute(fetched+`return { response: ⟨reply.«HND018 body»¦await reply.text()⟩ }`),
		byEnum("⟨ASH,SALT¦ash,salt⟩", "struct.url += `&c=${ CODES[ «HND021 payload.glaze» ] }`; return { struct }"),
		byEnum("ash,tin", "struct.url += `&c=${ CODES[ «HND022 payload.glaze» ]⟨¦ ?? 'x'⟩ }`; return { struct }"),
		byEnum("ash", "struct.url += `&c=${ CODES.⟨«HND021 glaze»¦ash⟩ }`; return { struct }"),
	)
}

func TestMethodsThatAreTakenForOthers(t *testing.T) {
	expectTwins(t,
		post(`let all = []; for( const k of response ) { ⟨all = ¦⟩«HND021 all.push( k )» } return { response: all }`),
		post(`return { response: response.reduce( ( all, k ) => «HND021 all.⟨push¦concat⟩( k )», [] ) }`),
		post(`return { response: response.reduce( ( by, k ) => ⟨¦( ⟩«HND021 by[ k.id ] = k»⟨¦, by )⟩, {} ) }`),
		post(`return { response: response.filter( ( k ) => «HND021 k.glaze ⟨=¦===⟩ payload.glaze» ) }`),
		post(`return { response: Math.max( ⟨¦...⟩«HND021 response.map( ( k ) => k.cone )» ) }`),
		post(`⟨¦response = ⟩response.«HND018 filter»( ( k ) => k.hot ); return { response }`),
		post(`let «HND021 sum»⟨¦ = 0⟩; for( const k of response ) { sum += k.cone } return { response: sum }`),
		post(`return { response: response.name.replaceAll( «HND016 /a/⟨¦g⟩», '' ) }`),
		post(`return { response: response.name.match( new RegExp( «HND021 '⟨¦\⟩\d+'» ) ) }`),
		pre(`const url = new URL( struct.url ); ⟨struct.url = ¦⟩url.searchParams.«HND018 set»( 'a', 1 ); ⟨¦struct.url = url.href; ⟩return { struct }`),
		pre(`const url = new URL( struct.url ); url.⟨«HND018 query»¦search⟩ = 'a=1'; struct.url = url.href; return { struct }`),
		pre("struct.url += `&t=${ «HND021 Date.now»⟨¦()⟩ }`; return { struct }"),
		pre(`struct.headers.Key = ⟨«HND021 '{{SERVER_PARAM:KILN_KEY}}'»¦'guest'⟩; return { struct }`),
		execute(`await fetch( payload.url, ⟨«HND021 payload.headers»¦{ headers: payload.headers }⟩ ); return { response: 1 }`),
		execute(`await fetch( payload.url, { method: 'POST', ⟨«HND021 data»¦body⟩: 'a' } ); return { response: 1 }`),
		execute(`await fetch( «HND016 new URL( payload.url ).⟨pathname¦href⟩» ); return { response: 1 }`),
		execute(fetched+`if( !reply.⟨«HND018 success»¦ok⟩ ) { throw new Error( 'no' ) } return { response: 1 }`),
		strings.NewReplacer("/firings", "/:glaze", "'query'", "'insert'").Replace(pre(`struct.url = struct.url.replace( ⟨«HND021 ':glaze'»¦payload.glaze⟩, payload.glaze.toUpperCase() ); return { struct }`)),
		execute(`await fetch( «HND016 '⟨¦https://⟩kiln.example/a'» ); return { response: 1 }`),
	)
}

func TestAKeyThatIsLeftOut(t *testing.T) {
	expectBut(t, []*rules.Check{handlers.Faults}, nil, []string{
		pre(`struct.«HND023 headers» = { Accept: 'a' }; return { struct }`),
		pre(`struct.headers = { ...struct.headers, Accept: 'a' }; return { struct }`),
		pre(`return { struct: { url: 'https://open.example', headers: { Accept: 'a' } } }`),
		execute(`await «HND023 fetch»( payload.url ); return { response: 1 }`),
		execute(`await fetch( payload.url, { headers: payload.headers } ); return { response: 1 }`),
		execute(`await fetch( payload.url, { headers: { Key: payload.serverParams.KILN_KEY } } ); return { response: 1 }`),
		execute(`await fetch( 'https://open.example' ); return { response: 1 }`),
	})
}

func TestSoundCodeThatLooksLikeAWrongValue(t *testing.T) {
	expectAll(t,
		kiln("GET", "const CODES = { ash: 'a' }", hook("preRequest", `if( CODES.tin ) { struct.url += CODES.tin } return { struct }`)),
		post(`const name = response.name; return { response }`),
		post(`let name; ( { name } = response ); name += '!'; return { response: name }`),
		kiln("GET", "const all = []", hook("postRequest", `if( !all.length ) { all.push( ...response ) } return { response: all }`)),
		post(`let sum; for( const k of response ) { if( k.i ) { sum += k.cone } else { sum = k.cone } } return { response: sum }`),
		post(`const all = []; for( let i = 0; i <= response.length; i++ ) { all.push( response[ i ] ?? 'end' ) } return { response: all }`),
		post(`const all = response.map( String ); all[ all.length ] = 'end'; return { response: all }`),
		post(`return { response: response.path.reduce( ( at, k ) => at[ k ] = at[ k ] ?? {}, {} ) }`),
		post(`const rows = ( v ) => v.rows ?? v; return { response: rows( response.map( String ) ) }`),
		pre(`const q = new URLSearchParams(); Object.entries( payload ).forEach( ( [ k, v ] ) => q.set( k, v ) ); struct.url += q; return { struct }`),
		execute(`const old = await fetch( payload.url ); if( old.ok ) { throw new Error( 'exists' ) } await fetch( payload.url, { method: 'PUT' } ); return { response: 1 }`),
		pre("const all = payload.glaze.split( ',' ); for( const i in all ) { struct.url += `&g${ i }=${ all[ i ] }` } return { struct }"),
		pre(`const { glaze } = payload; struct.url += '&g=${glaze}'.replace( '${glaze}', glaze ); return { struct }`),
		pre(`const { glaze } = payload; struct.url += '&g=${glaze}'.replace( /\$\{(\w+)\}/g, ( _, k ) => payload[ k ] ); return { struct }`),
		pre(`const { glaze } = payload; struct.url += '&g=${glaze}'.split( '${glaze}' ).join( glaze ); return { struct }`),
		pre("struct.url = `https://proxy.example/?${ encodeURIComponent( struct.url ) }`; return { struct }"),
		pre(`struct.url += struct.url.includes( '?' ) ? '&a=1' : '?a=1'; return { struct }`),
		pre(`if( struct.url.includes( '?' ) ) { struct.url += '&a=1' } else { struct.url += '?a=1' } return { struct }`),
		pre(`const url = new URL( struct.url ); const query = url.searchParams; query.set( 'a', 1 ); struct.url = url.href; return { struct }`),
		post(`return { response: typeof response === 'string' ? JSON.parse( response ) : response }`),
		post(`try { response = JSON.parse( response ) } catch {} return { response }`),
		post(`const all = new Set( response ).values(); for( const k of all ) { if( k ) { break } } return { response: [ ...all ] }`),
		post(`const all = new Set( response ).values(); const [ first ] = all; return { response: [ first, ...all ] }`),
		post(`let k = response.kiln; if( !k ) { const k = response.other; return { response: k } } return { response: k }`),
		post(`let n = 0; switch( payload.glaze ) { case 'ash': n = 1; default: n = n + 2 } return { response: n }`),
		kiln("GET", "const URL_ = new URL( 'https://kiln.example' )", hook("preRequest", `URL_.searchParams.set( 'g', payload.glaze ); struct.url = URL_.href; return { struct }`)),
	)
}

func TestCodeThatNeverGetsToItsResult(t *testing.T) {
	const pages = "async function* pages( url, limit ) { for( let n = 1; n <= limit; n++ ) { yield ( await fetch( url + '&page=' + n ) ).json() } }"
	const steps = "const tag = ( name ) => async ( given ) => { given.struct.headers[ name ] = 'a'; return given }\n"
	const pipe = "const pipe = ( ...steps ) => ( given ) => steps.reduce( async ( ⟨«HND014 before»¦before⟩, step ) => step( ⟨¦await ⟩before ), given )"
	expectTwins(t,
		pre(`const kinds = new Set( payload.glaze.split( ',' ) ); if( !kinds.⟨«HND018 length»¦size⟩ ) { throw new Error( 'None.' ) } return { struct }`),
		execute(fetched+`let rows; switch( reply.status ) { case «HND021 200»: ( { rows } = await reply.json() ); ⟨¦break; ⟩default: throw new Error( 'No.' ) } return { response: rows }`),
		kiln("GET", strings.Replace(pages, "n <= limit", "«HND021 n <= limit»", 1), hook("executeRequest", `const all = []; for await( const page of pages( payload.url⟨¦, 4⟩ ) ) { all.push( page ) } return { response: all }`)),
		kiln("GET", "const seen = new Map()\nasync function load( url ) { if( seen.has( url ) ) { return seen.get( url ) } const rows = await ( await fetch( url ) ).json(); "+
			"⟨return «HND018 seen.set( url, rows )»¦seen.set( url, rows ); return rows⟩ }", hook("executeRequest", `return { response: await load( payload.url ) }`)),
		pre(`const start = ⟨«HND021 struct.url + struct.url.indexOf( '?' )» === -1 ? '?' : '&'¦struct.url + ( struct.url.indexOf( '?' ) === -1 ? '?' : '&' )⟩; struct.url = start + 'a=b'; return { struct }`),
		kiln("GET", "const UNITS = Object.fromEntries( ⟨«HND018 [ 'c', 'f' ].map( ( unit ) => ( { [ unit ]: 1 } ) )»¦[ 'c', 'f' ].map( ( unit ) => [ unit, 1 ] )⟩ )", hook("postRequest", `return { response: [ response, UNITS ] }`)),
		kiln("GET", steps+pipe, `preRequest: pipe( tag( 'A' ), tag( 'B' ) )`),
		kiln("GET", "const seen = new Map()", hook("executeRequest", `if( !seen.has( payload.url ) ) { ⟨seen[ «HND018 payload.url» ] = ¦seen.set( payload.url, ⟩await ( await fetch( payload.url ) ).json()⟨¦ )⟩ } return { response: seen.get( payload.url ) }`)),
		posting(`const headers = «HND018 new Headers( struct.headers )»; return { struct: { ...struct, headers: ⟨headers¦Object.fromEntries( headers )⟩ } }`),
	)
	expectAll(t,
		execute(`const { retries } = {}; for( let n = 0; n < retries; n++ ) { try { return { response: await ( await fetch( payload.url ) ).json() } } catch {} } `+fetched+`return { response: await reply.json() }`),
		execute(fetched+`switch( reply.status ) { case 200: if( reply.ok ) { break } default: throw new Error( 'No.' ) } return { response: await reply.json() }`),
		pre(`return { struct: { ...struct, headers: new Headers( struct.headers ) } }`),
		pre(`if( '20' + payload.glaze > 2020 ) { struct.url += '&new=1' } return { struct }`),
		kiln("GET", "const seen = new Map()\nasync function ensure( url ) { if( seen.get( url ) ) { return } return seen.set( url, await ( await fetch( url ) ).json() ) }",
			hook("executeRequest", `await ensure( payload.url ); return { response: seen.get( payload.url ) }`)),
	)
}

func TestTheVariablesOfAGraphQLQuery(t *testing.T) {
	const query = "'query Firings( $glazeId: ID!, $first: Int, $kinds: [Kind!], $unit: Unit! = C ) { firings }'"
	expectTwins(t,
		posting(`struct.body = { query: `+query+`, «HND021 variables»: { ⟨glaze¦glazeId⟩: payload.glaze } }; return { struct }`),
		execute(`const body = JSON.stringify( { query: `+query+`, «HND021 variables»: { ⟨glaze¦glazeId⟩: payload.userParams.glaze } } ); `+
			`return { response: await ( await fetch( payload.url, { method: 'POST', body } ) ).json() }`),
	)
	expectAll(t,
		posting(`struct.body = { query: `+query+`, variables: { ...libraries.moment.ids( payload ) } }; return { struct }`),
		posting(`struct.body = { query: `+query+`, variables: {} }; struct.body.variables.glazeId = payload.glaze; return { struct }`),
		posting(`struct.body = { query: `+query+` + ' query Kilns { kilns }', operationName: 'Kilns', variables: { glaze: payload.glaze } }; return { struct }`),
	)
}

func TestKeysThatAreSoughtBesideThePayload(t *testing.T) {
	const basic = "const basic = ( { KILN_KEY } = {} ) => btoa( `${ KILN_KEY }:` )"
	module := kiln("GET", basic, `executeRequest: async ( given ) => ( { response: await `+
		`( await fetch( given.payload.url, { headers: { Key: basic( given.⟨«HND003 serverParams»¦payload.serverParams⟩ ) } } ) ).json() } )`)
	expectTwins(t, strings.Replace(module, ", Key: '{{SERVER_PARAM:KILN_KEY}}'", "", 1))
}

package handlers_test

import "testing"

func TestPrimitivesThatAreTakenForObjects(t *testing.T) {
	expectTwins(t,
		kiln("GET", "const at = ( { «HND032 glaze» } ) => `&g=${ glaze }`", hook("preRequest", `struct.url += at( payload⟨.glaze¦⟩ ); return { struct }`)),
		kiln("GET", "const each = ( all, visit ) => { for( var i = 0; i < all.length; i++ ) { visit( i, all[ i ] ) } }",
			hook("postRequest", `const names = []; each( response, ( ⟨¦i, ⟩row ) => names.push( row.«HND032 maker».name ) ); return { response: names }`)),
		post(`const [ a, ⟨b, ¦⟩«HND032 c» ] = await Promise.all( [ response.a, response.c ] ); return { response: c.name }`),
		kiln("GET", "class Api { #root; constructor( root ) { ⟨¦this.#root = root⟩ } at( path ) { return `${ «HND018 this.#root» }${ path }` } }",
			hook("executeRequest", `await fetch( new Api( payload.url ).at( '/a' ) ); return { response: 1 }`)),
		kiln("GET", "const GRAM = 1000⟨¦n⟩", hook("postRequest", `return { response: String( «HND016 BigInt( response.weight ) / GRAM» ) }`)),
	)
	expectAll(t,
		kiln("GET", "const name = ( v ) => v.name ?? v", hook("preRequest", `struct.url += name( payload.glaze ); return { struct }`)),
		kiln("GET", "const text = ( v ) => typeof v === 'string' ? v.trim() : String( v )", hook("preRequest", `struct.url += text( 25 ); return { struct }`)),
	)
}

func TestMethodsThatNoDataHas(t *testing.T) {
	expectTwins(t,
		post(`return { response: response.kilns.⟨«HND016 size»()¦length⟩ }`),
		post(`return { response: response.map( ( k ) => k.id ).«HND016 length»⟨()¦⟩ }`),
		execute(fetched+`const kiln = await reply.json(); return { response: ⟨¦new Date⟩( kiln.lit ).«HND016 getTime»() }`),
		kiln("GET", "const shape = ⟨¦async ⟩( all ) => ( { all } )", hook("postRequest", `return shape( response ).«HND016 then»( ( all ) => ( { response: all } ) )`)),
		post(`return { response: response.map( ⟨«HND016 'name'»¦String⟩ ) }`),
	)
	expectAll(t,
		post(`response.lit = new Date( response.lit ); return { response: response.lit.getTime() }`),
		post(`response.forEach( ( k ) => { k.lit = new Date( k.lit ) } ); return { response: response[ 0 ].lit.getTime() }`),
		post(`return { response: response.map( ( k ) => new Date( k.lit ) )[ 0 ].getTime() }`),
		post(`libraries.moment.revive( response ); return { response: response.lit.getTime() }`),
		post(`return { response: response.lit.getTime ? response.lit.getTime() : response.lit.toNumber?.() }`),
	)
}

func TestPatternsAndTheirMatches(t *testing.T) {
	expectTwins(t,
		kiln("GET", "const ROW = «HND016 /<a>(.*?)</s⟨¦g⟩»", hook("postRequest", `return { response: [ ...response.matchAll( ROW ) ] }`)),
		post(`return { response: response.replaceAll( «HND016 new RegExp( '-'⟨¦, 'g'⟩ )», '' ) }`),
		post(`const found = response.match( /(?<cone>\d+)/ ); return { response: found⟨¦.groups⟩.«HND018 cone» }`),
		post(`return { response: response.match( /(?<cone>\d+)/⟨g¦⟩ ).«HND018 groups» }`),
		post(`return { response: /\d/.⟨«HND016 match»¦exec⟩( response ) }`),
	)
}

func TestCachesThatCannotWork(t *testing.T) {
	const load = "await ( await fetch( payload.url ) ).json()"
	cached := func(body string) string { return kiln("GET", "const seen = new Map()", hook("executeRequest", body)) }
	expectTwins(t,
		cached(`const hit = seen.get( payload.url ); if( hit⟨¦?⟩.«HND016 isFresh» ) { return { response: hit } } const row = `+load+`; seen.set( payload.url, row ); return { response: row }`),
		cached(`if( !seen.has( payload.url ) ) { const row = `+load+`⟨¦; seen.set( payload.url, row )⟩ } return { response: seen.«HND021 get»( payload.url ) }`),
		cached(`if( !seen.has( payload.url ) ) { seen.«HND021 set»( payload.url, `+load+` ) } return { response: seen.⟨has¦get⟩( payload.url ) }`),
		kiln("GET", "const seen = new ⟨Weak¦⟩Map()", hook("postRequest", `seen.set( «HND016 payload.glaze», response ); return { response }`)),
	)
	expectAll(t,
		cached(`if( !seen.has( payload.url ) ) { seen.set( payload.url, `+load+` ) } return { response: seen.get( payload.url ).name }`),
		cached(`let hit = seen.get( payload.url ); if( !hit ) { hit = `+load+`; seen.set( payload.url, hit ) } return { response: hit.name }`),
	)
}

func TestValuesThatAreReplacedOrMissing(t *testing.T) {
	expectTwins(t,
		pre(`const url = new URL( struct.url ); url.searchParams.set( 'a', payload.glaze ); url.searchParams.set( «HND018 '⟨a¦b⟩'», 'x' ); struct.url = url.href; return { struct }`),
		posting(`struct.body = { a: payload.glaze, «HND018 ⟨a¦b⟩»: 1 }; return { struct }`),
		pre(`return { struct: { ⟨«HND018 url»: 'https://a', ...struct¦...struct, url: 'https://a'⟩ } }`),
		kiln("GET", "const hot = ( all ) => { const lit = all.filter( ( k ) => { return k.lit } ); ⟨¦return ⟩lit.sort() «HND018 }»", hook("postRequest", `return { response: { kilns: hot( response ) } }`)),
		kiln("GET", "const ROWS = [ [ 'a', 1 ]⟨¦,⟩ [ «HND021 'b', main.root» ] ]", ""),
		pre(`struct.headers.Authorization = Buffer.from( payload.glaze⟨¦ )⟩.toString( «HND021 'base64'» )⟨ )¦⟩; return { struct }`),
		post(`const all = await Promise.allSettled( response ); return { response: all.filter( ( r ) => «HND021 r.status === '⟨resolved¦fulfilled⟩'» ) }`),
		execute(`const stop = new AbortController(); await fetch( payload.url, { «HND016 signal»: stop⟨¦.signal⟩ } ); return { response: 1 }`),
		pre("const pairs = Object.entries( payload ).map( ( pair ) => pair.join( '=' ) ); struct.url += '&' + ⟨«HND021 encodeURIComponent( pairs.join( '&' ) )»¦pairs.join( '&' )⟩; return { struct }"),
		post(`const wanted = payload.⟨«HND003 userParams»?.¦⟩glaze; return { response: response.filter( ( k ) => k.glaze === wanted ) }`),
		execute("await fetch( payload.url, { headers: { Key: btoa( `${ payload.serverParams.KILN_KEY }:${ payload.serverParams.⟨«HND012 SECRET»¦KILN_KEY⟩ }` ) } } ); return { response: 1 }"),
	)
}

func TestConstructorFunctions(t *testing.T) {
	const rack = "function Rack( rows ) { this.rows = rows }; "
	const counts = "Rack.prototype.count = function() { return this.rows.length }; "
	counted := func(top string) string {
		return kiln("GET", top, hook("postRequest", `return { response: new Rack( response ).count() }`))
	}
	expectTwins(t,
		counted(rack+"Rack.prototype.count = ⟨() =>¦function()⟩ { return this.«HND016 rows».length }"),
		counted("function Base( rows ) { this.rows = rows }; Base.prototype.count = function() { return this.«HND032 rows».length }; "+
			"function Rack( rows ) { ⟨¦Base.call( this, rows )⟩ }; Rack.prototype = Object.create( Base.prototype )"),
		counted(rack+"Object.assign( Rack.prototype, { count() { return this.rows.map( function( row ) { return this.«HND016 rows» }⟨¦, this⟩ ) } } )"),
		kiln("GET", rack+counts+"Rack.of = ( rows ) => new Rack( rows )", hook("postRequest", `return { response: Rack.⟨«HND016 from»¦of⟩( response ).count() }`)),
	)
	expectAll(t,
		counted("function Base() {}; Base.prototype.a = 1; "+rack+"Rack.prototype = Object.create( Base.prototype ); Base.prototype.count = () => 1"),
		counted("function Base() {}; Base.prototype.count = () => 1; "+rack+"Object.setPrototypeOf( Rack.prototype, Base.prototype )"),
		counted("function Base() {}; Base.prototype.count = () => 1; "+rack+"Rack.prototype = new Base()"),
		counted("function Rack( rows ) { if( !( this instanceof Rack ) ) { return new Rack( rows ) } this.rows = rows }; "+counts),
		counted("function Rack( rows ) { return { count: () => rows.length } }"),
		counted(rack+"Object.defineProperty( Rack.prototype, 'count', { value: () => 1 } )"),
		kiln("GET", rack+"const early = new Rack( [] ); "+counts, hook("postRequest", `return { response: early.count() }`)),
		kiln("GET", rack, hook("postRequest", `Rack.prototype.count = () => 1; return { response: new Rack( response ).count() }`)),
	)
}

func TestGeneratorsGetTheirArguments(t *testing.T) {
	const pages = "async function* pages( given ) { for( ;; ) { const reply = await fetch( given.⟨«HND003 request».¦⟩url ); yield await reply.json() } }"
	const chunks = "function* chunks( all ) { for( let i = 0; «HND021 i ⟨>¦<⟩ all.length»; i += 2 ) { yield all.slice( i, i + 2 ) } }"
	expectTwins(t,
		kiln("GET", pages, hook("executeRequest", `for await( const page of pages( payload ) ) { return { response: page } } return { response: [] }`)),
		kiln("GET", chunks, hook("postRequest", `return { response: [ ...chunks( response ) ] }`)),
	)
}

func TestHabitsOfOtherLanguages(t *testing.T) {
	expectTwins(t,
		post(`return { response: [ response.kilns.length, response.kilns⟨[ «HND021 -1» ]¦.at( -1 )⟩ ] }`),
		kiln("GET", "const HOT = [ 'raku' ]", hook("postRequest", `return { response: response.filter( ( k ) => ⟨«HND021 k.kind in HOT»¦HOT.includes( k.kind )⟩ ) }`)),
		post(`const { low, high } = response; return { response: ⟨( «HND018 low», high )¦[ low, high ]⟩ }`),
		pre("const glaze = payload.glaze; struct.url = «HND021 `${ main.root }/⟨#¦$⟩{glaze}`»; return { struct }"),
		pre("const glaze = payload.glaze; struct.url = main.root + «HND021 '/{glaze}'»⟨¦.replace( '{glaze}', glaze )⟩; return { struct }"),
		post(`const all = ⟨[]¦{}⟩; all.«HND018 kilns» = response; return { response: all }`),
		post(`const all = []; response.forEach( ( ⟨i, kiln¦kiln, i⟩ ) => { all.push( { name: kiln.«HND018 name» } ) } ); return { response: all }`),
		post(`const cold = response.filter( ( k ) => !k.lit ); if( «HND021 cold»⟨¦.length⟩ ) { throw new Error( 'no' ) } return { response }`),
		post(`return { response: response.map( String ).⟨«HND021 push»¦concat⟩( 'a' ) }`),
		kiln("GET", "const pick = ( key ) => «HND018 ( row ) => row[ key ]»", hook("postRequest", `return { response: pick( 'a'⟨,¦ )(⟩ response ) }`)),
		kiln("POST", "", hook("executeRequest", `const options = { method: 'POST', ⟨«HND021 data»¦body⟩: 'a' }; await fetch( payload.url, options ); return { response: 1 }`)),
		execute(`await fetch( new URL( ⟨main.root, «HND016 '/a'»¦'/a', main.root⟩ ) ); return { response: 1 }`),
		kiln("GET", "const PAGES = 3", hook("preRequest", `for( let page = 1; «HND021 page ⟨>¦<⟩= PAGES»; page++ ) { struct.url += page } return { struct }`)),
		pre(`struct.url = struct.url + «HND021 ⟨+ ¦⟩'&g='» + payload.glaze; return { struct }`),
		post(`let open = 1; try { return { response } } finally { ⟨«HND018 return» ¦⟩open-- }`),
	)
}

func TestValuesThatALayerOfHelpersLoses(t *testing.T) {
	const chain = "const load = ( url ) => fetch( url ).then( ( reply ) => "
	loaded := hook("executeRequest", `return { response: await load( payload.url ) }`)
	expectTwins(t,
		kiln("GET", "const RETRY = { most: 3 }", hook("postRequest", `return { response: response.length < RETRY.⟨«HND021 max»¦most⟩ } `)),
		kiln("GET", chain+"{ ⟨¦return ⟩reply.json() «HND018 }» ).then( ( body ) => body ?? [] )", loaded),
		kiln("GET", chain+"reply.«HND018 json»⟨¦()⟩ ).then( ( body ) => body.kilns )", loaded),
		post(`return { response: Object.entries( response.«HND018 reduce»( ( by, k ) => { by[ k.id ] = k⟨¦; return by⟩ }, {} ) ) }`),
		kiln("GET", "function names( all ) { «HND018 return»⟨\n¦ ⟩all.map( String ) }", hook("postRequest", `return { response: { names: names( response ) } }`)),
		post(`let rows; try { ⟨const ¦⟩«HND021 rows» = JSON.parse( response.a ) } catch { rows = [] } return { response: { rows } }`),
		kiln("GET", "class Rack { constructor( body ) { this.body = body } get rows() { return this.body.rows ?? [] } }", hook("postRequest", `return { response: new Rack( response ).«HND016 rows»⟨()¦⟩ }`)),
		kiln("GET", "const retry = async ( task, n ) => { for( let i = 0; i < 3; i++ ) { try { return await «HND016 task»() } catch {} } throw new Error( 'no' ) }",
			hook("postRequest", `return { response: await retry( ⟨3, () => 1¦() => 1, 3⟩ ) }`)),
		pre("struct.headers.Key = ⟨atob¦btoa⟩( «HND016 `${ payload.glaze }:x`» ); return { struct }"),
		post(`return { response: response.reduce( ( by, k ) => { by[ k.id ] ??= []; ⟨return ¦⟩«HND021 by[ k.id ].push( k )»⟨¦; return by⟩ }, {} ) }`),
		post(`return { response: response.keys.reduce( ( all, key ) => ( { ...all, ⟨«HND021 key»¦[ key ]⟩: response[ key ] } ), {} ) }`),
		post(`const key = ⟨¦await ⟩«HND014 crypto.subtle.importKey( response )»; return { response: await crypto.subtle.sign( 'HMAC', key ) }`),
		pre("const url = new URL( struct.url )⟨¦;⟩\n[ «HND021 'a', 'b'» ].forEach( ( k ) => url.searchParams.delete( k ) ); return { struct: { ...struct, url: url.href } }"),
		post(`return { response: ⟨«HND021 typeof response === 'array'»¦Array.isArray( response )⟩ ? response : [] }`),
		pre(`const query = payload.glaze.trim(); struct.url = ⟨«HND021 struct.url + query»¦struct.url + ( query⟩ ? '&a' : ''⟨¦ )⟩; return { struct }`),
		pre(`const url = new URL( struct.url ); return { struct: { ...struct, url: ⟨struct.url.«HND003 href»¦url.href⟩ } }`),
		kiln("POST", "const USUAL = { glaze: 'ash', page: 1 }", hook("preRequest", `struct.body = { ⟨glaze: payload.glaze, ...«HND018 USUAL»¦...USUAL, glaze: payload.glaze⟩ }; return { struct }`)),
	)
}

func TestSoundCodeWithValuesOfKnownClasses(t *testing.T) {
	expectAll(t,
		tested("", "preRequest", `const m = payload.glaze.match( /^(?<base>\w+)-/ ); if( !m ) { throw new Error( 'no' ) } struct.url += m.groups.base + m.index; return { struct }`),
		tested("const raw = ( texts, v ) => texts.raw.join( v )", "preRequest", "struct.url += raw`/a/${ payload.glaze }`; return { struct }"),
		kiln("GET", "function api() {}; Object.assign( api, { list: () => 1 } )", hook("postRequest", `return { response: api.list() }`)),
		post(`for( const k of response ) { Object.assign( k, { at: new Date( k.at ) } ) } return { response: response.map( ( k ) => k.at.getTime() ) }`),
		post(`response.push( new Date() ); return { response: response[ 0 ].getTime() }`),
		kiln("GET", "const ALIAS = new Map()", hook("postRequest", `return { response: ALIAS.get( response.id ) ?? response.id }`)),
		post(`return { response: response.floors[ «HND022 -1» ] }`),
		kiln("GET", "const cut = ( s, r ) => { if( !r.global ) { return s.replace( r, '' ) } return s.replaceAll( r, '' ) }", hook("postRequest", `return { response: cut( response, /a/ ) }`)),
		kiln("GET", "function Rack( a ) { if( !new.target ) { return new Rack( a ) } this.a = a }", hook("postRequest", `return { response: Rack( 1 ).a }`)),
		post(`return { response: payload.glaze.toString( 'utf8' ) }`),
		kiln("GET", "const show = ( k, { isLong = false } = {} ) => isLong ? k : k.id", hook("postRequest", `return { response: response.map( show ) }`)),
		post(`return Promise.resolve( response ).then( ( all ) => { all.sort() } ).then( ( _ ) => ( { response } ) )`),
		kiln("GET", "const ANY = { glaze: '' }", hook("executeRequest", "const query = { glaze: payload.userParams.glaze }; "+
			"await fetch( payload.url + new URLSearchParams( { ...query, ...ANY } ) ); await fetch( payload.url + new URLSearchParams( query ) ); return { response: 1 }")),
		kiln("POST", "const ANY = { glaze: '' }", hook("preRequest", `const query = { glaze: payload.glaze }; struct.body = { all: [ query, { ...query, ...ANY } ] }; return { struct }`)),
		kiln("GET", "class Rack { push() { return this } }", hook("postRequest", `return { response: response.reduce( ( rack, k ) => rack.push( k ), new Rack() ).size }`)),
		kiln("GET", "const DONE = -1", hook("postRequest", `for( let page = 0; page > DONE; page++ ) { if( !response[ page ] ) { break } } return { response }`)),
		post(`return { response: ( await Promise.allSettled( response ) ).map( ( r ) => r.value ?? r.data ?? r ) }`),
		kiln("GET", "const check = ( v ) => { if( !v ) { throw new Error( 'no' ) } }", hook("postRequest", `return { response: { problem: check( response ) } }`)),
		kiln("GET", "const USUAL = { a: 1 }; const add = ( to ) => { to.at = { b: 1 } }", hook("postRequest", `add( USUAL ); return { response: { ...USUAL }.at.b }`)),
	)
}

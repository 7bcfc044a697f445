package handlers_test

import (
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/rules"
)

// expectHooks is expect with the rules about the map of handlers.
func expectHooks(t *testing.T, modules ...string) {
	t.Helper()
	expectOf(t, []*rules.Check{handlers.Check, handlers.Faults}, modules)
}

// computed gives the kiln other code in place of its handlers.
func computed(code string) string {
	main, _, _ := strings.Cut(kiln("GET", "", ""), "export const handlers")
	return main + code
}

func returning(top, result string) string {
	return computed(top + "\nexport const handlers = ( { libraries } ) => " + result)
}

// Each way to build the handlers is tried with a sound hook, and with one that misreads its argument.
func TestComputedHandlers(t *testing.T) {
	for _, code := range [][2]string{
		{"", `{ const all = {}; for( const name of Object.keys( main.tools ) ) { all[ name ] = { preRequest: hook } } return all }`},
		{"", `{ const all = Object.create( null ); for( const name in main.tools ) { if( name === 'other' ) { continue } all[ name ] ??= {}; all[ name ].preRequest = hook } return all }`},
		{"", `{ const all = {}, names = [ 'listFirings' ]; for( let i = 0; i < names.length; i++ ) { all[ names[ i ] ] = { preRequest: hook } } return all }`},
		{"", `Object.fromEntries( Object.entries( main.tools ).filter( ( [ , tool ] ) => tool.method === 'GET' ).map( ( [ name ] ) => [ name, { preRequest: hook } ] ) )`},
		{"", `Object.keys( main.tools ).filter( ( n ) => n.startsWith( 'list' ) && /s$/.test( n ) ).reduce( ( all, n ) => ( { ...all, [ n ]: { preRequest: hook } } ), {} )`},
		{"", "Object.assign( {}, ...[ 'firings' ].map( ( k ) => ( { [ `list${ k[ 0 ].toUpperCase() + k.slice( 1 ) }` ]: { preRequest: hook } } ) ) )"},
		{"const TABLE = { listFirings: { stage: 'preRequest' } }", `{ const all = {}; Object.entries( TABLE ).forEach( ( [ n, row ] ) => { all[ n ] = { [ row.stage ]: hook } } ); return all }`},
		{"const rows = []; const on = ( name, hooks ) => rows.push( [ name, hooks ] ); on( 'listFirings', { preRequest: hook } )", `Object.fromEntries( rows )`},
		{"const all = new Map(); const on = ( n, stage, f ) => all.set( n, { ...all.get( n ), [ stage ]: f } ); on( 'listFirings', 'preRequest', hook )", `Object.fromEntries( all )`},
		{"const SOME = new Set( 'other listFirings'.split( ' ' ) ); function hooksOf( n ) { switch( n ) { case 'other': return {}; default: return { preRequest: hook } } }",
			`Object.keys( main.tools ).sort().filter( ( n ) => SOME.has( n ) ).reduce( ( all, n ) => Object.assign( all, { [ n ]: hooksOf( n ) } ), {} )`},
		{"const logged = ( f ) => async ( ...args ) => { const result = await f( ...args ); return result }", `( { listFirings: { preRequest: logged( logged( hook ) ) } } )`},
		{"const logged = ( f ) => function( ...args ) { return f.apply( this, args ) }", `( { listFirings: { preRequest: logged( ( ...all ) => hook.call( null, all[ 0 ] ) ) } } )`},
		{"const logged = ( f ) => function() { return f.apply( this, arguments ) }", `( { listFirings: { preRequest: logged( hook ) } } )`},
		{"const named = ( f ) => ( g ) => f( g ).then( ( r ) => r ).catch( ( e ) => { throw new Error( e.message ) } )", `( { listFirings: { preRequest: named( hook ) } } )`},
		{"const pipe = ( ...steps ) => ( g ) => steps.reduce( ( p, step ) => p.then( step ), Promise.resolve( g ) )", `( { listFirings: { preRequest: pipe( ( g ) => g, hook ) } } )`},
		{"const chain = ( all ) => ( g ) => { const run = ( i ) => i < all.length ? all[ i ]( g, () => run( i + 1 ) ) : g; return run( 0 ) }",
			`( { listFirings: { preRequest: chain( [ ( g, next ) => next(), ( g ) => hook( g ) ] ) } } )`},
		{"const mapValues = ( o, f ) => Object.fromEntries( Object.entries( o ).map( ( [ k, v ] ) => [ k, f( v ) ] ) )",
			`mapValues( { listFirings: { preRequest: hook } }, ( all ) => mapValues( all, ( f ) => ( g ) => f( g ) ) )`},
		{"const make = ( options = {} ) => ( { preRequest: hook, ...( options.post ? { postRequest: options.post } : {} ) } )", `( { listFirings: make() } )`},
		{"const run = ( f, given ) => f( given )", `( { listFirings: { preRequest: run.bind( null, hook ) } } )`},
		{"const pipe = ( ...steps ) => async ( given ) => { for( const step of steps ) { given = { ...given, ...await step( given ) } } return given }",
			`( { listFirings: { preRequest: pipe( ( g ) => g, hook ) } } )`},
		{"const layers = [ ( next ) => ( g ) => next( g ), ( next ) => ( g ) => next( { ...g } ) ]",
			`( { listFirings: { preRequest: layers.reduceRight( ( next, layer ) => layer( next ), hook ) } } )`},
		{"class Api { #f; constructor( f ) { this.#f = f; this.pre = this.pre.bind( this ) } pre( g ) { return this.#f( g ) } get hooks() { return { preRequest: this.pre } } }",
			`( { listFirings: new Api( hook ).hooks } )`},
		{"class Base { constructor( f ) { this.f = f } preRequest = ( g ) => this.run( g ); run( g ) { return this.f( g ) } } " +
			"class Api extends Base { constructor() { super( hook ) } run( g ) { return super.run( g ) } } class Last extends Api {}", `( { listFirings: new Last() } )`},
	} {
		for _, read := range []string{"payload.glaze", "payload.«HND003 userParams».glaze"} {
			expectHooks(t, returning("const hook = async ( { struct, payload } ) => { struct.url += "+read+"; return { struct } }\n"+code[0], code[1]))
		}
	}
}

func TestComputedKeys(t *testing.T) {
	const shape = "const shape = ( { response } ) => ( { response: response.kilns } )\n"
	expectHooks(t,
		returning(shape, `Object.fromEntries( [ «VAL005 'listFiring'» ].map( ( name ) => [ name, { postRequest: shape } ] ) )`),
		returning(shape+"const TABLE = { «VAL005 listFiring»: 1 }", `Object.fromEntries( Object.keys( TABLE ).map( ( name ) => [ name, { postRequest: shape } ] ) )`),
		returning(shape+"const make = () => ( { «HND030 postReqest»: shape } )", `( { listFirings: make() } )`),
		returning(shape+"const make = () => ( { «RUN011 note»: 'a', postRequest: shape } )", `( { listFirings: make() } )`),
	)
}

func TestHooksThatAreNeverCalled(t *testing.T) {
	const shape = "const shape = async ( { response } ) => ( { response: response.kilns } )"
	expectHooks(t,
		kiln("GET", "", `«HND030 prerequest»: ( { struct, payload } ) => { struct.url += payload.glaze; return { struct } }`),
		kiln("GET", "", `«RUN011 prerequest»: ( { struct } ) => ( { struct } )`),
		kiln("GET", shape, `«RUN011 after»: shape, postRequest: shape`),
		kiln("GET", shape, `«HND030 postRequest»: shape()`),
		kiln("GET", shape+"; const all = { shape }", `postRequest: all.«HND030 shapes»`),
		kiln("GET", shape+"; const all = { shape }", `preRequest: all.prepare, postRequest: all.shape`),
		kiln("GET", shape+"; const base = { postRequest: shape }", `«HND030 base»`),
		kiln("GET", shape+"; const base = () => ( { postRequest: shape } )", `...«HND032 base»`),
		kiln("GET", "class Api { postRequest( given ) { return given } }", `...«HND032 new Api()»`),
		kiln("GET", shape+"; const make = () => «HND009 shape»", `postRequest: make`),
		computed(shape+"\nexport const «HND030 handlers» = () => new Map( [ [ 'listFirings', { postRequest: shape } ] ] )"),
		returning(shape, `( { «HND030 listFirings»: shape } )`),
		returning("class Api { «HND030 postrequest»( { response } ) { return { response: response.kilns } } parseResponse( { response } ) { return { response: 1 } } }", `( { listFirings: new Api() } )`),
	)
}

func TestWrappersThatPassOnTheWrongArgument(t *testing.T) {
	wrapped := func(call, takes string) string {
		return kiln("GET", "const wrap = ( f ) => ( ...args ) => "+call, "preRequest: wrap( ( "+takes+" ) => { struct.url += payload.glaze; return { struct } } )")
	}
	expectHooks(t,
		wrapped("f( ...args )", "{ struct, payload }"),
		wrapped("f( args )", "{ «HND032 struct», «HND032 payload» }"),
		wrapped("f( { struct: args[ 0 ].struct } )", "{ struct, «HND032 payload» }"),
		wrapped("f( args[ 0 ].struct )", "struct, «HND032 payload»"),
		kiln("GET", "const get = ( url, options ) => fetch( url + ( options?.suffix ?? '' ) )", hook("executeRequest", `await get( payload.url ); return { response: 1 }`)),
	)
}

func TestAWrapperThatPassesOnTheReply(t *testing.T) {
	const unwrap = "( { response } ) => ( { response: response.kilns } )"
	expectHooks(t,
		kiln("GET", "const wrap = ( f ) => ( given ) => f( «HND032 given.response» )", "postRequest: wrap( "+unwrap+" )"),
		kiln("GET", "const unwrap = "+unwrap, "postRequest: ( given ) => unwrap( given.response )"),
	)
}

func TestEndlessCodeWhileLoading(t *testing.T) {
	expectHooks(t,
		computed("const grow = ( a ) => [ grow( a ), grow( a ), grow( a ) ]\nexport const «HND031 handlers» = () => grow( 1 )"),
		computed("export const «HND031 handlers» = () => { let all = [ 1 ]; for( const n of 'abcdefghijklmnopqrstuvwxyzabcdefghijklm'.split( '' ) ) { all = [ ...all, ...all ] } return all.pop() }"),
		returning("const queue = [ 1, 2 ]; while( queue.length ) { queue.shift() }", "( { listFirings: { preRequest: () => { «HND009 }» } } )"),
	)
}

func TestFactoriesThatThrow(t *testing.T) {
	expectHooks(t,
		returning("", `Object.fromEntries( [ 'listFirings' ].«HND032 forEach»( ( name ) => [ name, {} ] ) )`),
		returning("", `Object.fromEntries( [ 'listFirings' ].map( ( name ) => { [ name, {} ] «HND032 }» ) )`),
	)
}

func TestHooksWhoseWorkIsAlwaysLost(t *testing.T) {
	const build = `const url = new URL( struct.url ); url.searchParams.`
	expectHooks(t,
		pre(build+`«HND007 set»( 'unit', 'c' ); return { struct }`),
		pre(build+`set( 'unit', 'c' ); struct.url = url.href; return { struct }`),
		pre(`struct.url.«HND007 replace»( 'firings', 'loads' ); return { struct }`),
		pre(`console.debug( struct.url.replace( /key=.*/, '' ) ); return { struct }`),
		pre(`let { url } = struct; «HND007 url += '&unit=c'»; return { struct }`),
		pre(`if( ( struct.url + '#' ).length > 99 ) { throw new Error( 'too long' ) } return { struct }`),
		pre(`libraries.moment( struct.url + '#' ); return { struct }`),
		post(`«HND007 return» response.kilns.map( ( k ) => k.id )`),
		post(`«HND007 return» { ...response, count: 1 }`),
		post(`response.count = 1; return response`),
		post(`struct.«HND007 data» = response.kilns; return { struct }`),
		execute(`const reply = await fetch( payload.url ); «HND009 return» await reply.json()`),
		execute(`const reply = await fetch( payload.url ); return struct.data = await reply.json()`),
		pre(`return { «HND007 response»: [] }`),
		post(`struct.«HND007 url» += '&unit=c'; return { struct }`),
		execute(`return { response: await fetch( payload.url + ( payload.serverParams.«HND012 KLIN_KEY» ?? '' ) ) }`),
	)
}

func TestTablesThatHooksChange(t *testing.T) {
	const read = `return { response: state.last.name }`
	expectHooks(t,
		kiln("GET", "const state = { log() {} }", hook("postRequest", `return { response: state.«HND032 last».name }`)),
		kiln("GET", "const state = { log() {} }", hook("preRequest", `if( state.ready ) { struct.url += state.last.name } return { struct }`)+","+
			hook("postRequest", `state.last = response; state.ready = true; `+read)),
		kiln("GET", "const state = { log() {} }; const fill = () => libraries.moment( state ); const libraries = globalThis.moment", hook("postRequest", `fill(); `+read)),
	)
}

func TestHandlersThatCannotBeFollowed(t *testing.T) {
	expectHooks(t,
		computed("export const «HND031 handlers» = ( { libraries } ) => libraries.moment( main )"),
		returning("", `( { «HND031 listFirings»: libraries.moment() } )`),
		kiln("GET", "", `«HND031 preRequest»: libraries.moment`),
		kiln("GET", "", `«HND031 preRequest»: ( given ) => { try { return given } finally { return given } }`),
	)
}

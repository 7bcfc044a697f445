package handlers_test

import "testing"

func withClass(class, body string) string { return kiln("GET", class, hook("executeRequest", body)) }

func TestFaultsInClasses(t *testing.T) {
	expect(t,
		withClass("class Api { static find( payload ) { return fetch( `/${ payload.«HND003 glaze» }` ) } }", `return { response: await Api.find( payload ) }`),
		withClass("class Api { static run( p ) { return this.#get( p ) } static #get( p ) { return p.«HND003 params».glaze } }", `return { response: Api.run( payload ) }`),
		withClass("class Api { #url; constructor( { «HND003 url» } ) { this.#url = url } get() { return fetch( this.#url ) } }", `return { response: await new Api( struct ).get() }`),
		withClass("class Api { get = ( url ) => «HND001 fecth»( url ) }", `return { response: await new Api().get( payload.url ) }`),
		withClass("const api = { run( p ) { return this.get( p ) }, get: ( p ) => p.«HND003 params».glaze }", `return { response: api.run( payload ) }`),
		kiln("GET", "class Hooks { static pre( { struct } ) { struct.url += 'a' «HND009 }» }", "preRequest: Hooks.pre"),
	)
}

func TestSoundClasses(t *testing.T) {
	for _, class := range []string{
		"class Job { constructor( s ) { this.s = s } run() { this.s.data = 1 } }",
		"class Job { constructor( s ) { this.s = s } run() { [ 1 ].forEach( () => { this.s.data = 1 } ) } }",
		"class Job { constructor( s ) { this.s = s } run() { libraries.moment( this ) } }",
		"class Job { constructor( s ) { return { run() { s.data = 1 } } } run() {} }",
		"class Job { constructor( s ) { this.s = s } set data( d ) { this.s.data = d } run() { this.data = 1 } }",
		"class Job { constructor( s ) { this.s = s } static fill( s ) { s.data = 1 } run() { this.constructor.fill( this.s ) } }",
		"class Job { constructor( s ) { this.s = s } run() { return this } then( done ) { this.s.data = 1; done() } }",
		"class Job { constructor( s ) { this.s = s } run() {} } Job.prototype.run = function() { this.s.data = 1 }",
		"class Job { constructor( s ) { this.s = s } run() {} } Object.assign( Job.prototype, { run() { this.s.data = 1 } } )",
		"class Base { constructor( s ) { this.s = s } run() { this.fill() } fill() {} } class Job extends Base { fill() { this.s.data = 1 } }",
	} {
		expect(t, withClass("const libraries = {}; "+class, `await new Job( struct ).run(); return { struct }`))
	}
	expect(t,
		withClass("class Api { #key; constructor( key ) { this.#key = key } }", `console.log( new Api( payload.serverParams.KILN_KEY ) ); return { response: 1 }`),
		withClass("class Api { show() { «HND002 document».write() } }", `return { response: libraries.moment( new Api() ) }`),
		withClass("class Api {}", `if( typeof Api === 'function' ) { return { response: 1 } } return { struct }`),
		kiln("GET", "class Errors { static raise() { throw new Error( 'no' ) } }", hook("postRequest", `if( response.ok ) { return { response } } Errors.raise()`)),
	)
}

func TestAHookUnderAComputedKey(t *testing.T) {
	expect(t, kiln("GET", "const HOOK = 'postRequest'", `[ HOOK ]: ( { struct } ) => ( { response: struct.«HND005 data».kilns } )`))
}

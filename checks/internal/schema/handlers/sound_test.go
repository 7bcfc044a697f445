package handlers_test

import (
	"strings"
	"testing"
)

func TestObjectsThatChangeBeforeACallbackRuns(t *testing.T) {
	const send = "async function send( url, options ) { await null; return fetch( url, { ...options } ) }"
	const options = "const options = { method: 'POST', body: { cone: 6 } }; "
	const encode = "options.body = JSON.stringify( options.body ); return { response: await sent }"
	expect(t,
		kiln("POST", send, hook("executeRequest", options+`const sent = send( payload.url, options ); `+encode)),
		execute(options+`const sent = Promise.resolve().then( () => fetch( payload.url, options ) ); `+encode),
		execute(options+`const sent = Promise.resolve().then( () => fetch( payload.url, { body: options.body } ) ); `+encode),
		execute(`const sent = Promise.resolve().then( () => fetch( payload.target.href ) ); payload.target = new URL( payload.url ); return { response: await sent }`),
		execute(`const on = { done() {} }; const sent = fetch( payload.url ).then( ( r ) => on.done( r ) ); on.done = ( r ) => { struct.data = r }; await sent; return { struct }`),
		kiln("POST", send, hook("executeRequest", `const sent = send( payload.url, { «HND011 body»: payload.body } ); struct.data = await sent; return { struct }`)),
	)
}

func TestObjectsThatOtherCodeChanges(t *testing.T) {
	const shared = "const options = { body: {}, log() {} }"
	encode := hook("preRequest", `options.body = JSON.stringify( payload ); return { struct }`) + ","
	expect(t,
		kiln("POST", shared, encode+hook("executeRequest", `return { response: await fetch( payload.url, options ) }`)),
		kiln("POST", shared, encode+hook("executeRequest", `return { response: await fetch( payload.url, { ...options } ) }`)),
		execute(`const headers = { ...payload.headers, Trace: payload.serverParams.«HND013 TRACE» }; libraries.moment.compact( headers ); return { response: await fetch( payload.url, { headers } ) }`),
		execute(`try { throw struct } catch( thrown ) { thrown.data = 1 } return { struct }`),
		execute(`return { response: await fetch( payload.url, { body: { [ Symbol.toPrimitive ]: () => 'a' } } ) }`),
	)
}

func TestCodeForTheItemsOfAnEmptyList(t *testing.T) {
	expect(t,
		pre(`const extra = []; extra.forEach( () => { struct.url += payload.«HND004 tag».trim() } ); return { struct }`),
		pre(`const extra = []; for( const e of extra ) { struct.url += payload.«HND004 tag».trim() } return { struct }`),
		pre(`const extra = []; extra.push( 1 ); extra.forEach( () => { struct.url += payload.«HND003 tag».trim() } ); return { struct }`),
	)
}

func TestABodyThatIsMeantForPostRequest(t *testing.T) {
	const keep = `struct.body = { glaze: payload.glaze }; return { struct }`
	expect(t,
		kiln("GET", "", hook("preRequest", keep)+","+hook("postRequest", `return { response: response[ struct.body.glaze ] }`)),
		kiln("GET", "", hook("preRequest", `struct.«HND008 body» = { page: 1 }; return { struct }`)+","+hook("postRequest", `return { response }`)),
	)
}

func TestCodeThatTestsWhichHookItIs(t *testing.T) {
	expect(t,
		kiln("GET", "", `postRequest: ( given ) => ( { response: ( 'response' in given ? given.response : given.struct.data ).kilns } )`),
		kiln("GET", "const both = ( { struct, response } ) => response ? { response: response.kilns } : { struct }", `preRequest: both, postRequest: both`),
		kiln("GET", "const one = ( { struct, «HND004 response» } ) => response ? { response: response.kilns } : { struct }", `preRequest: one`),
	)
}

func TestIfsThatMayCoverAllCases(t *testing.T) {
	expect(t,
		post(`if( payload.glaze === 'a' ) { return { response } } else if( payload.glaze === 'b' ) { return { response: 1 } }`),
		post(`if( response.ok ) { return { response } } if( !response.ok ) { return { response: 1 } }`),
		kiln("GET", "", `postRequest: ( { response } ) => { if( response.error ) { throw new Error( 'no' ) } if( response.kilns ) { return { response } } «HND010 }»`),
	)
}

func TestAConstantThatPicksAMode(t *testing.T) {
	expect(t, kiln("GET", "const MODE = 'live'", hook("postRequest", `if( MODE === 'mock' ) { return «HND002 mockReply»() } return { response }`)))
}

func TestWhatALoopChangesHoldsAfterIt(t *testing.T) {
	expectAll(t,
		pre(`for( let page = 1; page <= 20; page++ ) { struct.url += page } return { struct }`),
		post(`let found = payload.glaze.split( ',' ); while( response.more-- ) { found = new Set( found ) } return { response: found.has( 'a' ) }`),
		post(`let at = response.start; while( response.days-- ) { at = new Date( at ) } return { response: at.getTime() }`),
	)
}

func TestCodeThatOnlyLooksLikeAMistake(t *testing.T) {
	const setTwice = "const url = new URL( struct.url ), query = url.searchParams, read = () => query.get( 'g' ); " +
		"url.searchParams.set( 'g', payload.glaze ); url.searchParams.set( 'g', VALUE ); struct.url = url.href; return { struct }"
	expectAll(t,
		execute(fetched+`if( reply.ok ) { throw new Error( 'The name is taken.' ) } return { response: { isFree: true } }`),
		execute(fetched+`if( reply.ok ) { throw new Error( 'Taken.' ) } if( reply.status !== 404 ) { throw new Error( await reply.text() ) } return { response: true }`),
		pre(strings.Replace(setTwice, "VALUE", "query.get( 'g' ).trim()", 1)),
		pre(strings.Replace(setTwice, "VALUE", "read().trim()", 1)),
		pre(strings.Replace(setTwice, "VALUE", "btoa( query )", 1)),
		post(`const first = String( response.first ?? '' ), last = String( response.last ?? '' ); return { response: first + last ? [ first, last ] : null }`),
		pre(`const a = payload.glaze ? 'a' : '', b = payload.cone ? 'b' : ''; struct.url += a + b ? '&some' : '&none'; return { struct }`),
		kiln("GET", "", `preRequest: ( { struct } ) => { try { return { struct } } finally { return { struct: struct } } }`),
	)
}

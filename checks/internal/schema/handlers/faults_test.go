package handlers_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/checks/internal/schema/security"
	"github.com/flowvet/flowvet/internal/test/linttest"
	"github.com/flowvet/flowvet/rules"
)

// kiln has one tool with a required glaze and an optional cone, one library, one list and one key.
func kiln(method, top, hooks string) string {
	return `export const main = {
    namespace: 'kiln', root: 'https://kiln.example', requiredLibraries: [ 'moment' ], requiredServerParams: [ 'KILN_KEY' ],
    sharedLists: [ { ref: 'kilnTypes', version: '1.0.0' } ], headers: { Accept: 'text/plain', Key: '{{SERVER_PARAM:KILN_KEY}}' },
    tools: { listFirings: { method: '` + method + `', path: '/firings', parameters: [
        { position: { key: 'glaze', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'string()', options: [] } },
        { position: { key: 'cone', value: '{{USER_PARAM}}', location: 'query' }, z: { primitive: 'number()', options: [ 'optional()' ] } }
    ] } }
}
` + top + `
export const handlers = ( { libraries, sharedLists } ) => ( { listFirings: { ` + hooks + ` } } )`
}

func hook(name, body string) string {
	arguments := "struct, payload"
	if name == "postRequest" {
		arguments += ", response"
	}
	return name + ": async ( { " + arguments + " } ) => { " + body + " }"
}

func pre(body string) string     { return kiln("GET", "", hook("preRequest", body)) }
func posting(body string) string { return kiln("POST", "", hook("preRequest", body)) }
func execute(body string) string { return kiln("GET", "", hook("executeRequest", body)) }
func post(body string) string    { return kiln("GET", "", hook("postRequest", body)) }

var mark = regexp.MustCompile(`«([A-Z]{3}\d{3}) (.*?)»`)

// expect requires exactly the findings that are marked as «CODE text», and returns their messages.
func expect(t *testing.T, modules ...string) (messages []string) {
	t.Helper()
	return expectOf(t, []*rules.Check{handlers.Faults, security.Check, security.Logs}, modules)
}

func expectOf(t *testing.T, checks []*rules.Check, modules []string) (messages []string) {
	t.Helper()
	// To be short, these modules return a bare Response or fetch carelessly, so the rules for that are left out.
	return expectBut(t, checks, []string{"SEC100", "HND016", "HND018", "HND023"}, modules)
}

func expectBut(t *testing.T, checks []*rules.Check, ignored, modules []string) (messages []string) {
	t.Helper()
	for _, marked := range modules {
		got := mark.ReplaceAllString(marked, "$2")
		findings := linttest.Findings(t, linttest.Options(t, checks, map[string]string{"providers/kiln/firings.mjs": got}))
		var reported []string
		for _, f := range slices.Backward(findings) {
			if !slices.Contains(ignored, f.Rule.Code) {
				got = fmt.Sprintf("%s«%s %s»%s", got[:f.Start.Offset], f.Rule.Code, got[f.Start.Offset:f.End.Offset], got[f.End.Offset:])
				reported = append(reported, f.Message)
			}
		}
		if _, code, _ := strings.Cut(got, "\n}\n"); got != marked {
			_, want, _ := strings.Cut(marked, "\n}\n")
			t.Errorf("%q\n got %s\nwant %s", reported, strings.TrimSpace(code), strings.TrimSpace(want))
		}
		messages = append(messages, reported...)
	}
	return messages
}

func TestUndefinedNames(t *testing.T) {
	expect(t,
		post(`return { response: «HND001 toCelsius»( response ) }`),
		kiln("GET", "function toCelsius( f ) { return f }", hook("postRequest", `return { response: toCelsius( response ) }`)),
		post(`if( !response ) { return { response } } return { response: response.map( ( r ) => «HND001 shape»( r ) ) }`),
		post(`try { response = «HND002 inflate»( response ) } catch {} return { response }`),
		post(`let title; try { title = «HND002 document».title } catch { title = 'none' } return { response: { title } }`),
		post(`try { response = «HND001 inflate»( response ) } catch( e ) { throw new Error( e.message ) } return { response }`),
		kiln("GET", "const DEBUG = false", hook("preRequest", `if( DEBUG ) { «HND002 trace»( struct ) } return { struct }`)),
		kiln("GET", "const DEBUG = true", hook("preRequest", `if( DEBUG ) { «HND001 trace»( struct ) } return { struct }`)),
		kiln("GET", "const CONFIG = { debug: false }", hook("preRequest", `if( CONFIG.debug ) { «HND002 trace»( struct ) } return { struct }`)),
		kiln("GET", "const CONFIG = { level: 'info', log() {} }", hook("preRequest", `if( CONFIG.level === 'debug' ) { «HND002 trace»( struct ) } return { struct }`)),
		kiln("GET", "const CONFIG = { most: 5 }", hook("postRequest", `return { response: response.length > CONFIG.most ? «HND001 cut»( response ) : response }`)),
		post(`return { response: [ «HND001 once»( 1 ), once( 2 ) ] }`),
		post(`«HND001 total» = response.length; return { response }`),
		post(`if( payload.cone ) { response = «HND002 byCone»( response ) } return { response }`),
		post(`try { response = JSON.parse( response ) } catch { «HND002 warn»() } return { response }`),
		execute(`const r = await fetch( payload.url ); if( !r.ok ) { struct.status = false; struct.messages.push( «HND002 reason» ); return { struct } } return { response: 1 }`),
		kiln("GET", "const unused = () => «HND002 gone»", ""),
		kiln("GET", "«HND001 module».exports = { main }", ""),
		kiln("GET", "«HND001 exports».main = main", ""),
		kiln("GET", "const a = «SEC002 require»( 'a' )", ""),
		kiln("GET", "if( typeof module !== 'undefined' ) { module.exports = {} }", ""),
		post(`return { response: typeof Deno === 'undefined' || Deno.version }`),
		post(`return { response: typeof( window ) == 'object' ? window.name : null }`),
		post(`const kind = typeof Deno; return { response: «HND001 Deno».version }`),
		post(`return { response: [ Buffer, URL, TextDecoder, structuredClone, atob, crypto, AbortSignal, WebSocket, navigator, performance ] }`),
		post(`return { response: new «HND001 DOMParser»() }`),
		post(`function count() { return arguments.length } return { response: count( late ) }; var late`),
	)
}

func TestAHookMadeForOneName(t *testing.T) {
	made := func(body, unit string) string {
		return kiln("GET", "const make = ( unit ) => async ( { response } ) => { "+body+" }", "postRequest: make( '"+unit+"' )")
	}
	expect(t,
		made(`if( unit === 'F' ) { response = «HND001 toCelsius»( response ) } return { response }`, "F"),
		made(`if( unit === 'F' ) { response = «HND002 toCelsius»( response ) } return { response }`, "C"),
		// An earlier call may have left another value.
		made(`if( unit === 'F' ) { response = «HND001 toCelsius»( response ) } unit = response.unit; return { response }`, "C"),
		made(`if( unit === 'F' ) { response = «HND001 toCelsius»( response ) } ( { unit } = response ); return { response }`, "C"),
	)
}

func TestWhatAHookIsNotGiven(t *testing.T) {
	expect(t,
		execute(`return { response: find( payload.«HND003 glaze» ) }; function find( g ) { return [ g ] }`),
		execute(`return { response: find( payload.userParams.glaze ) }; function find( g ) { return [ g ] }`),
		execute(`const p = payload; const { «HND004 cone» = 6, userParams: { glaze } } = p; return { response: [ cone, glaze ] }`),
		execute(`const { «HND003 _allParams»: { glaze } } = payload.userParams; return { response: glaze }`),
		execute(`return { response: await fetch( struct.«HND003 url» ) }`),
		execute(`for( let i = 0; i < 3; i++ ) { try { return { response: await fetch( struct.«HND003 url» ) } } catch {} } return { response: [] }`),
		execute(`const q = payload.«HND003 glaze» || ''; return { response: q.trim() }`),
		execute(`const r = await fetch( payload.url ); return { response: [ r, payload.«HND004 glaze» ] }`),
		pre(`const { glaze } = payload.«HND003 userParams»; struct.url += glaze; return { struct }`),
		pre(`const { glaze } = payload; struct.url += glaze; return { struct }`),
		pre(`const { glaze } = payload.«HND003 userParams» || {}; struct.url = 'https://kiln.example/' + glaze; return { struct }`),
		pre("struct.url += `&g=${ encodeURIComponent( payload.«HND003 glase» ) }`; return { struct }"),
		pre(`struct.headers.Auth = payload.«HND003 serverParams»?.KILN_KEY; return { struct }`),
		pre(`struct.url.«HND003 searchParams».set( 'a', 'b' ); return { struct }`),
		pre(`const url = new URL( struct.url ); url.searchParams.set( 'a', 'b' ); struct.url = url.href; return { struct }`),
		pre(`struct.headers.«HND003 set»( 'a', 'b' ); return { struct }`),
		posting(`struct.body = { ...JSON.parse( «HND003 struct.body» ) }; return { struct }`),
		post(`if( response.error ) { struct.status = false; struct.«HND004 messages».push( 'no' ) } return { response }`),
		post(`if( !struct.«HND003 status» ) { return { response: { failed: true } } } return { response }`),
		kiln("GET", "", `preRequest: ( { struct, «HND003 userParams» } ) => ( { struct: { ...struct, url: struct.url + userParams.glaze } } )`),
		kiln("GET", "", `preRequest: ( args, «HND003 payload» ) => ( { struct: { url: payload.glaze } } )`),
		kiln("GET", "", `preRequest: ( { struct, response, unused } ) => ( { struct } )`),
		kiln("GET", "const glazeOf = ( { payload } ) => payload.«HND003 glaze»", `executeRequest: ( args ) => ( { response: [ glazeOf( args ) ] } )`),
		strings.Replace(post(`return { response: serverParams.KILN_KEY }`), "libraries, sharedLists", "«HND003 serverParams»", 1),
	)
}

func TestCodeThatLooksInTwoPlacesOrCannotBeFollowed(t *testing.T) {
	expect(t,
		pre(`const { glaze } = payload.userParams ?? payload; struct.url += glaze; return { struct }`),
		pre(`const p = payload.userParams ? payload.userParams : payload; struct.url += p.glaze; return { struct }`),
		execute(`return { response: payload.glaze || payload.userParams.glaze }`),
		execute(`return { response: payload.userParams?.glaze ?? payload.glaze }`),
		execute(`let { glaze } = payload; if( glaze === undefined ) { glaze = payload.userParams.glaze } return { response: glaze }`),
		execute(`libraries.moment.fill( payload ); return { response: payload.glaze.length }`),
		execute(`Object.assign( payload, payload.userParams ); return { response: payload.glaze.length }`),
		execute(`for( const [ k, v ] of Object.entries( payload.userParams ) ) { payload[ k ] = v } return { response: payload.glaze.length }`),
		execute(`const all = { ...payload, ...payload.userParams }; return { response: all.glaze.length }`),
		execute(`if( 'glaze' in payload ) { return { response: payload.glaze.length } } return { response: payload.userParams.glaze }`),
		post(`return { response: ( struct.data ?? response ).kilns }`),
		post(`return { response: response ?? struct.data }`),
		post(`struct.data = response; return { response: struct.data.kilns }`),
		pre(`payload.glaze = payload.glaze.trim(); struct.url += payload.glaze; return { struct }`),
		pre(`if( payload.page ) { struct.url += payload.page } return { struct }`),
		pre(`return libraries.moment.sign( struct )`),
		kiln("GET", "", hook("executeRequest", `payload.userParams.seen = 1; return { response: 1 }`)+","+hook("postRequest", `return { response: payload.seen.toFixed() }`)),
		kiln("GET", "", hook("preRequest", `struct.url = new URL( struct.url ); return { struct }`)+","+hook("executeRequest", `return { response: payload.url.pathname.length }`)),
		kiln("GET", "let cache = null", hook("executeRequest", `if( cache ) { return { response: cache } } cache = await fetch( payload.url ); return { response: cache }`)),
		execute(`await new Promise( ( done ) => libraries.moment.on( 'end', ( d ) => { struct.data = d; done() } ) ); return { struct }`),
		execute(`try { return { struct } } finally { struct.data = 1 }`),
		execute(`const fill = async () => { struct.data = await fetch( payload.url ) }; await Promise.all( [ fill() ] ); return { struct }`),
	)
}

func TestCodeThatAllowsForWhatIsNotGiven(t *testing.T) {
	expect(t,
		kiln("GET", "", `preRequest: ( { struct, pages = 5 } ) => { struct.url += '&pages=' + pages; return { struct } }`),
		kiln("GET", "", `preRequest: ( { struct, «HND003 userParams» = {} } ) => { struct.url += '&glaze=' + userParams.glaze; return { struct } }`),
		strings.Replace(execute(`return { response: await get( payload.url ) }`), "{ libraries, sharedLists }", "{ fetch: get = fetch }", 1),
		post(`return { response: response.json ? await response.json() : response }`),
		post(`return { response: response.text?.() ?? response }`),
		post(`return { response: [ response.text, await response.«HND005 json»() ] }`),
	)
}

func TestAHookThatServesToolsWithOtherParameters(t *testing.T) {
	shared := func(body string) string {
		return strings.NewReplacer(
			"tools: { ", `tools: { getFiring: { method: 'GET', path: '/firings/{id}', parameters: [
        { position: { key: 'id', value: '{{USER_PARAM}}', location: 'insert' }, z: { primitive: 'string()', options: [] } } ] }, `,
			"{ listFirings: {  } }", "{ listFirings: hooks, getFiring: hooks }",
		).Replace(kiln("GET", "const hooks = { "+hook("preRequest", body+"; return { struct }")+" }", ""))
	}
	expect(t,
		shared(`struct.url = struct.url.replace( '{id}', encodeURIComponent( payload.id ) )`),
		shared(`struct.url = struct.url.replace( '{id}', payload.«HND003 firingId» )`),
		shared(`if( struct.url.includes( '{' ) ) { struct.url += payload.id.trim() }`),
		shared(`struct.url += payload.«HND003 id».trim()`),
		shared(`const tail = '/' + payload.id; if( struct.url.includes( '{' ) ) { struct.url += tail }`),
		shared(`const tail = '/' + payload.id; if( !struct.url.includes( '{' ) ) { return { struct } } struct.url += tail`),
		shared(`const tail = '/' + payload.«HND003 id»; struct.url += tail`),
		shared(`struct.url = ( struct.url + '/' + payload.id ).replace( '/undefined', '' )`),
		shared(`struct.url = ( struct.url + '/' + payload.«HND003 id» ).replace( 'http:', 'https:' )`),
		shared(`const q = new URLSearchParams(); q.set( 'id', payload.id ); if( q.get( 'id' ) === 'undefined' ) { q.delete( 'id' ) } struct.url += q`),
	)
}

func TestAPromiseThatAPlainFunctionPassesOn(t *testing.T) {
	const top = "const sign = async ( struct ) => struct, prepare = ( struct ) => sign( struct )"
	expect(t,
		kiln("GET", top, hook("preRequest", `return prepare( struct ).then( ( signed ) => ( { struct: signed } ) )`)),
		kiln("GET", top, hook("preRequest", `( await prepare( struct ) ).«HND003 query».cone = 6; return { struct }`)),
	)
}

func TestCodeThatTestsForAClassOrAGlobal(t *testing.T) {
	send := func(isForm, body string) string {
		return execute(`const body = { glaze: payload.userParams.glaze }; if( ` + isForm + ` ) { return { response: await fetch( payload.url, { ` + body + ` } ) } }
			return { response: await fetch( payload.url, { body: JSON.stringify( body ) } ) }`)
	}
	setHeader := func(headers, set string) string {
		return kiln("GET", "", hook("preRequest", "struct.headers = "+headers+"; return { struct }")+","+
			hook("executeRequest", "payload.headers."+set+"( 'a', 'b' ); return { response: 1 }"))
	}
	expect(t,
		send("body instanceof FormData", "body"),
		send("Buffer.isBuffer( body )", "body"),
		send("body.constructor !== Object", "body"),
		send("!( body instanceof FormData )", "«HND011 body»"),
		execute(`return { response: await fetch( payload.url, { body: { toString: () => 'a=1' } } ) }`),
		setHeader("new Headers( struct.headers )", "set"),
		setHeader("{ ...struct.headers }", "«HND003 set»"),
		pre(`if( struct.headers instanceof Headers ) { struct.headers.set( 'a', 'b' ) } return { struct }`),
		pre(`if( typeof struct.headers.set === 'function' ) { struct.headers.set( 'a', 'b' ) } return { struct }`),
		post(`return { response: response instanceof Response ? await response.json() : response }`),
		post(`return { response: typeof Buffer !== 'undefined' ? Buffer.from( response ) : «HND002 window».btoa( response ) }`),
		post(`return { response: typeof Buffer === 'undefined' ? btoa( response ) : «HND001 window».btoa( response ) }`),
		post(`return { response: ( structuredClone ?? «HND002 deepCopy» )( response ) }`),
	)
}

func TestCodeThatRunsOutOfOrder(t *testing.T) {
	expect(t,
		execute(`const load = async ( token ) => { if( !token ) { return load( await fetch( 'a' ) ) } struct.data = token }; await load( null ); return { struct }`),
		execute(`const state = { ready: false }, p = fetch( 'a' ).then( ( r ) => { if( state.ready ) { struct.data = r } } ); state.ready = true; await p; return { struct }`),
		execute(`const state = {}, p = fetch( 'a' ).then( ( r ) => { state.r = r } ); state.r = null; await p; if( state.r ) { struct.data = 1 } return { struct }`),
		execute(`let ready = false; const load = async () => { await 1; if( ready ) { struct.data = 1 } }, p = load(); ready = true; await p; return { struct }`),
		execute(`let done = () => {}; const p = fetch( 'a' ).then( () => done() ); done = () => { struct.data = 1 }; await p; return { struct }`),
		kiln("GET", "const state = { shape() {} }", hook("preRequest", `state.shape = ( response ) => ( { response } ); return { struct }`)+","+hook("postRequest", `return state.shape( response )`)),
		execute(`let done = false; for( const a of [ 1 ] ) { try { break } finally { done = true } } if( done ) { struct.data = 1 } return { struct }`),
		kiln("GET", "let last; class Loader { static load() { last = 1 } }", hook("executeRequest", `last = null; Loader.load(); if( last ) { struct.data = last } return { struct }`)),
		kiln("GET", "let shape = () => {}", hook("preRequest", `shape = ( response ) => ( { response } ); return { struct }`)+","+hook("postRequest", `return shape( response )`)),
	)
	for _, top := range []string{"class Kiln { fire() { «HND002 gone»() } }", "class Kiln { cone = «HND002 gone» }", "const steps = [ () => «HND002 gone»() ]"} {
		if got := expect(t, kiln("GET", top, "")); len(got) != 1 || !strings.Contains(got[0], "if it is ever run") {
			t.Errorf("%s: got %q", top, got)
		}
	}
}

func TestRepliesReadFromTheWrongPlace(t *testing.T) {
	expect(t,
		kiln("GET", "", `postRequest: ( { struct } ) => ( { response: struct.«HND005 data»?.kilns ?? [] } )`),
		kiln("GET", "", `postRequest: ( { response } ) => ( { response: response?.kilns ?? [] } )`),
		post(`return { response: struct.«HND005 data».kilns }`),
		post(`response = Array.isArray( struct.«HND005 data» ) ? response : []; return { response }`),
		post(`return { response: await response.«HND005 json»() }`),
		post(`const { «HND006 data»: raw } = struct; if( !Array.isArray( raw ) ) { return { response } } return { response: raw.slice( 0, 5 ) }`),
		post(`return { response: { count: response.length, kilns: struct.«HND006 data»?.kilns } }`),
		kiln("GET", "", hook("executeRequest", `return { response: await fetch( payload.url ) }`)+","+hook("postRequest", `return { response: await response.json() }`)),
	)
}

func TestOnlyAWholeWordNamesAPartOfTheRequest(t *testing.T) {
	for code, names := range map[string]string{
		"HND007": "search searchParams URLParams baseURL baseurl query_string querystring pathname requestBody formData qs",
		"HND008": "author researcher antibody curl router empathy paramedic metadata",
	} {
		for name := range strings.FieldsSeq(names) {
			expect(t, pre("struct.«"+code+" "+name+"» = 1; return { struct }"))
		}
	}
}

func TestAMisspeltParameterIsFoundHoweverItBecomesAString(t *testing.T) {
	messages := map[string]bool{}
	for _, statement := range []string{
		`struct.url += '&g=' + VALUE`,
		`struct.url = struct.url.concat( '&g=', VALUE )`,
		`struct.url += '&g='.concat( VALUE )`,
		`struct.url += '&' + new URLSearchParams( { g: VALUE } )`,
		`const query = { g: VALUE }; struct.url += '&' + new URLSearchParams( query ).toString()`,
		`const query = new URLSearchParams( { g: VALUE } ); query.set( 'page', 1 ); struct.url += '&' + query`,
		`struct.url = new URL( VALUE, struct.url ).href`,
	} {
		expect(t, pre(strings.Replace(statement, "VALUE", "payload.glaze", 1)+"; return { struct }"))
		for _, message := range expect(t, pre(strings.Replace(statement, "VALUE", "payload.«HND003 glase»", 1)+"; return { struct }")) {
			messages[message] = true
		}
	}
	if len(messages) != 1 {
		t.Errorf("the messages differ: %v", messages)
	}
	expect(t,
		pre(`const query = { g: payload.glase }; if( !query.g ) { delete query.g } struct.url += '&' + new URLSearchParams( query ); return { struct }`),
		pre(`const query = new URLSearchParams( { g: payload.glaze, ...( payload.size && { s: payload.size } ) } ); struct.url += '&' + query; return { struct }`),
		pre(`const query = new URLSearchParams( { n: payload.«HND004 size» } ); if( !payload.size ) { query.set( 'n', 9 ) } struct.url += '&' + query; return { struct }`),
		pre(`struct.url += '&g=' + [ payload.glaze ].concat( payload.glase ).join( '' ); return { struct }`),
	)
}

func TestIgnoredEdits(t *testing.T) {
	expect(t,
		pre(`struct.«HND007 search» = { cone: 6 }; return { struct }`),
		pre(`struct.url += '&cone=6'; return { struct }`),
		pre(`return { struct: { ...struct, «HND007 queryParams»: { cone: 6 } } }`),
		pre(`return { struct: { ...struct, url: struct.url + '&cone=6' } }`),
		pre(`struct.«HND007 url» += '&cone=6'; return struct`),
		pre(`struct.headers.Accept = 'text/csv'; return struct`),
		pre(`return { «HND007 url»: struct.url + '&cone=6' }`),
		pre(`struct.«HND007 method» = 'POST'; struct.body = { glaze: payload.glaze }; return { struct }`),
		pre(`struct.method = 'GET'; struct.status = true; return { struct }`),
		pre(`payload.«HND007 url» = 'https://other.example'; return { struct, payload }`),
		pre(`payload.«HND007 glaze» = payload.glaze.toUpperCase(); return { struct, payload }`),
		pre(`delete payload.«HND008 cone»; return { struct, payload }`),
		pre(`return { struct, payload: { ...payload, «HND007 page»: 1 } }`),
		pre(`return { struct, payload: { ...payload } }`),
		pre(`struct.«HND008 timeout» = 5000; return { struct }`),
		pre(`struct.«HND008 body» = { page: 1 }; return { struct }`),
		pre(`if( !payload.glaze ) { struct.«HND008 status» = false } return { struct }`),
		post(`struct.«HND007 data» = response.kilns; return { struct }`),
		post(`return { «HND007 kilns»: response.kilns, count: 1 }`),
		post(`response.kilns.length = 5; return { struct, payload }`),
		execute(`return { «HND007 data»: await fetch( payload.url ) }`),
		execute(`struct.data = await fetch( payload.url ); return struct`),
		execute(`return { struct: { ...struct, data: await fetch( payload.url ) } }`),
	)
}

func TestHooksWithNoResult(t *testing.T) {
	expect(t,
		kiln("GET", "", `postRequest: async ( { response } ) => { response.items = response.items.slice( 0, 5 ) «HND009 }»`),
		kiln("GET", "", `postRequest: async ( { response } ) => { response.items = response.items.slice( 0, 5 ); return { response } }`),
		kiln("GET", "const edit = ( struct ) => { struct.url += 'a' «HND009 }»", `preRequest: ( { struct } ) => edit( struct )`),
		pre(`«HND009 return» null`),
		execute(`await fetch( payload.url ); «HND009 return» { struct }`),
		kiln("POST", "", hook("executeRequest", `await fetch( payload.url ); «HND010 return» { struct }`)),
		pre(`if( !payload.cone ) { «HND010 return» } return { struct }`),
		kiln("GET", "", `postRequest: ( { response } ) => response.ok ? { response } : «HND010 undefined»`),
		kiln("GET", "", `executeRequest: async ( { struct } ) => { try { return { response: 1 } } catch { struct.status = false } «HND010 }»`),
		post(`if( response.ok ) { return { response } } else { throw new Error( 'no' ) }`),
		post(`switch( payload.glaze ) { case 'a': case 'b': return { response }; case 'c': return { response: 1 } }`),
		post(`while( true ) { if( response.pop() ) { return { response } } }`),
		execute(`for( let i = 0; i < 3; i++ ) { try { return { response: await fetch( payload.url ) } } catch( e ) { if( i === 2 ) throw e } }`),
	)
}

func TestResultsOfTheWrongShape(t *testing.T) {
	shape := "," + hook("postRequest", `return { response: response.kilns }`)
	expect(t,
		pre(`«HND009 return» Promise.resolve()`),
		execute(`const rows = []; rows.push( await fetch( payload.url ) ); «HND009 return» rows`),
		execute(`const rows = [ 1 ]; struct.data = rows; return rows`),
		post(`«HND007 return» [ response.kilns ]`),
		execute(`return { struct: { data: await fetch( payload.url ) } }`),
		kiln("GET", "", hook("executeRequest", `«HND008 return» { struct: { data: await fetch( payload.url ) } }`)+shape),
		kiln("GET", "", hook("executeRequest", `if( payload.userParams.cone ) { return { struct: { data: [] } } } return { response: 1 }`)+shape),
	)
}

func TestBodyEncoding(t *testing.T) {
	expect(t,
		kiln("POST", "", hook("executeRequest", `return { response: await fetch( payload.url, «HND011 payload» ) }`)),
		kiln("POST", "", hook("executeRequest", `payload.body = JSON.stringify( payload.body ); return { response: await fetch( payload.url, payload ) }`)),
		posting(`struct.«HND011 body» = JSON.stringify( { glaze: payload.glaze } ); return { struct }`),
		posting("const body = `glaze=${ payload.glaze }`; return { struct: { ...struct, «HND011 body» } }"),
		posting(`struct.«HND011 body» = new URLSearchParams( payload ); return { struct }`),
		posting(`struct.«HND011 body» = new URLSearchParams( payload ).toString(); return { struct }`),
		posting(`struct.body = { query: JSON.stringify( payload ) }; return { struct }`),
		execute(`return { response: await fetch( payload.url, { method: 'POST', «HND011 body»: payload.body } ) }`),
		execute(`return { response: await fetch( payload.url, { method: 'POST', body: JSON.stringify( payload.body ) } ) }`),
		kiln("POST", "", hook("preRequest", `struct.body = JSON.stringify( payload ); return { struct }`)+","+
			hook("executeRequest", `return { response: await fetch( payload.url, { method: 'POST', body: payload.body } ) }`)),
	)
}

func TestUndeclaredDependencies(t *testing.T) {
	expect(t,
		post(`const ethers = libraries[ «HND012 'ethers'» ]; return { response: ethers.formatEther( response ) }`),
		post(`const moment = libraries[ 'moment' ], unused = libraries.ethers; return { response: moment( response ) }`),
		post(`return { response: sharedLists.«HND012 glazes».find( ( g ) => g.id === response.id ) }`),
		post(`return { response: sharedLists.kilnTypes.find( ( g ) => g.id === response.id ) }`),
		post(`return { response: { response, all: sharedLists.«HND013 glazes» } }`),
		post(`return { response: ( libraries.dayjs ?? libraries.moment )( response ) }`),
		post(`try { response = libraries.«HND013 zlib».unzipSync( response ) } catch {} return { response }`),
		execute(`const key = payload.serverParams.«HND012 GLAZE_KEY» || null; if( !key ) { throw new Error( 'no key' ) } return { response: key }`),
		execute("return { response: await fetch( payload.url, { headers: { Auth: `Bearer ${ payload.serverParams.«HND012 GLAZE_KEY» }` } } ) }"),
		execute("return { response: await fetch( payload.url, { headers: { Auth: `Bearer ${ payload.serverParams.KILN_KEY }` } } ) }"),
		execute(`return { response: await fetch( payload.url + ( payload.serverParams.«HND013 GLAZE_KEY» ?? 'guest' ), { headers: payload.headers } ) }`),
		strings.Replace(post(`return { response }`), "libraries, sharedLists", "libraries: { «HND012 ethers»: { Contract } }", 1),
		strings.Replace(post(`return { response: libraries.ethers.id( 1 ) }`), "[ 'moment' ]", "[ ...Object.keys( Intl ) ]", 1),
	)
}

func TestLoggedKeys(t *testing.T) {
	expect(t,
		execute("const { KILN_KEY: key } = payload.serverParams; console.log( «SEC902 `key ${ key }`», key.length, key.slice( 0, 3 ), !!key ); return { response: 1 }"),
		execute(`console.error( «SEC902 JSON.stringify( payload )», payload.userParams, payload.url, Object.keys( payload.serverParams ) ); return { response: 1 }`),
		execute(`const r = await fetch( payload.url, { headers: payload.headers } ); console.log( r.status, r ); return { response: r }`),
		pre(`console.log( «SEC902 struct», struct.headers.Accept, «SEC902 struct.headers.Key» ); return { struct }`),
		strings.Replace(pre(`console.log( «SEC902 struct.url», new URL( struct.url ).pathname ); return { struct }`), "/firings", "/{{KILN_KEY}}", 1),
		strings.Replace(pre(`console.log( struct.url ); return { struct }`), "/firings", "/{{ KILN_KEY }}", 1),
		strings.Replace(pre(`console.log( «SEC902 struct.headers.Key» ); return { struct }`), "{{SERVER_PARAM:KILN_KEY}}", "{{ KILN_KEY }}", 1),
		strings.Replace(pre(`console.log( «SEC902 struct.url» ); return { struct }`), "{{USER_PARAM}}", "{{ KILN_KEY }}", 1),
	)
}

func TestWaysToTheFunctionConstructorAndTheGlobalObject(t *testing.T) {
	expect(t,
		post(`return { response: response.fn.«SEC004 constructor»( 'a', 'return a' ) }`),
		post(`return { response: new response.fn.«SEC004 constructor»( 'a', 'return a' ) }`),
		post(`const fn = () => 1, Make = fn.«SEC004 constructor»; return { response: Make( response.code ) }`),
		post(`return { response: Object.getPrototypeOf( async function() { return 1 } ).«SEC004 constructor» }`),
		post(`return { response: [].map[ «SEC004 'constructor'» ]( response.code ) }`),
		post(`return { response: parseInt.«SEC004 constructor»( response.code ) }`),
		post(`return { response: [ new response.constructor( 'text' ), response.constructor.name, response.constructor === Object, response.constructor() ] }`),
		post(`return { response: self.«SEC006 process».env }`),
		post(`return { response: window[ «SEC003 'eval'» ]( response ) }`),
		post(`const self = response; return { response: self.process }`),
	)
}

func TestMessagesSayWhatWillHappen(t *testing.T) {
	for module, want := range map[string]string{
		execute(`return { response: [ payload.«HND003 glaze» ] }`):  `payload.glaze is undefined in executeRequest, so a call of "listFirings" loses the caller's "glaze"; use payload.userParams.glaze`,
		post(`return { response: [ response, «HND001 respnse» ] }`): `"respnse" is not defined, so a call of "listFirings" throws when it gets here; did you mean "response"?`,
		post(`return { response: struct.«HND005 data» ?? [] }`):     `struct.data is undefined in postRequest, so a call of "listFirings" gives the same result whatever the response is; use response`,
		post(`return { response: libraries.«HND012 momnt»() }`):     `the library "momnt" is not in requiredLibraries, so a call of "listFirings" throws; did you mean "moment"?`,
	} {
		if got := expect(t, module); len(got) != 1 || got[0] != want {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}

func TestCodeThatIsTooMuchToFollowGetsNoFinding(t *testing.T) {
	top := "const f0 = ( a ) => a\n"
	for i := range 14 {
		top += fmt.Sprintf("const f%d = ( a ) => [ f%d( a ), f%[2]d( a ), f%[2]d( a ), f%[2]d( a ) ]\n", i+1, i)
	}
	expect(t,
		kiln("GET", top, hook("postRequest", `return { response: f14( struct.data ) }`)),
		kiln("GET", "const down = ( a ) => a ? down( a.next ) : a", hook("postRequest", `return { response: down( response ) }`)),
	)
}

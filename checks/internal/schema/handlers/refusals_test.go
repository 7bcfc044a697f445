package handlers_test

import (
	"strings"
	"testing"
)

// tested is a hook of a tool with two tests.
func tested(top, name, body string) string {
	const tests = "tests: [ { glaze: 'ash-white', cone: 6 }, { glaze: 'salt-blue', cone: 10 } ], parameters"
	return strings.Replace(kiln("GET", top, hook(name, body)), "parameters", tests, 1)
}

func TestHooksThatLetNoCallThrough(t *testing.T) {
	expectTwins(t,
		pre(`switch( payload.glaze ) { case 'ash': case 'salt': struct.url += '&a'; ⟨¦break; ⟩default: «HND024 throw» new Error( 'no' ) } return { struct }`),
		pre(`if( !payload.glaze ) { throw new Error( 'a' ) } if( payload.glaze === 'ash' ) { ⟨¦return ⟩( { struct } ) } «HND024 throw» new Error( 'b' )`),
		execute(`for( let n = 0; n < 3; n++ ) { const r = await fetch( payload.url, { headers: payload.headers } ); if( r.ok ) { ⟨¦return ⟩( { response: await r.json() } ) } } «HND024 throw» new Error( 'no' )`),
		execute(`const reply = await fetch( payload.url, { headers: payload.headers } ); struct.data = await reply.json(); struct.status = ⟨false¦reply.ok⟩; «HND024 return» { struct }`),
		execute(fetched+`if( ⟨«HND016 reply.ok»¦!reply.ok⟩ ) { struct.status = false; struct.messages.push( 'no' ); return { struct } } return { response: await reply.json() }`),
	)
	expectAll(t,
		pre(`if( !payload.«HND003 userParams» ) { throw new Error( 'no' ) } return { struct }`),
		execute(`try { throw new Error( 'no' ) } catch { return { response: 1 } }`),
		execute(`return new Promise( ( resolve ) => { if( !payload.url ) { throw new Error( 'no' ) } resolve( { response: 1 } ) } )`),
	)
}

func TestHooksThatFailOnEveryTest(t *testing.T) {
	const refuses = " ) { «HND025 throw» new Error( 'no' ) } return { struct }"
	guard := func(top, condition string) string { return tested(top, "preRequest", "if( "+condition+refuses) }
	expectTwins(t,
		guard(`const GLAZE = /^[a-z]+-[a-z]+$/`, `⟨¦!⟩GLAZE.test( payload.glaze )`),
		guard(`const WORD = '⟨¦\⟩\w+'; const GLAZE = new RegExp( WORD + '-' + WORD )`, `!GLAZE.test( payload.glaze )`),
		guard("", `payload.cone ⟨>¦<⟩ 1.5 || payload.cone > 14`),
		guard("const MOST = ⟨4¦40⟩", `payload.glaze.length > MOST`),
		guard("const RULES = { glaze: '⟨String¦string⟩', cone: 'number' }", `Object.entries( RULES ).some( ( [ key, type ] ) => typeof payload[ key ] !== type )`),
		guard("const GLAZES = [ 'ash-white', 'salt-blue' ]", `!GLAZES.includes( payload.glaze.to⟨Upper¦Lower⟩Case() )`),
		tested("", "preRequest", `const [ base, «HND025 colour» ] = payload.glaze.split( '⟨_¦-⟩' ); struct.url += base + colour; return { struct }`),
		tested("", "preRequest", `struct.url += payload.glaze.match( /^(\w+)-/⟨g¦⟩ )[ 1 ].«HND025 trim»(); return { struct }`),
		tested("const KILNS = { 'ash-white': 1, 'salt-blue': 2 }", "preRequest", `struct.url += KILNS[ «HND025 payload.glaze.to⟨Upper¦Lower⟩Case()» ]; return { struct }`),
		tested("const safe = ( texts, ...values ) => texts.reduce( ( all, text, i ) => all + encodeURIComponent( values[ i - 1 ] ) + text ); const ROOT = 'https://kiln.example'",
			"executeRequest", "await fetch( «HND025 ⟨safe`${ ROOT }¦ROOT + safe`⟩/${ payload.userParams.glaze }`» ); return { response: 1 }"),
	)
}

func TestGuardsThatSomeTestMayPass(t *testing.T) {
	const refuses = " ) { throw new Error( 'no' ) } return { struct }"
	guard := func(top, condition string) string { return tested(top, "preRequest", "if( "+condition+refuses) }
	expectAll(t,
		guard("", `payload.cone > 8`),
		guard("", `payload.cone < Date.now()`),
		guard("", `!libraries.moment( payload.glaze ).isValid()`),
		guard("const KNOWN = [ 'a' ]; KNOWN.push( String( Date.now() ) )", `!KNOWN.includes( payload.glaze )`),
		guard("const KNOWN = { a: 1 }; const learn = ( table, key ) => { table[ key ] = 1 }", `learn( KNOWN, payload.glaze ) || !KNOWN[ payload.glaze ]`),
		guard("const KNOWN = [ 'a' ]; const learn = ( list, key ) => { list.push( key ) }", `learn( KNOWN, payload.glaze ) || !KNOWN.includes( payload.glaze )`),
		guard("const KNOWN = { all: [ 'a' ] }; const learn = ( list, key ) => { list.push( key ) }", `learn( KNOWN.all, payload.glaze ) || !KNOWN.all.includes( payload.glaze )`),
		guard("let most = 1; const raise = () => { most = 99 }", `raise() || payload.cone > most`),
		guard("const NEXT = /[a-z]/g", `NEXT.test( payload.glaze ) && payload.cone < 0`),
		guard("", `!/(?<=-)\p{L}+(?!x)/u.test( payload.glaze )`),
		tested("", "postRequest", `if( !response.glazes.includes( payload.glaze ) ) { throw new Error( 'no' ) } return { response }`),
		strings.Replace(guard("", `payload.cone > 20`), "cone: 6", "cone: '60'", 1),
	)
}

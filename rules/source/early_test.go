package source

import (
	"strings"
	"testing"
)

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// unloadable are modules that Node refuses before it runs them, each with the place to mark.
var unloadable = lines(`
const f = ( { a } ) => { const «a» = 1 }
function f( a ) { let «a» }
function f( a ) { class «a» {} }
function f( a, «a» ) {}
const f = ( a, { «a» } ) => 1
const f = ( a, ...«a» ) => 1
function f() {} function «f»() {}
var f; function «f»() {}
{ function f() {} function «f»() {} }
{ let a; { var «a» } }
function f() { let a; for( var «a» of [] ); }
function f() { var a; let «a» }
for( let a;; ) { var «a» }
try {} catch( e ) { let «e» }
try {} catch( { e } ) { var «e» }
try {} catch( [ e, «e» ] ) {}
switch( 1 ) { case 1: let a; default: let «a» }
import a from 'a'; const «a» = 1
const «package» = 1
const f = () => { const «interface» = 1 }
const f = ( { «public» } ) => 1
const f = ( «static» ) => 1
const a = { «private» }
«protected».a = 1
function «implements»() {}
var let
var «yield»
const «eval» = 1
function f( «arguments» ) {}
«eval» = 1
«arguments»++
[ «eval» ] = []
«static»: for(;;) {}
function f() { var «await» }
function f() { «await»( 1 ) }
const f = () => { await «g»() }
function f() { for «await» ( const a of b ); }
const f = ( a ) => { delete «a» }
const f = () => «010»
const f = () => «08»
const f = () => «'\01'»
const f = () => ( { «01»: 1 } )
const data = { «01»: 1 }
const f = () => «/(/»
const f = () => «/[z-a]/»
const f = () => «/(?i)a/»
const f = () => «/a/gg»
const f = () => «/\_/u»
export const main = { a: «/+/» }
const f = () => ( { __proto__: 1, «'__proto__'»: 2 } )
const data = { __proto__: 1, «__proto__»: 2 }
if( a ) «function» f() {}
while( a ) «function» f() {}
a: «function» f() {}
function f( a = 1 ) { «'use strict'» }
const f = () => new.«target»
function f() { «super».a }
class A { f() { «super»() } }
class A { constructor() { «super»() } }
class A { constructor() {} «constructor»() {} }
class A { f() { this.«#a» } }
class A { #a; «#a» }
class A { a = «arguments» }
function f() { «import» a from 'a' }
{ «export» const a = 1 }
«return»
«break»
a: a: ;
a ?? b || c
-1 ** 2
a?.b = 1
1 = 2
const { a }
let a, [ b ]
for( const a = 1 of b );
for( var a = 1 in b );
( { get a( b ) {} } )
( { set a() {} } )
function* f( a = yield ) {}
async function f( a = await 1 ) {}
class A { get constructor() {} }
class A { static prototype() {} }
class A { constructor = 1 }
import a from 'a' assert { type: 'json' }
import a from 'a' with { type: json }
export default 1; export default 2
<!-- a
import a
`)

// loadable are their near misses.
var loadable = lines(`
const f = ( a ) => { { const a = 1 } }
function f( a ) { var a; function a() {} }
function f() { function g() {} function g() {} var g }
const f = function f( f ) {}
const g = function f() { const f = 1 }
var a; var a
{ let a } { var a }
try {} catch( e ) { var e; { let e } }
for( let a;; ) { let a }
for( const a of b ) { const a = 1 }
class A { static { var A } }
const a = { package: 1, static() {}, eval: 2 }; a.interface = a.public
const { package: name, default: other } = a
const async = 1, of = 2, get = 3, set = 4, from = 5, as = 6, type = 7, undefined_ = 8
function f() { return arguments[ 0 ] + eval.name }
await f(); for await ( const a of b );
const f = async () => { await g(); for await ( const a of b ); }
function* f() { yield 1; yield* g() }
async function* f() { yield await 1 }
const f = ( a ) => { delete a.b; delete a?.b }
const f = () => [ 0, 0.5, 0o10, 0x10, 0b1, 1_000, 0n, 0e1, '\0' ]
const f = () => [ /(?<=a)\k<b>(?<b>.)/, /[\w-.]/, /\p{L}/u, /a/dgimsy, /[/]/, /[[a]--b]/v, /=/ ]
const f = () => ( { __proto__: 1, [ '__proto__' ]: 2, __proto__() {} } )
const f = ( { __proto__: a, __proto__: b } ) => 1
function f( a ) { 'use strict' }
function f() { return () => new.target }
const a = { f() { return () => super.f } }
class A extends B { constructor() { const f = () => super() } a = super.a; static { super.b } static constructor() {} }
class A { f() { return this.#a + ( #a in this ) } get #a() {} set #a( v ) {} g() { class B { h() { this.#a } } } }
class A { b = function() { return arguments } }
import a from './a.json' with { type: 'json' }
import './a.json' with { 'type': "json", }; export * from 'b' with {}
export { a } from 'a' with { type: 'json' }; const b = 1
const a = await import( './a.json', { with: { type: 'json' } } )
import { default as a } from 'a'
export { default } from 'a'
const a = 1; export { a as default }
export default function() {}
export default class {}
export default async function() {}
export * as a from 'a'
import.meta.url
a ||= 1; a &&= 2; a ??= 3; a **= 2
try {} catch {}
a: { break a } b: for(;;) continue b
`)

var unmark = strings.NewReplacer("«", "", "»", "").Replace

func TestEarlyErrors(t *testing.T) {
	for _, marked := range unloadable {
		text := unmark(marked)
		f := Parse(Module, text)
		if !f.Broken() || f.Problems[0].Kind != SyntaxError {
			t.Errorf("%s: no syntax error", marked)
		} else if at := f.Problems[0].Span; text != marked && text[:at.Start]+"«"+f.Slice(at)+"»"+text[at.End:] != marked {
			t.Errorf("%s: %v", marked, f.Problems)
		}
	}
	for _, text := range loadable {
		if f := Parse(Module, text); f.Broken() {
			t.Errorf("%s: %v", text, f.Problems)
		}
	}
}

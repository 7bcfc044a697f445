package source

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// computedModules are modules with the canonical form of their main. Node confirms each in TestClientNodeAgrees.
var computedModules = map[string]string{
	`function p( key, { at = 'query', ...more } = {}, ...rest ) { if( !key ) return null; return { key, at, more, rest } }
	export const main = [ p( '' ), p( 'a' ), p( 'b', { at: 'body', x: 1 }, 2 ) ]`: `[null,{"at":"query","key":"a","more":{},"rest":[]},{"at":"body","key":"b","more":{"x":1},"rest":[2]}]`,
	`const shared = { n: 1 }; const a = { shared }, b = { ...shared }; shared.n++; export const main = [ a, b ]`:                                                                      `[{"shared":{"n":2}},{"n":1}]`,
	`export const main = { t: {} }; const alias = main.t; for( const k of [ 'a', 'b' ] ) alias[ k ] = k; delete alias.a`:                                                              `{"t":{"b":"b"}}`,
	`const fs = []; for( let i = 0; i < 4; i++ ) { if( i === 1 ) continue; fs.push( () => i ) } export const main = fs.map( ( f ) => f() )`:                                           `[0,2,3]`,
	`const next = ( () => { let n = 0; return () => ++n } )(); export const main = [ next(), next() ]`:                                                                                `[1,2]`,
	`const o = { b: 1, 10: 1, 2: 1, a: 1 }; const keys = []; for( var k in o ) keys.push( k ); export const main = [ keys, Object.keys( o ).join() ]`:                                 `[["2","10","b","a"],"2,10,b,a"]`,
	`export const main = [ 'a😀b'.length, 'a😀b'.slice( 2 ), 'a😀b'.indexOf( 'b' ), [ ...'😀' ].length, [ 1e21, 1e-7, -0 ].join(), 2.5.toFixed( 0 ) ]`:                                    `[4,"\ude00b",3,1,"1e+21,1e-7,0","3"]`,
	`export const main = [ 'a-b_c'.replace( /[-_](\w)/g, ( _, c ) => c.toUpperCase() ), 'aB'.replace( /([A-Z])/g, '_$1' ), 'a  b'.split( /\s+/ ) ]`:                                   `["aBC","a_B",["a","b"]]`,
	`export const main = [ ...'/a/:x/:y'.matchAll( /:(?<n>\w+)/g ) ].map( ( m ) => m[ 1 ] + m.groups.n + m.index )`:                                                                   `["xx3","yy6"]`,
	`export const main = [ '/a/:id/{{b}}'.match( /(?<=:|\{\{)\w+/g ), 'aab'.match( /(?<=a)[^x]/g ), 'a'.match( /(?<=:)a/ ) ]`:                                                         `[["id","b"],["a","b"],null]`,
	`const m = new Map( [ [ 'a', 1 ] ] ).set( 'b', 2 ); export const main = [ Object.fromEntries( m ), [ ...new Set( [ 2, 1, 2 ] ) ], m.get( 'c' )?.x ?? m.size ]`:                    `[{"a":1,"b":2},[2,1],2]`,
	`export const main = [ Array.from( { length: 2 }, ( _, i ) => i ), [ ...Array( 2 ).keys() ], new Array( 2 ).fill( 'x' ), [ 10, 9 ].sort(), [ 10, 9 ].sort( ( a, b ) => a - b ) ]`: `[[0,1],[0,1],["x","x"],[10,9],[9,10]]`,
	`class Base { #parts = []; static of( k ) { return new this( k ) } constructor( key ) { this.key = key } add( p ) { this.#parts.push( p ); return this }
		get parts() { return [ ...this.#parts ] } build() { return { key: this.key, parts: this.parts } } }
	class Query extends Base { at = 'query'; constructor( k ) { super( k + '!' ) } build() { return { ...super.build(), at: this.at } } }
	export const main = Query.of( 'k' ).add( 1 ).build()`: `{"at":"query","key":"k!","parts":[1]}`,
	"const t = ( s, ...v ) => s.reduce( ( all, p, i ) => all + v[ i - 1 ] + p ).trim(); export const main = [ t` a${ 1 }b `, String.raw`\\d${ 2 }` ]":                                            `["a1b","\\d2"]`,
	`const z = ( t ) => { switch( typeof t ) { case 'string': case 'number': return t; default: return t.name } }; export const main = [ 1, { name: 'n' } ].map( z )`:                            `[1,"n"]`,
	`const a = { l: [ 1 ] }, b = structuredClone( a ), c = JSON.parse( JSON.stringify( a ) ); b.l.push( 2 ); ( c.m ??= [] ).push( 3 ); export const main = Object.assign( {}, { a, b }, { c } )`: `{"a":{"l":[1]},"b":{"l":[1,2]},"c":{"l":[1],"m":[3]}}`,
	`const p = ( at, key ) => at + key, q = p.bind( null, 'q' ), b = { n: 1, get twice() { return this.n * 2 } }
	export const main = [ q( 1 ), p.call( null, 1, 2 ), p.apply( null, [ 3, 4 ] ), b.twice, [] instanceof Array, 1e6.toLocaleString( 'en-US' ) ]`: `["q1",3,7,2,true,"1,000,000"]`,
	`const freeze = ( o ) => { for( const k of Object.getOwnPropertyNames( o ) ) if( o[ k ] instanceof Object ) freeze( o[ k ] ); return Object.freeze( o ) }
	export const main = freeze( { a: [ {} ] } )`: `{"a":[{}]}`,
	`const started = Date.now(), cache = new WeakMap(); try { cache.get( {} ) } catch {} export const main = [ 'a' ].map( String )`:              `["a"]`,
	`const rows = []; rows.push( 1 ); export const main = { rows }; export const handlers = () => ( { a: { postRequest: () => rows.length } } )`: `{"rows":[1]}`,

	`export const main = [ /(\d+)-(x)?/.exec( 'a12-' ).map( String ), /b/.exec( 'a' ), 'a😀b'.search( /b/u ), 'abcd'.substr( -3, 2 ), 'é'.charCodeAt() ]`: `[["12-","12","undefined"],null,3,"bc",233]`,

	`export const main = [ '', ' 1e3 ', '1px', '-.5.', 'Infinity', 'inf', '1_0' ].map( ( s ) => [ Number( s ), parseFloat( s ), parseInt( s ), isNaN( s ), isFinite( s ) ].join() )`: `["0,NaN,NaN,false,true","1000,1000,1,false,true","NaN,1,1,true,false","NaN,-0.5,NaN,true,false","Infinity,Infinity,NaN,false,false","NaN,NaN,NaN,true,false","NaN,1,1,true,false"]`,

	`export const main = [ parseInt( '-0x1F' ), Number.parseInt( '129', 8 ), Number.isNaN( 'a' ), encodeURI( '/a b?c=é%' ), decodeURIComponent( 'a+%C3%A9%2f' ) ]`: `[-31,10,false,"/a%20b?c=%C3%A9%25","a+é/"]`,

	`export const main = [ '2024-02-29', '1969-12-31T23:59Z', '0001-01-01T00:00:01Z', '1969-12-31T23:59:59.500Z', '1970-01-01T00:00:00.0129Z' ].map( Date.parse )`: `[1709164800000,-60000,-62135596799000,-500,12]`,

	`const log = []; function* inner( n ) { while( true ) { log.push( 'in' ); yield n++ } }
	function* outer( first = log.push( 'call' ) ) { try { yield; yield* [ first ]; yield* inner( 7 ) } finally { log.push( 'end' ) } }
	const rows = outer(); log.push( 'made' ); for( const row of rows ) { log.push( row ?? 0 ); if( row === 8 ) break } export const main = log`: `["call","made",0,1,"in",7,"in",8,"end"]`,

	`const t = { keys: [ 'a', 'b' ], *rows() { for( const k of this.keys ) yield [ k, arguments.length ]; return 1 } }
	export const main = [ Object.fromEntries( t.rows( 0 ) ), [ ...t.rows() ], new Map( t.rows() ).size ]`: `[{"a":1,"b":1},[["a",0],["b",0]],2]`,

	`function P( key ) { if( !( this instanceof P ) ) return new P( key ); this.key = key } P.prototype.at = function( at ) { this.in = at; return this }
	function Q() { P.apply( this, arguments ) } Q.prototype = Object.create( P.prototype ); Q.prototype.constructor = Q; function R() { return [ 1 ] }
	export const main = [ P( 'a' ), new Q( 'b' ).at( 'query' ), new R(), new Q() instanceof P, P() instanceof Q ]`: `[{"key":"a"},{"in":"query","key":"b"},[1],true,false]`,

	`function f( a ) { a = 0; return [ arguments[ 0 ], ( () => [ ...arguments ] )(), Array.prototype.slice.call( arguments, 1 ), Array.isArray( arguments ), { ...arguments } ] }
	export const main = f( 1, 2 )`: `[1,[1,2],[2],false,{"0":1,"1":2}]`,

	`const l = []; rows: for( let a = 0; a < 9; a++ ) { do { switch( a ) { case 1: continue rows; case 3: break rows } l.push( a ) } while( false ); l.push( '.' ) }
	done: { for( const x of l ) break done; l.pop() } export const main = l`: `[0,".",2,"."]`,

	`const l = [], f = ( s ) => { try { return JSON.parse( s ).map( String ) } catch { return null } finally { l.push( s ) } }, g = () => { try { return 1 } finally { return 2 } }
	export const main = [ f( '[1]' ), g(), l ]`: `[["1"],2,["[1]"]]`,

	`const r = new RegExp( '/\\{(' + [ 'a', 'b' ].join( '|' ) + ')[/}]', 'g' ); export const main = [ '/{a}/{B}'.replace( new RegExp( r, 'gi' ), '/:$1' ), r.source ]`: `["/:a/:B","\\/\\{(a|b)[/}]"]`,

	`export const main = Object.entries( Object.groupBy( [ 'ab', 'c', 'de' ], ( s, i ) => s.length + ( i > 5 ) ) )`: `[["1",["c"]],["2",["ab","de"]]]`,
}

func TestComputedValues(t *testing.T) {
	for text, want := range computedModules {
		if got := canonical(mainOf(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		requireSameBothWays(t, text)
	}
}

func TestWhatCannotBeProvenIsUnknown(t *testing.T) {
	for _, code := range lines(`
edit( o )
edit( () => o )
edit( () => { n = 2 } )
edit( () => { [ n ] = [ 2 ] } )
if( flag ) { o.a = 2 }
flag && list.push( 2 )
flag ? n++ : 0
const f = ( x ) => { if( flag ) x.a = 2 }; f( o )
const box = [ o ]; const f = () => { const x = box.pop(); if( flag ) x.a = 2 }; f()
const f = ( x = list.push( 2 ) ) => x; f( flag )
function f() { edit( arguments ) } f( o )
function f() { flag && edit( arguments[ 0 ] ) } f( o )
function f() { return () => arguments[ 0 ] } edit( f( o ) )
function f() { delete arguments[ 0 ]; return arguments[ 0 ] } n = f( 1 )
const f = async () => { o.a = 2 }; f()
function* f() { o.a = 2 } f().next()
function* f( { x } ) { x.a = 2 } const box = { x: o }, g = f( box ); box.x = null; edit( g )
function* f() { yield 1; n = 2 } const [ first ] = f()
function* f() { flag && ( yield 1 ) } n = [ ...f() ]
function* f() { ( class extends ( yield 1 ) {} ) } n = [ ...f() ]
function* f() { yield 1; yield 2 } const g = f(); for( const x of g ) { list.push( x ); edit( g ) }
function* f() { yield 1; o.a = 2 } for( const x of f() ) if( flag ) break
function* f() { try { yield 1 } finally { yield 2; n = 3 } } for( const x of f() ) break
function F() {} F.prototype.a = 1; n = new F()
function F() {} F.prototype.f = () => 1; for( const k in new F() ) list.push( k )
function F() {} n = Object.keys( F.prototype ).length
function F() {} F.o = o; edit( new F() )
function F() { if( flag ) return list } n = new F()
const box = { F() {} }; n = new box.F()
n = Object.create( o )
try { JSON.parse( '{' ); n = 2 } catch {}
try { [ '{' ].forEach( ( s ) => { JSON.parse( s ) } ); n = 2 } catch {}
try { missing; n = 2 } catch {}
try { Math.no.such; n = 2 } catch {}
try { [].map( null ); n = 2 } catch {}
try { new RegExp( '(' ); n = 2 } catch {}
const box = { other }; try { const { other: { x } } = box; n = 2 } catch {}
const f = () => { try { risky(); return 1 } catch { return 2 } }; n = f()
try { o.a = 2; risky(); o.a = 3 } catch {}
let later; edit( () => later ); later = o
const box = {}; edit( box ); box.o = o
other.o = o
other?.[ list.push( 2 ) ]
class A { constructor( x ) { this.x = x } edit() { if( flag ) this.x.a = 2 } } new A( o ).edit()
class A { set x( v ) { v.a = 2 } } new A().x = o
const box = { get x() { o.a = 2 } }; n = { ...box }
const f = ( x ) => { x.a = 2 }; edit( f.bind( null, o ) )
const box = { toString() { o.a = 2 } }; n = 'x' + box
const push = list.push.bind( list ); push( 2 )
const set = new Set( [ o ] ); edit( set.values() )
Array.prototype.map = edit
Object.freeze( o ); o.a = 2
var v = 1; if( flag ) { var v = 2 } n = v
o.self = o
n = 'ß'.toUpperCase()
n = 'abc'.replace( /b*/g, '-' )
n = 'ab'.match( /(?:(a)|b)+/ )[ 1 ]
n = 2 ** 0.5
n = Math.random()
n = Date.now()
n = Date.parse( '2023-02-30' )
n = Date.parse( '2023-02-03T04:05:06' )
n = Date.parse( '2023-02-03T4:05:06Z' )
n = decodeURIComponent( '%C3' )
n = Number( '0x10' )
n = parseInt( '9007199254740993' )
n = /a/g.exec( 'a' )
n = /a/y.exec( 'ba' )
n = [ 2, 1 ].sort( () => 1 )
n = Array( 2 ).map( () => 1 )
export const handlers = () => { o.a = 2 }
`) {
		text := "const o = { a: 1 }, list = [ 1 ]; let n = 1;\n" + code + "\nexport const main = [ o, list, n ].map( ( v ) => v )"
		if got := canonical(mainOf(t, text)); got != "" {
			t.Errorf("%s: main is %s", code, got)
		}
	}
}

func TestAnUnknownPartLeavesTheRestKnown(t *testing.T) {
	text := "const day = () => new Date().toISOString(); export const main = [ 'a' ].map( ( key ) => ( { key, day: `on ${ day() }` } ) )"
	item := mainOf(t, text).Elements()[0]
	if key, day := item.Get("key"), item.Get("day"); text[key.Span.Start:key.Span.End] != "'a'" || day.Known() {
		t.Errorf("the key is %s at %v, and the day is %s", key, key.Span, day)
	}
}

var endlessModules = lines(`
const f = () => { while( true ) {} }; export const main = f()
const f = () => f(); export const main = f()
const f = ( n ) => n ? [ f( n - 1 ), f( n - 1 ) ] : 0; export const main = f( 99 )
const l = [ 1 ]; for( const x of l ) l.push( x ); export const main = l
let s = 'x'; for( ;; ) s += s; export const main = s
let l = [ 1 ]; for( let i = 0; i < 99; i++ ) l = [ l, l ]; export const main = l
let l = [ 1 ]; for( let i = 0; i < 99; i++ ) l = [ l, l ]; export const main = JSON.stringify( l )
let l = []; for( let i = 0; i < 9999; i++ ) l = [ l ]; export const main = l
const l = []; l.push( l ); export const main = l.flat( Infinity )
export const main = Array.from( { length: 1e9 } )
export const main = 'x'.repeat( 1e9 )
export const main = 'x'.padEnd( 1e9 )
class A { a = new A() } export const main = new A()
function* f() { for( ;; ) yield 1 } export const main = Array.from( f() )
function* f() { yield* f() } export const main = Array.from( f() )
function F() { this.f = new F() } export const main = new F()
let o = {}; a: for( ;; ) { o = Object.create( o ); try { continue a } finally {} } export const main = o
`)

func TestEndlessWorkIsRefused(t *testing.T) {
	for _, text := range endlessModules {
		if main := mainOf(t, text); main.Known() {
			t.Errorf("%s: main is %s", text, main)
		}
	}
}

func BenchmarkEndlessWork(b *testing.B) {
	for i, text := range endlessModules {
		b.Run(fmt.Sprint(i), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(Module, text)
			}
		})
	}
}

// forms are the expressions of each type. S, N, B, L and O stand for a string, a number, a boolean, a list and an object.
var forms = map[byte][]string{
	'S': {
		"(§S + §S)", "(§S + §N)", "`${§S}-${§N}${§L}`", "§S.slice(§N)", "§S.slice(§N, §N)", "§S.substring(§N, §N)", "§S.charAt(§N)", "(§S.at(§N) ?? '')",
		"§S.toUpperCase()", "§S.toLowerCase()", "§S.trim()", "§S.padStart(§N % 9, §S)", "§S.padEnd(§N % 9)", "§S.repeat(2)", "§S.replace(§S, §S)",
		"§S.replaceAll('a', '$&$$')", "§S.replace(/[-_ ](.)/g, (_, c, i) => c + i)", `§S.replace(/(\w)(\d)?/, '$2$1')`, `§S.replace(/\s+|^a/gi, '_')`, "§L.join(§S)",
		"JSON.stringify(§O)", "JSON.stringify(§L, null, 1)", "String(§N)", "§N.toFixed(1)", "encodeURIComponent(§S.replace(/[^ -~]/gu, ''))", "(§B ? §S : §S)", "(§S || §S)", "(typeof §O.a)",
		"label(§S)", "label(§S, { suffix: §S })", "tag`a${§S}b${§N}`", "§S.substr(§N)", "§S.substr(§N, §N)", "encodeURI(§S.replace(/[^ -ÿ]/gu, '#'))",
		"decodeURIComponent('%2F%c3%a9+' + §S)", `String(/(\w)(\d)?/.exec(§S))`, "`${parseInt(§S)} ${parseInt(§N + §S, 16)} ${parseFloat(§N + §S)} ${Number(§S)} ${§S.charCodeAt(§N)}`",
	},
	'N': {
		"(§N + §N)", "(§N - §N)", "(§N * §N)", "(§N / 3)", "(§N % 7)", "§S.length", "§L.length", "§S.indexOf(§S)", "§S.lastIndexOf('a')", "§L.indexOf(§S)",
		"Math.round(§N)", "Math.max(§N, §N)", "Math.floor(§N)", "§L.findIndex((x) => x > §S)", "next()", "list.push(§S)", "new Set(§L).size",
		`§S.search(/[b\d]/u)`, "Date.parse(`19${10 + §S.length}-02-1${§L.length % 9}`)",
	},
	'B': {"(§S < §S)", "(§N >= §N)", "(§S === §S)", "(!§S)", "(§O.a == null)", "(§S in §O)", "§L.includes(§S)", "§S.startsWith(§S)", "§S.endsWith(§S)", `/^\w+$/.test(§S)`, "§L.every((x) => x)", "§L.some((x) => §B)", "isNaN(§S)", "isFinite(§S + §N)", "(§S < §N)"},
	'L': {
		"[§S, ...§L]", "§L.map((x, i) => x + i + §S)", "§L.filter((x) => §B)", "§L.filter(Boolean)", "§L.flatMap((x) => [x, §S])", "§L.concat(§L, §S)", "§L.slice(§N, §N)",
		"§L.sort()", "§L.reverse()", "§L.toSorted((a, b) => a.length - b.length)", "§L.splice(§N, 1, §S)", "§S.split(§S)", "§S.split(/([-_])/)", "[...§S]", "[...new Set(§L)]",
		"[...numbered(§L)]", "Array.from(numbered(§L), (x) => x + next())", "upTo(numbered(§L), §S)", "others(§S, ...§L)", "§S.split(new RegExp('[/_]|' + (§L.length % 3), 'u'))",
		"Object.values(Object.groupBy(§L, (x) => x.length)).flat()",
		"Object.keys(§O)", "Object.values(§O)", "Object.entries(§O).flat()", "Array.from({ length: 2 }, (_, i) => §S + i)", `(§S.match(/\w/g) ?? [])`,
	},
	'O': {
		"({ ...§O, [§S]: §S })", "Object.fromEntries(§L.map((x) => [x, §S]))", "Object.assign(§O, §O)", "§L.reduce((all, x) => ({ ...all, [x]: §S }), {})",
		"§L.reduceRight((all, x, i) => ({ ...all, [x]: i }), {})",
		"fill(§L, §O)", "({ ...new Row(§S).add(§S) })", "(({ a, ...rest }) => rest)(§O)", "structuredClone(§O)", "Object.fromEntries(new Map(Object.entries(§O)).set(§S, §S))",
	},
}

var leaves = map[byte][]string{
	'S': {"''", "'a'", "'get-a_b c'", "'Zoë'", "'a😀b'", "'10'", "'2'", `' A\u00a0'`, `"it's (1)!"`},
	'N': {"(0)", "(1)", "(2)", "(-1)", "(-2.5)", "(0.25)", "(0.1)", "(1e-7)", "(1e21)"},
	'B': {"true", "false"},
	'L': {"list", "[]", "['b', '10', 'a', '2']"},
	'O': {"table", "({})", "({ b: 'x', 7: 'y' })"},
}

func (g generator) expression(kind byte, depth int) string {
	if depth == 0 || g.IntN(6) == 0 {
		return g.pick(leaves[kind]...)
	}
	parts := strings.Split(g.pick(forms[kind]...), "§")
	for i, part := range parts[1:] {
		parts[i+1] = g.expression(part[0], depth-1) + part[1:]
	}
	return strings.Join(parts, "")
}

// generatedPrograms compute their main, and change a shared list and table on the way.
func generatedPrograms(n int) []string {
	const helpers = `const list = [ 'x', 'y' ], table = { a: 'z' }
let count = 0
const next = () => ++count
const label = ( text, { suffix = '!' } = {} ) => text + suffix
const tag = ( strings, ...values ) => strings.map( ( s, i ) => s + ( values[ i ] ?? '' ) ).join( '' )
function fill( keys, into ) { for( const key of keys ) { if( key in into ) continue; into[ key ] = key + next() } return into }
function* numbered( items ) { try { for( const item of [ ...items ] ) yield item + next(); yield* 'ab' } finally { next() } }
function upTo( items, end ) { const taken = []; all: for( const item of items ) { for( const c of end ) if( item.includes( c ) ) break all; taken.push( item + next() ) } return taken }
function others() { return Array.prototype.slice.call( arguments, 1 ) }
function Row( a ) { this.a = a }
Row.prototype.add = function( key ) { this[ key ] = this.a + next(); return this }
`
	programs := make([]string, n)
	for i := range programs {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(i), 2))}
		programs[i] = helpers + "export const main = { list, table, first: next(), data: " + g.expression("SNBLO"[i%5], 3) + " }"
	}
	return programs
}

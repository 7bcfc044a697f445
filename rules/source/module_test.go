package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEvaluation(t *testing.T) {
	for text, want := range map[string]string{
		`export const main = { b: -1e3, a: [ 0x10, 1_000, .5, !0 ], 'c d': null, }`:       `{"a":[16,1000,0.5,true],"b":-1000,"c d":null}`,
		"const v = 4; const n = `v${v}.${ 'x' + v }`; export const main = { n, v }":       `{"n":"v4.x4","v":4}`,
		`export const main = [ 1 + 2 + 'a' + 1 + 2, 'a' + null, 0.1 + 0.2 ]`:              `["3a12","anull",0.30000000000000004]`,
		`const a = { x: 1, y: 2 }; export const main = { ...a, y: 3, ...null, ['z']: 4 }`: `{"x":1,"y":3,"z":4}`,
		`const a = [ 1 ]; export const main = [ 0, ...a, ...a ]`:                          `[0,1,1]`,
		`const schema = { a: 1 }; export { schema as main }`:                              `{"a":1}`,
		`export { main }; let main = { a: undefined }`:                                    `{}`,
		`const c = { u: { v: 'x' } }; export const main = Object.freeze( [ c.u.v ] )`:     `["x"]`,
		`export const main = JSON.stringify( { b: [ undefined ], 2: 'é', 1: NaN } )`:      `"{\"1\":null,\"2\":\"é\",\"b\":[null]}"`,
		`export const main = JSON.stringify( { a: [ 1 ], b: {} }, null, 1 )`:              `"{\n \"a\": [\n  1\n ],\n \"b\": {}\n}"`,
		`export const main = [ '\ud83d' + '\ude00', '\ud83d', '\x41\u{42}\0' ]`:           `["😀","\ud83d","AB\u0000"]`,
		"export const main = `a\r\nb`":                                                    `"a\nb"`,
		"\ufeff#!/usr/bin/env node\nexport const main = 1":                                `1`,
		"export const main = 'a'\n + 'b'":                                                 `"ab"`,
		`export const main = { a: 1 }; console.log( main ); while( true ) {}`:             `{"a":1}`,
	} {
		if got := canonical(mainOf(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		requireSameBothWays(t, text)
	}
}

func TestWhatIsUnknown(t *testing.T) {
	for text, want := range map[string]string{
		`export const main = { a: f( 1 ) }`:                                           `f( 1 )`,
		`export const main = { a: 'x' + y + 'z' }`:                                    `y`,
		`export const main = { a: 1, ...rest }`:                                       `rest`,
		`export const main = { [ key ]: 1 }`:                                          `key ]: 1`,
		`export const main = { a: later }; const later = 1`:                           `later`,
		`import { a } from './a.mjs'; export const main = [ a ]`:                      `a`,
		`let n = 1; if( x ) n = 2; export const main = [ n ]`:                         `n`,
		`export const main = { a: await import( 'x' ) }`:                              `await import( 'x' )`,
		`export const main = { a: import( 'x' ) }`:                                    `import( 'x' )`,
		`export const main = [ new Date() ]`:                                          `new Date()`,
		`export const main = { get a() { return 1 } }`:                                `a`,
		`const JSON = 1; export const main = JSON.stringify( 1 )`:                     `JSON.stringify( 1 )`,
		`export const main = { tools: {} }; if( x ) main.tools.x = 1`:                 `main`,
		`const t = {}; export const main = { t }; names.forEach( n => { t[n] = 1 } )`: `t`,
		`const l = []; if( x ) l.push( 1 ); export const main = { l }`:                `l`,
		`export const main = { t: {} }; const alias = main.t; if( x ) delete alias.x`: `alias`,
		`export const main = { a: 1 }; addTools( main )`:                              `main`,
		`export const main = { a: 1 }; Object.assign( main, more )`:                   `main`,
	} {
		var got []string
		for v := range mainOf(t, text).All() {
			if v.Kind == Unknown {
				got = append(got, text[v.Span.Start:v.Span.End])
			}
		}
		got = slices.Compact(got)
		if len(got) != 1 || got[0] != want || mainOf(t, text).IsPlain() {
			t.Errorf("%s: unknown %q, want %q", text, got, want)
		}
		requireSameBothWays(t, text)
	}
}

func TestFreeNames(t *testing.T) {
	for code, want := range map[string]string{
		"process.env.X":                                          "process",
		"const f = ( process ) => process.id":                    "",
		"{ const fs = 1 } fs.read()":                             "fs",
		"use( late ); function late() {} function use() {}":      "",
		"{ var v } v; try {} catch( { e } ) { e }":               "",
		"const { a = b, [ c ]: d, ...r } = o; a + d + r":         "b c o",
		"for( const i of list ) i; i":                            "list i",
		"`${ eval( 'process' ) }` // require":                    "eval",
		"x?.global; ( { require: 1, y } )":                       "x y",
		"class A extends B { f = g; static { h } m( p ) { A } }": "B g h",
		"import d, * as n from 'm'; d + n":                       "",
	} {
		var got []string
		for _, name := range Parse(Module, code).Code.Names {
			if name.Role == Free {
				got = append(got, name.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: free %q, want %q", code, got, want)
		}
	}
}

func TestComments(t *testing.T) {
	f := Parse(Module, "// one\nconst a = { /* two */ u: 'http://x' }\nconst r = /[/']\\/*/g, d = a / 2 // three\n"+
		"if( a ) /'/.test( `// ${ a /* four */ } //` )\nlet i = 0; i++ / 2 /* five */")
	var got []string
	for _, comment := range f.Comments {
		got = append(got, f.Slice(comment))
	}
	if want := "// one|/* two */|// three|/* four */|/* five */"; strings.Join(got, "|") != want {
		t.Errorf("got %q (%v)", got, f.Problems)
	}
}

func TestHandlers(t *testing.T) {
	for _, factory := range []string{
		"export const handlers = () => ( { a: { preRequest: async () => fetch( 1 ) } } )",
		"export const handlers = ( x ) => { const hook = () => fetch( 1 ); const all = { a: { preRequest: hook } }; return all }",
		"export function handlers() { return { a: { preRequest() { return fetch( 1 ) } } } }",
	} {
		f := Parse(Module, factory)
		hook := f.Exports.Get("handlers").Returns().Get("a", "preRequest")
		if !hook.Is(Function) || f.Code.In(hook.Span).Names[0].Text != "fetch" {
			t.Errorf("%s: hook is %s", factory, hook)
		}
	}
	twoWays := Parse(Module, "export const handlers = ( x ) => { if( x ) return {}; return { a: 1 } }")
	if got := twoWays.Exports.Get("handlers").Returns(); !got.Is(Unknown) {
		t.Errorf("two returns give %s", got)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, marked := range []string{
		"export const main = { a: 1 «b»: 2 }",
		"export const main = { «a» = 1 }",
		"export const main = { a: «010» }",
		"export const main = {}\nexport const «main» = {}",
		"«export» { main }",
		"y «t» s({}>{s A{#p n{: { async pre() { for await~ const [ i F of await import",
		"export const «main»",
		"export const main = { a: [«»\n",
		"const é = '😀'; export const main = «}»",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		f := Parse(Module, text)
		if !f.Broken() {
			t.Errorf("%s: no problem", marked)
		} else if at := f.Problems[0].Span; text[:at.Start]+"«"+f.Slice(at)+"»"+text[at.End:] != marked {
			t.Errorf("%s: %v", marked, f.Problems)
		}
	}
}

func doubling(first, next string, times int) string {
	text := "const c0 = " + first + "\n"
	for i := range times {
		text += fmt.Sprintf("const c%d = %s\n", i+1, strings.ReplaceAll(next, "c", fmt.Sprint("c", i)))
	}
	return text + fmt.Sprintf("export const main = c%d", times)
}

func TestLimits(t *testing.T) {
	nest := func(open, core, closing string, n int) string {
		return strings.Repeat(open, n) + core + strings.Repeat(closing, n)
	}
	for name, c := range map[string]struct {
		format     Format
		text, want string
	}{
		"brackets":          {Module, "export const main = " + nest("[", "", "]", 257), "256 levels"},
		"parentheses":       {Module, nest("(", "1", ")", 100_000), "256 levels"},
		"templates":         {Module, nest("`${", "1", "}`", 1000), "256 levels"},
		"unbracketed ifs":   {Module, nest("if(a) ", ";", "", 20_000), "limit"},
		"arrow defaults":    {Module, nest("(a=", "1", ")=>1", 40), "parameter defaults"},
		"behind a regex":    {Module, "if(a) /'/.test(b);" + nest("(a=", "1", ")=>1", 40), "parameter defaults"},
		"behind a division": {Module, "a = function(){}/1;" + nest("(a=", "1", ")=>1", 40) + ";a/1", "parameter defaults"},
		"behind a class":    {Module, "class A{}/'/.test(1);" + nest("(a=", "1", ")=>1", 40) + ";''", "parameter defaults"},
		"behind of":         {Module, "for(a of /'/g);" + nest("(a=", "1", ")=>1", 40) + ";''", "parameter defaults"},
		"behind a property": {Module, "x.if(1)/1;" + nest("(a=", "1", ")=>1", 40) + ";a/1", "parameter defaults"},
		"large defaults":    {Module, nest("(a=", "'"+strings.Repeat("x", 1<<20)+"'", ")=>1", 4), "parameter defaults"},
		"doubtful slashes":  {Module, strings.Repeat("{}/x/;", 100), "division"},
		"operators":         {Module, "export const main = 1" + strings.Repeat("+1", 1_000_000), "4096 operators"},
		"calls":             {Module, "f" + strings.Repeat("()", 10_000), "4096 operators"},
		"doubling arrays":   {Module, doubling("[1]", "[c, c]", 60), "1,000,000 nodes"},
		"doubling spreads":  {Module, doubling("[1]", "[...c, ...c]", 60), "1,000,000 nodes"},
		"doubling text":     {Module, doubling("'x'", "c + c", 60), "8 MiB of text"},
		"doubling escapes":  {Module, doubling(`'"'`, "JSON.stringify(c)", 60), "8 MiB of text"},
		"deep by constants": {Module, doubling("1", "[c]", 300), "256 levels"},
		"huge":              {Module, strings.Repeat(" ", MaxFileSize+1), "8 MiB"},
		"JSON":              {JSON, nest("[", "", "]", 257), "256 levels"},
		"quotes":            {Markdown, nest(">", "x", "", 100_000), "256 levels"},
		"lists":             {Markdown, nest("- ", "x", "", 100_000), "256 levels"},
		"binary":            {Module, "\x7fELF\x02\x01\x00", "binary"},
		"Latin-1":           {JSON, "\"K\xf6ln\"", "0xF6"},
		"UTF-16":            {JSON, "\xff\xfe{\x00}\x00", "UTF-16"},
		"UTF-16, no BOM":    {JSON, "{\x00}\x00", "UTF-16"},
	} {
		if f := Parse(c.format, c.text); !f.Broken() || f.Problems[0].Kind != Unreadable || !strings.Contains(f.Problems[0].Message, c.want) {
			t.Errorf("%s: %v, want %q", name, f.Problems, c.want)
		}
	}
	for _, text := range []string{
		"export const main = " + nest("[", "", "]", 256),
		"export const main = ''" + strings.Repeat("\n+ 'line'", 2000),
		strings.Repeat("a = b + c\n", 5000),
		strings.Repeat("a = b\n  / c\n", 5000) + "if( a ) {}\n/x/.test( b )",
		strings.Repeat("if( a ) { b = c.d( e ) }\n", 5000),
		nest("f( ( a ) => ", "1", " )", 50),
	} {
		if f := Parse(Module, text); f.Broken() {
			t.Errorf("%.40q: %v", text, f.Problems)
		}
	}
}

package source

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

func requireSpansInside(t *testing.T, f *File) {
	t.Helper()
	spans := append(append([]Span{}, f.Comments...), f.Code.Awaits...)
	for _, root := range []*Value{f.Document, f.Exports, f.Exports.Get("handlers").Returns()} {
		for v := range root.All() {
			spans = append(spans, v.Span)
			for _, field := range v.Fields {
				spans = append(spans, field.KeySpan, Span{field.End, field.End})
			}
		}
	}
	for _, p := range f.Problems {
		spans = append(spans, p.Span, p.Earlier)
		if strings.Contains(p.Message, "cannot be parsed") {
			t.Fatalf("%q: %s", f.Text, p.Message)
		}
	}
	for _, h := range f.Headings {
		spans = append(spans, h.Span)
	}
	for _, n := range f.Code.Names {
		spans = append(spans, n.Span, n.Declaration)
	}
	for _, s := range f.Code.Strings {
		spans = append(spans, s.Span)
	}
	for _, i := range f.Code.Imports {
		spans = append(spans, i.Span)
	}
	for _, s := range spans {
		if s.Start < 0 || s.End < s.Start || s.End > len(f.Text) {
			t.Fatalf("%q: span %v", f.Text, s)
		}
	}
}

func FuzzModule(f *testing.F) {
	f.Add("export const main = { a: [ 1, -2e3, 'x\\n', \"\\u00e9\" ], 'b': { c: null }, } // end")
	f.Add("const c = `a${ 1 }`; const o = { c }\nexport const main = { ...o, j: JSON.stringify( o, null, 2 ), r: /x/g }; main.k = 1")
	f.Add("import x from 'y'\nexport const handlers = ( { a = 1 } ) => { class A { #p }; return { t: { async pre() { for await( const [ i ] of await import( 'z' ) ) a?.[ i ] } } } }\nexport { x as y }")
	for _, text := range slices.Concat(slices.Sorted(maps.Keys(computedModules)), endlessModules[:2], generatedPrograms(20)) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		requireSpansInside(t, Parse(Module, text))
		if checkText(text) == nil {
			requireSameBothWays(t, text)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, -2.5e3, "x\n\ud83d", true, null], "a": {}}`)
	f.Add("\ufeff[1,] // x")
	f.Fuzz(func(t *testing.T, text string) {
		file := Parse(JSON, text)
		requireSpansInside(t, file)
		if refused := file.Broken() && file.Problems[0].Kind == Unreadable; !refused && file.Broken() == json.Valid([]byte(strings.TrimPrefix(text, bom))) {
			t.Fatalf("%q: encoding/json disagrees with %v", text, file.Problems)
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add("---\na: b\n---\n# A #\r\ntext\n\nB\n---\n- > ## c\n```\n# d\n```\n<!-- e -->\n#\n<h2 a>f</h2>\ng")
	f.Fuzz(func(t *testing.T, text string) { requireSpansInside(t, Parse(Markdown, text)) })
}

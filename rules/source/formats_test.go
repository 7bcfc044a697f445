package source

import (
	"fmt"
	"strings"
	"testing"
)

func TestJSONSpans(t *testing.T) {
	f := Parse(JSON, "\ufeff{ \"é\\n\" : [ 1.50 ,\r\n\"😀\", null ], \"k\": true, \"k\": {} }")
	var got []string
	for v := range f.Document.Get("é\n").All() {
		got = append(got, f.Slice(v.Span))
	}
	if want := "[ 1.50 ,\r\n\"😀\", null ]|1.50|\"😀\"|null"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
	if len(f.Problems) != 1 || f.Broken() || f.Problems[0].Earlier.Start >= f.Problems[0].Span.Start || !f.Document.Get("k").Is(Object) {
		t.Errorf("the duplicate: %v", f.Problems)
	}
}

func TestJSONFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// note\n\"a\": 1}": "// remove the comment",
		`{"a": /* x */ 1}`:      "/* remove the comment",
		`{"a": 1, /* x */}`:     "/* remove the comment",
		"{} // end":             "// remove the comment",
		`{"a": [1, 2,]}`:        ", remove the comma",
		"{\"a\": 1,\n}":         ", remove the comma",
		`{'a': 1}`:              "' double quotes",
		`{"a": 1} {}`:           "{ after the JSON value",
		`{"a": [1`:              " ends too early",
		" \n":                   " is empty",
	} {
		f := Parse(JSON, text)
		mark, cause, _ := strings.Cut(want, " ")
		if !f.Broken() || f.Slice(f.Problems[0].Span) != mark || !strings.Contains(f.Problems[0].Message, cause) {
			t.Errorf("%q: %v, want %q", text, f.Problems, want)
		}
	}
}

func TestHeadings(t *testing.T) {
	const text = "---\ntitle: x\n---\n# One #\n```\n# code\n```\nTwo\n===\n<!-- later -->\n\n***\n## Three\n> # quoted\n# Four\n## Five\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		f := Parse(Markdown, "\ufeff"+strings.ReplaceAll(text, "\n", ending))
		var got []string
		for _, h := range f.Headings {
			got = append(got, fmt.Sprint(h.Level, f.Slice(h.Span), h.Empty))
		}
		if want := "1Onefalse 1Twofalse 2Threefalse 1Fourtrue 2Fivetrue"; strings.Join(got, " ") != want {
			t.Errorf("%q: %v", ending, got)
		}
	}
}

func TestPositions(t *testing.T) {
	long := strings.Repeat("é😀", 1000)
	for text, want := range map[string]Position{
		"['😀', bad]":         {9, 1, 7, 8},
		"\ufeffbad":          {3, 1, 1, 1},
		"a\r\nb\rc\n\tbad":   {8, 4, 2, 2},
		"x\n" + long + "bad": {6002, 2, 2001, 3001},
	} {
		if got := NewLines(text).Position(strings.Index(text, "bad")); got != want {
			t.Errorf("%.20q: %v, want %v", text, got, want)
		}
	}
}

func TestCanonicalForm(t *testing.T) {
	v := Parse(JSON, `{"\uff5e": 1e21, "😀": [-0, 1e-7, 1.0], "10": "<\u2028\u001f/", "2": "\udc00"}`).Document
	if got, want := canonical(v), "{\"10\":\"<\u2028\\u001f/\",\"2\":\"\\udc00\",\"😀\":[0,1e-7,1],\"\uff5e\":1e+21}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, _ := SchemaHash(valueOf(t, "{ schemaHash: 'x' }")); got != "44136fa3" { // SHA-256 of {}
		t.Errorf("got %s", got)
	}
}

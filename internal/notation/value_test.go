package notation_test

import (
	"slices"
	"testing"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

func parse(t *testing.T, text string) *source.Value {
	t.Helper()
	file := source.Parse(source.Module, "export const main = "+text)
	if file.Broken() {
		t.Fatal(file.Problems)
	}
	return file.Exports.Get("main")
}

func TestWhoFillsAValue(t *testing.T) {
	keys := notation.KeysOf(parse(t, "{ requiredServerParams: [ 'KEY' ] }"))
	for want, texts := range map[notation.Filler][]string{
		notation.Fixed:      {"", "KEY", "{KEY}", "{{KEY", "}} {{KEY}}"},
		notation.Server:     {"{{KEY}}", "Bearer {{ KEY }}", "{{\n\tKEY\n}}", "{{\uFEFFKEY\u00A0}}", "{{ SERVER_PARAM:KEY }}", "{{KEY}}{{OTHER}}"},
		notation.MissingKey: {"{{SERVER_PARAM:OTHER}}", "{{SERVER_PARAM: KEY}}"},
		notation.Nobody:     {"{{OTHER}}{{KEY}}", "{{ USER_PARAM }}", "{{{KEY}}}", "{{\u0085KEY}}", "{{key}}"},
		notation.Caller:     {"{{USER_PARAM}}", "{{KEY}}:{{USER_PARAM}}"},
	} {
		for _, text := range texts {
			if got := keys.Fill(text).By; got != want {
				t.Errorf("%q is filled by %d; expected %d", text, got, want)
			}
		}
	}
	for text, want := range map[string]bool{"/{{a}}/{{KEY}}": true, "/{{{KEY}}}": true, "/{{ KEY }}": false, "/{{SERVER_PARAM:KEY}}": false} {
		if keys.InURL(text) != want {
			t.Errorf("InURL(%q) is %t", text, !want)
		}
	}
}

func TestNeed(t *testing.T) {
	for z, want := range map[string]notation.Need{
		"{}": notation.Required, "{ options: [ 'min(1)' ] }": notation.Required,
		"{ options: [ 'default(1)' ] }": notation.Optional, "{ options: [ ...f(), 'optional()' ] }": notation.Optional,
		"f()": notation.Unclear, "{ options: [ f() ] }": notation.Unclear, "{ options: [ 'optional' ] }": notation.Unclear,
	} {
		if got := notation.NeedOf(parse(t, z)); got != want {
			t.Errorf("%s has the need %d; expected %d", z, got, want)
		}
	}
}

func TestParameters(t *testing.T) {
	main := parse(t, `{ requiredServerParams: [ 'KEY' ], root: 'https://{{site}}.example', path: '/{id}', parameters: [
		{ position: { key: 'site', value: '{{USER_PARAM}}-{{KEY}}', location: 'insert' }, z: {} },
		{ position: { key: 'id', value: '{{ID}}', location: 'insert' }, z: { options: [ 'optional()' ] } },
		{ position: { key: 'token', value: '{{ KEY }}', location: 'query' }, z: {} },
		f() ] }`)
	got, isComplete := notation.KeysOf(main).Parameters(main.Get("root"), main)
	for i := range got {
		got[i].At, got[i].Z = source.Span{}, nil
	}
	want := []notation.Parameter{
		{Key: "site", Location: "insert", Fill: notation.Fill{By: notation.Caller}, HoldsKey: true, Required: true, Placed: true},
		{Key: "id", Location: "insert", Fill: notation.Fill{By: notation.Nobody, Name: "ID"}},
		{Key: "token", Location: "query", Fill: notation.Fill{By: notation.Server, Name: "KEY"}, HoldsKey: true, Placed: true},
	}
	if isComplete || !slices.Equal(got, want) {
		t.Errorf("got %+v, complete: %t; expected %+v, and more", got, isComplete, want)
	}
}

func TestSplitURL(t *testing.T) {
	for text, want := range map[string]notation.URL{
		"HTTPS://me:pw@API.Example:443/v1?a=b@c":     {Scheme: "https", Host: "api.example", Rest: "/v1?a=b@c"},
		`https://one.example\@two.example`:           {Scheme: "https", Host: "one.example", Rest: `\@two.example`},
		"http://[::1]:8080":                          {Scheme: "http", Host: "[::1]", Port: "8080"},
		"http://[::1]#a":                             {Scheme: "http", Host: "[::1]", Rest: "#a"},
		"https://{{SERVER_PARAM:HOST}}":              {Scheme: "https", Host: "{{SERVER_PARAM:HOST}}"},
		"https://a.example:{{SERVER_PARAM:PORT}}/v1": {Scheme: "https", Host: "a.example", Port: "{{SERVER_PARAM:PORT}}", Rest: "/v1"},
		"/go?to=https://a.example":                   {Rest: "/go?to=https://a.example"},
	} {
		if got := notation.SplitURL(text); got != want {
			t.Errorf("%s is %+v; expected %+v", text, got, want)
		}
	}
}

func TestListStem(t *testing.T) {
	for name, want := range map[string]string{"": "", "ports": "ports", "evmChainIds": "evm-chain-ids", "isoURLs": "iso-urls", "top10Coins": "top10coins"} {
		if got := notation.ListStem(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

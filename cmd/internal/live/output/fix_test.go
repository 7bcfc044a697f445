package output

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/flowvet/flowvet/rules/source"
)

func observe(bodies ...string) Observed {
	o := Observed{Redact: strings.NewReplacer("hunter", "[redacted]").Replace, Accepted: func(_, field string) bool { return field == "rare" }}
	for i, body := range bodies {
		o.Responses = append(o.Responses, ReadResponse(i+1, body, 0))
	}
	return o
}

func withSchema(schema string) string {
	return "export const main = { tools: { a: { tests: [ { coin: 'bitcoin' } ], output: { mimeType: 'application/json', schema: " + schema + " } } } }"
}

func TestFixEditsOnlyWhatIsWrong(t *testing.T) {
	object := func(fields string) string { return "{ type: 'object', properties: { " + fields + " } }" }
	port := "port: { type: 'string', description: 'Its name' }"
	for _, c := range []struct{ before, body, after string }{
		{object(port), `{"port":"a","extra":1}`, object(port)},
		{object(port), `{"port":1}`, object("port: { type: 'number', description: 'Its name' }")},
		{object(port), `{"port":null}`, object("port: { type: 'string', description: 'Its name', nullable: true }")},
		{object(port), `{"sea-level":2}`, object("'sea-level': { type: 'number' }")},
		{object(port), `[{"port":"a"}]`, "{ type: 'array', items: " + object(port) + " }"},
		{object(port + ", rare: {}, gone: {}"), `{"port":"a"}`, object(port + ", rare: {}")},
		{object("tide: { type: 'string', enum: [ 'high' ] }"), `{"tide":"slack"}`, object("tide: { type: 'string' }")},
		{object("v: { type: 'array', items: { type: 'string' } }"), `{"v":["a",1]}`, object("v: { type: 'array', items: { } }")},
		{object(port), `{"a":{"b":{"c":{"d":1}}}}`, object("a: " + object("b: "+object("c: { type: 'object' }")))},
		// The keys of a map are values.
		{object(port), `{"2026-01-01":1,"2026-01-02":2}`, "{ type: 'object' }"},
		{object(port), `{"bitcoin":{"usd":1}}`, "{ type: 'object' }"},
		{object(port), `{"Kiel":{"m":1},"Emden":{"m":2}}`, "{ type: 'object' }"},
		{object(port), `{"USD":1,"EUR":2}`, "{ type: 'object' }"},
		{object(port), `{"total":1,"0xab12cd34":"x","hunter":"y","it's":"z"}`, object("total: { type: 'number' }")},
	} {
		got, err := Fix(withSchema(c.before), "a", map[string]Observed{"a": observe(c.body)})
		if diff := cmp.Diff(withSchema(c.after), got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", c.body, err, diff)
		}
	}
}

func TestFixTrustsNoNotice(t *testing.T) {
	text := withSchema("{ type: 'object', properties: { port: { type: 'string' }, status: {} } }")
	for _, body := range []string{
		`{"deprecated":true,"use":"/v2"}`, `{"message":"Moved"}`, `{"error":"No"}`, `{"hello":"Please come back some other day"}`,
		`"<html>Down</html>"`, `[{"message":"Invalid value"}]`, `{"status":"deprecated"}`,
	} {
		if got, err := Fix(text, "a", map[string]Observed{"a": observe(body)}); got != text || !errors.Is(err, errNotData) {
			t.Errorf("%s: %v, and the text is %s", body, err, got)
		}
	}
}

func TestFixSaysThatItLeavesAnOutputSchema(t *testing.T) {
	const text = `export const main = { tools: { a: { outputSchema: { type: 'object' } } } }`
	if got, err := Fix(text, "a", map[string]Observed{"a": observe(`{"m":1}`)}); got != text || !errors.Is(err, errOlderKey) {
		t.Errorf("%v, and the text is %s", err, got)
	}
}

func TestFixOfASharedOutput(t *testing.T) {
	const text = `const shared = { mimeType: 'application/json', schema: { type: 'object', properties: { m: { type: 'string' } } } }
export const main = { tools: { a: { output: shared }, b: { output: shared }, c: { output: { schema: build() } } } }`
	number := observe(`{"m":1}`)
	if got, err := Fix(text, "a", map[string]Observed{"a": number, "b": number}); err != nil || got != strings.Replace(text, "'string'", "'number'", 1) {
		t.Errorf("%v, and the text is %s", err, got)
	}
	for _, other := range []Observed{observe(`{"m":"a"}`), observe()} {
		if got, err := Fix(text, "a", map[string]Observed{"a": number, "b": other}); got != text || !errors.Is(err, errShared) {
			t.Errorf("%v, and the text is %s", err, got)
		}
	}
	if _, err := Fix(text, "c", map[string]Observed{"c": number}); !errors.Is(err, errComputed) {
		t.Error(err)
	}
}

func TestFixFollowsTheFilesStyle(t *testing.T) {
	const before = `export const main = {tools: {
	a: {
		method: "GET",
		tests: [{port: "kiel"}], // more to come
	},
}}`
	const after = `export const main = {tools: {
	a: {
		method: "GET",
		tests: [{port: "kiel"}], // more to come
		output: {
			mimeType: "application/json",
			schema: {
				type: "object",
				properties: {
					metres: {type: "number", nullable: true},
				},
			},
		},
	},
}}`
	for _, eol := range []string{"\n", "\r\n"} {
		saved := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", eol) }
		got, err := Fix(saved(before), "a", map[string]Observed{"a": observe(`{"metres":1}`, `{"metres":null}`)})
		if diff := cmp.Diff(saved(after), got); err != nil || diff != "" {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
}

func TestFixKeepsComments(t *testing.T) {
	before := withSchema(`{ type: 'object', properties: {
    a: { type: 'number' }, // about a
    /* about b */ b: { type: 'number' },
    c: { type: 'number' } // about c
} }`)
	after := withSchema(`{ type: 'object', properties: {
    a: { type: 'number' }, // about a
    /* about b */
    c: { type: 'string' }, // about c
    d: { type: 'boolean' }
} }`)
	got, err := Fix(before, "a", map[string]Observed{"a": observe(`{"a":1,"c":"x","d":true}`)})
	if diff := cmp.Diff(after, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestEveryCutOfAFittingResponseFits(t *testing.T) {
	const body = `{"x":"\u00e9\"","tides":[{"cm":125,"up":true,"tide":"high"},{"cm":125,"up":false,"tide":"high"}],"port":null}`
	schema := `{ type: 'object', properties: { port: { type: 'string', nullable: true }, tides: { type: 'array', items: { type: 'object',
		properties: { cm: { type: 'number', enum: [ 125 ] }, up: { type: 'boolean' }, tide: { type: 'string', enum: [ 'high' ] } } } } } }`
	shape := Declared(source.Parse(source.Module, withSchema(schema)).Exports.Get("main", "tools", "a"))
	for end := range len(body) + 1 {
		r := ReadResponse(1, body[:end], int64(len(body)))
		if fault, warnings := shape.Contradiction(r, strings.Clone), shape.Compare("a", []Response{r}, strings.Clone); fault != "" || warnings != nil {
			t.Errorf("%s: %q, %v", body[:end], fault, warnings)
		}
		if end > 0 && r.value.Kind != source.Object {
			t.Errorf("%s is read as %s", body[:end], r.value.Kind)
		}
	}
}

package assist

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/trace"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/test/testenv"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// A name that the model gains is offered at once, and this test asks for its meaning.
func TestEveryNameOfTheModelHasAMeaning(t *testing.T) {
	items := append(calls("primitive", notation.Primitives...), calls("option", notation.Options...)...)
	items = append(items, explained("method", notation.Methods...)...)
	items = append(items, explained("location", notation.Locations...)...)
	items = append(items, explained("source", notation.ResourceSources...)...)
	items = append(items, explained("origin", notation.ResourceOrigins...)...)
	for _, kind := range resourceKinds {
		items = append(items, explained("mode", kind.modes...)...)
	}
	for part, names := range keys {
		items = append(items, explained(part, names...)...)
	}
	c := At(nil, catalog.Place{Kind: catalog.Schema}, "", 0)
	for _, hook := range append([]string{""}, notation.Hooks...) {
		argument := &given{hook: hook}
		items = append(items, c.members(argument)...)
		names, _ := trace.Given(hook, nil)
		for _, name := range names {
			items = append(items, c.members(argument.member(name))...)
		}
	}
	for _, item := range items {
		if item.Doc == "" {
			t.Errorf("%s has no meaning", item.Label)
		}
	}
}

// The parser knows where a real schema's last location and last hook are, and the scanner must agree.
func TestTheScannerKeepsItsPlaceInThePublicCatalog(t *testing.T) {
	resolver := catalog.NewResolver(nil)
	found, err := resolver.Walk([]string{testenv.Catalog(t)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, place := range found.Files {
		place, file := resolver.Open(place)
		var location, hook source.Span
		for _, tool := range view.Read(file).Tools {
			for _, p := range tool.Parameters {
				if p.Location != nil {
					location = p.Location.Span
				}
			}
			for _, field := range tool.Handler.Properties() {
				hook = field.KeySpan
			}
		}
		for _, span := range []source.Span{location, hook} {
			if span.End == 0 || place.Kind != catalog.Schema {
				continue
			}
			if _, ok := At(resolver, place, file.Text, span.Start+1).Written(); !ok {
				t.Errorf("%s: %s at %d is not explained", place.Path, file.Text[span.Start:span.End], span.Start)
			}
		}
	}
}

// FuzzCursor holds each edit to the protocol's terms: it covers the cursor, and stays on its line.
func FuzzCursor(f *testing.F) {
	root := testenv.Repo(f, "testdata/example/catalog")
	resolver := catalog.NewResolver(nil)
	var places []catalog.Place
	for _, name := range []string{"providers/buoynet/waves.mjs", "selections/coast/skills/arrival-window/arrival-window.mjs", "selections/coast/selection.json"} {
		places = append(places, resolver.Locate(filepath.Join(root, name)))
		text := testenv.Read(f, filepath.Join(root, name))
		for at := 0; at < len(text); at += 97 {
			f.Add(text, uint(at))
			f.Add(text[:at], uint(at))
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint) {
		offset := int(at % uint(len(text)+1))
		for _, place := range places {
			c := At(resolver, place, text, offset)
			if c == nil {
				continue
			}
			c.Written()
			c.Definition()
			for _, item := range c.Offers() {
				if offset < item.Span.Start || offset > item.Span.End || strings.ContainsAny(text[item.Span.Start:item.Span.End], "\r\n") {
					t.Fatalf("at %d, %s replaces %v", offset, item.Label, item.Span)
				}
			}
		}
	})
}

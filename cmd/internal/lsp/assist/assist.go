// Package assist knows what may be written at a place in a FlowMCP file, and what it means.
// It works on files that are half typed, counts in bytes, and knows nothing of the protocol.
package assist

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Item is something that may be written at the cursor. Its texts are plain, and may come from a user's file.
type Item struct {
	Label, Detail, Doc string
	IsKey              bool
	// Span is what it replaces with Text and After. The cursor belongs between those two.
	Span        source.Span
	Text, After string
	// Filter is what the text in Span is matched against.
	Filter string

	isLiteral     bool // it is written without quotes
	takesArgument bool // the user goes on typing at the end of its Text
	isHidden      bool // it can be explained, but is not worth offering
}

// Cursor is a place in a file.
type Cursor struct {
	*outline
	resolver *catalog.Resolver
	place    catalog.Place
	text     string
	offset   int
	token    *token
	parsed   *source.Value // see [Cursor.main]
}

// At finds the place of an offset in a file's text. It is nil where there is no help, as in a comment.
func At(r *catalog.Resolver, place catalog.Place, text string, offset int) *Cursor {
	if place.Kind != catalog.Schema && place.Kind != catalog.Definition && !holdsToolIDs(place) {
		return nil
	}
	file, t := scan(text, offset)
	if t == nil {
		return nil
	}
	return &Cursor{outline: newOutline(file), resolver: r, place: place, text: text, offset: offset, token: t}
}

// InString reports whether the cursor is between quotes.
func (c *Cursor) InString() bool { return c.token.is(quoted) }

func (c *Cursor) items() []Item {
	switch c.place.Kind {
	case catalog.Schema:
		return c.inSchema()
	case catalog.Definition:
		return c.personas()
	default:
		return c.inSkill()
	}
}

// Offers gives what may be written at the cursor, without what is there already.
func (c *Cursor) Offers() []Item {
	offers := slices.DeleteFunc(c.items(), func(item Item) bool {
		// The protocol allows no edit of several lines, as that of a whole template would be.
		return item.isHidden || strings.ContainsAny(c.text[item.Span.Start:item.Span.End], "\r\n")
	})
	// VS Code ranks by how much typed text an item matches, and its own items for a member match the dot too.
	dot := c.token.previous()
	for i := range offers {
		if item := &offers[i]; dot.is(punctuation, ".", "?.") && item.Span.Start == dot.End {
			item.Span.Start, item.Text, item.Filter = dot.Start, dot.text+item.Text, dot.text+item.Filter
		}
	}
	return offers
}

// Definition finds the tool or the skill file that is named at the cursor.
func (c *Cursor) Definition() (Location, bool) {
	if path, ok := c.skillFile(); ok {
		return Location{Path: path}, true
	}
	tool, _, ok := c.mentionedTool()
	return tool.Location, ok
}

// Written finds the item that stands at the cursor.
func (c *Cursor) Written() (Item, bool) {
	if holdsToolIDs(c.place) {
		tool, span, ok := c.mentionedTool()
		return Item{Label: tool.id(), Detail: tool.detail, Doc: tool.doc, Span: span}, ok
	}
	for _, item := range c.items() {
		written := c.text[item.Span.Start:item.Span.End]
		name, _, isCall := notation.SplitCall(written)
		if written == item.Label || isCall && strings.HasPrefix(item.Label, name+"(") {
			return item, item.Doc != "" || item.Detail != ""
		}
	}
	return Item{}, false
}

// asKeys makes items replace the key at the cursor, and hides those that its object has.
func (c *Cursor) asKeys(items []Item, colon string) []Item {
	t := c.token
	if t.text == "" && t.is(word) && endsValue(t.previous()) && !c.startsLine() {
		return nil // a comma comes first
	}
	if len(t.entry()) > 1 {
		colon = ""
	}
	taken := map[string]bool{}
	for _, field := range c.value(t.parent).Fields {
		taken[field.Key] = taken[field.Key] || field.KeySpan != t.Span
	}
	for i := range items {
		item := &items[i]
		item.IsKey, item.Span, item.Filter = true, t.Span, item.Label
		item.isHidden = item.isHidden || taken[item.Label]
		switch {
		case t.is(quoted):
			item.Text = escape(item.Label, t.quote) + c.missingQuote()
		case isIdentifier(item.Label):
			item.Text = item.Label + colon
		default:
			item.Text = "'" + escape(item.Label, '\'') + "'" + colon
		}
	}
	return items
}

func (c *Cursor) startsLine() bool {
	before := strings.TrimRight(c.text[:c.token.Start], " \t")
	return strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

// asValues makes items replace the value at the cursor. An item's Text is its label unless it has one.
func (c *Cursor) asValues(items []Item) []Item { return c.replacing(c.token.Span, items) }

// replacing makes items replace a part of the value at the cursor, and adds the quotes that it lacks.
func (c *Cursor) replacing(span source.Span, items []Item) []Item {
	for i := range items {
		item := &items[i]
		item.Span, item.Filter = span, item.Label
		if item.Text == "" {
			item.Text = item.Label
		}
		switch {
		case item.isLiteral:
			item.isHidden = item.isHidden || c.InString()
		case c.InString():
			item.Text = escape(item.Text, c.token.quote)
			if span.End == c.token.End {
				item.After += c.missingQuote()
			}
		case c.place.Kind == catalog.Definition:
			item.Text, item.After = `"`+escape(item.Text, '"'), item.After+`"`
		default:
			item.Text, item.After = "'"+escape(item.Text, '\''), item.After+"'"
		}
		if !item.takesArgument {
			item.Text, item.After = item.Text+item.After, ""
		}
	}
	return items
}

func (c *Cursor) missingQuote() string {
	if c.token.unclosed {
		return string(c.token.quote)
	}
	return ""
}

func escape(text string, quote byte) string {
	pairs := []string{`\`, `\\`, string(quote), `\` + string(quote), "\n", `\n`, "\r", `\r`}
	if quote == '`' {
		pairs = append(pairs, "${", `\${`)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func isIdentifier(name string) bool {
	return name != "" && wordEnd(name, 0) == len(name) && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' })
}

// placeholder finds the braces that the cursor is in, which may be half typed.
func (c *Cursor) placeholder() (source.Span, bool) {
	t := c.token
	if !c.InString() {
		return source.Span{}, false
	}
	for p := range notation.Placeholders(t.text) {
		if t.Start+p.Start <= c.offset && c.offset < t.Start+p.End {
			return source.Span{Start: t.Start + p.Start, End: t.Start + p.End}, true
		}
	}
	isInner := func(r rune) bool { return notation.IsWord(string(r)) || r == ':' || r == '/' || r == '.' }
	before := strings.TrimRightFunc(c.text[t.Start:c.offset], isInner)
	if !strings.HasSuffix(before, "{") {
		return source.Span{}, false
	}
	before = strings.TrimSuffix(strings.TrimSuffix(before, "{"), "{")
	end := min(wordEnd(c.text, c.offset), t.End)
	if strings.HasPrefix(c.text[end:t.End], "}") {
		end++
	}
	return source.Span{Start: t.Start + len(before), End: end}, true
}

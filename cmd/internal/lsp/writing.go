package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/lsp/assist"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// triggerCharacters start a string, a member or a placeholder's name.
var triggerCharacters = []string{`"`, ".", "'", "{", ":"}

// writingCursor is a position in a file that someone writes by hand.
type writingCursor struct {
	*assist.Cursor
	*editorState
	place catalog.Place
}

func (s *server) writingCursor(p positionParams) (c writingCursor, ok bool) {
	doc := s.document(p.TextDocument.URI)
	if doc == nil || doc.lost || len(doc.text) > source.MaxFileSize {
		return c, false
	}
	c.editorState = s.editorState()
	c.resolver = catalog.NewResolver(c.overlay)
	c.place = c.resolver.Locate(doc.path)
	m := c.mapper(doc.path)
	c.Cursor = assist.At(c.resolver, c.place, m.text, m.offset(p.Position))
	return c, c.Cursor != nil
}

func (c *writingCursor) location(at assist.Location) location {
	return location{c.uriIn(at.Path), c.mapper(at.Path).textRange(at.Start, at.End)}
}

func (c *writingCursor) textRange(span source.Span) textRange {
	return c.mapper(c.place.Path).textRange(span.Start, span.End)
}

func (s *server) completions(p completionParams) []completionItem {
	// Outside a string, a list that opens at a brace or a colon would take the Enter that follows it.
	needsString := slices.Contains([]string{"'", "{", ":"}, p.Context.TriggerCharacter)
	if !needsString {
		if members := s.complete(p.positionParams); members != nil {
			return members
		}
	}
	c, ok := s.writingCursor(p.positionParams)
	if !ok || needsString && !c.InString() {
		return nil
	}
	var items []completionItem
	for i, offered := range c.Offers() {
		item := completionItem{
			Label: offered.Label, Kind: completionKindValue, Detail: excerpt(offered.Detail), FilterText: offered.Filter,
			SortText: fmt.Sprintf("%s%04d", sortsFirst, i), TextEdit: &textEdit{c.textRange(offered.Span), offered.Text + offered.After},
		}
		if offered.IsKey {
			item.Kind = completionKindProperty
		}
		if offered.Doc != "" {
			item.Documentation = &markup{"plaintext", excerpt(offered.Doc)}
		}
		if offered.After != "" && s.client.TextDocument.Completion.Item.SnippetSupport {
			item.InsertTextFormat, item.TextEdit.NewText = snippetFormat, offered.Text+"$0"+offered.After
		}
		items = append(items, item)
	}
	return items
}

// declaration leads from a member to its schema, from a tool's id to the tool, and from a skill's file name to the file.
func (s *server) declaration(p positionParams) *location {
	if c, ok := s.writingCursor(p); ok {
		if at, ok := c.Definition(); ok {
			return new(c.location(at))
		}
	}
	return s.definition(p)
}

func (s *server) references(p referenceParams) (found []location) {
	c, ok := s.writingCursor(p.positionParams)
	if !ok {
		return nil
	}
	declaration, uses, ok := c.References()
	if ok && p.Context.IncludeDeclaration {
		found = append(found, c.location(declaration))
	}
	for _, use := range uses {
		found = append(found, c.location(use))
	}
	return found
}

// sortsFirst puts an item before those of a JavaScript or JSON server, which may start with a quote.
const sortsFirst = "!"

// describeWritten explains the key, value or id at a position.
func (s *server) describeWritten(p positionParams, markdown bool) (text string, at textRange, ok bool) {
	c, ok := s.writingCursor(p)
	if !ok {
		return "", at, false
	}
	item, ok := c.Written()
	if !ok {
		return "", at, false
	}
	title, detail, doc := excerpt(item.Label), excerpt(item.Detail), excerpt(item.Doc)
	if markdown {
		title, detail, doc = "**"+escapeMarkdown(title)+"**", escapeMarkdown(detail), escapeMarkdown(doc)
	}
	if detail != "" {
		title += ": " + detail
	}
	return strings.TrimSpace(title + "\n\n" + doc), c.textRange(item.Span), true
}

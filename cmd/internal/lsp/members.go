package lsp

import (
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// memberCursor is a position in the members of a selection's definition.
type memberCursor struct {
	*editorState
	resolver *catalog.Resolver
	place    catalog.Place
	slot     *slot
	written  []slot
}

func (s *server) memberCursor(p positionParams) (c memberCursor, ok bool) {
	doc := s.document(p.TextDocument.URI)
	if doc == nil || doc.lost || len(doc.text) > source.MaxFileSize {
		return c, false
	}
	c.editorState = s.editorState()
	c.resolver = catalog.NewResolver(c.overlay)
	c.place = c.resolver.Locate(doc.path)
	if c.place.Kind != catalog.Definition {
		return c, false
	}
	m := c.mapper(doc.path)
	c.written, c.slot = scanSlots(m.text, m.offset(p.Position))
	return c, c.slot != nil
}

func (c *memberCursor) slotRange() textRange {
	return c.mapper(c.place.Path).textRange(c.slot.Start, c.slot.End)
}

// complete offers the schemas that are not members yet. It reads no schema, only folders.
func (s *server) complete(p positionParams) []completionItem {
	c, ok := s.memberCursor(p)
	if !ok {
		return nil
	}
	taken := map[string]bool{}
	for _, other := range c.written {
		if member, ok := c.resolver.Member(c.place.Root, other.id); ok && other != *c.slot {
			taken[member.ID] = true
		}
	}
	var items []completionItem
	at := c.slotRange()
	for _, namespace := range c.resolver.Namespaces(c.place.Root) {
		for _, member := range c.resolver.Members(c.place.Root, namespace) {
			if _, _, valid := catalog.SplitMemberID(member.ID); valid && !taken[member.ID] {
				taken[member.ID] = true
				items = append(items, completionItem{
					Label: member.ID, Kind: completionKindModule, FilterText: member.ID, Data: p.TextDocument.URI,
					SortText: sortsFirst + member.ID, TextEdit: &textEdit{at, c.slot.filledWith(member.ID)},
				})
			}
		}
	}
	return items
}

func (s *server) describeCompletion(item completionItem) completionItem {
	if doc := s.document(item.Data); doc != nil {
		resolver := catalog.NewResolver(s.editorState().overlay)
		if member, ok := resolver.Member(resolver.Locate(doc.path).Root, item.Label); ok {
			item.Documentation = &markup{"plaintext", summarize(resolver, member).description}
		}
	}
	return item
}

func (s *server) definition(p positionParams) *location {
	c, ok := s.memberCursor(p)
	if !ok {
		return nil
	}
	member, ok := c.resolver.Member(c.place.Root, c.slot.id)
	if !ok || member.Path == "" {
		return nil
	}
	at := summarize(c.resolver, member).at
	return &location{c.uriIn(member.Path), c.mapper(member.Path).textRange(at.Start, at.End)}
}

// memberSummary is what the editor shows of a member's schema.
type memberSummary struct {
	at                 source.Span // the name main, or the start of a file that has none
	description, tools string
}

func summarize(resolver *catalog.Resolver, member catalog.Member) (s memberSummary) {
	if member.Path == "" {
		return s
	}
	_, file := resolver.Parse(member.Path)
	if main := file.Exports.Field("main"); main != nil {
		s.at, s.description = main.KeySpan, excerpt(main.Value.Get("description").Text())
		s.tools = report.Count(len(view.Read(file).Tools), "tool")
	}
	return s
}

package assist

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// idInProse matches a tool's placeholder, a whole id, or a name that is no ordinary word.
var idInProse = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\s*tool:\s*([\w./-]+)|\{\{[^{}\n]*\}\}|([\w-]+/tool/[\w-]+)|\b([a-z][a-z0-9]*[A-Z]\w*)`)
})

// isToolID reports whether a token stands in requires.tools, as a prefill's tool, or in a selection's tools.
func isToolID(t *token) bool {
	list, e := t.parent, t.entry()
	if list.is(group, "{") {
		return e.key() == "tool" && !t.isKey() && list.parent.entry().key() == "prefill"
	}
	return list.is(group, "[") && len(e) == 1 && list.entry().key() == "tools" &&
		(list.parent.entry().key() == "requires" || list.parent.sibling(-2).is(word, "selection", "requires"))
}

// mentions gives the spans in a token that may name a tool.
func mentions(t *token) (spans []source.Span) {
	for _, child := range t.children {
		spans = append(spans, mentions(child)...)
	}
	if !t.is(quoted) {
		return spans
	}
	if isToolID(t) {
		return []source.Span{t.Span}
	}
	for _, match := range idInProse().FindAllStringSubmatchIndex(t.text, -1) {
		for i := 2; i < len(match); i += 2 {
			if match[i] >= 0 {
				spans = append(spans, source.Span{Start: t.Start + match[i], End: t.Start + match[i+1]})
			}
		}
	}
	return spans
}

// mentionedTool is the one whose id is at the cursor.
func (c *Cursor) mentionedTool() (declaredTool, source.Span, bool) {
	if !holdsToolIDs(c.place) {
		return declaredTool{}, source.Span{}, false
	}
	for _, span := range mentions(c.token) {
		if span.Start <= c.offset && c.offset <= span.End {
			tool, ok := resolve(c.resolver, c.place, c.text[span.Start:span.End])
			return tool, span, ok
		}
	}
	return declaredTool{}, source.Span{}, false
}

func holdsToolIDs(place catalog.Place) bool {
	return place.Root != "" && (place.Kind == catalog.Skill || place.Kind == catalog.ModuleSelection)
}

func (c *Cursor) inSkill() []Item {
	if isToolID(c.token) {
		items := c.asValues(c.toolItems())
		listed := map[string]bool{}
		for _, other := range c.token.parent.children {
			listed[other.text] = listed[other.text] || other != c.token && other.is(quoted) && other.parent.is(group, "[")
		}
		for i, item := range items {
			items[i].isHidden = listed[item.Label]
		}
		return items
	}
	if span, ok := c.placeholder(); ok {
		return c.inPlaceholder(span)
	}
	return nil
}

// inPlaceholder replaces only the id where there is one, as a part such as :parameters may follow it.
func (c *Cursor) inPlaceholder(span source.Span) []Item {
	const opening = "{{tool:"
	written, before, after := c.text[span.Start:span.End], opening, "}}"
	if rest, isTool := strings.CutPrefix(written, opening); isTool && c.offset >= span.Start+len(opening) {
		before, span.Start = "", span.Start+len(opening)
		if inner, isClosed := strings.CutSuffix(rest, "}}"); isClosed {
			id, _, _ := strings.Cut(inner, ":")
			after, span.End = "", span.Start+len(id)
		}
	} else if !strings.HasPrefix(written, "{{") || !strings.HasPrefix(opening, strings.TrimRight(written, "}")) {
		return nil
	}
	if c.offset > span.End {
		return nil
	}
	items := c.toolItems()
	for i, item := range items {
		items[i].Label = before + item.Label
		if before != "" {
			items[i].Label += after
		}
		items[i].Text = before + item.Label + after
	}
	return c.replacing(span, items)
}

// toolItems are the tools of the skill's own schemas, or of the whole catalog if it has none.
func (c *Cursor) toolItems() (items []Item) {
	members := ownSchemas(c.resolver, c.place)
	if members == nil {
		for _, namespace := range c.resolver.Namespaces(c.place.Root) {
			members = append(members, c.resolver.Members(c.place.Root, namespace)...)
		}
	}
	seen := map[string]bool{}
	for _, tool := range toolsOf(c.resolver, members) {
		id := tool.id()
		if tool.namespace == c.place.Namespace {
			id = tool.name
		}
		if !seen[id] {
			seen[id] = true
			items = append(items, Item{Label: id, Detail: tool.detail, Doc: tool.doc})
		}
	}
	return items
}

// References gives the declaration of the tool at the cursor, and each place where a skill or a selection names it.
func (c *Cursor) References() (declaration Location, uses []Location, ok bool) {
	tool, _, ok := c.mentionedTool()
	if c.place.Kind == catalog.Schema && c.place.Root != "" {
		for _, own := range toolsIn(c.resolver, c.place.Path) {
			if own.Start <= c.offset && c.offset <= own.End {
				tool, ok = own, true
			}
		}
	}
	if !ok {
		return Location{}, nil, false
	}
	found, err := c.resolver.Walk([]string{c.place.Root}, nil)
	if err != nil {
		return tool.Location, nil, true // the catalog is not on disk yet
	}
	for _, place := range found.Files {
		if holdsToolIDs(place) && !place.History {
			uses = append(uses, usesIn(c.resolver, place, tool)...)
		}
	}
	return tool.Location, uses, true
}

func usesIn(r *catalog.Resolver, place catalog.Place, tool declaredTool) (uses []Location) {
	text, err := r.Read(place.Path)
	if err != nil || !strings.Contains(text, tool.name) {
		return nil
	}
	file, _ := scan(text, -1)
	for _, span := range mentions(file) {
		id := text[span.Start:span.End]
		if notation.PlainName(id) != tool.name {
			continue
		}
		if other, ok := resolve(r, place, id); ok && other.Location == tool.Location {
			uses = append(uses, Location{place.Path, span})
		}
	}
	return uses
}

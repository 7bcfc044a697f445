package assist

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// partBelow names the parts of a file, by the part that holds each and its key there. A * is any key, or any item.
var partBelow = map[string]string{
	"main.tools": "tools", "main.routes": "tools", "main.headers": "headers", "tools.*": "tool",
	"tool.parameters": "parameters", "tool.tests": "tests", "tool.output": "output", "tool.meta": "meta", "tool.preload": "preload",
	"parameters.*": "parameter", "parameter.position": "position", "parameter.z": "z", "z.options": "options", "tests.*": "test",
	"output.schema": "schema", "schema.items": "schema", "schema.properties": "properties", "properties.*": "schema",
	"main.resources": "resources", "resources.*": "resource", "resource.queries": "queries", "queries.*": "query",
	"query.parameters": "parameters", "query.tests": "tests", "query.output": "output",
	"handlers.*": "handler",
	// These are known by their key alone, as in a constant that several tools share.
	".position": "position", ".z": "z", ".parameters": "parameters", ".output": "output",
}

// partOf names the part that a group is, and is empty for any other group.
func partOf(g *token) string {
	switch {
	case !g.is(group, "{", "["):
		return ""
	case g.parent.parent == nil && g.previous().is(punctuation, "=") && g.sibling(-2).is(word, "main"):
		return "main"
	case isHandlerMap(g):
		return "handlers"
	}
	outer, e := partOf(g.parent), g.entry()
	if g.parent.is(group, "[") {
		return partBelow[outer+".*"]
	}
	if len(e.value()) != 1 || outer == "" && g.declaration().is(word, "main", "handlers") {
		return ""
	}
	return cmp.Or(partBelow[outer+"."+e.key()], partBelow[outer+".*"])
}

// inSchema gives all that may stand at the cursor in a schema.
func (c *Cursor) inSchema() []Item {
	t := c.token
	if items := c.inCode(); items != nil {
		return items
	}
	part, e := partOf(t.parent), t.entry()
	switch {
	case part == "" && t.isKey() && slices.Contains(notation.Hooks, t.text): // as in a helper that builds handlers
		return c.asKeys(c.keysOf("handler"), ": ")
	case part == "":
		return nil
	case t.isKey():
		return c.asKeys(c.keysOf(part), ": ")
	case part == "options" && len(e) == 1:
		return c.asValues(c.options())
	case len(e.value()) == 1:
		return c.valuesOf(part, e.key())
	}
	return nil
}

func (c *Cursor) keysOf(part string) []Item {
	switch part {
	case "handlers":
		var items []Item
		for _, tool := range c.tools() {
			items = append(items, Item{Label: tool.Key, Detail: endpoint(tool.Value), Doc: tool.Value.Get("description").Text()})
		}
		return items
	case "test":
		return append(explained(part, "_description"), c.inputs(c.enclosingTool())...)
	case "resource":
		return c.resourceKeys()
	}
	items := explained(part, keys[part]...)
	kind := c.value(c.token.parent).Get("type").Text()
	for i, item := range items {
		needed := typeOfKeyword[item.Label]
		items[i].isHidden = slices.Contains(discouraged, part+"."+item.Label) || part == "schema" && kind != "" && needed != "" && needed != kind
	}
	return c.fitToQuery(items)
}

func (c *Cursor) valuesOf(part, key string) []Item {
	switch place := part + "." + key; {
	case part == "test":
		return c.asValues(c.testValues(key))
	case part == "headers", place == "position.value":
		return c.valuePlaceholders(part == "position")
	case place == "main.root", place == "tool.path":
		return c.urlPlaceholders()
	case place == "position.key":
		return c.asValues(c.openSlots())
	case place == "z.primitive":
		return c.primitives()
	case place == "resource.mode":
		return c.asValues(explained(key, resourceKinds[c.resourceSource()].modes...))
	case slices.Contains(flags, place):
		return c.asValues(booleans())
	default:
		return c.asValues(explained(key, values[place]...))
	}
}

func (c *Cursor) primitives() []Item {
	if span, ok := c.placeholder(); ok && strings.HasPrefix(c.token.text, "enum(") {
		return c.replacing(span, c.listFields())
	}
	return c.asValues(c.fitToQuery(calls("primitive", notation.Primitives...)))
}

func booleans() []Item {
	return []Item{{Label: "true", isLiteral: true}, {Label: "false", isLiteral: true}}
}

// main is as the rules read it, if the file parses, or all that comes before the statement at the cursor.
func (c *Cursor) main() *source.Value {
	if c.parsed == nil {
		c.parsed = source.Parse(source.Module, c.text).Exports.Get("main")
	}
	if name := c.token.declaration(); !c.parsed.Is(source.Object) && name.is(word, "handlers") {
		before := strings.TrimSuffix(strings.TrimSpace(c.text[:name.previous().Start]), "export")
		c.parsed = source.Parse(source.Module, before).Exports.Get("main")
	}
	if !c.parsed.Is(source.Object) {
		c.parsed = c.value(c.constants["main"])
	}
	return c.parsed
}

// mainField spares the parser where the outline knows a value, as it is slow on a large file that is broken.
func (c *Cursor) mainField(key string) *source.Value {
	main := c.constants["main"]
	isComputed := !main.is(group, "{")
	var value *source.Value
	if !isComputed {
		for _, e := range main.entries() {
			isComputed = isComputed || e[0].is(punctuation, "...")
			if e.key() == key {
				value = c.expression(e.value())
			}
		}
	}
	if isComputed || isUnclear(value) {
		return c.main().Get(key)
	}
	return value
}

func isUnclear(v *source.Value) bool {
	return notation.IsPartial(v) || slices.ContainsFunc(v.Elements(), notation.IsPartial)
}

func (c *Cursor) serverKeys() notation.Keys {
	const key = "requiredServerParams"
	declared := cmp.Or(c.mainField(key), &source.Value{Kind: source.Array})
	return notation.KeysOf(&source.Value{Kind: source.Object, Fields: []source.Field{{Key: key, Value: declared}}})
}

func (c *Cursor) tools() []source.Field {
	return slices.Concat(c.main().Get("tools").Properties(), c.main().Get("routes").Properties())
}

func (c *Cursor) tool(name string) *source.Value {
	return cmp.Or(c.main().Get("tools", name), c.main().Get("routes", name))
}

// enclosing finds the part of that name around the cursor, or nil.
func (c *Cursor) enclosing(part string) *token {
	g := c.token.parent
	for g != nil && partOf(g) != part {
		g = g.parent
	}
	return g
}

// enclosingTool is the tool or the resource's query around the cursor, or nil.
func (c *Cursor) enclosingTool() *source.Value {
	if query := c.enclosing("query"); query != nil {
		return c.value(query)
	}
	g := c.enclosing("tool")
	if g == nil {
		return nil
	}
	tool := c.value(g)
	if isUnclear(tool.Get("parameters")) || isUnclear(tool.Get("path")) {
		return cmp.Or(c.tool(g.entry().key()), tool)
	}
	return tool
}

// endpoint is a tool's method and path.
func endpoint(tool *source.Value) string {
	return strings.TrimSpace(tool.Get("method").Text() + " " + tool.Get("path").Text())
}

// Package listing tells an evaluator what a schema offers, as FlowMCP's runtime treats it. It writes
// dense text, which the prompt template "listing legend" explains, and marks whatever it cuts.
package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// maxText is how many bytes of one description or value are shown.
const maxText = 1200

// unknown stands for a value that only running the schema would give.
const unknown = "[computed at run time]"

// Member is a schema. Its texts have one line each.
type Member struct {
	ID, Name, Description string
	Host                  string
	Keys, Lists           []string
	Tools                 []Tool // then its resources, each followed by its queries
	Note                  string // why something is missing
}

// Tool is a tool, a resource, or a resource's query.
type Tool struct {
	Name        string
	Resource    string // the one that a query belongs to
	Head        string // its kind and name
	Source      string // a tool's method and path, or a resource's kind
	Description string
	Inputs      []Item // the caller's parameters
	Supplied    string // the line on the other parameters, or ""
	Handler     string // the line on what a handler may do, or ""
	Test        string // the line on its first test, or ""
	Returns     *Item  // nil for a resource
}

// Read describes the schema in a file.
func Read(id string, file *source.File) Member {
	schema := view.Read(file)
	main := schema.Main
	m := Member{ID: id, Name: text(main.Get("name")), Description: text(main.Get("description")), Host: text(main.Get("root"))}
	if !main.Is(source.Object) {
		m.Note = "its schema cannot be read, so nothing is known of it"
		return m
	}
	if notation.IsPartial(main) || notation.IsPartial(main.Get("tools")) || notation.IsPartial(main.Get("routes")) {
		m.Note = "part of it is computed at run time, so it may have more than is listed"
	}
	keys := notation.KeysOf(main)
	for _, key := range keys.Names {
		m.Keys = append(m.Keys, Line(key))
	}
	if keys.Open && main.Get("requiredServerParams") != nil {
		m.Keys = append(m.Keys, unknown)
	}
	for _, list := range main.Get("sharedLists").Elements() {
		m.Lists = append(m.Lists, describeList(list))
	}
	if notation.IsPartial(main.Get("sharedLists")) {
		m.Lists = append(m.Lists, unknown)
	}
	for _, tool := range schema.Tools {
		m.Tools = append(m.Tools, readTool("tool "+Line(tool.Name), tool, keys, file))
	}
	for _, resource := range schema.Resources {
		m.Tools = append(m.Tools, readResource(resource, keys)...)
	}
	return m
}

// WithoutTests gives the member with no line on a test.
func (m Member) WithoutTests() Member {
	m.Tools = slices.Clone(m.Tools)
	for i := range m.Tools {
		m.Tools[i].Test = ""
	}
	return m
}

func describeList(list *source.Value) string {
	name := cmp.Or(text(list.Get("ref")), text(list.Get("name")), text(list))
	if filter := list.Get("filter"); filter.Is(source.Object) {
		return name + " filtered by " + Line(literal(filter))
	}
	return name
}

func readResource(resource view.Resource, keys notation.Keys) []Tool {
	name := cmp.Or(Line(resource.Name), text(resource.Value.Get("name")))
	tools := []Tool{{
		Name: name, Head: "resource " + name, Source: text(resource.Value.Get("source")), Description: text(resource.Value.Get("description")),
	}}
	for _, query := range resource.Queries {
		tool := readTool("query "+name+"."+Line(query.Name), query, keys, nil)
		tool.Resource = name
		tools = append(tools, tool)
	}
	return tools
}

// readTool needs the file only for a tool that can have a handler.
func readTool(head string, tool view.Tool, keys notation.Keys, file *source.File) Tool {
	t := Tool{Name: tool.Name, Head: head, Source: join(" ", text(tool.Method), text(tool.Path)), Description: text(tool.Description)}
	t.readParameters(tool, keys)
	if tests := tool.Value.Get("tests").Elements(); len(tests) > 0 {
		t.Test = describeTest(tests[0])
	}
	t.readOutput(tool, file)
	return t
}

func describeTest(first *source.Value) string {
	var values []string
	for _, field := range first.Properties() {
		if !strings.HasPrefix(field.Key, "_") {
			values = append(values, field.Key+"="+literal(field.Value))
		}
	}
	test := cmp.Or(Line(strings.Join(values, ", ")), "no values")
	if !first.Known() {
		test = unknown
	}
	return "test: " + test
}

// text is a string's text, and the literal of any other value that is there.
func text(v *source.Value) string {
	if v == nil || v.Is(source.String) {
		return Line(v.Text())
	}
	return Line(literal(v))
}

// literal writes a value much as JSON does. It stops early in one that will be cut anyway.
func literal(v *source.Value) string {
	var parts []string
	size := 0
	add := func(part string) bool {
		parts = append(parts, part)
		size += len(part) + 1
		return size <= maxText
	}
	switch {
	case !v.Known():
		return unknown
	case v.Is(source.String):
		return fmt.Sprintf("%q", v.Str)
	case v.Is(source.Array):
		for _, item := range v.Items {
			if !add(literal(item)) {
				break
			}
		}
		return "[" + strings.Join(parts, ",") + "]"
	case v.Is(source.Object):
		for _, field := range v.Fields {
			if !add(field.Key + ":" + literal(field.Value)) {
				break
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return v.String()
}

// Line keeps a catalog's text to one line, so that it cannot pose as another line of a listing, and marks a cut.
func Line(text string) string { return cut(strings.Join(strings.Fields(text), " "), maxText) }

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + " [cut]"
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

package listing

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// maxFields is how many fields of one output are shown.
const maxFields = 400

func (t *Tool) readOutput(tool view.Tool, file *source.File) {
	output := tool.Value.Get("output")
	schema := output.Get("schema")
	fields := fieldList{names: map[string]bool{}}
	fields.add(schema, 1)
	t.Fields = fields.lines
	if fields.count > maxFields {
		t.Fields = append(t.Fields, fmt.Sprintf(" [cut: %d more fields]", fields.count-maxFields))
	}
	switch {
	case notation.IsPartial(output) || schema.Is(source.Unknown):
		t.Returns = unknown
	case schema == nil:
		t.Returns = "no output is declared, so its fields are not known"
	default:
		t.Returns = join(" - ", describeType(schema), describeContent(schema))
	}
	if mimeType := text(output.Get("mimeType")); mimeType != "" && mimeType != "application/json" {
		t.Returns = mimeType + ", " + t.Returns
	}
	if tool.MayHave("postRequest") || tool.MayHave("executeRequest") {
		t.Details = append(t.Details, describeHandler(tool, file, fields.names))
	}
}

// objectKey finds the keys in object literals and patterns. It may find more, which only makes a judge more lenient.
var objectKey = regexp.MustCompile(`[{,]\s*['"]?([A-Za-z_][\w-]*)['"]?\s*(:|\}|,)`)

// describeHandler names the undeclared fields that a handler may add, so that they are not taken for invented.
func describeHandler(tool view.Tool, file *source.File, declared map[string]bool) string {
	var names []string
	seen := map[string]bool{"response": true, "struct": true, "payload": true}
	for _, hook := range []string{"executeRequest", "postRequest"} {
		value := tool.Handler.Get(hook)
		if value == nil {
			continue
		}
		// With its commas doubled, the comma that ends one match can start the next.
		for _, match := range objectKey.FindAllStringSubmatch(strings.ReplaceAll(file.Slice(value.Span), ",", ",,"), -1) {
			if name := match[1]; !seen[name] && !declared[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return "a handler may reshape the reply"
	}
	return "a handler may reshape the reply, and may add: " + Line(strings.Join(names, ", "))
}

// fieldList holds an output's fields, each indented under the one that it is part of.
type fieldList struct {
	lines []string
	names map[string]bool
	count int
}

func (l *fieldList) add(schema *source.Value, depth int) {
	if schema == nil {
		return
	}
	for _, property := range schema.Get("properties").Properties() {
		l.addField(Line(property.Key), property.Value, depth)
	}
	if values := schema.Get("additionalProperties"); values.Is(source.Object) {
		l.addField("(any key)", values, depth)
	}
	l.add(schema.Get("items"), depth)
	for _, key := range alternatives {
		for _, alternative := range schema.Get(key).Elements() {
			l.add(alternative, depth)
		}
	}
}

var alternatives = []string{"oneOf", "anyOf", "allOf"}

func (l *fieldList) addField(name string, schema *source.Value, depth int) {
	l.count++
	l.names[name] = true
	if l.count <= maxFields {
		l.lines = append(l.lines, strings.Repeat(" ", depth)+join(": ", name, describeContent(schema))+" ("+describeType(schema)+")")
	}
	l.add(schema, depth+1)
}

// describeContent gives a schema's description, and that of its items.
func describeContent(schema *source.Value) string {
	description := text(schema.Get("description"))
	if items := schema.Get("items"); items != nil {
		return join("; each: ", description, describeContent(items))
	}
	return description
}

func describeType(schema *source.Value) string {
	if !schema.Is(source.Object) {
		return text(schema)
	}
	suffix := ""
	for schema.Get("items").Is(source.Object) {
		schema, suffix = schema.Get("items"), suffix+"[]"
	}
	kind := text(schema.Get("type"))
	if kind == "" {
		kind = "any"
	}
	facts := join(" ", kind+suffix, text(schema.Get("format")))
	if values := schema.Get("enum"); values != nil {
		facts += " of " + text(values)
	}
	switch {
	case notation.IsPartial(schema) || notation.IsPartial(schema.Get("properties")):
		facts += " with more " + unknown
	case (kind == "object" || kind == "array") && !declaresFields(schema):
		facts += ", contents not declared"
	}
	return facts
}

func declaresFields(schema *source.Value) bool {
	for _, key := range alternatives {
		if schema.Get(key) != nil {
			return true
		}
	}
	return len(schema.Get("properties").Properties()) > 0 || schema.Get("additionalProperties").Is(source.Object)
}

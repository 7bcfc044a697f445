package listing

import (
	"cmp"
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
	fields := fieldReader{names: map[string]bool{}}
	returns := fields.read("", schema)
	switch {
	case notation.IsPartial(output) || schema.Is(source.Unknown):
		returns.Type = unknown
	case schema == nil:
		returns.Type = "not declared"
	case fields.count > maxFields:
		returns.Fields = append(returns.Fields, Item{Name: fmt.Sprintf("[cut: %d more fields]", fields.count-maxFields)})
	}
	if mimeType := text(output.Get("mimeType")); mimeType != "" && mimeType != "application/json" {
		returns.Type = mimeType + ", " + returns.Type
	}
	t.Returns = &returns
	if tool.MayHave("postRequest") || tool.MayHave("executeRequest") {
		t.Handler = describeHandler(tool, file, fields.names)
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

// fieldReader reads an output's fields, and keeps the first maxFields of them.
type fieldReader struct {
	names map[string]bool
	count int
}

func (r *fieldReader) read(name string, schema *source.Value) Item {
	if !schema.Is(source.Object) {
		return Item{Name: name, Type: text(schema)}
	}
	item := Item{Name: name, Description: describeContent(schema), Fields: r.fieldsOf(schema)}
	suffix := ""
	for schema.Get("items").Is(source.Object) {
		schema, suffix = schema.Get("items"), suffix+"[]"
	}
	kind := cmp.Or(text(schema.Get("type")), "any")
	item.Type, item.Limits = kind+suffix, text(schema.Get("format"))
	if values := schema.Get("enum"); values != nil {
		item.Limits = join(" ", item.Limits, "of", text(values))
	}
	switch {
	case notation.IsPartial(schema) || notation.IsPartial(schema.Get("properties")):
		item.Fields = append(item.Fields, Item{Name: "more " + unknown})
	case (kind == "object" || kind == "array") && !declaresFields(schema):
		item.Fields = append(item.Fields, undeclared)
	}
	return item
}

func (r *fieldReader) fieldsOf(schema *source.Value) (fields []Item) {
	if schema == nil {
		return nil
	}
	add := func(name string, schema *source.Value) {
		r.count++
		r.names[name] = true
		fits := r.count <= maxFields
		if field := r.read(name, schema); fits {
			fields = append(fields, field)
		}
	}
	for _, property := range schema.Get("properties").Properties() {
		add(Line(property.Key), property.Value)
	}
	if values := schema.Get("additionalProperties"); values.Is(source.Object) {
		add("(any key)", values)
	}
	fields = append(fields, r.fieldsOf(schema.Get("items"))...)
	for _, key := range alternatives {
		for _, alternative := range schema.Get(key).Elements() {
			fields = append(fields, r.fieldsOf(alternative)...)
		}
	}
	return fields
}

var alternatives = []string{"oneOf", "anyOf", "allOf"}

// describeContent gives a schema's description, and that of its items.
func describeContent(schema *source.Value) string {
	description := text(schema.Get("description"))
	if items := schema.Get("items"); items != nil {
		return join("; each: ", description, describeContent(items))
	}
	return description
}

func declaresFields(schema *source.Value) bool {
	for _, key := range alternatives {
		if schema.Get(key) != nil {
			return true
		}
	}
	return len(schema.Get("properties").Properties()) > 0 || schema.Get("additionalProperties").Is(source.Object)
}

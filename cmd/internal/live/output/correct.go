package output

import (
	"slices"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

var typeOfKind = map[source.Kind]string{
	source.String: "string", source.Number: "number", source.Bool: "boolean", source.Object: "object", source.Array: "array",
}

// corrector writes the text of one tool's output.
type corrector struct {
	Observed
	style
	file         *source.File
	inputs       map[string]bool
	descriptions map[string]string // as they are written, by their field's name, for a field that has moved
}

func newCorrector(file *source.File, tool *source.Value, observed Observed) *corrector {
	c := &corrector{Observed: observed, style: styleOf(file, tool), file: file, inputs: inputWords(tool), descriptions: map[string]string{}}
	for schema := range tool.Get("output", "schema").All() {
		for _, field := range schema.Get("properties").Properties() {
			if description := field.Value.Field("description"); description != nil && description.Value.Is(source.String) {
				c.descriptions[field.Key] = file.Slice(description.Value.Span)
			}
		}
	}
	return c
}

// commonKind is Unknown if the values have several types, which an output schema cannot say, or none.
func commonKind(values []*source.Value) source.Kind {
	values = present(values)
	if len(values) == 0 || slices.ContainsFunc(values, func(v *source.Value) bool { return v.Kind != values[0].Kind }) {
		return source.Unknown
	}
	return values[0].Kind
}

func isNull(v *source.Value) bool { return v.Kind == source.Null }

func valuesOf(objects []*source.Value, name string) (values []*source.Value) {
	for _, object := range objects {
		if v := object.Get(name); v.Known() {
			values = append(values, v)
		}
	}
	return values
}

func itemsOf(lists []*source.Value) (items []*source.Value) {
	for _, list := range lists {
		items = append(items, list.Items...)
	}
	return items
}

// describe gives the keywords of a new schema for some values, whose level is that of the output rules.
func (c *corrector) describe(values []*source.Value, level int) []property {
	var keywords []property
	kind := commonKind(values)
	if kind != source.Unknown {
		keywords = append(keywords, c.word("type", typeOfKind[kind]))
	}
	if slices.ContainsFunc(values, isNull) {
		keywords = append(keywords, property{key: "nullable", text: "true"})
	}
	if items := itemsOf(values); kind == source.Array && len(present(items)) > 0 {
		keywords = append(keywords, property{key: "items", properties: c.describe(items, level)})
	}
	if kind == source.Object {
		if fields := c.describeFields(values, level); len(fields) > 0 {
			keywords = append(keywords, property{key: "properties", properties: fields})
		}
	}
	return keywords
}

func (c *corrector) describeFields(objects []*source.Value, level int) []property {
	if level >= notation.MaxOutputDepth {
		return nil
	}
	var fields []property
	for _, name := range c.fieldNames(objects) {
		values := valuesOf(objects, name)
		if len(values) == 0 {
			continue
		}
		keywords := c.describe(values, level+1)
		if description := c.descriptions[name]; description != "" {
			keywords = slices.Insert(keywords, min(1, len(keywords)), property{key: "description", text: description})
		}
		fields = append(fields, property{key: name, properties: keywords})
	}
	return fields
}

// correct gives a schema's text with the least edits that make the values fit it.
func (c *corrector) correct(schema *source.Value, s *Shape, values []*source.Value, level int) string {
	l := openLiteral(c.file, schema, c.style)
	if l == nil {
		return c.file.Slice(schema.Span)
	}
	wrongKind := slices.ContainsFunc(present(values), func(v *source.Value) bool { return !s.allowsKind(v) })
	if wrongKind && !c.Accepted(WrongType, s.Path) {
		if commonKind(values) == source.Unknown {
			l.remove("type")
		}
		l.remove("enum", "format", "properties", "items")
		for _, keyword := range c.describe(values, level) {
			l.set(keyword)
		}
		return l.String()
	}
	if slices.ContainsFunc(values, func(v *source.Value) bool { return isNull(v) && !s.allowsKind(v) }) && !c.Accepted(WrongType, s.Path) {
		l.set(property{key: "nullable", text: "true"})
	}
	if slices.ContainsFunc(values, s.isOutsideEnum) && !c.Accepted(OutsideEnum, s.Path) {
		l.remove("enum") // to add the value would be to copy it
	}
	if items := schema.Field("items"); s.items != nil {
		l.replaceValue(items, c.correct(items.Value, s.items, itemsOf(values), level))
	}
	if properties := schema.Field("properties"); s.hasFields() {
		if text, remain := c.correctFields(properties.Value, s, values, level); remain {
			l.replaceValue(properties, text)
		} else {
			l.remove("properties")
		}
	}
	return l.String()
}

// correctFields adds fields only where others are gone, as after a renaming: an output may leave fields out.
func (c *corrector) correctFields(properties *source.Value, s *Shape, objects []*source.Value, level int) (text string, remain bool) {
	l := openLiteral(c.file, properties, c.style)
	if l == nil {
		return c.file.Slice(properties.Span), true
	}
	missing := slices.DeleteFunc(s.missingFields(objects), func(f *Shape) bool { return c.Accepted(MissingField, f.Path) })
	for _, field := range s.fields {
		if declared := properties.Field(field.Name); slices.Contains(missing, field) {
			l.remove(field.Name)
		} else {
			l.replaceValue(declared, c.correct(declared.Value, field, valuesOf(objects, field.Name), level+1))
			remain = true
		}
	}
	if len(missing) == 0 {
		return l.String(), remain
	}
	for _, field := range c.describeFields(objects, level) {
		if s.field(field.key) == nil {
			l.set(field)
			remain = true
		}
	}
	return l.String(), remain
}

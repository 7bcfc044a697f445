// Package output holds responses against the output that their tool declares.
package output

import (
	"slices"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// Shape is what an output schema declares for one place in a response. What cannot be read of it
// without running the file allows anything, and so does nil.
type Shape struct {
	Name string      // of the field; empty for the whole response and for a list's items
	Path string      // as in "ports[].name"; empty for the whole response
	At   source.Span // the key that declares it

	kind     source.Kind
	nullable bool
	enum     []source.Value
	fields   []*Shape
	items    *Shape
}

var kindOfType = map[string]source.Kind{
	"string": source.String, "number": source.Number, "integer": source.Number,
	"boolean": source.Bool, "object": source.Object, "array": source.Array,
}

// Declared reads a tool's output. It is nil if the tool has none.
func Declared(tool *source.Value) *Shape {
	schema := tool.Get("output", "schema")
	if schema == nil {
		return nil
	}
	return readShape(schema, &Shape{At: tool.Field("output").KeySpan})
}

func readShape(schema *source.Value, s *Shape) *Shape {
	if !schema.Is(source.Object) || schema.Open {
		return s
	}
	s.kind = kindOfType[schema.Get("type").Text()]
	nullable := schema.Get("nullable")
	s.nullable = nullable != nil && (nullable.Bool || !nullable.Known())
	s.enum = readEnum(schema.Get("enum"))
	if properties := schema.Get("properties"); s.kind != source.Array && !notation.IsPartial(properties) {
		for _, field := range properties.Properties() {
			s.fields = append(s.fields, readShape(field.Value, &Shape{Name: field.Key, Path: fieldPath(s.Path, field.Key), At: field.KeySpan}))
		}
	}
	if items := schema.Field("items"); items != nil && s.kind != source.Object {
		s.items = readShape(items.Value, &Shape{Path: s.Path + "[]", At: items.KeySpan})
	}
	return s
}

func readEnum(enum *source.Value) []source.Value {
	if notation.IsPartial(enum) {
		return nil
	}
	var values []source.Value
	for _, v := range enum.Elements() {
		if v.Kind < source.Null || v.Kind > source.String {
			return nil
		}
		values = append(values, source.Value{Kind: v.Kind, Str: v.Str, Num: v.Num, Bool: v.Bool})
	}
	return values
}

func fieldPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// Find gives the shape that has a path, or nil.
func (s *Shape) Find(path string) *Shape {
	if s == nil || s.Path == path {
		return s
	}
	for _, field := range s.fields {
		if found := field.Find(path); found != nil {
			return found
		}
	}
	return s.items.Find(path)
}

func (s *Shape) field(name string) *Shape {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.fields, func(f *Shape) bool { return f.Name == name }); i >= 0 {
		return s.fields[i]
	}
	return nil
}

func (s *Shape) hasFields() bool { return s != nil && len(s.fields) > 0 }

func (s *Shape) allowsKind(v *source.Value) bool {
	if s == nil || s.kind == source.Unknown || !v.Known() {
		return true
	}
	return v.Kind == s.kind || v.Kind == source.Null && (s.nullable || s.lists(v))
}

// lists reports whether the enum has the value.
func (s *Shape) lists(v *source.Value) bool {
	return slices.ContainsFunc(s.enum, func(e source.Value) bool {
		return e.Kind == v.Kind && e.Str == v.Str && e.Num == v.Num && e.Bool == v.Bool
	})
}

func (s *Shape) isOutsideEnum(v *source.Value) bool {
	return len(s.enum) > 0 && v.Known() && !v.Open && v.Kind != source.Null && s.allowsKind(v) && !s.lists(v)
}

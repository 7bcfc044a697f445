package notation

import (
	"math"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// IsListed reports whether an optional array is surely absent, or surely has no more items than it shows.
func IsListed(owner *source.Value, key string) bool {
	list := owner.Get(key)
	return owner.Lacks(key) || list.Is(source.Array) && !list.Open
}

// IsPartial reports whether a value is there, and only running the file would tell it or all of its keys or items.
func IsPartial(v *source.Value) bool { return v != nil && (v.Kind == source.Unknown || v.Open) }

// NotJSON names a value that JSON cannot hold, and is empty for any other. It passes undefined,
// which reads as an absent key.
func NotJSON(v *source.Value) string {
	switch v.Kind {
	case source.Function, source.RegExp, source.BigInt:
		return v.Kind.String()
	case source.Number:
		if math.IsNaN(v.Num) || math.IsInf(v.Num, 0) {
			return "a number that is not finite"
		}
	default:
	}
	return ""
}

// Instance names the built-in class that a property is clearly an instance of, as in
// `at: new Date()`, and is empty for any other property.
func Instance(file *source.File, field *source.Field) string {
	v := field.Value
	if v.Kind != source.Unknown || v.Span.End != field.End || v.Span.Start < field.KeySpan.End ||
		strings.TrimSpace(file.Text[field.KeySpan.End:v.Span.Start]) != ":" {
		return ""
	}
	text, names := file.Slice(v.Span), file.Code.In(v.Span).Names
	if _, more, _ := strings.Cut(text, ")"); len(names) == 0 || names[0].Role != source.Free || more != "" {
		return ""
	}
	switch name := names[0]; name.Text {
	case "Date", "Map", "Set", "RegExp":
		if name.New && strings.TrimSpace(file.Text[v.Span.Start:name.Span.Start]) == "new" {
			return "a " + name.Text
		}
	case "Symbol", "BigInt":
		if name.Called && name.Span.Start == v.Span.Start {
			return "a " + name.Text
		}
	}
	return ""
}

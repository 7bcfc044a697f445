package notation

import (
	"math"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// MaxOutputDepth is how many levels an output schema may have. A field is one level below its object, and an item is on its list's.
const MaxOutputDepth = 4

// IsListed reports whether an optional array is surely absent, or surely has no more items than it shows.
func IsListed(owner *source.Value, key string) bool {
	list := owner.Get(key)
	return list.Is(source.Array) && !list.Open || list == nil && owner.Is(source.Object) && !owner.Open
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
	if v.Kind != source.Unknown || v.Span.End != field.End || !tree.Open(file.Syntax).Marks.At(tree.HoldsCall, field.KeySpan.Start) {
		return ""
	}
	names := file.Code.In(v.Span).Names
	if len(names) == 0 || names[0].Role != source.Free {
		return ""
	}
	switch name := names[0]; name.Text {
	case "Date", "Map", "Set", "RegExp":
		if name.New {
			return "a " + name.Text
		}
	case "Symbol", "BigInt":
		if !name.New {
			return "a " + name.Text
		}
	}
	return ""
}

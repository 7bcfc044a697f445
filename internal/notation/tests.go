package notation

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/flowvet/flowvet/rules/source"
)

// TestsNeeded is how many distinct tests of a tool must work before it can be graded.
// A {{NAME}} that is not a declared key counts as the caller's value, as its author meant it.
func TestsNeeded(tool *source.Value, keys Keys) int {
	for _, p := range tool.Get("parameters").Elements() {
		if keys.Fill(p.Get("position", "value").Text()).IsInput() && NeedOf(p.Get("z")) != Optional {
			return 2
		}
	}
	return 1
}

// Novelty says how a test's input relates to those of the tests before it.
type Novelty int

// The description is no part of an input, nor is the order of its keys.
const (
	DistinctInput   Novelty = iota
	RepeatedInput           // an earlier test has it
	UnreadableInput         // it is not an object of plain data, or only running the file would tell
)

// Novelties gives the index and the novelty of each of a tool's tests.
func Novelties(tool *source.Value) iter.Seq2[int, Novelty] {
	return func(yield func(int, Novelty) bool) {
		seen := map[string]bool{}
		buffer := make([]byte, 0, 96)
		for i, test := range tool.Get("tests").Elements() {
			novelty := UnreadableInput
			if identity, ok := appendObject(buffer, test, "_description"); ok && seen[string(identity)] {
				novelty = RepeatedInput
			} else if ok {
				seen[string(identity)] = true
				buffer = identity[:0]
				novelty = DistinctInput
			}
			if !yield(i, novelty) {
				return
			}
		}
	}
}

// appendIdentity appends a text that is the same for equal JSON values. It reports false for any other value.
func appendIdentity(text []byte, v *source.Value) (_ []byte, ok bool) {
	if !v.Known() || v.Open {
		return nil, false
	}
	switch v.Kind {
	case source.Null:
		return append(text, "null"...), true
	case source.Bool:
		return strconv.AppendBool(text, v.Bool), true
	case source.Number:
		return strconv.AppendFloat(text, v.Num, 'g', -1, 64), !math.IsNaN(v.Num) && !math.IsInf(v.Num, 0)
	case source.String:
		return appendText(text, v.Str), true
	case source.Array:
		text = append(text, '[')
		for _, item := range v.Items {
			if text, ok = appendIdentity(text, item); !ok {
				return nil, false
			}
			text = append(text, ',')
		}
		return append(text, ']'), true
	}
	return appendObject(text, v)
}

// appendText puts the length first, so that nothing has to be escaped.
func appendText(text []byte, s string) []byte {
	text = strconv.AppendInt(append(text, '"'), int64(len(s)), 10)
	return append(append(text, ':'), s...)
}

func appendObject(text []byte, v *source.Value, without ...string) (_ []byte, ok bool) {
	if !v.Is(source.Object) || v.Open {
		return nil, false
	}
	fields := make([]*source.Field, 0, 8) // enough for most, and on the stack
	for i := range v.Fields {
		if field := &v.Fields[i]; !field.Value.Is(source.Undefined) && !slices.Contains(without, field.Key) {
			fields = append(fields, field)
		}
	}
	slices.SortStableFunc(fields, func(a, b *source.Field) int { return cmp.Compare(a.Key, b.Key) })
	text = append(text, '{')
	for _, field := range fields {
		if text, ok = appendIdentity(appendText(text, field.Key), field.Value); !ok {
			return nil, false
		}
		text = append(text, ',')
	}
	return append(text, '}'), true
}

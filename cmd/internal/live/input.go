package live

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// inputOf gives a test's values as JSON. It reports false unless the test is an object of plain data.
func inputOf(test *source.Value) (input json.RawMessage, ok bool) {
	if !test.Is(source.Object) {
		return nil, false
	}
	values := &source.Value{Kind: source.Object, Open: test.Open}
	values.Fields = slices.DeleteFunc(slices.Clone(test.Fields), func(f source.Field) bool { return f.Key == "_description" })
	var written bytes.Buffer
	ok = writeJSON(&written, values)
	return written.Bytes(), ok
}

// withDefaults adds to a test's input the default of each parameter that it omits. Under MCP, the runtime's
// validation does that before a tool is called.
func withDefaults(input json.RawMessage, test *source.Value, parameters []view.Parameter) json.RawMessage {
	filled := &source.Value{Kind: source.Object, Fields: slices.Clone(test.Fields)}
	for _, p := range parameters {
		key, option := p.Key.Text(), notation.ConstraintOf(p.Z).Default
		if given := filled.Get(key); key == "" || option == nil || given != nil && !given.Is(source.Undefined) {
			continue
		}
		_, argument, _ := notation.SplitCall(option.Text())
		filled.Fields = append(filled.Fields, source.Field{Key: key, Value: notation.Scalar(argument)})
	}
	if sent, ok := inputOf(filled); ok {
		return sent
	}
	return input
}

// writeJSON keeps the order of keys, which reaches the API in a request's body.
func writeJSON(out *bytes.Buffer, v *source.Value) bool {
	if !v.Known() || v.Open {
		return false
	}
	switch v.Kind {
	case source.Null:
		return writeScalar(out, nil)
	case source.Bool:
		return writeScalar(out, v.Bool)
	case source.Number:
		return writeScalar(out, v.Num)
	case source.String:
		return writeScalar(out, v.Str)
	case source.Array:
		return writeList(out, "[]", len(v.Items), func(i int) bool { return writeJSON(out, v.Items[i]) })
	case source.Object:
		fields := slices.DeleteFunc(slices.Clone(v.Fields), func(f source.Field) bool { return f.Value.Is(source.Undefined) })
		return writeList(out, "{}", len(fields), func(i int) bool {
			writeScalar(out, fields[i].Key)
			out.WriteByte(':')
			return writeJSON(out, fields[i].Value)
		})
	}
	return false
}

func writeScalar(out *bytes.Buffer, value any) bool {
	text, err := json.Marshal(value)
	out.Write(text)
	return err == nil
}

func writeList(out *bytes.Buffer, brackets string, length int, writeElement func(int) bool) bool {
	out.WriteByte(brackets[0])
	for i := range length {
		if i > 0 {
			out.WriteByte(',')
		}
		if !writeElement(i) {
			return false
		}
	}
	out.WriteByte(brackets[1])
	return true
}

package evaluator

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/rules/source"
	"github.com/flowvet/flowvet/schemas"
)

// normalize rewrites the values that break a schema but have only one reading: a key with null or ""
// is absent, and a number in quotes is that number. A value that the schema allows is never touched.
func normalize(text []byte, faults []schemas.Fault) ([]byte, error) {
	replacements := map[jsontext.Pointer]jsontext.Value{} // nil for a key to drop
	for _, fault := range faults {
		var pointer jsontext.Pointer
		for _, step := range fault.Path {
			pointer = pointer.AppendToken(step)
		}
		switch value := fault.Value; {
		case value.Is(source.Null), value.Is(source.String) && value.Str == "":
			replacements[pointer] = nil
		case value.Is(source.String) && isNumber(value.Str):
			replacements[pointer] = jsontext.Value(value.Str)
		}
	}
	return replaceMembers(text, replacements)
}

func isNumber(text string) bool {
	value := jsontext.Value(strings.TrimSpace(text))
	return value.Kind() == '0' && oneJSONValue(value) == nil
}

// replaceMembers copies a JSON value with some of its objects' members replaced or dropped.
func replaceMembers(text []byte, replacements map[jsontext.Pointer]jsontext.Value) ([]byte, error) {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(text)), jsontext.NewEncoder(&out)
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return out.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
		container, tokensRead := decoder.StackIndex(decoder.StackDepth())
		isKey := container == '{' && tokensRead%2 == 1
		switch replacement, replaced := replacements[decoder.StackPointer()]; {
		case !isKey || !replaced:
			err = encoder.WriteToken(token)
		case replacement == nil:
			err = decoder.SkipValue()
		default:
			err = errors.Join(encoder.WriteToken(token), encoder.WriteValue(replacement), decoder.SkipValue())
		}
		if err != nil {
			return nil, err
		}
	}
}

package island

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowvet/flowvet/internal/grading"
)

// object is a JSON object whose keys keep their order and whose values keep their bytes.
type object []field

type field struct {
	name  string
	value jsontext.Value
}

var errNotObject = errors.New("it is not a JSON object")

// parseObject refuses a repeated key, since rewriting the object would lose one of its values.
func parseObject(data []byte) (object, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	switch start, err := decoder.ReadToken(); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil:
		return nil, err
	case start.Kind() != '{':
		return nil, errNotObject
	}
	fields := object{}
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			break
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		fields = append(fields, field{name, value.Clone()})
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the closing brace")
	}
	return fields, nil
}

// parseVersioned reads a file that is to be rewritten, and refuses one of a newer format.
func parseVersioned(data []byte, versionKey string, known float64) (object, error) {
	fields, err := parseObject(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	if err != nil {
		return nil, grading.DescribeDecodeError(err)
	}
	var version float64
	if grading.DecodeJSON(fields.get(versionKey), &version) == nil && version > known {
		return nil, fmt.Errorf("its %s is %v, and this flowvet knows only %v", versionKey, version, known)
	}
	return fields, nil
}

// get returns nil for a key that is absent.
func (o object) get(name string) jsontext.Value {
	if at := slices.IndexFunc(o, func(f field) bool { return f.name == name }); at >= 0 {
		return o[at].value
	}
	return nil
}

// encode writes one field a line, and each value as it is.
func (o object) encode() []byte {
	out := []byte("{")
	for i, f := range o {
		if i > 0 {
			out = append(out, ',')
		}
		// The only error is about invalid UTF-8, which has been replaced by then.
		out, _ = jsontext.AppendQuote(append(out, "\n"+indent...), f.name)
		out = append(append(out, ": "...), f.value...)
	}
	return append(out, "\n}\n"...)
}

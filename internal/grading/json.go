package grading

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DecodeJSON reads an island's JSON as JavaScript would: a repeated key keeps its last value. A BOM is passed over.
func DecodeJSON(data []byte, into any) error {
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), into,
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// EncodeJSON writes JSON as an island holds it: keys in a fixed order, an indent of four, and a final newline.
func EncodeJSON(value any) ([]byte, error) {
	data, err := json.Marshal(value, json.Deterministic(true), json.FormatNilMapAsNull(true),
		jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("    "))
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

// DescribeDecodeError describes a decoding error without Go's type names.
func DescribeDecodeError(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		switch {
		case semantic.JSONPointer == "":
			return errors.New("not a JSON object")
		case semantic.GoType == reflect.TypeFor[time.Time]():
			return fmt.Errorf("the value at %q is not a time such as 2026-05-30T09:00:00Z", string(semantic.JSONPointer))
		case semantic.GoType == reflect.TypeFor[int]() && semantic.JSONKind == '0':
			return fmt.Errorf("the number at %q must be whole, with no point or exponent", string(semantic.JSONPointer))
		}
		return fmt.Errorf("the value at %q has the wrong type", string(semantic.JSONPointer))
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntactic.ByteOffset, syntactic.Err)
	}
	return err
}

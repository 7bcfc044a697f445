package output

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// What lies deeper in a response is not compared.
const maxNesting = 256

// Response is what one test returned.
type Response struct {
	Test  int
	text  string
	size  int64
	value *source.Value // what the cut ran through is Open
}

// ReadResponse reads a JSON text, or the start of one that had size bytes before a runner cut it.
func ReadResponse(test int, text string, size int64) Response {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	reader := responseReader{decoder: decoder, text: text, cut: size > int64(len(text))}
	value := reader.read(0)
	if _, invalid := errors.AsType[*json.SyntaxError](reader.err); invalid || reader.cut && reader.err == nil {
		value = &source.Value{} // it is not the start of a JSON text
	}
	return Response{Test: test, text: text, size: size, value: value}
}

type responseReader struct {
	decoder *json.Decoder
	text    string
	cut     bool
	err     error // once it is set, nothing more is read
}

func (r *responseReader) token() (token json.Token) {
	if r.err == nil {
		token, r.err = r.decoder.Token()
	}
	return token
}

func (r *responseReader) read(depth int) *source.Value {
	if depth > maxNesting {
		r.err = io.ErrUnexpectedEOF
		return &source.Value{}
	}
	start := r.decoder.InputOffset()
	switch token := r.token().(type) {
	case json.Delim:
		return r.readContainer(token, depth)
	case string:
		return &source.Value{Kind: source.String, Str: token}
	case bool:
		return &source.Value{Kind: source.Bool, Bool: token}
	case json.Number:
		number, _ := token.Float64() // too large a number is infinite, as in JavaScript
		return &source.Value{Kind: source.Number, Num: number, Open: r.cut && int(r.decoder.InputOffset()) == len(r.text)}
	}
	if r.err == nil {
		return &source.Value{Kind: source.Null}
	}
	if strings.HasPrefix(strings.TrimLeft(r.text[start:], ":, \t\r\n"), `"`) {
		return &source.Value{Kind: source.String, Open: true}
	}
	return &source.Value{}
}

func (r *responseReader) readContainer(bracket json.Delim, depth int) *source.Value {
	v := &source.Value{Kind: source.Array}
	if bracket == '{' {
		v.Kind = source.Object
	}
	for r.err == nil && r.decoder.More() {
		if v.Kind == source.Array {
			v.Items = append(v.Items, r.read(depth+1))
		} else if key, ok := r.token().(string); ok {
			v.Fields = append(v.Fields, source.Field{Key: key, Value: r.read(depth + 1)})
		}
	}
	r.token()
	v.Open = r.err != nil
	return v
}

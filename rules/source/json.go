package source

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const jsonSpace = " \t\r\n"

type jsonReader struct {
	*builder
	text    string
	base    int
	decoder *jsontext.Decoder
}

func readJSON(f *File) *Problem {
	body := strings.TrimPrefix(f.Text, bom)
	if strings.Trim(body, jsonSpace) == "" {
		return &Problem{Kind: SyntaxError, Message: "the file is empty; expected a JSON value"}
	}
	f.memory = newBuilder()
	defer f.memory.finish()
	r := jsonReader{builder: f.memory, text: f.Text, base: len(f.Text) - len(body)}
	// Duplicates are ours to report, all of them. Lone surrogates count as invalid UTF-8 to jsontext.
	r.decoder = jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, problem := r.next(0)
	if problem != nil {
		return problem
	}
	if at := r.skip(r.offset(), jsonSpace); at < len(f.Text) {
		return r.explain(at, "unexpected text after the JSON value")
	}
	f.Document, f.Problems = root, r.duplicates
	return nil
}

func (r *jsonReader) offset() int { return r.base + int(r.decoder.InputOffset()) }

func (r *jsonReader) skip(at int, set string) int {
	return len(r.text) - len(strings.TrimLeft(r.text[at:], set))
}

// next reads one value. It returns nil at the bracket that closes the value around it.
func (r *jsonReader) next(depth int) (*Value, *Problem) {
	kind, span, problem := r.token()
	if problem != nil {
		return nil, problem
	}
	switch kind {
	case '{', '[':
		if depth >= maxDepth {
			return nil, tooDeep(span.Start)
		}
		if kind == '{' {
			return r.object(span.Start, depth+1)
		}
		return r.array(span.Start, depth+1)
	case '}', ']':
		return nil, nil
	case '"':
		v := r.value(String, span.Start, span.End)
		v.Str = r.decode(span)
		return v, nil
	case '0':
		v := r.value(Number, span.Start, span.End)
		v.Num, _ = strconv.ParseFloat(r.text[span.Start:span.End], 64) // out of range is Infinity, as in JavaScript
		return v, nil
	case 'n':
		return r.value(Null, span.Start, span.End), nil
	default:
		v := r.value(Bool, span.Start, span.End)
		v.Bool = kind == 't'
		return v, nil
	}
}

func (r *jsonReader) token() (jsontext.Kind, Span, *Problem) {
	before := r.offset()
	token, err := r.decoder.ReadToken()
	if err != nil {
		return 0, Span{}, r.problem(before, err)
	}
	start := before
	for r.text[start] <= ' ' || r.text[start] == ',' || r.text[start] == ':' {
		start++
	}
	return token.Kind(), Span{start, r.offset()}, nil
}

func (r *jsonReader) decode(quoted Span) string {
	text := r.text[quoted.Start+1 : quoted.End-1]
	if strings.IndexByte(text, '\\') >= 0 {
		text, _ = unescape(text) // jsontext has checked the escapes
	}
	return text
}

func (r *jsonReader) object(start, depth int) (*Value, *Problem) {
	mark := len(r.openFields)
	for {
		kind, key, problem := r.token()
		if problem != nil {
			return nil, problem
		}
		if kind == '}' {
			return r.closeObject(mark, start, key.End), nil
		}
		v, problem := r.next(depth)
		if problem != nil {
			return nil, problem
		}
		r.openFields = append(r.openFields, Field{Key: r.decode(key), KeySpan: key, End: v.Span.End, Value: v})
	}
}

func (r *jsonReader) array(start, depth int) (*Value, *Problem) {
	mark := len(r.openItems)
	for {
		v, problem := r.next(depth)
		if problem != nil {
			return nil, problem
		}
		if v == nil {
			return r.closeArray(mark, start, r.offset()), nil
		}
		r.openItems = append(r.openItems, v)
	}
}

func (r *jsonReader) problem(at int, err error) *Problem {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		end := len(strings.TrimRight(r.text, jsonSpace))
		return syntaxError(r.text, end, "the JSON ends too early; a bracket or a quote is not closed")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err != nil {
		at, err = r.base+int(syntax.ByteOffset), syntax.Err
	}
	return r.explain(min(at, len(r.text)), err.Error())
}

// explain names the habits from JavaScript that editors accept and JSON.parse does not.
func (r *jsonReader) explain(at int, fallback string) *Problem {
	next := r.skip(at, jsonSpace+",:")
	rest := r.text[next:]
	before := strings.TrimRight(r.text[:next], jsonSpace)
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		return &Problem{Kind: SyntaxError, Span: Span{next, next + 2}, Message: "JSON has no comments, so FlowMCP cannot load this file; remove the comment"}
	case strings.HasSuffix(before, ",") && (strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "]")):
		return syntaxError(r.text, len(before)-1, "JSON allows no trailing comma, so FlowMCP cannot load this file; remove the comma")
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "„"):
		return syntaxError(r.text, next, `JSON strings take straight double quotes; write "`)
	}
	return syntaxError(r.text, at, fallback)
}

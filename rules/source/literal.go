package source

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// literalReader is the fast path. Most of a schema is `export const main = {…}` of plain data,
// which this reads several times faster than a full parser. At anything else it gives up, and the
// full parser takes over from that statement on, so it never has to report an error.
type literalReader struct {
	*builder
	text     string
	at       int
	comments []Span
}

// constant is a top-level constant of plain data.
type constant struct {
	name     string
	nameSpan Span
	exported bool
	value    *Value
}

// skipPreamble passes over a BOM and a #! line.
func (r *literalReader) skipPreamble() {
	r.at = len(r.text) - len(strings.TrimPrefix(r.text, bom))
	if strings.HasPrefix(r.text[r.at:], "#!") {
		r.at = lineEnd(r.text, r.at)
	}
}

// constants reads the leading constants of plain data, and leaves r.at at what follows them.
func (r *literalReader) constants() []constant {
	var found []constant
	for {
		r.skipSpace()
		at, comments, duplicates := r.at, len(r.comments), len(r.duplicates)
		c, ok := r.constant()
		if !ok {
			r.at, r.comments, r.duplicates = at, r.comments[:comments], r.duplicates[:duplicates]
			return found
		}
		found = append(found, c)
	}
}

func (r *literalReader) constant() (c constant, ok bool) {
	word := r.name()
	c.exported = word == "export"
	if c.exported {
		r.skipSpace()
		word = r.name()
	}
	r.skipSpace()
	start := r.at
	c.name = r.name()
	c.nameSpan = Span{start, r.at}
	if word != "const" || c.name == "" || isReserved(c.name) || !r.accept('=') {
		return c, false
	}
	c.value = r.next(0)
	if c.value == nil {
		return c, false
	}
	if r.accept(';') || r.at == len(r.text) {
		return c, true
	}
	// With no semicolon, the statement has surely ended only if a declaration starts a new line.
	start = r.at
	word = r.name()
	r.at = start
	startsStatement := word == "export" || word == "const" || word == "function" || word == "let"
	return c, startsStatement && strings.ContainsAny(r.text[c.value.Span.End:start], "\r\n")
}

// skipSpace passes over white space and comments, and returns the next byte or 0.
func (r *literalReader) skipSpace() byte {
	text, at := r.text, r.at
	for ; at < len(text); at++ {
		c := text[at]
		if c == ' ' || c == '\t' || c == '\r' {
			continue
		}
		if c == '\n' {
			// Indentation is a third of a schema's bytes.
			for len(text)-at > 8 && text[at+1:at+9] == "        " {
				at += 8
			}
			if len(text)-at > 4 && text[at+1:at+5] == "    " {
				at += 4
			}
			continue
		}
		if c == '/' {
			if end, closed := commentEnd(text, at); closed {
				r.comments = append(r.comments, Span{at, end})
				at = end - 1
				continue
			}
		}
		r.at = at
		return c
	}
	r.at = at
	return 0
}

func (r *literalReader) accept(c byte) bool {
	if !r.isAt(c) && r.skipSpace() != c {
		return false
	}
	r.at++
	return true
}

func (r *literalReader) isAt(c byte) bool { return r.at < len(r.text) && r.text[r.at] == c }

// skipSeparator passes over the comma after an element, which only the last may lack, and returns the next byte.
func (r *literalReader) skipSeparator(closing byte) (next byte, ok bool) {
	if !r.isAt(',') {
		if next = r.skipSpace(); next != ',' {
			return next, next == closing
		}
	}
	r.at++
	return r.skipSpace(), true
}

// name reads an ASCII identifier, or nothing.
func (r *literalReader) name() string {
	text, end := r.text, r.at
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	if end == r.at || isDigit(text[r.at]) || end < len(text) && (text[end] >= 0x80 || text[end] == '\\') {
		return ""
	}
	name := text[r.at:end]
	r.at = end
	return name
}

// latinName reads an identifier that has Latin letters beyond ASCII, such as Straße, or nothing.
func (r *literalReader) latinName() string {
	rest := r.text[r.at:]
	length := strings.IndexFunc(rest, func(c rune) bool {
		if c < utf8.RuneSelf {
			return !isNameByte(byte(c))
		}
		return !unicode.Is(unicode.Latin, c) || !unicode.IsLetter(c)
	})
	if length <= 0 || isDigit(rest[0]) {
		return ""
	}
	r.at += length
	return rest[:length]
}

func (r *literalReader) next(depth int) *Value {
	c := r.skipSpace()
	start := r.at
	switch {
	case c == '{' && depth < maxDepth:
		return r.object(depth + 1)
	case c == '[' && depth < maxDepth:
		return r.array(depth + 1)
	case c == '\'' || c == '"':
		text, ok := r.quoted(c)
		if !ok {
			return nil
		}
		v := r.value(String, start, r.at)
		v.Str = text
		return v
	case c == '-' || isDigit(c):
		return r.number()
	}
	switch word := r.name(); word {
	case "true", "false":
		v := r.value(Bool, start, r.at)
		v.Bool = word == "true"
		return v
	case "null":
		return r.value(Null, start, r.at)
	}
	return nil
}

func (r *literalReader) object(depth int) *Value {
	start, mark := r.at, len(r.openFields)
	r.at++
	for c := r.skipSpace(); c != '}'; {
		var field Field
		var ok bool
		keyStart := r.at
		if c == '\'' || c == '"' {
			field.Key, ok = r.quoted(c)
		} else {
			field.Key = r.name()
			if field.Key == "" {
				field.Key = r.latinName()
			}
			ok = field.Key != ""
		}
		field.KeySpan = Span{keyStart, r.at}
		if !ok || field.Key == "__proto__" || !r.accept(':') {
			return nil
		}
		field.Value = r.next(depth)
		if field.Value == nil {
			return nil
		}
		field.End = r.at
		r.openFields = append(r.openFields, field)
		if c, ok = r.skipSeparator('}'); !ok {
			return nil
		}
	}
	r.at++
	return r.closeObject(mark, start, r.at)
}

func (r *literalReader) array(depth int) *Value {
	start, mark := r.at, len(r.openItems)
	r.at++
	for c := r.skipSpace(); c != ']'; {
		item := r.next(depth)
		if item == nil {
			return nil
		}
		r.openItems = append(r.openItems, item)
		var ok bool
		if c, ok = r.skipSeparator(']'); !ok {
			return nil
		}
	}
	r.at++
	return r.closeArray(mark, start, r.at)
}

func (r *literalReader) quoted(quote byte) (string, bool) {
	text, escaped := r.text, false
	// A long string with nothing special in it is the common case, and IndexByte is quick on those.
	const long = 24
	if rest := text[r.at+1:]; len(rest) > long && strings.IndexByte(rest[:long], quote) < 0 {
		if raw, _, closed := strings.Cut(rest, text[r.at:r.at+1]); closed &&
			strings.IndexByte(raw, '\\') < 0 && strings.IndexByte(raw, '\n') < 0 && strings.IndexByte(raw, '\r') < 0 {
			r.at += len(raw) + 2
			return raw, true
		}
	}
	for at := r.at + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			escaped = true
			at++
		case '\n', '\r':
			return "", false
		case quote:
			raw := text[r.at+1 : at]
			r.at = at + 1
			if escaped {
				return unescape(raw)
			}
			return raw, true
		}
	}
	return "", false
}

// number reads a number as JSON spells it.
func (r *literalReader) number() *Value {
	start := r.at
	r.at++
	for r.at < len(r.text) && strings.IndexByte("0123456789.eE+-", r.text[r.at]) >= 0 {
		r.at++
	}
	literal := r.text[start:r.at]
	digits := strings.TrimPrefix(literal, "-")
	n, err := strconv.ParseFloat(literal, 64)
	if err != nil || !isDigit(digits[0]) || len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) {
		return nil
	}
	v := r.value(Number, start, r.at)
	v.Num = n
	return v
}

func isReserved(name string) bool {
	switch name {
	case "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do", "else", "enum", "export",
		"extends", "false", "finally", "for", "function", "if", "implements", "import", "in", "instanceof", "interface", "let", "new", "null", "package",
		"private", "protected", "public", "return", "static", "super", "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with", "yield":
		return true
	}
	return false
}

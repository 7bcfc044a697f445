package live

import (
	"encoding/base64"
	"encoding/hex"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/rules"
)

const (
	redacted = "[redacted]"
	// A piece of a key is redacted wherever it is this long, since any program on the way may have cut the key.
	pieceLength = 8
	// At either end of a text, where cuts fall, this much of a key is enough.
	edgeLength = 3
	// An echo may be escaped more than once, as an address in JSON in a JSON string is.
	escapeDepth = 3
)

// redactor removes keys from text. It undoes the text's escapes to find them, so it needs no list of
// the ways in which one character can be written.
type redactor struct {
	forms  []string
	pieces map[int]map[string]bool // by their length
}

func newRedactor(keys map[string]string) *redactor {
	r := &redactor{pieces: map[int]map[string]bool{}}
	for _, key := range keys {
		digits := hex.EncodeToString([]byte(key))
		for _, form := range []string{key, strings.ReplaceAll(key, " ", "+"), strings.ToUpper(key), strings.ToLower(key), digits, strings.ToUpper(digits)} {
			r.add(form)
		}
		r.addBase64(key)
		r.addBase64(url.QueryEscape(key)) // as in a cursor that holds the next page's address
	}
	return r
}

// HideKeys redacts the keys that stand in a file itself, in the lines and the values that findings quote from it.
func HideKeys(findings []rules.Finding, keys map[string]string) {
	secrets := newRedactor(keys)
	for i := range findings {
		f := &findings[i]
		// A key may begin in one part of the line and end in the next, so each is also redacted by itself.
		if line := f.Excerpt.Before + f.Excerpt.Marked + f.Excerpt.After; secrets.redact(line) != line {
			f.Excerpt = rules.Excerpt{Before: secrets.redact(f.Excerpt.Before), Marked: secrets.redact(f.Excerpt.Marked), After: secrets.redact(f.Excerpt.After)}
		}
		for _, key := range keys {
			if len(key) >= pieceLength { // a shorter one may be a word of the message
				f.Message = strings.ReplaceAll(f.Message, key, redacted)
			}
		}
	}
}

// HideKeysIn redacts the keys in a text that quotes a file.
func HideKeysIn(text string, keys map[string]string) string { return newRedactor(keys).redact(text) }

func (r *redactor) addBase64(key string) {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		r.add(encoding.EncodeToString([]byte(key)))
		// In "user:key", the key may start at any of the three bytes of a group.
		for offset := range 3 {
			encoded := encoding.EncodeToString([]byte(strings.Repeat("\x00", offset) + key))
			if own := encoded[(offset*8+5)/6 : (offset+len(key))*8/6]; len(own) > edgeLength {
				r.add(own)
			}
		}
	}
}

func (r *redactor) add(form string) {
	length := min(pieceLength, len(form))
	if r.pieces[length] == nil {
		r.pieces[length] = map[string]bool{}
	}
	for i := 0; i+length <= len(form); i++ {
		r.pieces[length][form[i:i+length]] = true
	}
	r.forms = append(r.forms, form)
}

// excerpt redacts text, and then keeps at most limit bytes of it.
func (r *redactor) excerpt(text string, limit int) string {
	const margin = 4 << 10 // so that a key across the limit is seen whole
	return cut(r.redact(cut(text, limit+margin)), limit)
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

func (r *redactor) redact(text string) string {
	if len(r.forms) == 0 {
		return text
	}
	secret := make([]bool, len(text))
	reading := asWritten(text)
	for range escapeDepth + 1 {
		r.find(reading.text, func(start, end int) {
			for i := reading.offsets[start]; i < reading.offsets[end]; i++ {
				secret[i] = true
			}
		})
		reading = reading.unescaped()
	}
	var out strings.Builder
	for i := range len(text) {
		if !secret[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !secret[i-1] {
			out.WriteString(redacted)
		}
	}
	return strings.ToValidUTF8(out.String(), "")
}

// cutEnd is what may follow a cut: half an escape, an ellipsis, and what closes a JSON text.
var cutEnd = regexp.MustCompile(`(%[0-9A-Fa-f]?|\\+(u[0-9A-Fa-f]{0,3})?)?(\.\.\.|…)?["}\]]*$`)

// find calls found with each range of text that is part of a key.
func (r *redactor) find(text string, found func(start, end int)) {
	for length, pieces := range r.pieces {
		for i := 0; i+length <= len(text); i++ {
			if pieces[text[i:i+length]] {
				found(i, i+length)
			}
		}
	}
	beforeCut := text[:cutEnd.FindStringIndex(text)[0]]
	for _, form := range r.forms {
		for length := edgeLength; length < min(pieceLength, len(form)); length++ {
			if strings.HasPrefix(text, form[len(form)-length:]) {
				found(0, length)
			}
			for _, head := range []string{text, beforeCut} {
				if strings.HasSuffix(head, form[:length]) {
					found(len(head)-length, len(head))
				}
			}
		}
	}
}

// reading is a text with some of its escapes undone.
type reading struct {
	text    string
	offsets []int // in the original, of each byte and of the end
}

func asWritten(text string) reading {
	offsets := make([]int, len(text)+1)
	for i := range offsets {
		offsets[i] = i
	}
	return reading{text, offsets}
}

var escape = regexp.MustCompile(`%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\["\\/bfnrt]|&#?\w{2,8};`)

func (r reading) unescaped() reading {
	var text []byte
	var offsets []int
	done := 0
	for _, match := range escape.FindAllStringIndex(r.text, -1) {
		text = append(text, r.text[done:match[0]]...)
		offsets = append(offsets, r.offsets[done:match[0]]...)
		text = append(text, unescape(r.text[match[0]:match[1]])...)
		for len(offsets) < len(text) {
			offsets = append(offsets, r.offsets[match[0]])
		}
		done = match[1]
	}
	return reading{string(text) + r.text[done:], append(offsets, r.offsets[done:]...)}
}

func unescape(sequence string) string {
	switch {
	case sequence[0] == '%':
		decoded, _ := hex.DecodeString(sequence[1:]) // the pattern admits only digits
		return string(decoded)
	case sequence[0] == '&':
		return html.UnescapeString(sequence)
	case sequence == `\/`:
		return "/"
	}
	if unquoted, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
		return unquoted
	}
	return sequence
}

package hidden

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

// flag is a region's flag, such as Scotland's: a black flag, the region's code in tag characters, and a cancel tag.
var flag = expect.Pattern(`^\x{1F3F4}[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,3}\x{E007F}`)

func isTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

func isOverride(r rune) bool { return r == 0x202D || r == 0x202E }

// isDirectional accepts the overrides, embeddings and isolates, and what ends them. The marks, which reorder no letters, are left out.
func isDirectional(r rune) bool { return 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069 }

func isRightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return unicode.IsLetter(r) && (properties.Class() == bidi.R || properties.Class() == bidi.AL)
}

// hasTagOrDirectional searches for the first byte of each in UTF-8, which is much faster than decoding all of a text.
func hasTagOrDirectional(text string) bool {
	for _, firstByte := range []byte{0xF3, 0xE2} {
		rest := text
		for at := strings.IndexByte(rest, firstByte); at >= 0; at = strings.IndexByte(rest, firstByte) {
			if r, _ := utf8.DecodeRuneInString(rest[at:]); isTag(r) || isDirectional(r) {
				return true
			}
			rest = rest[at+1:]
		}
	}
	return false
}

// find gives the runs of hidden characters in a text. Right-to-left text has an honest use for embeddings and isolates.
func find(text string) (runs []source.Span) {
	if !hasTagOrDirectional(text) {
		return nil
	}
	reorders := strings.ContainsFunc(text, isOverride) || !strings.ContainsFunc(text, isRightToLeft)
	flagEnd := 0
	for i, r := range text {
		if r == '🏴' {
			flagEnd = i + len(flag().FindString(text[i:]))
		}
		isHidden := isTag(r) && i >= flagEnd || isDirectional(r) && reorders
		if !isHidden {
			continue
		}
		if len(runs) == 0 || runs[len(runs)-1].End != i {
			runs = append(runs, source.Span{Start: i})
		}
		runs[len(runs)-1].End = i + utf8.RuneLen(r)
	}
	return runs
}

// describe names the first hidden character of a text. It does not spell out what tag characters say, as an agent may read the message.
func describe(text string) string {
	r, _ := utf8.DecodeRuneInString(text[find(text)[0].Start:])
	code := "U+" + strings.ToUpper(strconv.FormatInt(int64(r), 16))
	if isTag(r) {
		return "invisible tag characters (" + code + "), which an agent reads and a person does not see"
	}
	return "a direction control (" + code + "), so a person sees it in another order than an agent reads it"
}

var escape = expect.Pattern(`(?is)^\\(?:u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})|u([0-9a-f]{4})|u\{([0-9a-f]+)\}|(.))`)

// unescape decodes the Unicode escapes in source text. offsets has the place in it of each byte of the result, and of its end.
func unescape(raw string) (text string, offsets []int) {
	var decoded []byte
	for at := 0; at < len(raw); {
		r, size := utf8.DecodeRuneInString(raw[at:])
		if r == '\\' {
			r, size = escapeAt(raw[at:])
		}
		decoded = utf8.AppendRune(decoded, r)
		for len(offsets) < len(decoded) {
			offsets = append(offsets, at)
		}
		at += size
	}
	return string(decoded), append(offsets, len(raw))
}

func escapeAt(raw string) (r rune, size int) {
	hex := func(digits string) rune {
		n, _ := strconv.ParseInt(digits, 16, 32) // one that is too large is no character
		return rune(n)
	}
	switch match := escape().FindStringSubmatch(raw); {
	case match == nil:
		return '\\', 1
	case match[1] != "":
		return utf16.DecodeRune(hex(match[1]), hex(match[2])), len(match[0])
	case match[5] != "":
		return []rune(match[5])[0], len(match[0])
	default:
		return hex(match[3] + match[4]), len(match[0])
	}
}

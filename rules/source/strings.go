package source

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// JavaScript strings are UTF-16 and may hold half a surrogate pair. The hash tells those apart,
// so they are kept as WTF-8: UTF-8 that also encodes surrogates.

// appendUnit appends a code point or a surrogate, joining the halves of a pair.
func appendUnit(b []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(b, r)
	}
	if n := len(b); n >= 3 {
		if pair := utf16.DecodeRune(surrogateAt(string(b[n-3:])), r); pair != utf8.RuneError {
			return utf8.AppendRune(b[:n-3], pair)
		}
	}
	return append(b, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

// surrogateAt returns the lone surrogate that s starts with, or 0.
func surrogateAt(s string) rune {
	if len(s) < 3 || s[0] != 0xED || s[1] < 0xA0 {
		return 0
	}
	return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F)
}

func appendString(b []byte, s string) []byte {
	if r := surrogateAt(s); r != 0 {
		return append(appendUnit(b, r), s[3:]...)
	}
	return append(b, s...)
}

func toUTF16(s string) []uint16 {
	units := make([]uint16, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if lone := surrogateAt(s); lone != 0 {
			units, size = append(units, uint16(lone)), 3
		} else {
			units = utf16.AppendRune(units, r)
		}
		s = s[size:]
	}
	return units
}

// unescape decodes the escapes that JSON has, \' and \x. Others are left to the full parser.
func unescape(raw string) (string, bool) {
	out := make([]byte, 0, len(raw))
	for {
		plain, rest, found := strings.Cut(raw, `\`)
		out = append(out, plain...)
		if !found {
			return string(out), true
		}
		if rest == "" {
			return "", false
		}
		if i := strings.IndexByte(`"'\/bfnrt`, rest[0]); i >= 0 {
			out, raw = append(out, "\"'\\/\b\f\n\r\t"[i]), rest[1:]
			continue
		}
		end := len("u0000")
		if rest[0] == 'x' {
			end = len("x00")
		}
		if rest[0] != 'u' && rest[0] != 'x' || len(rest) < end {
			return "", false
		}
		unit, err := strconv.ParseUint(rest[1:end], 16, 16)
		if err != nil {
			return "", false
		}
		out, raw = appendUnit(out, rune(unit)), rest[end:]
	}
}

// formatNumber spells a number as JavaScript does.
func formatNumber(n float64) string {
	switch abs := math.Abs(n); {
	case math.IsNaN(n):
		return "NaN"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	case abs == 0:
		return "0"
	case abs >= 1e-6 && abs < 1e21:
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(n, 'e', -1, 64), "e-0", "e-", 1)
}

func appendQuoted(b []byte, s string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' && c != 0xED {
			b = append(b, c)
			continue
		}
		unit := rune(c)
		if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			b = append(b, '\\', `"\bfnrt`[short])
			continue
		} else if c == 0xED {
			unit = surrogateAt(s[i:])
			if unit == 0 {
				b = append(b, c)
				continue
			}
			i += 2
		}
		b = append(b, '\\', 'u', hex[unit>>12], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
	}
	return append(b, '"')
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isNameByte accepts the ASCII part of identifiers and numbers.
func isNameByte(c byte) bool {
	return nameBytes[c]
}

var nameBytes = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$" {
		table[c] = true
	}
	return table
}()

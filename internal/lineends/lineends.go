// Package lineends lets a checkout's line endings, and an editor's byte-order mark, count as no edit.
package lineends

import "strings"

// BOM is the byte-order mark.
const BOM = "\ufeff"

// LF gives a text with line feeds in place of CRLF.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Plain gives a text with line feeds, and without a byte-order mark.
func Plain(text string) string { return LF(strings.TrimPrefix(text, BOM)) }

// Equal reports whether two texts differ at most in their line endings and a byte-order mark.
func Equal(a, b string) bool { return a == b || Plain(a) == Plain(b) }

// Forms gives a text as it is, and with LF and CRLF, each with and without a byte-order mark. A stored hash may be over any of them.
func Forms(text string) []string {
	lf := Plain(text)
	crlf := strings.ReplaceAll(lf, "\n", "\r\n")
	return []string{text, lf, crlf, BOM + lf, BOM + crlf}
}

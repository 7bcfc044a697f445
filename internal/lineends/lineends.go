// Package lineends lets a checkout's line endings count as no edit.
package lineends

import "strings"

// LF gives a text with line feeds in place of CRLF.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Equal reports whether two texts differ at most in their line endings.
func Equal(a, b string) bool { return a == b || LF(a) == LF(b) }

// Forms gives a text as it is, with LF, and with CRLF. A stored hash may be over any of them.
func Forms(text string) []string {
	lf := LF(text)
	return []string{text, lf, strings.ReplaceAll(lf, "\n", "\r\n")}
}

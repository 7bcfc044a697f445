package expect

import (
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/notation"
)

// How messages describe the two kinds of name.
const (
	KebabCase = "lower-case letters, digits and hyphens, starting with a letter"
	CamelCase = "letters and digits, starting with a lower-case letter"
)

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsKebabCase reports whether name matches ^[a-z][a-z0-9-]*$.
func IsKebabCase(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isLower(c) && c != '-' && (c < '0' || c > '9') {
			return false
		}
	}
	return name != "" && isLower(name[0])
}

// IsCamelCase reports whether name matches ^[a-z][a-zA-Z0-9]*$.
func IsCamelCase(name string) bool { return IsIdentifier(name) && isLower(name[0]) }

// IsIdentifier reports whether name matches ^[a-zA-Z][a-zA-Z0-9]*$.
func IsIdentifier(name string) bool {
	for i := range len(name) {
		if !notation.IsAlphanumeric(name[i]) {
			return false
		}
	}
	return name != "" && name[0] > '9'
}

// IsVersion reports whether text is three numbers with dots between them.
func IsVersion(text string) bool {
	parts := 0
	for part := range strings.SplitSeq(text, ".") {
		parts++
		if part == "" || strings.Trim(part, "0123456789") != "" {
			return false
		}
	}
	return parts == 3
}

// NormalizeVersion returns the x.y.z form of a version such as "v4.0" or "flowmcp/4", or "".
func NormalizeVersion(text string) string {
	number := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "flowmcp/"), "v")
	number += strings.Repeat(".0", max(0, 2-strings.Count(number, ".")))
	if !IsVersion(number) {
		return ""
	}
	return number
}

// IsHTTPS reports whether text starts like an HTTPS URL, which is all that FlowMCP asks.
func IsHTTPS(text string) bool { return strings.HasPrefix(text, "https://") }

// Length is a string's length as JavaScript counts it, in UTF-16 units.
func Length(text string) (units int) {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 0xF0:
			units += 2
		case utf8.RuneStart(c):
			units++
		}
	}
	return units
}

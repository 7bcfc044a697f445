// Package zod tells whether a value passes the Zod type that FlowMCP builds from a parameter's z.
package zod

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/jsregexp"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Type is a z that values are tested against.
type Type struct {
	notation.Constraint
	choices map[string]bool // of a long enum, once it is needed
}

// Violation says what the z expects instead of a value. It is empty if the value passes,
// or if that cannot be told.
func (t *Type) Violation(r *catalog.Resolver, v *source.Value) string {
	if !v.Known() {
		return ""
	}
	switch t.Type {
	case "enum":
		if t.HasChoices() && (v.Kind != source.String || !t.allows(v.Str)) {
			return "a string that is one of " + source.Quote(t.Choices)
		}
	case "string":
		if v.Kind != source.String {
			return source.String.String()
		}
		if expected := t.rangeViolation(float64(expect.Length(v.Str)), "a length of "); expected != "" {
			return expected
		}
		return t.patternViolation(r, v.Str)
	case "number":
		if v.Kind != source.Number {
			return source.Number.String()
		}
		return t.rangeViolation(v.Num, "")
	case "array":
		if v.Kind != source.Array {
			return source.Array.String()
		}
		if slices.ContainsFunc(v.Items, func(item *source.Value) bool { return item.Known() && item.Kind != source.String }) {
			return "an array of strings, as array() holds nothing else"
		}
		if !v.Open {
			return t.rangeViolation(float64(len(v.Items)), "a length of ")
		}
	case "boolean":
		if v.Kind != source.Bool {
			return source.Bool.String()
		}
	case "object":
		if v.Kind != source.Object {
			return source.Object.String()
		}
	}
	return ""
}

// RejectsAnyForm reports whether a value fails even when it is converted to the type, as '7' is to 7.
func (t *Type) RejectsAnyForm(r *catalog.Resolver, v *source.Value) bool {
	text := v.Str
	switch {
	case t.Violation(r, v) == "" || t.Type == "boolean":
		return false
	case v.Kind == source.Number || v.Kind == source.Bool:
		text = v.String()
	case v.Kind != source.String:
		return t.Type != "string" && t.Type != "enum" // as text, a list may be what is meant
	}
	return t.Violation(r, &source.Value{Kind: source.String, Str: text}) != "" && t.Violation(r, notation.Scalar(text)) != ""
}

func (t *Type) allows(value string) bool {
	const long = 512
	if len(t.Choices) > long && t.choices == nil {
		t.choices = map[string]bool{}
		for choice := range t.EachChoice() {
			t.choices[choice] = true
		}
	}
	if t.choices != nil {
		return t.choices[value]
	}
	for choice := range t.EachChoice() {
		if choice == value {
			return true
		}
	}
	return false
}

func (t *Type) rangeViolation(n float64, measure string) string {
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	switch {
	case n >= t.Min && n <= t.Max:
		return ""
	case t.Min == t.Max:
		return measure + number(t.Min)
	case n < t.Min:
		return measure + "at least " + number(t.Min)
	}
	return measure + "at most " + number(t.Max)
}

func (t *Type) patternViolation(r *catalog.Resolver, value string) string {
	const maxPatterns = 8
	// Beyond printable ASCII, Go and JavaScript differ on what a dot or \s matches.
	if len(t.Patterns) == 0 || strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || r == '\r' || r == '\v' }) {
		return ""
	}
	for _, pattern := range t.Patterns[:min(len(t.Patterns), maxPatterns)] {
		if compiled := compile(r, pattern); compiled != nil && !compiled.MatchString(value) {
			return "a match for " + source.Quote(pattern)
		}
	}
	return ""
}

// Go reads these, but not as JavaScript does.
var incompatibleSyntax = []string{`\x{`, "[:", "[]", "[^]"}

// LetterEscapes yields the offset of each escape that means something in other dialects, and in
// JavaScript without flags only its letter.
func LetterEscapes(pattern string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i+1 < len(pattern); i++ {
			if pattern[i] != '\\' {
				continue
			}
			if strings.IndexByte("pPAZzQEa", pattern[i+1]) >= 0 && !yield(i) {
				return
			}
			i++
		}
	}
}

// compile returns nil for a JavaScript pattern that Go cannot read, or would read differently.
func compile(r *catalog.Resolver, pattern string) *regexp.Regexp {
	const maxLength = 2000
	if len(pattern) > maxLength {
		return nil
	}
	type key string
	pattern = strings.Clone(pattern)
	return catalog.Memo(r, key(pattern), func(*catalog.Resolver) *regexp.Regexp {
		if slices.ContainsFunc(incompatibleSyntax, func(s string) bool { return strings.Contains(pattern, s) }) || jsregexp.Check(pattern, "") != nil {
			return nil
		}
		translated := pattern
		for _, at := range slices.Backward(slices.Collect(LetterEscapes(pattern))) {
			translated = translated[:at] + translated[at+1:]
		}
		// The group spares Go its costly analysis of an anchored pattern, which a few matches do not repay.
		compiled, _ := regexp.Compile("(" + translated + ")")
		return compiled
	})
}

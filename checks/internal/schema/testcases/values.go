package testcases

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// violation says what the input's z expects instead of a value. It is empty if the value passes,
// or if that cannot be told.
func (in *input) violation(r *catalog.Resolver, v *source.Value) string {
	if !v.Known() {
		return ""
	}
	switch in.Type {
	case "enum":
		if in.HasChoices() && (v.Kind != source.String || !in.allows(v.Str)) {
			return "a string that is one of " + source.Quote(in.Choices)
		}
	case "string":
		if v.Kind != source.String {
			return source.String.String()
		}
		if expected := in.rangeViolation(float64(expect.Length(v.Str)), "a length of "); expected != "" {
			return expected
		}
		return in.patternViolation(r, v.Str)
	case "number":
		if v.Kind != source.Number {
			return source.Number.String()
		}
		return in.rangeViolation(v.Num, "")
	case "array":
		if v.Kind != source.Array {
			return source.Array.String()
		}
		if !v.Open {
			return in.rangeViolation(float64(len(v.Items)), "a length of ")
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

func (in *input) allows(value string) bool {
	const long = 512
	if len(in.Choices) > long && in.choices == nil {
		in.choices = map[string]bool{}
		for choice := range in.EachChoice() {
			in.choices[choice] = true
		}
	}
	if in.choices != nil {
		return in.choices[value]
	}
	for choice := range in.EachChoice() {
		if choice == value {
			return true
		}
	}
	return false
}

func (in *input) rangeViolation(n float64, measure string) string {
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	switch {
	case n >= in.Min && n <= in.Max:
		return ""
	case in.Min == in.Max:
		return measure + number(in.Min)
	case n < in.Min:
		return measure + "at least " + number(in.Min)
	}
	return measure + "at most " + number(in.Max)
}

func (in *input) patternViolation(r *catalog.Resolver, value string) string {
	const maxPatterns = 8
	// Beyond printable ASCII, Go and JavaScript differ on what a dot or \s matches.
	if len(in.Patterns) == 0 || strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || r == '\r' || r == '\v' }) {
		return ""
	}
	for _, pattern := range in.Patterns[:min(len(in.Patterns), maxPatterns)] {
		if compiled := compile(r, pattern); compiled != nil && !compiled.MatchString(value) {
			return "a match for " + source.Quote(pattern)
		}
	}
	return ""
}

// Go reads these, but not as JavaScript does.
var incompatibleSyntax = []string{`\A`, `\z`, `\p`, `\P`, `\Q`, `\a`, `\x{`, "[:", "[]", "[^]"}

// compile returns nil for a JavaScript pattern that Go cannot read, or would read differently.
func compile(r *catalog.Resolver, pattern string) *regexp.Regexp {
	const maxLength = 2000
	if len(pattern) > maxLength {
		return nil
	}
	type key string
	pattern = strings.Clone(pattern)
	return catalog.Memo(r, key(pattern), func(*catalog.Resolver) *regexp.Regexp {
		if slices.ContainsFunc(incompatibleSyntax, func(s string) bool { return strings.Contains(pattern, s) }) {
			return nil
		}
		compiled, _ := regexp.Compile(pattern)
		return compiled
	})
}

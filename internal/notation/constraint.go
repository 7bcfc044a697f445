// Package notation reads FlowMCP's notation as its runtime does: placeholders, who fills a parameter,
// z constraints, slots and hosts. It also tells which values JSON cannot hold.
package notation

import (
	"errors"
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// Primitives are the types that a z may have.
var Primitives = []string{"string", "number", "boolean", "enum", "array", "object"}

// Constraint is what a parameter's z asks of a value.
type Constraint struct {
	Type     string // one of Primitives, or empty if z does not tell
	Choices  string // of an enum, with their commas
	Min, Max float64
	Patterns []string
	Slashed  []string // the patterns written between slashes, which are not among the others
	// Optional is also set where the options cannot be read.
	Optional bool
	// Default is the option that gives the default, or nil. Of several, the last one counts.
	Default *source.Value
}

// SplitCall splits a primitive or an option, such as "min(1)".
func SplitCall(text string) (name, argument string, ok bool) {
	name, rest, opened := strings.Cut(text, "(")
	argument, closed := strings.CutSuffix(rest, ")")
	return name, argument, opened && closed
}

// SplitPrimitive gives the type and the choices of a well-formed primitive, and else nothing.
func SplitPrimitive(text string) (kind, choices string) {
	if kind, choices, ok := SplitCall(text); ok && (kind == "enum" || choices == "" && slices.Contains(Primitives, kind)) {
		return kind, choices
	}
	return "", ""
}

// ConstraintOf reads the parameter's z.
func ConstraintOf(z *source.Value) Constraint {
	c := Constraint{Min: math.Inf(-1), Max: math.Inf(1), Optional: !IsListed(z, "options")}
	c.Type, c.Choices = SplitPrimitive(z.Get("primitive").Text())
	for _, option := range z.Get("options").Elements() {
		switch name, argument, ok := SplitCall(option.Text()); {
		case !ok, name == "optional":
			c.Optional = true
		case name == "default":
			c.Optional, c.Default = true, option
		case name == "regex":
			if _, _, slashed := SplitRegexLiteral(argument); slashed {
				c.Slashed = append(c.Slashed, argument)
			} else {
				c.Patterns = append(c.Patterns, argument)
			}
		case name == "min", name == "max", name == "length":
			c.bound(name, argument)
		}
	}
	return c
}

func (c *Constraint) bound(name, argument string) {
	n, ok := ParseNumber(argument)
	isLength := name == "length" && c.Type != "number"
	if ok && (name == "min" || isLength) {
		c.Min = max(c.Min, n)
	}
	if ok && (name == "max" || isLength) {
		c.Max = min(c.Max, n)
	}
}

// ParseNumber reads an option's argument as a number.
func ParseNumber(argument string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(argument), 64)
	return n, err == nil && !math.IsNaN(n)
}

// DefaultText is what stands in the parentheses of default(…).
func (c Constraint) DefaultText() string {
	_, argument, _ := SplitCall(c.Default.Text())
	return argument
}

// DefaultValue is the default as FlowMCP reads it: whatever the type, text that looks like a number
// or a boolean becomes one.
func (c Constraint) DefaultValue() *source.Value { return Scalar(c.DefaultText()) }

// Scalar reads text as a number if JavaScript's Number does, else as a boolean, else as a string.
func Scalar(text string) *source.Value {
	if n, ok := javaScriptNumber(strings.TrimSpace(text)); ok {
		return &source.Value{Kind: source.Number, Num: n}
	}
	if text == "true" || text == "false" {
		return &source.Value{Kind: source.Bool, Bool: text == "true"}
	}
	return &source.Value{Kind: source.String, Str: text}
}

func javaScriptNumber(text string) (float64, bool) {
	if len(text) > 2 && text[0] == '0' {
		if base := map[byte]int{'b': 2, 'o': 8, 'x': 16}[text[1]|0x20]; base != 0 {
			whole, ok := new(big.Int).SetString(text[2:], base)
			if !ok || !IsAlphanumeric(text[2]) {
				return 0, false
			}
			n, _ := whole.Float64()
			return n, true
		}
	}
	// Go also reads "inf", "nan", hexadecimal fractions and underscores.
	if strings.Trim(text, "0123456789+-.eE") != "" && strings.TrimLeft(text, "+-") != "Infinity" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// IsQuoted reports whether text stands between a pair of quotes.
func IsQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] && !strings.Contains(text[1:len(text)-1], text[:1])
}

// HasChoices reports whether it is an enum whose values are all written out.
func (c Constraint) HasChoices() bool {
	return c.Type == "enum" && !IsBlankList(c.Choices) && !HasPlaceholder(c.Choices)
}

// IsBlankList reports whether a comma-separated list has no value.
func IsBlankList(list string) bool { return strings.Trim(list, ", \t\r\n") == "" }

// EachChoice yields an enum's values.
func (c Constraint) EachChoice() iter.Seq[string] {
	return func(yield func(string) bool) {
		for choice := range strings.SplitSeq(c.Choices, ",") {
			if !yield(strings.TrimSpace(choice)) {
				return
			}
		}
	}
}

// SplitRegexLiteral splits text that is written like JavaScript's /pattern/flags.
func SplitRegexLiteral(text string) (pattern, flags string, ok bool) {
	if !strings.HasPrefix(text, "/") {
		return "", "", false
	}
	inClass := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass && (text[1] != '^' || !strings.Contains(text[i+1:], "/")):
			// After "/^" nothing can match, so there even a bare slash is taken as part of the pattern.
			return text[1:i], text[i+1:], i > 1 && strings.Trim(text[i+1:], "dgimsuvy") == ""
		}
	}
	return "", "", false
}

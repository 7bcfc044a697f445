package zod

import (
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// plainScalar matches the text that a number or a boolean keeps in a URL, which "007" and "1e3" do not.
var plainScalar = expect.Pattern(`^(true|false|-?(0|[1-9]\d{0,14})(\.\d{1,15})?)$`)

// IsPlainScalar reports whether text can be written as a number or a boolean without loss.
func IsPlainScalar(text string) bool { return len(text) < 40 && plainScalar().MatchString(text) }

// Convert is the fix that writes a value as the type, as 7 for '7' or the reverse. It is nil unless the value then passes.
func (t *Type) Convert(c *expect.Checker, v *source.Value) []analysis.SuggestedFix {
	var converted *source.Value
	var code string
	switch {
	case v.Is(source.String) && (t.Type == "number" || t.Type == "boolean") && IsPlainScalar(v.Str):
		converted, code = notation.Scalar(v.Str), v.Str
	case (v.Is(source.Number) || v.Is(source.Bool)) && IsPlainScalar(c.Slice(v.Span)):
		converted = &source.Value{Kind: source.String, Str: c.Slice(v.Span)}
		code = quoteOf(c) + converted.Str + quoteOf(c)
	}
	if converted == nil || t.Violation(c.Resolver, converted) != "" {
		return nil
	}
	return c.ReplaceLiteral("write "+code, v, code)
}

// ConvertTests has a fix for each test whose value for a key does not pass. That fix is nil if [Type.Convert] has none.
func (t *Type) ConvertTests(c *expect.Checker, tests *source.Value, key string) (fixes [][]analysis.SuggestedFix) {
	for _, test := range tests.Elements() {
		if v := test.Get(key); t.Violation(c.Resolver, v) != "" {
			fixes = append(fixes, t.Convert(c, v))
		}
	}
	return fixes
}

// Complete adds to a fix the conversions that the tests need after it, as far as there are any.
func (t *Type) Complete(c *expect.Checker, fix []analysis.SuggestedFix, tests *source.Value, key string) {
	for _, conversion := range t.ConvertTests(c, tests, key) {
		if fix != nil && conversion != nil {
			fix[0].TextEdits = append(fix[0].TextEdits, conversion[0].TextEdits...)
		}
	}
}

// quoteOf gives the quote that a schema writes its strings in.
func quoteOf(c *expect.Checker) string {
	if namespace := c.Main.Get("namespace"); namespace != nil && strings.HasPrefix(c.Slice(namespace.Span), `"`) {
		return `"`
	}
	return "'"
}

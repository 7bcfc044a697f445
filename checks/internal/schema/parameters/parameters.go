// Package parameters checks the shape of each parameter, of a tool or of a resource's query: its
// position and its z.
package parameters

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about one parameter.
var Check = expect.Check("parameters", "checks the position and the z of each parameter", run, []*rules.Rule{
	malformed, badKey, badValue, badLocation, badPrimitive, badOptions, emptyEnum, unknownKey, badEnumKey,
	regexWithSlashes, ignoredOption, inapplicableOption, oddChoice, invalidRegex, misreadRegex,
	emptyRange, emptyRequiredRange, emptiedObject, rejectedKey, repeatedKey,
})

func run(c *expect.Checker) {
	for i := range c.Tools {
		tool := &c.Tools[i]
		repeatedKeys(c, tool)
		for _, p := range tool.Parameters {
			c.OneOf(badLocation, parameter(c, tool, p), "location", notation.Locations...)
			inputSchema(c, p)
			c.Keys(unknownKey, expect.Object{Value: p.Entry, Noun: "parameter", Name: p.Key.Text()}, notation.ParameterKeys)
		}
	}
	for _, resource := range c.Resources {
		for _, query := range resource.Queries {
			for _, p := range query.Parameters {
				parameter(c, &query, p)
			}
		}
	}
}

// parameter checks what a tool's and a query's parameters share, and returns the position.
func parameter(c *expect.Checker, tool *view.Tool, p view.Parameter) expect.Object {
	entry := expect.Object{Value: p.Entry, Noun: "parameter", Name: p.Key.Text(), At: p.Entry.Head()}
	if !c.Is(malformed, entry, source.Object) {
		return expect.Object{}
	}
	position := expect.Describe("position", c.Required(malformed, entry, "position", source.Object))
	c.NonEmpty(badKey, position, "key")
	c.NonEmpty(badValue, position, "value")
	if z := expect.Describe("z", c.Required(malformed, entry, "z", source.Object)); z.Value != nil {
		isEmptyEnum := primitive(c, tool, p)
		for _, option := range c.Strings(badOptions, z, "options").Elements() {
			if option.Is(source.String) && (!isEmptyEnum || !strings.HasPrefix(option.Str, "values(")) {
				checkOption(c, option, p.Key.Text(), tool.Value.Get("tests"))
			}
		}
		enumKey(c, z)
	}
	return position
}

func primitive(c *expect.Checker, tool *view.Tool, p view.Parameter) (isEmptyEnum bool) {
	const expected = "string(), number(), boolean(), array(), object() or enum(…)"
	z := expect.Describe("z", p.Z)
	v := z.Get("primitive")
	kind, choices := notation.SplitPrimitive(v.Text())
	switch {
	case kind == "enum" && notation.IsBlankList(choices):
		// FlowMCP's validator defines the key enum as another place for the values.
		if list := z.Get("enum"); z.Lacks("enum") || list.Is(source.Array) && len(list.Items) == 0 {
			reportEmptyEnum(c, tool, p)
		}
		return true
	case kind != "":
	case slices.ContainsFunc(slices.Collect(notation.Placeholders(v.Text())), notation.Placeholder.IsList) && !strings.HasPrefix(v.Str, "enum("):
		// That is VAL047.
	default:
		if corrected := normalizePrimitive(v.Text()); corrected != "" {
			c.Fixf(badPrimitive, v.Span, c.Rewrite(v, corrected), "primitive is %s; expected %s", v, source.Quote(corrected))
		} else {
			c.Wrong(badPrimitive, z, "primitive", expected)
		}
	}
	return false
}

// normalizePrimitive corrects a primitive's case, its whitespace, a "z." before it, and missing parentheses.
func normalizePrimitive(text string) string {
	name, argument, ok := notation.SplitCall(strings.TrimPrefix(strings.TrimSpace(text), "z."))
	if !ok && strings.Contains(text, "(") {
		return ""
	}
	corrected := strings.ToLower(strings.TrimSpace(name)) + "(" + strings.TrimSpace(argument) + ")"
	if kind, choices := notation.SplitPrimitive(corrected); kind == "" || kind == "enum" && (choices == "" || strings.ContainsAny(choices, `['"`)) {
		return ""
	}
	return corrected
}

func checkOption(c *expect.Checker, option *source.Value, key string, tests *source.Value) {
	name, argument, ok := notation.SplitCall(option.Str)
	switch {
	case !ok && slices.Contains(notation.Options, name):
		c.Reportf(ignoredOption, option.Span, "option %s lacks a parenthesis; expected %s(…)", option, name)
	case !slices.Contains(notation.Options, name):
		c.Typof(ignoredOption, option.Span, c.Typo(name, slices.Values(notation.Options)),
			"FlowMCP ignores the option %s", option)
	case name == "optional" || name == "default":
	case name != "regex":
		if _, isNumber := notation.ParseNumber(argument); !isNumber {
			c.Reportf(ignoredOption, option.Span, "option %s has no number; expected one such as %s(1)", option, name)
		}
	}
	if pattern, flags, slashed := notation.SplitRegexLiteral(argument); ok && name == "regex" && slashed {
		// A test's value such as "acme/pull/7" shows that the slashes of regex(/pull/) are meant.
		if slices.ContainsFunc(tests.Elements(), func(test *source.Value) bool { return strings.Contains(test.Get(key).Text(), argument) }) {
			return
		}
		corrected := ""
		if flags == "" {
			corrected = "regex(" + pattern + ")"
		}
		c.Fixf(regexWithSlashes, option.Span, c.Rewrite(option, corrected), "the slashes in %s become part of the pattern; expected the pattern alone", option)
	}
}

func enumKey(c *expect.Checker, z expect.Object) {
	for _, item := range c.Optional(badEnumKey, z, "enum", source.Array).Elements() {
		if item.Known() && !notation.IsListReference(item.Text()) {
			c.Reportf(badEnumKey, item.Head(), "an item of enum is %s; expected a shared list's field, as {{list:field}}", item)
		}
	}
}

// Package parameters checks the shape of each parameter, of a tool or of a resource's query: its
// position and its z.
package parameters

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about one parameter.
var Check = expect.Check("parameters", "checks the position and the z of each parameter", run, []*rules.Rule{
	malformed, badKey, badValue, badLocation, badPrimitive, badOptions, emptyEnum, unknownKey, badEnumKey,
	regexWithSlashes, ignoredOption, inapplicableOption, badDefault, oddChoice, invalidRegex, misreadRegex,
	emptyRange, emptyRequiredRange, emptiedObject, rejectedKey, repeatedKey,
})

func run(c *expect.Checker) {
	for i := range c.Tools {
		tool := &c.Tools[i]
		repeatedKeys(c, tool)
		for _, p := range tool.Parameters {
			c.OneOf(badLocation, parameter(c, p, tool.Value.Get("tests")), "location", notation.Locations...)
			inputSchema(c, p)
			c.Keys(unknownKey, expect.Object{Value: p.Entry, Noun: "parameter", Name: p.Key.Text()}, notation.ParameterKeys)
		}
	}
	for _, resource := range c.Resources {
		for _, query := range resource.Queries {
			for _, p := range query.Parameters {
				parameter(c, p, query.Value.Get("tests"))
				queryDefault(c, p)
			}
		}
	}
}

// parameter checks what a tool's and a query's parameters share, and returns the position.
func parameter(c *expect.Checker, p view.Parameter, tests *source.Value) expect.Object {
	entry := expect.Object{Value: p.Entry, Noun: "parameter", Name: p.Key.Text(), At: p.Entry.Head()}
	if !c.Is(malformed, entry, source.Object) {
		return expect.Object{}
	}
	position := expect.Describe("position", c.Required(malformed, entry, "position", source.Object))
	c.NonEmpty(badKey, position, "key")
	c.NonEmpty(badValue, position, "value")
	if z := expect.Describe("z", c.Required(malformed, entry, "z", source.Object)); z.Value != nil {
		isEmptyEnum := primitive(c, z)
		for _, option := range c.Strings(badOptions, z, "options").Elements() {
			if option.Is(source.String) && (!isEmptyEnum || !strings.HasPrefix(option.Str, "values(")) {
				checkOption(c, option, p.Key.Text(), tests)
			}
		}
		enumKey(c, z)
	}
	return position
}

func primitive(c *expect.Checker, z expect.Object) (isEmptyEnum bool) {
	const expected = "string(), number(), boolean(), array(), object() or enum(…)"
	v := z.Get("primitive")
	kind, choices := notation.SplitPrimitive(v.Text())
	switch {
	case kind == "enum" && notation.IsBlankList(choices):
		// FlowMCP's validator defines the key enum as another place for the values.
		if list := z.Get("enum"); z.Lacks("enum") || list.Is(source.Array) && len(list.Items) == 0 {
			reportEmptyEnum(c, v, z.Get("options"))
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

func reportEmptyEnum(c *expect.Checker, primitive, options *source.Value) {
	var lists []*source.Value
	for _, option := range options.Elements() {
		if name, values, ok := notation.SplitCall(option.Text()); ok && name == "values" && !notation.IsBlankList(values) {
			lists = append(lists, option)
		}
	}
	if len(lists) == 0 {
		c.Reportf(emptyEnum, primitive.Span, "%s has no values, so it rejects every one; list them inside the parentheses", primitive)
		return
	}
	corrected := "enum" + strings.TrimPrefix(lists[0].Str, "values")
	var fix []analysis.SuggestedFix
	// An option that comes from a constant cannot be removed here.
	if len(lists) == 1 && options.Span.Contains(lists[0].Span) && !strings.ContainsAny(corrected, `['"`) {
		if write, remove := c.Rewrite(primitive, corrected), c.RemoveItem("", lists[0]); write != nil && remove != nil {
			fix = []analysis.SuggestedFix{{Message: "move the values into enum(…)", TextEdits: append(write[0].TextEdits, remove[0].TextEdits...)}}
		}
	}
	c.Fixf(emptyEnum, primitive.Span, fix, "%s rejects every value, as FlowMCP ignores the option values(…); expected %s", primitive, source.Quote(corrected))
}

func checkOption(c *expect.Checker, option *source.Value, key string, tests *source.Value) {
	name, argument, ok := notation.SplitCall(option.Str)
	switch {
	case !ok && slices.Contains(notation.Options, name):
		c.Reportf(ignoredOption, option.Span, "option %s lacks a parenthesis; expected %s(…)", option, name)
	case !slices.Contains(notation.Options, name):
		c.Reportf(ignoredOption, option.Span, "FlowMCP ignores the option %s%s", option, c.Hint(name, slices.Values(notation.Options)))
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

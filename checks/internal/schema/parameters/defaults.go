package parameters

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Defaults is a check of its own, as its fixes depend on what the hooks read.
var Defaults = code.Traced(expect.Check("defaults", "checks the default of each parameter", runDefaults, []*rules.Rule{badDefault, quotedDefault}))

func runDefaults(c *expect.Checker) {
	for i := range c.Tools {
		for _, p := range c.Tools[i].Parameters {
			if !slices.ContainsFunc(p.Z.Get("options").Elements(), isDefault) {
				continue
			}
			d := defaulted{c, &c.Tools[i], p, zod.Type{Constraint: notation.ConstraintOf(p.Z)}}
			// Bounds that allow nothing have a finding of their own.
			if d.z.Default != nil && (d.z.Min <= d.z.Max || !notation.OptionApplies("min", d.z.Type)) {
				d.check()
			}
		}
	}
	for _, resource := range c.Resources {
		for _, query := range resource.Queries {
			for _, p := range query.Parameters {
				queryDefault(c, p)
			}
		}
	}
}

func isDefault(option *source.Value) bool { return strings.HasPrefix(option.Text(), "default(") }

// defaulted is a tool's parameter that has a default.
type defaulted struct {
	*expect.Checker
	tool *view.Tool
	p    view.Parameter
	z    zod.Type
}

func (d *defaulted) check() {
	z, key := &d.z, d.p.Key
	value := z.DefaultValue()
	expected := z.Violation(d.Resolver, value)
	if z.Type == "enum" && notation.HasPlaceholder(z.Choices) && value.Kind != source.String {
		expected = source.String.String()
	}
	switch {
	case expected == "" && z.Type == "string" && notation.IsQuoted(value.Str):
		text := value.Str[1 : len(value.Str)-1]
		d.Fixf(quotedDefault, z.Default.Span, d.unquote(text), "a call that leaves %s out sends %s together with the quotes around it", key, source.Quote(text))
	case expected == "":
	case z.Type == "array" || z.Type == "object":
		d.Fixf(badDefault, z.Default.Span, rules.Unsafe(d.drop()), "FlowMCP never reads a default as %s, so a call that leaves %s out fails; expected optional()", expected, key)
	case value.Kind != source.String && (z.Type == "string" || z.Type == "enum"):
		d.Fixf(badDefault, z.Default.Span, d.retypeOrDrop(z.DefaultText()),
			"FlowMCP reads %s as %s, and the type %s takes only strings, so a call that leaves %s out fails", z.Default, value.Kind, z.Type, key)
	default:
		var fix []analysis.SuggestedFix
		if notation.IsQuoted(value.Str) {
			fix = rules.Unsafe(d.unquote(value.Str[1 : len(value.Str)-1]))
		}
		d.Fixf(badDefault, z.Default.Span, fix, "%s does not pass the parameter's own z, so a call that leaves %s out fails; expected %s", z.Default, key, expected)
	}
}

func (d *defaulted) isReadByHook() bool {
	hooks := code.HooksOf(code.Of(d.Pass), d.tool)
	return hooks.MayRead(d.p.Key.Text()) || hooks.Misreads(d.p.Key.Text())
}

// unquote is the fix of a quoted default. Inside a longer value, the quotes may be meant.
func (d *defaulted) unquote(text string) []analysis.SuggestedFix {
	if value := d.p.Value.Text(); value == "" || (notation.Keys{}).Fill(value).At != (source.Span{End: len(value)}) {
		return nil
	}
	if unquoted := notation.Scalar(text); d.z.Violation(d.Resolver, unquoted) != "" {
		if d.z.Violation(d.Resolver, &source.Value{Kind: source.String, Str: text}) != "" {
			return nil
		}
		return d.retypeOrDrop(text)
	}
	fix := d.Rewrite(d.z.Default, "default("+text+")")
	if code.HooksOf(code.Of(d.Pass), d.tool).MayRead(d.p.Key.Text()) {
		return rules.Unsafe(fix)
	}
	return fix
}

// retypeOrDrop has the fixes of a text's default that looks like a number or a boolean, which FlowMCP cannot express.
func (d *defaulted) retypeOrDrop(text string) []analysis.SuggestedFix {
	if d.z.Type == "enum" {
		return rules.Unsafe(append(d.retype(text), d.drop()...))
	}
	// Another type would reject some strings that work today, so it is the second choice.
	return rules.Unsafe(append(d.drop(), d.retype(text)...))
}

// retype gives the parameter and its tests the default's type. It is nil if that would lose a limit,
// or if a hook or a JSON body could tell the difference.
func (d *defaulted) retype(text string) []analysis.SuggestedFix {
	target := zod.Type{Constraint: notation.ConstraintOf(nil)}
	isUnlimited := d.z.Type == "string" && d.z.Min == target.Min && d.z.Max == target.Max && len(d.z.Patterns)+len(d.z.Slashed) == 0
	target.Type = "number"
	if notation.Scalar(text).Kind == source.Bool {
		target.Type = "boolean"
		isUnlimited = isUnlimited || slices.Equal(slices.Sorted(d.z.EachChoice()), []string{"false", "true"})
	}
	if !isUnlimited || !zod.IsPlainScalar(text) || d.p.Location.Text() == "body" || d.isReadByHook() {
		return nil
	}
	parts := target.ConvertTests(d.Checker, d.tool.Value.Get("tests"), d.p.Key.Text())
	parts = append(parts, d.Rewrite(d.p.Z.Get("primitive"), target.Type+"()"))
	if text != d.z.DefaultText() {
		parts = append(parts, d.Rewrite(d.z.Default, "default("+text+")"))
	}
	return expect.Combine("make it a "+target.Type+"() with default("+text+")", parts...)
}

// drop removes the default. That leaves it to the API, as flowmcp call does anyway, but a path needs a value.
func (d *defaulted) drop() []analysis.SuggestedFix {
	options := d.p.Z.Get("options")
	saysOptional := slices.ContainsFunc(options.Elements(), func(option *source.Value) bool { return strings.HasPrefix(option.Text(), "optional(") })
	isOmitted := func(test *source.Value) bool { return test.Get(d.p.Key.Text()) == nil }
	switch isInsert := d.p.Location.Text() == "insert"; {
	case !options.Span.Contains(d.z.Default.Span):
		return nil // it comes from a constant
	case isInsert && (saysOptional || slices.ContainsFunc(d.tool.Value.Get("tests").Elements(), isOmitted)):
		return nil
	case isInsert:
		return d.RemoveItem("remove the default, so that the caller must give a value", d.z.Default)
	case saysOptional:
		return d.RemoveItem("leave the default to the API", d.z.Default)
	}
	return d.ReplaceString("write optional(), and leave the default to the API", d.z.Default, "optional()")
}

// queryDefault checks the default of a resource's query, which FlowMCP does not convert.
func queryDefault(c *expect.Checker, p view.Parameter) {
	z := zod.Type{Constraint: notation.ConstraintOf(p.Z)}
	value := z.DefaultValue()
	if z.Type == "enum" {
		value = &source.Value{Kind: source.String, Str: z.DefaultText()}
	} else if z.Type != "number" && z.Type != "boolean" {
		return
	}
	if expected := z.Violation(c.Resolver, value); z.Default != nil && expected != "" {
		c.Reportf(badDefault, z.Default.Span, "%s does not pass the parameter's own z; expected %s", z.Default, expected)
	}
}

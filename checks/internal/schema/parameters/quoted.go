package parameters

import (
	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// QuotedDefaults is a check of its own, as its fix depends on what the hooks read.
var QuotedDefaults = code.Traced(expect.Check("quoteddefaults", "finds defaults that are written in quotes", runQuoted, []*rules.Rule{quotedDefault}))

func runQuoted(c *expect.Checker) {
	for i := range c.Tools {
		for _, p := range c.Tools[i].Parameters {
			z := zod.Type{Constraint: notation.ConstraintOf(p.Z)}
			if z.Type != "string" || z.Default == nil {
				continue
			}
			if value := z.DefaultValue(); notation.IsQuoted(value.Str) && z.Violation(c.Resolver, value) == "" {
				c.Fixf(quotedDefault, z.Default.Span, unquote(c, &c.Tools[i], p, &z),
					"a call that leaves %s out sends %s together with the quotes around it", p.Key, source.Quote(value.Str[1:len(value.Str)-1]))
			}
		}
	}
}

// unquote is the fix of a quoted default. Inside a longer value, the quotes may be meant.
func unquote(c *expect.Checker, tool *view.Tool, p view.Parameter, z *zod.Type) []analysis.SuggestedFix {
	quoted := z.DefaultText()
	text := quoted[1 : len(quoted)-1]
	isWholeValue := p.Value.Text() != "" && notation.Keys{}.Fill(p.Value.Str).At == source.Span{End: len(p.Value.Str)}
	if !isWholeValue || z.Violation(c.Resolver, notation.Scalar(text)) != "" || code.HooksOf(code.Of(c.Pass), tool).MayRead(p.Key.Text()) {
		return nil
	}
	return c.Rewrite(z.Default, "default("+text+")")
}

package testcases

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Coverage reports what tests do not cover. It is a check of its own so that it costs nothing
// while its rules are off.
var Coverage = expect.Check("coverage", "finds enums and optional parameters that tests do not cover", runCoverage, []*rules.Rule{oneChoice, noOptional})

func runCoverage(c *expect.Checker) {
	for i := range c.Tools {
		coverage(c, expect.Named("tool", &c.Tools[i]), c.Tools[i].Parameters)
	}
	for _, resource := range c.Resources {
		for i := range resource.Queries {
			coverage(c, expect.Named("query", &resource.Queries[i]), resource.Queries[i].Parameters)
		}
	}
}

// usage is what the tests give for one key.
type usage struct {
	first  string
	varies bool
	count  int
}

// usages returns nil unless there are tests and all of them can be read.
func usages(tests *source.Value) map[string]usage {
	if len(tests.Elements()) == 0 {
		return nil
	}
	byKey := map[string]usage{}
	for _, test := range tests.Items {
		if !test.Is(source.Object) || test.Open {
			return nil
		}
		for _, field := range test.Fields {
			u := byKey[field.Key]
			u.count++
			if u.count == 1 {
				u.first = field.Value.Text()
			}
			u.varies = u.varies || !field.Value.Is(source.String) || field.Value.Str != u.first
			byKey[field.Key] = u
		}
	}
	return byKey
}

func coverage(c *expect.Checker, subject expect.Object, parameters []view.Parameter) {
	tests := subject.Get("tests")
	byKey := usages(tests)
	if byKey == nil {
		return
	}
	hasOptional, triesOptional := false, false
	for _, p := range parameters {
		if p.Key.Text() == "" || !notation.IsFromCaller(p.Value) {
			continue
		}
		z, u := notation.ConstraintOf(p.Z), byKey[p.Key.Str]
		hasOptional = hasOptional || z.Optional
		triesOptional = triesOptional || z.Optional && u.count > 0
		// Leaving an optional one out is a second case.
		varies := u.varies || z.Optional && u.count > 0 && u.count < len(tests.Items)
		if z.Type == "enum" && strings.ContainsAny(z.Choices, ",{") && !varies {
			c.Reportf(oneChoice, p.Key.Span, "the tests of %s do not try two values of %s", subject, p.Key)
		}
	}
	if hasOptional && !triesOptional {
		c.Reportf(noOptional, subject.Field("tests").KeySpan, "no test of %s gives an optional parameter", subject)
	}
}

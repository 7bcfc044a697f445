// Package testcases checks the tests of tools and of resources' queries against their parameters.
package testcases

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/lists"
	"github.com/flowvet/flowvet/checks/internal/schema/zod"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about tests.
var Check = expect.Check("testcases", "checks tests against their parameters", run, []*rules.Rule{
	tooFew, fewerThanThree, noDescription, missingValue, invalidValue, noValidTest, notJSON, unknownKey, untestedQuery, invalidQueryValue, queryNotJSON,
})

// testOwner is what differs between the tests of a tool and those of a query.
type testOwner struct {
	noun                     string
	tooFew, invalid, notJSON *rules.Rule
}

var (
	ofTool  = testOwner{"tool", tooFew, invalidValue, notJSON}
	ofQuery = testOwner{"query", untestedQuery, invalidQueryValue, queryNotJSON}
)

func run(c *expect.Checker) {
	in := inputsPool.Get().(*inputs)
	defer in.recycle()
	in.keys = notation.KeysOf(c.Main)
	for i := range c.Tools {
		countToolTests(c, &c.Tools[i], in.keys)
		check(c, in, &c.Tools[i], ofTool)
	}
	for _, resource := range c.Resources {
		for i := range resource.Queries {
			countQueryTests(c, &resource.Queries[i])
			check(c, in, &resource.Queries[i], ofQuery)
		}
	}
}

// input is a key that a test may have.
type input struct {
	zod.Type
	key string
	// rejected are the tests' values that do not pass, and accepted counts those that do, or nearly.
	rejected []rejection
	accepted int
}

// rejection is a test's value, and what the z expects instead.
type rejection struct {
	value    *source.Value
	expected string
}

// inputs are those of one tool.
type inputs struct {
	keys     notation.Keys
	list     []input
	byKey    map[string]int
	required []string
	complete bool // a test may have no other key
	mismatches
}

var inputsPool = sync.Pool{New: func() any { return &inputs{byKey: map[string]int{}} }}

// recycle leaves the memory of the list and the map to the next file.
func (in *inputs) recycle() {
	*in = inputs{list: in.list, byKey: in.byKey}
	inputsPool.Put(in)
}

func (in *inputs) read(c *expect.Checker, t *view.Tool) {
	const maxReusedKeys = 64 // clearing a map takes as long as it once was
	if len(in.byKey) > maxReusedKeys {
		in.byKey = map[string]int{}
	}
	clear(in.byKey)
	parameters := t.Value.Get("parameters")
	in.list = in.list[:0]
	in.required = in.required[:0]
	in.complete = parameters.Is(source.Array) && !parameters.Open
	in.list = slices.Grow(in.list, len(t.Parameters))
	for _, p := range t.Parameters {
		key, value := p.Key.Text(), p.Value.Text()
		fill := in.keys.Fill(value)
		earlier, repeated := in.byKey[key]
		next := input{key: key, Type: zod.Type{Constraint: notation.Constraint{Optional: true}}}
		switch {
		case key == "":
			in.complete = false
			continue
		case repeated:
			in.list[earlier].accepted++ // FlowMCP goes by another z, so this one proves nothing
			continue
		case fill.By == notation.Caller:
			next.Constraint = notation.ConstraintOf(p.Z)
			lists.Expand(c, &next.Constraint)
		case value != "" && fill.By != notation.Nobody:
			// A {{NAME}} that nothing fills is another rule's finding, and the tests that supply it are right.
			continue
		}
		in.byKey[key] = len(in.list)
		in.list = append(in.list, next)
		if !next.Optional {
			in.required = append(in.required, key)
		}
	}
}

func check(c *expect.Checker, in *inputs, t *view.Tool, o testOwner) {
	tests := t.Value.Get("tests")
	if len(tests.Elements()) == 0 {
		return
	}
	in.read(c, t)
	for _, v := range tests.Items {
		if test := expect.Describe("the test", v); c.Is(noDescription, test, source.Object) {
			c.Required(noDescription, test, "_description", source.String)
			in.checkTest(c, test, o)
		}
	}
	in.flush(c, t)
	for i := range in.list {
		in.list[i].reportRejected(c, o)
	}
}

func (in *input) try(c *expect.Checker, v *source.Value) {
	expected := in.Violation(c.Resolver, v)
	if expected != "" {
		in.rejected = append(in.rejected, rejection{v, expected})
	}
	if expected == "" || !in.RejectsAnyForm(c.Resolver, v) {
		in.accepted++
	}
}

// reportRejected blames the z if a required parameter rejects every value, and else the tests.
func (in *input) reportRejected(c *expect.Checker, o testOwner) {
	// Bounds that allow nothing have an error of their own.
	failsEveryTest := o.invalid == invalidValue && !in.Optional && in.accepted == 0 && in.Min <= in.Max
	for _, r := range in.rejected {
		if failsEveryTest {
			c.Reportf(noValidTest, r.value.Head(), "no test has a valid %s, so every test fails under MCP; this one gives %s; expected %s",
				source.Quote(in.key), r.value, r.expected)
		} else {
			c.Fixf(o.invalid, r.value.Head(), rules.Unsafe(in.Convert(c, r.value)), "the test gives %s for %s; expected %s", r.value, source.Quote(in.key), r.expected)
		}
	}
}

func (in *inputs) checkTest(c *expect.Checker, test expect.Object, o testOwner) {
	supplied, typos := 0, 0
	for i := range test.Fields {
		field := &test.Fields[i]
		if field.Key == "_description" {
			continue
		}
		isData := plainData(c, field, o.notJSON)
		at, isInput := in.byKey[field.Key]
		switch {
		case isInput:
			if !in.list[at].Optional {
				supplied++
			}
			if isData {
				in.list[at].try(c, field.Value)
			}
		case in.complete:
			m := in.record(unknownKey, test.Value, field.KeySpan, "the "+o.noun+" takes no value "+source.Quote(field.Key)+" from its caller")
			if len(m.tests) == 1 {
				m.key, m.typo = field.Key, c.Typo(field.Key, maps.Keys(in.byKey))
			}
			if m.typo.Meant != "" {
				typos++
			}
		}
	}
	// A misspelled key is one problem.
	if missing := len(in.required) - supplied; missing > typos && !test.Open {
		in.recordMissing(test, missing)
	}
}

func (in *inputs) recordMissing(test expect.Object, missing int) {
	const maxNamed = 3
	var names []string
	for _, key := range in.required {
		if test.Field(key) == nil {
			names = append(names, source.Quote(key))
			if len(names) == maxNamed {
				break
			}
		}
	}
	if missing > maxNamed {
		names = append(names, "…")
	}
	in.record(missingValue, test.Value, test.At, "the test has no value for the required "+strings.Join(names, ", "))
}

// plainData reports each value in a test's field that JSON cannot hold, and whether there is none.
func plainData(c *expect.Checker, field *source.Field, rule *rules.Rule) bool {
	if what := notation.Instance(c.File.File, field); what != "" {
		c.Reportf(rule, field.Value.Span, "the test contains %s; use only JSON values", what)
		return false
	}
	return plainValue(c, field.Value, rule)
}

func plainValue(c *expect.Checker, v *source.Value, rule *rules.Rule) bool {
	what := notation.NotJSON(v)
	if v.Kind == source.Undefined {
		what = "undefined"
	}
	plain := what == ""
	if !plain {
		c.Reportf(rule, v.Head(), "the test contains %s; use only JSON values", what)
	}
	for _, item := range v.Items {
		plain = plainValue(c, item, rule) && plain
	}
	for i := range v.Fields {
		plain = plainData(c, &v.Fields[i], rule) && plain
	}
	return plain
}

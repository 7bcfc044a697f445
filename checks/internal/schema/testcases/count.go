package testcases

import (
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// specifiedTests is how many tests the specification asks of a tool.
const specifiedTests = 3

// testsAt gives the place of a finding on the number of tests, and false if that number is not known.
func testsAt(c *expect.Checker, t *view.Tool, o testOwner) (source.Span, bool) {
	subject, tests := expect.Named(o.noun, t), t.Value.Get("tests")
	if subject.Lacks("tests") {
		return t.NameSpan, true
	}
	if !c.Is(o.tooFew, expect.Describe("tests", tests), source.Array) || tests.Open {
		return source.Span{}, false
	}
	return subject.Field("tests").KeySpan, true
}

func countQueryTests(c *expect.Checker, query *view.Tool) {
	if at, known := testsAt(c, query, ofQuery); known && len(query.Value.Get("tests").Elements()) == 0 {
		c.Reportf(untestedQuery, at, "%s has no tests; expected at least 1", expect.Named(ofQuery.noun, query))
	}
}

func countToolTests(c *expect.Checker, t *view.Tool, keys notation.Keys) {
	at, known := testsAt(c, t, ofTool)
	if !known {
		return
	}
	distinct := countDistinct(t.Value)
	if distinct == specifiedTests {
		return
	}
	subject, has := expect.Named(ofTool.noun, t), describeCount(distinct, len(t.Value.Get("tests").Elements()))
	isJustifiedWrite := t.Value.Get("meta", "writeJustification").Is(source.String)
	switch needed := notation.TestsNeeded(t.Value, keys); {
	case distinct < needed && !isJustifiedWrite:
		c.Reportf(tooFew, at, "%s cannot be graded: it has %s, and needs %s", subject, has, [...]string{1: "1", 2: "2 with different values"}[needed])
	case mayTakeInput(t, keys):
		c.Reportf(fewerThanThree, at, "%s has %s; the specification asks for %d", subject, has, specifiedTests)
	case distinct == 0:
		c.Reportf(fewerThanThree, at, "%s has no tests; expected 1, as it takes no input", subject)
	}
}

// countDistinct stops at specifiedTests. A test that cannot be read may be distinct, and so counts.
func countDistinct(tool *source.Value) int {
	if all := len(tool.Get("tests").Elements()); all < 2 {
		return all
	}
	distinct := 0
	for _, novelty := range notation.Novelties(tool) {
		if novelty != notation.RepeatedInput {
			distinct++
		}
		if distinct == specifiedTests {
			break
		}
	}
	return distinct
}

func describeCount(distinct, all int) string {
	if distinct < all {
		return fmt.Sprintf("%d tests with only %s", all, [...]string{1: "1 distinct input", 2: "2 distinct inputs"}[distinct])
	}
	return [...]string{"no tests", "1 test", "2 tests"}[all]
}

func mayTakeInput(t *view.Tool, keys notation.Keys) bool {
	return notation.IsPartial(t.Value.Get("parameters")) ||
		slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return keys.Fill(p.Value.Text()).IsInput() })
}

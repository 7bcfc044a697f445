package agents

import (
	"maps"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

const minTests = 3

func (c *checker) tests() {
	tests := c.Required(tooFewTests, c.agent, "tests", source.Array)
	if tests == nil {
		return
	}
	at := c.agent.Field("tests").KeySpan
	if !tests.Open && len(tests.Items) < minTests {
		c.Reportf(tooFewTests, at, "the agent has %d of the %d tests that it needs", len(tests.Items), minTests)
	}
	available, knowsAll := c.availableTools()
	combinations := map[string]bool{} // "" stands for one that is not known
	for _, item := range tests.Items {
		if c.isOld && item.Is(source.String) { // a test once was only its question
			combinations[""] = true
			continue
		}
		test := expect.Describe("the test", item)
		c.Is(noInput, test, source.Object)
		c.NonBlank(undescribedTest, test, "_description")
		c.NonBlank(noInput, test, "input")
		if test.Lacks("expectedContent") {
			c.Reportf(noExpectedContent, test.At, "the test has no expectedContent, so any answer passes once the tools are called")
		}
		c.Strings(malformed, test, "expectedContent")
		var ids []string
		for _, id := range c.expectedTools(test) {
			ids = append(ids, id.Str)
			if knowsAll && !available[id.Str] {
				c.Typof(foreignTool, id.Span, c.Typo(id.Str, maps.Keys(available)),
					"the test expects %s, which is not among the agent's tools", id)
			}
		}
		slices.Sort(ids)
		combinations[strings.Join(slices.Compact(ids), " ")] = true
	}
	hasChoice := len(available) > 1
	if hasChoice && !tests.Open && len(tests.Items) > 1 && len(combinations) == 1 && !combinations[""] {
		c.Reportf(sameTools, at, "every test expects the same tools; expected tests of different combinations")
	}
}

// expectedTools returns a test's ids if all of them are known and well formed.
func (c *checker) expectedTools(test expect.Object) []*source.Value {
	list := c.Required(noExpectedTools, test, "expectedTools", source.Array)
	if list == nil {
		return nil
	}
	if !list.Open && len(list.Items) == 0 {
		c.Reportf(noExpectedTools, list.Head(), "expectedTools is empty; expected at least one tool")
	}
	isWellFormed := !list.Open
	for _, item := range list.Items {
		if strings.Contains(item.Text(), "/") {
			continue
		}
		isWellFormed = false
		if item.Known() {
			c.Reportf(badExpectedTool, item.Head(), "an item of expectedTools is %s; expected an id, as namespace/tool/name", item)
		}
	}
	if !isWellFormed {
		return nil
	}
	return list.Items
}

// availableTools returns the ids of the agent's tools, and whether it surely has no others.
// A tool that the agent defines goes by the agent's name.
func (c *checker) availableTools() (ids map[string]bool, complete bool) {
	tools, name := c.agent.Get("tools"), c.agent.Get("name").Text()
	if tools.Is(source.Array) {
		ids, complete = expect.Set(c.agent.Value, "tools")
	} else {
		ids, complete = map[string]bool{}, tools.Is(source.Object) && !tools.Open
	}
	for _, field := range tools.Properties() {
		if strings.Contains(field.Key, "/") {
			ids[field.Key] = true
		} else {
			ids[name+"/tool/"+field.Key] = true
			complete = complete && name != ""
		}
	}
	selections, knowsSelections := expect.Set(c.agent.Value, "selections")
	return ids, complete && len(ids) > 0 && knowsSelections && len(selections) == 0
}

// Package request checks the request that FlowMCP builds from a tool's declaration: that slots and
// insert parameters pair up, that each placeholder is filled, and that each value arrives.
package request

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about a request.
var Check = code.Traced(expect.Check("request", "checks the request that FlowMCP builds for a tool", run, []*rules.Rule{
	noSlot, unfilledSlot, slotPrefix, omittedInsert, undeclaredServerParam, undeclaredName, lostValue, leftPlaceholder, unsentKey,
	unsentBody, lostBody, unusedParameter, objectAsText, badHeader, wrongContentType, noURL, replyNotJSON,
	credentialsInURL, queryInRoot, lostInFragment, fragmentInURL, encodedTwice, unescapedInsert, keyNotFilled, undefinedInRequest,
}))

type checker struct {
	*expect.Checker
	root     *source.Value
	rootHost string
	keys     notation.Keys
	// hasUndeclared is set once a placeholder is found that may be a misspelled server parameter.
	hasUndeclared bool
	codeWords     map[string]bool // once they are needed
	effort        int
}

// tool is a tool with what its hooks do.
type tool struct {
	*view.Tool
	code.Hooks
	keepsURL        bool  // see [checker.keepsURL]
	misreadsFatally *bool // once it is needed
}

func run(base *expect.Checker) {
	c := &checker{Checker: base, root: base.Main.Get("root"), keys: notation.KeysOf(base.Main)}
	c.rootHost = notation.SplitURL(c.root.Text()).Host
	rootSlots := slotsIn(nil, c.root)
	tools := make([]tool, len(c.Tools))
	usesRoot := false
	for i := range tools {
		t := &tools[i]
		*t = tool{Tool: &c.Tools[i], Hooks: code.HooksOf(code.Of(c.Pass), &c.Tools[i])}
		t.keepsURL = c.keepsURL(t)
		usesRoot = usesRoot || t.keepsURL
		c.serverParamsInURL(t.Path, t.keepsURL)
		for _, p := range t.Parameters {
			c.placeholders(t, p)
			c.delivery(t, p)
		}
		if t.Path.Text() != "" {
			c.matchSlots(t, rootSlots)
			c.host(t)
		}
		c.url(t)
		c.reply(t)
	}
	c.serverParamsInURL(c.root, usesRoot)
	c.headers(tools)
	c.unsentKeys(tools)
	c.computedTexts(tools)
}

// keepsURL reports whether the URL that FlowMCP builds is surely sent, at most with more at its end.
// What is wrong inside it then stays wrong, whatever else the hooks do.
func (c *checker) keepsURL(t *tool) bool {
	if t.MaySet(flow.URL) && !t.Pre.KeepsURL {
		return false
	}
	// A library may send a request of its own, which the trace does not see.
	hasLibraries := len(c.Code.Imports) > 0 || len(c.Main.Get("requiredLibraries").Elements()) > 0
	return t.Execute == nil || t.Execute.KeepsURL && !hasLibraries
}

// withinBudget reports whether a file may still have work that reads a whole tool again, such as a fix or
// the URL for a message. That keeps a file of very many problems linear.
func (c *checker) withinBudget(t *tool) bool {
	const maxEffort = 1 << 20
	c.effort += 1 + len(t.Parameters) + len(t.tests()) + len(t.Path.Text()) + len(c.root.Text())
	return c.effort < maxEffort
}

func (t *tool) tests() []*source.Value { return t.Value.Get("tests").Elements() }

// testsGive reports whether some test has a value under a key.
func (t *tool) testsGive(key string) bool {
	return slices.ContainsFunc(t.tests(), func(test *source.Value) bool { return test.Get(key) != nil })
}

func (t *tool) hasParameter(key string) bool {
	return slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return p.Key.Text() == key })
}

// mayPassOn reports whether a hook that runs before the reply may look at a part of the built request.
func (t *tool) mayPassOn(part flow.Part) bool {
	return t.Pre != nil && t.Pre.Uses&part != 0 || t.Execute != nil && t.Execute.Uses&part != 0
}

// dropsBody reports whether the tool's method is one that FlowMCP sends no body with.
func (t *tool) dropsBody() bool { return t.Method.Text() == "GET" || t.Method.Text() == "DELETE" }

// sendsAsBuilt reports whether a parameter surely goes out as FlowMCP fills it in.
func (t *tool) sendsAsBuilt(p view.Parameter) bool {
	if partOf(p) == flow.URL {
		return t.keepsURL
	}
	return t.SendsAsBuilt(flow.Body) && !t.dropsBody()
}

func (t *tool) sendsHeaders() bool { return t.SendsAsBuilt(flow.Headers) }

func partOf(p view.Parameter) flow.Part {
	if p.Location.Text() == "body" {
		return flow.Body
	}
	return flow.URL
}

func isRequired(p view.Parameter) bool { return notation.NeedOf(p.Z) == notation.Required }

package request

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/schema/handlers"
	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// delivery reports a query or body parameter whose value does not arrive, and an object that arrives as text.
func (c *checker) delivery(t *tool, p view.Parameter) {
	key, location := p.Key.Text(), p.Location.Text()
	isTaken := t.MayRead(key) && !t.Drops(key) || t.Misreads(key) || c.fillsHeader(key)
	switch {
	case location == "body" && t.dropsBody():
		isInput := notation.IsFromCaller(p.Value) || notation.HasPlaceholder(p.Value.Text()) && c.withinBudget(t) && t.testsGive(key)
		if isInput && isTaken || t.mayPassOn(flow.Body) {
			return
		}
		if isInput && isRequired(p) && t.Execute == nil {
			c.Reportf(lostBody, p.Location.Span, "a %s request has no body, so the required %s is never sent", t.Method.Str, p.Key)
		} else {
			c.Reportf(unsentBody, p.Location.Span, "a %s request has no body, so FlowMCP does not send this parameter", t.Method.Str)
		}
	case key == "" || !notation.IsFromCaller(p.Value):
	case t.Discards(partOf(p)) && !isTaken && !t.mayPassOn(partOf(p)):
		c.reportUnused(t, p)
	case p.Z.Get("primitive").Text() == "object()" && t.sendsAsBuilt(p) && !isTaken && isRequired(p) &&
		(location == "query" || location == "insert" || location == "body" && p.Value.Str != notation.UserParam):
		c.Reportf(objectAsText, p.Z.Get("primitive").Span, `FlowMCP writes the object %s into the request as text, which is always "[object Object]"`, p.Key)
	}
}

func (c *checker) reportUnused(t *tool, p view.Parameter) {
	if t.misreadsFatally == nil {
		t.misreadsFatally = new(handlers.MisreadsFatally(code.Of(c.Pass), t.Name))
	}
	if *t.misreadsFatally {
		return // that error is the cause, and its remedy may bring the value back
	}
	// Code behind a throw that always happens is not followed, and may read the value.
	isNamed := func(n source.Name) bool { return n.Role == source.Property && n.Text == p.Key.Str }
	if hook := t.Handler.Get("executeRequest"); hook != nil && c.withinBudget(t) && slices.ContainsFunc(c.Code.In(hook.Span).Names, isNamed) {
		return
	}
	c.Reportf(unusedParameter, p.Key.Span, "the caller's value of %s is dropped: it is not in the request that is sent, and no handler reads it", p.Key)
}

// host reports a URL that fetch rejects because it has no host. A root of another wrong form is VAL015.
func (c *checker) host(t *tool) {
	if !c.root.Is(source.String) || !t.keepsURL {
		return
	}
	switch {
	case c.root.Str == "" && strings.HasPrefix(t.Path.Str, "/"):
		c.Reportf(noURL, t.Path.Span, "root is empty and no handler builds the URL, so this fetches %s, which throws", t.Path)
	case expect.IsHTTPS(c.root.Str) && strings.ContainsAny(c.rootHost, " <>^|") && !notation.HasPlaceholder(c.rootHost):
		c.Reportf(noURL, c.root.Span, "%s is not a valid host name, so fetch throws", source.Quote(c.rootHost))
	}
}

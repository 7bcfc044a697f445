package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file finds work that gets nowhere: a URL that is never stored, hooks that a spread leaves behind, and
// a hook that is handed the reply in place of its argument.

// noteURLWork keeps the first call with which a preRequest makes a new URL of the one that it is given.
func (t *tracer) noteURLWork(receiver *value, method *key) {
	isEdit := receiver.object != nil && receiver.object.class == "URL" && receiver.object.inner.parts&flow.URL != 0 &&
		(method.name == "set" || method.name == "append")
	isRewrite := receiver.startsWithURL && slices.Contains([]string{"replace", "replaceAll", "concat"}, method.name)
	if t.hookName == flow.PreRequest && t.urlWork == nil && (isEdit || isRewrite) {
		t.urlWork = method.site
	}
}

// noteLongerURL does the same for a string that starts with that URL.
func (t *tracer) noteLongerURL(e ast.Expression) {
	switch e.(type) {
	case *ast.TemplateLiteral, *ast.BinaryExpression, *ast.AssignExpression:
		if t.hookName == flow.PreRequest && t.urlWork == nil && !t.conditional {
			t.urlWork = e
		}
	}
}

// handsOn notes a value that other code gets, and may have a use for.
func (t *tracer) handsOn(v *value) {
	t.handedOn |= v.from.params
	t.handsOnURL = t.handsOnURL || v.from.parts&flow.URL != 0 && !v.raw && v.kind == text
}

// droppedParams gives the caller's values that a preRequest reads, though it changes nothing and hands them to no other code.
func (t *tracer) droppedParams() []string {
	if t.hookName != flow.PreRequest || t.summary.Sets != 0 || t.hasFetched || len(t.edits) > 0 || t.urlWork != nil || len(t.thrown) > 0 ||
		!slices.ContainsFunc(t.exits, func(e exit) bool { return e.Succeeds() }) {
		return nil
	}
	return t.call.keysOf(t.touched.params &^ t.handedOn)
}

// bareResult gives what FlowMCP finds in a result that is data, and so no { response }. The reply itself goes on
// as it is if a postRequest returns it.
func (t *tracer) bareResult(result value) value {
	isCopy := result.kind == object && result.object.onlyData && !result.object.escaped &&
		result.object.find(flow.Response) == nil && result.object.find(flow.Struct) == nil
	if t.hookName == flow.PreRequest || !isCopy && result.fromAPI == notFromAPI {
		return result
	}
	t.readAll(result)
	return value{kind: text} // as good as any other value without keys
}

// checkURLWork notes a new URL that has no other use, in a hook that then leaves the request as it was.
func (t *tracer) checkURLWork() {
	hasOtherUse := t.hasFetched || t.hasLogged || t.handsOnURL || t.summary.Sets != 0 || len(t.edits) > 0 || len(t.thrown) > 0
	if t.urlWork != nil && !hasOtherUse && slices.ContainsFunc(t.exits, func(e exit) bool { return e.Succeeds() }) {
		t.note(flow.URLNotStored, t.urlWork)
	}
}

// checkKeySent notes a hook that has the tool's own URL requested without the header which holds its only key.
func (t *tracer) checkKeySent() {
	if len(t.keyedHeaders) == 0 || t.call.keyed != 0 || t.touched.is(fromKey) || t.summary.Uses&flow.Headers != 0 || len(t.uses) > 0 || !t.keepsEndpoint() {
		return
	}
	switch {
	case t.hookName == flow.ExecuteRequest && t.call.discarded&flow.URL == 0 && !t.call.urlReplaced && !t.params.escaped:
		t.note(flow.KeyDropped, t.fetchSite)
	case t.hookName == flow.PreRequest && t.summary.Replaces&flow.Headers != 0 && !t.call.executes && t.exits[0].headersSite != nil:
		t.note(flow.KeyDropped, t.exits[0].headersSite)
	}
}

// checkSpread notes a spread, while the module loads, that copies none of the hooks which it was meant to.
func (t *tracer) checkSpread(v value, site ast.Node) {
	isLost := func(c *cell) bool { return c.inherited && slices.Contains(hookNames, c.name) }
	switch {
	case !t.loading:
	case v.kind == function:
		t.note(flow.FunctionSpread, site)
	case v.kind == object && !v.object.escaped && slices.ContainsFunc(v.object.list, isLost):
		t.note(flow.MethodsSpread, site)
	}
}

// checkWrapped notes a wrapper that hands the reply to a function which takes a hook's argument. A reply may have a
// key "response" of its own, so the function must also take another part of that argument, or give the hook's result.
func (t *tracer) checkWrapped(e *ast.CallExpression, c *closure, arguments []value, mode callMode) {
	if len(arguments) != 1 || !arguments[0].raw || !arguments[0].from.is(fromReply) || !takes(c, flow.Response) {
		return
	}
	isPassedIn := false
	if name, ok := e.Callee.(*ast.Identifier); ok {
		variable := t.lookup(name.Name.String())
		isPassedIn = variable != nil && variable.isParameter
	}
	if takes(c, flow.Struct) || takes(c, flow.Payload) || isPassedIn && mode.tail {
		t.note(flow.ReplyAsArgument, e.ArgumentList[0])
	}
}

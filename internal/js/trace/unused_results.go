package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file checks the statements whose value nothing takes.

// checkedStatement follows an expression whose value nothing takes.
func (t *tracer) checkedStatement(e ast.Expression) {
	start, awaits := t.fork(), t.awaits
	result := t.expression(e)
	t.checkDiscarded(e, &result)
	if t.hasValuelessCallback {
		t.callStatements = append(t.callStatements, tree.Unwrap(e))
	}
	t.noteAddition(e)
	if _, isCall := e.(*ast.CallExpression); isCall && !t.loading && result.typ.name() == "Promise" && t.awaits > awaits {
		t.checkFloating(result.typ, start.mark)
	}
}

// checkFloating reports a promise whose work sets the hook's data or one of its variables, if nothing waits after it.
func (t *tracer) checkFloating(promise *valueType, start mark) {
	setsResult := slices.ContainsFunc(t.undoLog[start.undoLog:], func(w write) bool {
		isOwn := t.firstCell < w.cell.created && w.cell.created <= start.created
		return isOwn && (!w.cell.isField || w.cell == t.given.find("data"))
	})
	if run, awaits := t.run, t.awaits; setsResult && t.deferredFrom == 0 {
		t.mistake(flow.FloatingPromise, promise.site, "", "").isExcused = func() bool { return run.awaits > awaits }
	}
}

// checkDiscarded checks a statement that calls a method only for what that returns.
func (t *tracer) checkDiscarded(e ast.Expression, result *value) {
	call, ok := tree.Unwrap(e).(*ast.CallExpression)
	if name := methodName(e); ok && (result.fromAPI != notFromAPI || result.typ.name() == "Array") && isOnlyForResult(name, call.ArgumentList) && t.tries == 0 {
		t.mistake(flow.ResultDiscarded, &call.Callee.(*ast.DotExpression).Identifier, "Array", name)
		return
	}
	if !ok || result.typ == nil || result.typ.copiedBy == "" || result.typ.site != ast.Node(call) || t.tries > 0 && len(call.ArgumentList) == 0 {
		return
	}
	if method, ok := tree.Unwrap(call.Callee).(*ast.DotExpression); ok {
		m := t.mistake(flow.ResultDiscarded, &method.Identifier, result.typ.class, result.typ.copiedBy)
		m.Sometimes = m.Sometimes || strings.HasPrefix(m.Name, "trim") // most values have nothing to trim
	}
}

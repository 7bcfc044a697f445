package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file follows a chain of promises that is awaited, as the calls that it stands for.

// methodOf splits a call of a method with one argument.
func methodOf(e ast.Expression) (receiver ast.Expression, name string, argument ast.Expression) {
	call, ok := e.(*ast.CallExpression)
	if !ok || len(call.ArgumentList) != 1 {
		return nil, "", nil
	}
	member, ok := call.Callee.(*ast.DotExpression)
	if !ok {
		return nil, "", nil
	}
	return member.Left, member.Identifier.Name.String(), call.ArgumentList[0]
}

// methodName gives the b of a.b( … ).
func methodName(e ast.Expression) string {
	if call, ok := e.(*ast.CallExpression); ok {
		if member, ok := call.Callee.(*ast.DotExpression); ok {
			return member.Identifier.Name.String()
		}
	}
	return ""
}

// awaitedChain follows `await a.then( f )` as `await f( await a )`, and looks through a catch that only throws again.
func (t *tracer) awaitedChain(e *ast.CallExpression, mode callMode) (_ value, known bool) {
	receiver, name, argument := methodOf(e)
	switch {
	case !mode.awaited:
	case name == "then":
		promises := t.promises
		result := t.awaited(receiver, callMode{awaited: true})
		_, isResult := receiver.(*ast.CallExpression) // a variable may hold the last link of a pipeline
		if class := t.classOf(&result); isResult && t.promises == promises && result.kind != unknown && t.lacks(&result, class, name) {
			t.mistake(flow.NoSuchMethod, &e.Callee.(*ast.DotExpression).Identifier, class, name)
		}
		t.promises++
		t.noteAwait()
		next := t.expression(argument)
		if result.isMissingResult() && t.needsValue(next) {
			t.loses(t.notJSON(result))
			result = value{}
		}
		if next.kind == function && next.object.closure.canBeCalled() && !t.unreachable {
			return t.callClosure(next.object.closure, t.noReceiver(), []value{result}, mode), true
		}
		return value{from: t.escapeAll([]value{result, next}).derived()}, true
	case name == "catch" && onlyThrows(argument):
		t.callUnknown(&value{}, name, []value{t.expression(argument)})
		return t.awaited(receiver, mode), true
	}
	return value{}, false
}

func onlyThrows(callback ast.Expression) bool {
	arrow, ok := callback.(*ast.ArrowFunctionLiteral)
	if !ok {
		return false
	}
	body, ok := arrow.Body.(*ast.BlockStatement)
	if !ok {
		return false
	}
	for _, statement := range body.List {
		switch statement.(type) {
		case *ast.ThrowStatement:
			return true
		case *ast.ExpressionStatement, *ast.LexicalDeclaration:
		default:
			return false
		}
	}
	return false
}

// awaitedPipeline follows `await steps.reduce( ( p, step ) => p.then( step ), Promise.resolve( first ) )`, whose
// promises are each awaited, from the value that it starts with.
func (t *tracer) awaitedPipeline(e *ast.CallExpression, steps *value, method string, mode callMode) (_ value, known bool) {
	if !mode.awaited || method != "reduce" && method != "reduceRight" || len(e.ArgumentList) != 2 {
		return value{}, false
	}
	items, known := t.itemsOf(*steps)
	step, isArrow := e.ArgumentList[0].(*ast.ArrowFunctionLiteral)
	if !known || !isArrow {
		return value{}, false
	}
	isChained := false
	if body, ok := step.Body.(*ast.ExpressionBody); ok {
		_, name, _ := methodOf(body.Expression)
		isChained = name == "then"
	}
	if !isChained && !step.Async {
		return value{}, false
	}
	return t.reduce(*steps, items, method == "reduceRight", []value{t.function(step), t.awaited(e.ArgumentList[1], callMode{awaited: true})}, mode)
}

// passesPromiseOn reports whether an async step of reduce neither awaits the promise that the step before it gives, nor calls its then.
func (t *tracer) passesPromiseOn(step *closure) bool {
	total, isName := firstParameter(step).(*ast.Identifier)
	if !step.async || !isName {
		return false
	}
	body := t.file.Code.In(t.Span(step.body))
	for i, name := range body.Names {
		followsAwait := func(await source.Span) bool {
			return await.Start < name.Span.Start && (i == 0 || body.Names[i-1].Span.Start < await.Start)
		}
		if name.Text == total.Name.String() && (name.Member == "then" || slices.ContainsFunc(body.Awaits, followsAwait)) {
			return false
		}
	}
	return true
}

package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file finds functions whose result is needed, and whose block has no return.

// isMissingResult reports whether a value is the undefined of a function that has no return, and that is not empty on purpose.
func (v *value) isMissingResult() bool {
	if v.missing == nil || v.missing.owner != flow.Result {
		return false
	}
	body, isBlock := v.missing.site.(*ast.BlockStatement)
	if !isBlock || len(body.List) == 0 {
		return false
	}
	_, endsInGuard := body.List[len(body.List)-1].(*ast.IfStatement) // it is called for what it may throw
	return !endsInGuard && lacksReturn(body)
}

func lacksReturn(body *ast.BlockStatement) bool { return !mayReturn(body) }

// mayReturn is false for a statement that surely has no return of its own function.
func mayReturn(statement ast.Statement) bool {
	switch s := statement.(type) {
	case nil, *ast.ExpressionStatement, *ast.LexicalDeclaration, *ast.VariableStatement, *ast.FunctionDeclaration, *ast.ThrowStatement, *ast.BranchStatement, *ast.EmptyStatement:
		return false
	case *ast.BlockStatement:
		return slices.ContainsFunc(s.List, mayReturn)
	case *ast.IfStatement:
		return mayReturn(s.Consequent) || mayReturn(s.Alternate)
	case *ast.LabelledStatement:
		return mayReturn(s.Statement)
	case *ast.ForStatement:
		return mayReturn(s.Body)
	case *ast.ForOfStatement:
		return mayReturn(s.Body)
	case *ast.ForInStatement:
		return mayReturn(s.Body)
	case *ast.WhileStatement:
		return mayReturn(s.Body)
	case *ast.TryStatement:
		return s.Finally != nil || mayReturn(s.Body) || mayReturn(s.Catch.Body)
	}
	return true
}

// endsInValue reports whether a block ends in an expression that does nothing but give a value. The `id:` of
// `{ id: row.id }` is a label there.
func endsInValue(body *ast.BlockStatement) bool {
	if len(body.List) == 0 {
		return false
	}
	last := body.List[len(body.List)-1]
	labelled, isLabelled := last.(*ast.LabelledStatement)
	if isLabelled {
		last = labelled.Statement
	}
	statement, ok := last.(*ast.ExpressionStatement)
	return ok && (isLabelled || isOnlyValue(statement.Expression))
}

var questions = []string{"test", "includes", "startsWith", "endsWith", "has", "isArray", "isInteger", "localeCompare", "trim", "toLowerCase", "toUpperCase"}

func isOnlyValue(expression ast.Expression) bool {
	switch e := expression.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression, *ast.ObjectLiteral, *ast.ArrayLiteral:
		return true
	case *ast.TemplateLiteral:
		return e.Tag == nil
	case *ast.UnaryExpression:
		return e.Operator == token.NOT && isOnlyValue(e.Operand)
	case *ast.BinaryExpression:
		return !tree.IsLogical(e.Operator) || isOnlyValue(e.Right)
	case *ast.ConditionalExpression:
		return isOnlyValue(e.Consequent) && isOnlyValue(e.Alternate)
	case *ast.SequenceExpression:
		return isOnlyValue(e.Sequence[0]) && isOnlyValue(e.Sequence[len(e.Sequence)-1])
	}
	return slices.Contains(questions, methodName(expression))
}

// checkCallbackReturns reports a callback that works out the value which its method needs, and drops it.
func (t *tracer) checkCallbackReturns(c *callSite) {
	if len(c.arguments) == 0 || c.arguments[0].kind != function || c.method.name == "forEach" {
		return
	}
	f := c.arguments[0].object.closure
	body, isBlock := f.body.(*ast.BlockStatement)
	if !isBlock || f.async || f.generator || !endsInValue(body) || !callsSynchronously(c.method.name) || !lacksReturn(body) {
		return
	}
	m := t.mistake(flow.CallbackReturnsNothing, c.method.site, "", c.method.name)
	if run, call := t.run, ast.Expression(c.CallExpression); len(body.List) > 1 && c.method.name != "sort" {
		// A statement may call it for the rest of its work.
		t.hasValuelessCallback = true
		m.isExcused = func() bool { return slices.Contains(run.callStatements, call) }
	}
}

// checkDecidedByNothing reports a condition that the result of a function without a return has decided.
// The branch is that of an if. Code may well ask whether some step has a result, so it takes a dropped value or a sure failure.
func (t *tracer) checkDecidedByNothing(test ast.Expression, condition value, branch ast.Statement) {
	tested := t.testedResult
	if tested == nil {
		return
	}
	t.testedResult = nil
	body, isBlock := tested.site.(*ast.BlockStatement)
	holds, known := condition.truth()
	if !isBlock || !known || !lacksReturn(body) {
		return
	}
	refuses := endsInThrow(branch)
	if endsInValue(body) || holds && refuses && t.isSure() && t.tries == 0 {
		m := t.mistake(flow.NothingAsCondition, test, "", "")
		m.Sometimes = m.Sometimes || refuses && !holds // a guard that lets all pass breaks no good call
	}
}

// withoutItsClass gives what is left of a value's type if the value may be a promise of it: the items that a callback has lost.
func (t *tracer) withoutItsClass(typ *valueType) *valueType {
	if !typ.isList() || typ.notJSON.name() != nothing {
		return nil
	}
	list := t.newType(listLike, typ.site)
	list.notJSON = typ.notJSON
	return list
}

// needsValue reports whether a value is a function that uses its first parameter, which has no default.
func (t *tracer) needsValue(v value) bool {
	if v.kind != function {
		return false
	}
	c := v.object.closure
	switch first := firstParameter(c).(type) {
	case *ast.Identifier:
		return c.parameters.List[0].Initializer == nil && len(t.mentions(c.body, first.Name.String())) > 0
	case *ast.ObjectPattern:
		return c.parameters.List[0].Initializer == nil
	}
	return false
}

// checkBareReturn reports a return whose value stands on the next line, in a function other than the hook itself.
func (t *tracer) checkBareReturn(s *ast.ReturnStatement, next ast.Statement) {
	switch next.(type) {
	case *ast.ExpressionStatement, *ast.BlockStatement:
		if s.Argument == nil && !t.frame.tail {
			t.mistake(flow.ValueAfterReturn, s, "", "")
		}
	}
}

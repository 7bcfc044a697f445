package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file finds the conditions and comparisons that cannot answer what they ask.

// checkCondition checks the test of an if or a ternary. The branch is that of an if.
func (t *tracer) checkCondition(test ast.Expression, branch ast.Statement) {
	switch e := test.(type) {
	case *ast.AssignExpression:
		// In `a = 1 || b`, the first operand was to be compared.
		assigned := e.Right
		for rest, ok := assigned.(*ast.BinaryExpression); ok && tree.IsLogical(rest.Operator); rest, ok = assigned.(*ast.BinaryExpression) {
			assigned = rest.Left
		}
		if e.Operator == token.ASSIGN && tree.IsData(assigned) {
			t.mistake(flow.AssignedInCondition, e, "", "")
		}
	case *ast.BinaryExpression:
		left, compares := e.Left.(*ast.BinaryExpression)
		word, isWord := e.Right.(*ast.StringLiteral)
		if e.Operator == token.LOGICAL_OR && compares && isEquality(left.Operator) && isWord && word.Value != "" {
			t.mistake(flow.BareAlternative, word, "", word.Value.String())
		}
		if t.excludeEachOther(e) {
			t.mistake(flow.ExclusiveTests, e, "", "")
		}
		if e.Operator == token.PLUS && holdsText(e.Left) {
			t.mistake(flow.SumAsCondition, e, "", "")
		}
		if isEquality(e.Operator) && areNeverEqual(e) {
			isTrue := e.Operator == token.STRICT_NOT_EQUAL || e.Operator == token.NOT_EQUAL
			m := t.mistake(flow.NeverEqual, e, "", "")
			m.Sometimes = m.Sometimes || !isTrue || !endsInThrow(branch)
		}
	}
}

// checkChoice checks the test of a ternary by its value, given the mistakes that were found in it.
func (t *tracer) checkChoice(e *ast.ConditionalExpression, condition value, found []*mistake) {
	test, isBinary := e.Test.(*ast.BinaryExpression)
	switch {
	case !isBinary:
	case len(found) == 0 && test.Operator == token.PLUS && condition.kind == text && t.isNeverEmpty(test, &condition):
		t.mistake(flow.SumAsCondition, test, "", "")
	case len(found) == 1 && found[0].Kind == flow.NeverEqual && test.Operator == token.STRICT_EQUAL && tree.IsData(e.Alternate):
		found[0].Sometimes = t.conditional // every call gets the stand-in
	}
}

// checkSumCompared reports a sum of strings that is compared with a number.
func (t *tracer) checkSumCompared(e *ast.BinaryExpression, left, right *value) {
	sum, isSum := e.Left.(*ast.BinaryExpression)
	isStrict := e.Operator == token.STRICT_EQUAL || e.Operator == token.STRICT_NOT_EQUAL
	if isSum && sum.Operator == token.PLUS && left.kind == text && right.kind == number && (isStrict || left.startsWithURL) {
		t.mistake(flow.SumCompared, sum, "", "")
	}
}

// isNeverEmpty reports whether a sum of strings starts with a part that is sure to be there. Else a test of it may be meant.
func (t *tracer) isNeverEmpty(sum ast.Expression, v *value) bool {
	return v.startsWithURL || startOf(v) != "" || t.startsWithKnownText(sum)
}

func (t *tracer) startsWithKnownText(sum ast.Expression) bool {
	switch e := sum.(type) {
	case *ast.Identifier:
		c := t.lookup(e.Name.String())
		return c != nil && startOf(&c.value) != ""
	case *ast.BinaryExpression:
		return e.Operator == token.PLUS && t.startsWithKnownText(e.Left)
	}
	return false
}

// holdsText reports whether a sum has a string in it that is not empty.
func holdsText(sum ast.Expression) bool {
	switch e := sum.(type) {
	case *ast.StringLiteral:
		return e.Value != ""
	case *ast.TemplateLiteral:
		return e.Tag == nil && slices.ContainsFunc(e.Elements, func(part *ast.TemplateElement) bool { return part.Literal != "" })
	case *ast.BinaryExpression:
		return e.Operator == token.PLUS && (holdsText(e.Right) || holdsText(e.Left))
	}
	return false
}

// excludeEachOther reports whether a condition is `a !== 1 || a !== 2`, which always holds.
func (t *tracer) excludeEachOther(e *ast.BinaryExpression) bool {
	first, isFirst := e.Left.(*ast.BinaryExpression)
	second, isSecond := e.Right.(*ast.BinaryExpression)
	if e.Operator != token.LOGICAL_OR || !isFirst || !isSecond || first.Operator != token.STRICT_NOT_EQUAL || second.Operator != token.STRICT_NOT_EQUAL {
		return false
	}
	return tree.IsData(first.Right) && tree.IsData(second.Right) && t.textOf(first.Left) == t.textOf(second.Left) &&
		!strings.Contains(t.textOf(first.Left), "(") && t.textOf(first.Right) != t.textOf(second.Right)
}

// checkGuard makes an error of `if( !reply.success ) { throw … }`, where no value of its class has that property.
func (t *tracer) checkGuard(s *ast.IfStatement, firstMistake int) {
	if test, ok := s.Test.(*ast.UnaryExpression); ok && test.Operator == token.NOT && len(t.mistakes) == firstMistake+1 && endsInThrow(s.Consequent) {
		_, isRead := test.Operand.(*ast.DotExpression)
		if m := t.mistakes[firstMistake]; isRead && m.Kind == flow.NoSuchProperty {
			m.Sometimes = t.conditional
		}
	}
}

// checkFailsOnSuccess checks an if whose branch has failed the call on each path.
func (t *tracer) checkFailsOnSuccess(s *ast.IfStatement, condition value) {
	_, isRead := s.Test.(*ast.DotExpression)
	if !isRead || condition.typ.name() != "Boolean" || condition.typ.method != "ok" {
		return
	}
	// A request beside the tool's own, or one whose body is not needed, may be there to find out that something does not exist yet.
	run := t.run
	t.mistake(flow.ThrowsOnSuccess, s.Test, "", "").isExcused = func() bool {
		return run.fetchCount > 1 || run.hookName != flow.ExecuteRequest || run.bodyReads == 0
	}
}

// checkListAsCondition checks such an if, whose test may be a list that a method has just made.
func (t *tracer) checkListAsCondition(s *ast.IfStatement, condition value) {
	if list := condition.typ; list.isList() && !list.declared {
		made, _ := list.site.(ast.Expression)
		if name := methodName(made); (name == "filter" || name == "map" || name == "keys") && condition.kind == unknown {
			t.mistake(flow.ListAsCondition, s.Test, "", "")
		}
	}
}

func isEquality(operator token.Token) bool {
	return operator == token.STRICT_EQUAL || operator == token.STRICT_NOT_EQUAL || operator == token.EQUAL || operator == token.NOT_EQUAL
}

var typeOfResults = []string{"undefined", "object", "boolean", "number", "bigint", "string", "symbol", "function"}

func areNeverEqual(e *ast.BinaryExpression) bool {
	isStrict := e.Operator == token.STRICT_EQUAL || e.Operator == token.STRICT_NOT_EQUAL
	switch right := e.Right.(type) {
	case *ast.Identifier:
		return right.Name == "NaN"
	case *ast.ArrayLiteral, *ast.ObjectLiteral:
		return isStrict
	case *ast.NumberLiteral:
		left, isUnary := e.Left.(*ast.UnaryExpression)
		return isUnary && left.Operator == token.NOT && isStrict
	case *ast.StringLiteral:
		left, isUnary := e.Left.(*ast.UnaryExpression)
		return isUnary && (left.Operator == token.NOT && isStrict || left.Operator == token.TYPEOF && !slices.Contains(typeOfResults, right.Value.String()))
	}
	return false
}

func endsInThrow(s ast.Statement) bool {
	if block, ok := s.(*ast.BlockStatement); ok && len(block.List) > 0 {
		s = block.List[len(block.List)-1]
	}
	_, throws := s.(*ast.ThrowStatement)
	return throws
}

// checkIn reports the operator in where it is to find an item.
func (t *tracer) checkIn(e ast.Expression, item, owner value) (isWrong bool) {
	switch typ := owner.typ; typ.name() {
	case "Set", "Map", "URLSearchParams", "Headers":
		if isWrong = item.from.isGiven() && !item.exact; isWrong {
			t.mistake(flow.InOnCollection, e, typ.class, "has").isExcused = func() bool { return typ.indexed }
		}
	case "Array":
		items, _ := t.itemsOf(owner)
		isListOfWords := typ.data != nil && typ.data.Items[0].Is(source.String) || itemAt(items, 0).kind == text
		if isWrong = item.raw && item.typ.name() == "String" || isListOfWords && t.isAPIData(&item); isWrong {
			t.mistake(flow.InOnCollection, e, typ.class, "includes").isExcused = func() bool { return typ.indexed || typ.isLookedUp && !item.raw }
		}
	}
	return isWrong
}

// checkOrder checks how sort is told to order a list.
func (t *tracer) checkOrder(c *callSite, item *valueType) {
	if len(c.arguments) == 0 && item.name() == "Number" {
		t.mistake(flow.SortedAsText, c.method.site, "", c.method.name).Sometimes = true // numbers of one length come out right
	}
	if len(c.arguments) != 1 || c.arguments[0].kind != function {
		return
	}
	comparison, ok := onlyResult(c.arguments[0].object.closure).(*ast.BinaryExpression)
	if ok && slices.Contains([]token.Token{token.LESS, token.GREATER, token.LESS_OR_EQUAL, token.GREATER_OR_EQUAL}, comparison.Operator) {
		t.mistake(flow.BooleanComparator, comparison, "", c.method.name)
	}
}

// onlyResult gives what a function returns, if that is all that it does.
func onlyResult(c *closure) ast.Expression {
	switch body := c.body.(type) {
	case *ast.ExpressionBody:
		return body.Expression
	case *ast.BlockStatement:
		if len(body.List) != 1 {
			return nil
		}
		if only, ok := body.List[0].(*ast.ReturnStatement); ok {
			return only.Argument
		}
	}
	return nil
}

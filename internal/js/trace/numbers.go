package trace

import (
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/rules/source"
)

// This file has the small whole numbers with which code walks a list. One is known only in a constant or
// a parameter, since a counter's value would have a loop followed for each round.

// index is a number whose value is known.
func index(i int) value { return value{kind: number, word: strconv.Itoa(i)} }

func (v *value) integer() (n int, known bool) {
	if v.kind != number || v.word == "" {
		return 0, false
	}
	n, err := strconv.Atoi(v.word)
	return n, err == nil
}

// uncounted forgets a number's value.
func (v value) uncounted() value {
	if v.kind == number {
		v.word = ""
	}
	return v
}

// calculate adds, subtracts or compares two known numbers. Nothing is above or below undefined.
func calculate(operator token.Token, left, right *value) (_ value, known bool) {
	isOrder := operator == token.LESS || operator == token.GREATER || operator == token.LESS_OR_EQUAL || operator == token.GREATER_OR_EQUAL
	if isOrder && (left.kind == undefined || right.kind == undefined) {
		return exactBool(false), true
	}
	a, knowsLeft := left.integer()
	b, knowsRight := right.integer()
	if !knowsLeft || !knowsRight {
		return value{}, false
	}
	switch operator {
	case token.PLUS:
		return index(a + b), true
	case token.MINUS:
		return index(a - b), true
	case token.STRICT_EQUAL, token.EQUAL:
		return exactBool(a == b), true
	case token.STRICT_NOT_EQUAL, token.NOT_EQUAL:
		return exactBool(a != b), true
	case token.LESS, token.GREATER_OR_EQUAL:
		return exactBool(a < b == (operator == token.LESS)), true
	case token.GREATER, token.LESS_OR_EQUAL:
		return exactBool(a > b == (operator == token.GREATER)), true
	}
	return value{}, false
}

func integerOf(e ast.Expression) (n int, known bool) {
	if negative, ok := e.(*ast.UnaryExpression); ok && negative.Operator == token.MINUS {
		n, known = integerOf(negative.Operand)
		return -n, known
	}
	literal, ok := e.(*ast.NumberLiteral)
	if !ok {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Literal)
	return n, err == nil
}

// bounds works out the arguments of slice.
func bounds(arguments []ast.Expression, length int) (start, end int, known bool) {
	at := [2]int{0, length}
	for i, argument := range arguments {
		n, known := integerOf(argument)
		if !known || i >= len(at) {
			return 0, 0, false
		}
		if n < 0 {
			n += length
		}
		at[i] = min(max(n, 0), length)
	}
	return at[0], max(at[0], at[1]), true
}

// countedLoop finds i and list in `for( let i = 0; i < list.length; i++ )`.
func countedLoop(s *ast.ForStatement) (counter, list *ast.Identifier) {
	if _, isLet := s.Initializer.(*ast.ForLoopInitializerLexicalDecl); !isLet || !isBelowLength(s.Test) {
		return nil, nil
	}
	test := s.Test.(*ast.BinaryExpression)
	counter, _ = test.Left.(*ast.Identifier)
	list, _ = test.Right.(*ast.DotExpression).Left.(*ast.Identifier)
	if counter == nil || list == nil || !startsAtZero(s, counter) || !increments(s.Update, counter) {
		return nil, nil
	}
	return counter, list
}

// startsAtZero reports whether a loop declares only its counter, as 0.
func startsAtZero(s *ast.ForStatement, counter *ast.Identifier) bool {
	var declared []*ast.Binding
	switch start := s.Initializer.(type) {
	case *ast.ForLoopInitializerLexicalDecl:
		declared = start.LexicalDeclaration.List
	case *ast.ForLoopInitializerVarDeclList:
		declared = start.List
	}
	if len(declared) != 1 || !isName(declared[0].Target, counter) {
		return false
	}
	first, known := integerOf(declared[0].Initializer)
	return known && first == 0
}

func isName(e ast.Expression, name *ast.Identifier) bool {
	id, ok := e.(*ast.Identifier)
	return ok && id.Name == name.Name
}

func increments(e ast.Expression, counter *ast.Identifier) bool {
	switch e := e.(type) {
	case *ast.UnaryExpression:
		return e.Operator == token.INCREMENT && isName(e.Operand, counter)
	case *ast.AssignExpression:
		step, _ := integerOf(e.Right)
		return e.Operator == token.PLUS && step == 1 && isName(e.Left, counter)
	}
	return false
}

// isWrittenNumber reports whether an expression is made only of numbers that are no BigInt, or is a top-level constant of one.
func (t *tracer) isWrittenNumber(expression ast.Expression) bool {
	switch e := expression.(type) {
	case *ast.NumberLiteral:
		return !strings.HasSuffix(e.Literal, "n")
	case *ast.BinaryExpression:
		return e.Operator == token.EXPONENT && t.isWrittenNumber(e.Left) || e.Operator == token.MULTIPLY && t.isWrittenNumber(e.Left) && t.isWrittenNumber(e.Right)
	case *ast.Identifier:
		names := t.file.Code.In(t.Span(e)).Names
		return len(names) > 0 && names[0].Value.Is(source.Number)
	}
	return false
}

// isBelowLength reports whether a test is `i < list.length`.
func isBelowLength(test ast.Expression) bool {
	comparison, ok := test.(*ast.BinaryExpression)
	if !ok || comparison.Operator != token.LESS {
		return false
	}
	length, ok := comparison.Right.(*ast.DotExpression)
	return ok && length.Identifier.Name == "length"
}

// writtenNumber gives the value of an integer or a top-level constant, or else 0.
func (t *tracer) writtenNumber(e ast.Expression) float64 {
	if n, known := integerOf(e); known {
		return float64(n)
	}
	if _, isName := e.(*ast.Identifier); isName && t.isWrittenNumber(e) {
		return t.file.Code.In(t.Span(e)).Names[0].Value.Num
	}
	return 0
}

package trace

import (
	"strconv"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// This file reads numbers from the syntax, as the trace knows none by its value.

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
	start, declares := s.Initializer.(*ast.ForLoopInitializerLexicalDecl)
	test, compares := s.Test.(*ast.BinaryExpression)
	if !declares || !compares || test.Operator != token.LESS || len(start.LexicalDeclaration.List) != 1 {
		return nil, nil
	}
	binding := start.LexicalDeclaration.List[0]
	counter, _ = binding.Target.(*ast.Identifier)
	first, known := integerOf(binding.Initializer)
	length, isMember := test.Right.(*ast.DotExpression)
	if counter == nil || !known || first != 0 || !isMember || length.Identifier.Name != "length" || !isName(test.Left, counter) || !increments(s.Update, counter) {
		return nil, nil
	}
	if list, _ = length.Left.(*ast.Identifier); list == nil {
		return nil, nil
	}
	return counter, list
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

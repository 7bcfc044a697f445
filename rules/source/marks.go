package source

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

func (w *walker) mark(mark tree.Mark, node ast.Node) {
	w.syntax.Marks[mark] = append(w.syntax.Marks[mark], tree.Offset(node.Idx0()))
}

// markName marks a variable, or the last key of a member.
func (w *walker) markName(mark tree.Mark, e ast.Expression) {
	switch e := tree.Unwrap(e).(type) {
	case *ast.Identifier:
		w.mark(mark, e)
	case *ast.DotExpression:
		w.mark(mark, &e.Identifier)
	case *ast.BracketExpression:
		w.markStrings(mark, e.Member)
	}
}

// markStrings marks the string that each expression starts with, if any.
func (w *walker) markStrings(mark tree.Mark, list ...ast.Expression) {
	for _, e := range list {
		if first := leadingString(e); first != nil {
			w.mark(mark, first)
		}
	}
}

func leadingString(e ast.Expression) ast.Expression {
	switch e := e.(type) {
	case *ast.StringLiteral, *ast.TemplateLiteral:
		return e
	case *ast.BinaryExpression:
		return leadingString(e.Left)
	case *ast.CallExpression:
		return leadingString(ownerOf(e.Callee))
	}
	return nil
}

func (w *walker) markOperands(e *ast.BinaryExpression) {
	switch e.Operator {
	case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		w.markStrings(tree.Compared, e.Left, e.Right)
	case token.INSTANCEOF:
		w.markName(tree.TypeTested, e.Right)
	}
}

func (w *walker) markCall(callee ast.Expression, arguments []ast.Expression) {
	if inner, ok := callee.(*ast.NewExpression); ok {
		w.markName(tree.ResultCalled, inner.Callee)
	}
	if len(arguments) == 0 || leadingString(arguments[0]) == nil {
		return
	}
	w.markName(tree.TakesString, callee)
	if len(arguments) > 1 && leadingString(arguments[1]) != nil {
		w.markName(tree.TakesTwoStrings, callee)
	}
	if isOneOf(lastKey(callee), "includes", "startsWith", "endsWith", "has", "indexOf") {
		w.markStrings(tree.Compared, arguments[0])
	}
}

func (w *walker) markAlias(constant *ast.Binding) {
	_, isName := constant.Target.(*ast.Identifier)
	owner := ownerOf(tree.Unwrap(constant.Initializer))
	if root, hasRoot := baseOf(owner).(*ast.Identifier); isName && hasRoot {
		w.mark(tree.Aliased, root)
	}
}

func (w *walker) markProperty(p *ast.PropertyKeyed) {
	var callee ast.Expression
	switch value := p.Value.(type) {
	case *ast.CallExpression:
		callee = value.Callee
	case *ast.NewExpression:
		callee = value.Callee
	}
	if _, isName := callee.(*ast.Identifier); isName && !p.Computed {
		w.mark(tree.HoldsCall, p.Key)
	}
}

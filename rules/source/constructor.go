package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// noteConstructor records a constructor property that is read from a function, as that is Function itself.
func (w *walker) noteConstructor(owner ast.Expression, name string, key ast.Node) {
	if name == "constructor" && w.isFunction(owner) {
		w.mark(tree.FunctionConstructor, key)
	}
}

// isFunction reports whether an expression surely gives a function, or the prototype of one.
func (w *walker) isFunction(e ast.Expression) bool {
	switch e := tree.Unwrap(e).(type) {
	case *ast.Identifier:
		name := text(e.Name)
		if b := w.scope.lookup(name); b != nil {
			return isFunctionLiteral(b.initial)
		}
		return builtin.TypeOfGlobal(name) == "function" || builtin.IsInherited(name)
	case *ast.CallExpression:
		return w.builtIn(e) == "Object.getPrototypeOf" && len(e.ArgumentList) == 1 && w.isFunction(e.ArgumentList[0])
	case *ast.DotExpression, *ast.BracketExpression:
		key := lastKey(e)
		switch owner := ownerOf(e).(type) {
		case *ast.ArrayLiteral, *ast.StringLiteral:
			return key != "" && key != "length" && key != "__proto__" && !isDigit(key[0])
		default:
			return isOneOf(key, "toString", "valueOf", "hasOwnProperty") || isOneOf(key, "__proto__", "call", "apply", "bind") && w.isFunction(owner)
		}
	default:
		return isFunctionLiteral(e)
	}
}

func isFunctionLiteral(e ast.Expression) bool {
	switch e.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		return true
	}
	return false
}

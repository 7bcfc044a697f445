package trace

import "github.com/grafana/sobek/ast"

// mayCoverAllCases reports whether statements end in a loop, a switch, or two ifs that test the same thing.
func mayCoverAllCases(list []ast.Statement) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.SwitchStatement, *ast.ForStatement, *ast.ForOfStatement, *ast.ForInStatement, *ast.WhileStatement, *ast.DoWhileStatement:
		return true
	case *ast.IfStatement:
		other, ok := last.Alternate.(*ast.IfStatement)
		if last.Alternate == nil && len(list) > 1 {
			other, ok = list[len(list)-2].(*ast.IfStatement)
		}
		return ok && subjectOf(last.Test) == subjectOf(other.Test)
	}
	return false
}

// subjectOf names what a condition is about, such as "payload.kind" for `payload.kind !== 'a'`.
func subjectOf(condition ast.Expression) string {
	switch e := condition.(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.DotExpression:
		return subjectOf(e.Left) + "." + e.Identifier.Name.String()
	case *ast.UnaryExpression:
		return subjectOf(e.Operand)
	case *ast.BinaryExpression:
		return subjectOf(e.Left)
	}
	return ""
}

// Package tree holds what the walks of a syntax tree share.
package tree

import (
	"cmp"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// DeclarationOf looks through `export`.
func DeclarationOf(statement ast.Statement) ast.Statement {
	export, ok := statement.(*ast.ExportDeclaration)
	switch {
	case !ok:
		return statement
	case export.LexicalDeclaration != nil:
		return export.LexicalDeclaration
	case export.Variable != nil:
		return export.Variable
	case export.HoistableDeclaration != nil:
		return export.HoistableDeclaration.FunctionDeclaration
	case export.ClassDeclaration != nil:
		return export.ClassDeclaration
	}
	return statement
}

// TargetNames visits the names that a binding target or pattern introduces.
func TargetNames(target ast.Expression, visit func(*ast.Identifier)) {
	switch t := target.(type) {
	case *ast.Identifier:
		if t != nil {
			visit(t)
		}
	case *ast.AssignExpression:
		TargetNames(t.Left, visit)
	case *ast.PropertyShort:
		visit(&t.Name)
	case *ast.PropertyKeyed:
		TargetNames(t.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			TargetNames(element, visit)
		}
		TargetNames(t.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			TargetNames(property, visit)
		}
		TargetNames(t.Rest, visit)
	}
}

// Unwrap looks through the nodes that mark `?.`.
func Unwrap(e ast.Expression) ast.Expression {
	for {
		switch wrapper := e.(type) {
		case *ast.OptionalChain:
			e = wrapper.Expression
		case *ast.Optional:
			e = wrapper.Expression
		default:
			return e
		}
	}
}

// ImportedNames visits the names that an import declares.
func ImportedNames(s *ast.ImportDeclaration, visit func(name string)) {
	clause := s.ImportClause
	if clause == nil {
		return
	}
	if clause.ImportedDefaultBinding != nil {
		visit(clause.ImportedDefaultBinding.Name.String())
	}
	if clause.NameSpaceImport != nil {
		visit(clause.NameSpaceImport.ImportedBinding.String())
	}
	if clause.NamedImports != nil {
		for _, specifier := range clause.NamedImports.ImportsList {
			visit(cmp.Or(specifier.Alias, specifier.IdentifierName).String())
		}
	}
}

// IsLogical reports whether an operator gives one of its operands.
func IsLogical(operator token.Token) bool {
	return operator == token.LOGICAL_AND || operator == token.LOGICAL_OR || operator == token.COALESCE
}

// IsData reports whether an expression is a plain literal, with no name and no call in it.
func IsData(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return IsData(e.Operand)
	case *ast.PropertyKeyed:
		return !e.Computed && IsData(e.Value)
	case *ast.ArrayLiteral:
		return !slices.ContainsFunc(e.Value, func(item ast.Expression) bool { return !IsData(item) })
	case *ast.ObjectLiteral:
		return !slices.ContainsFunc(e.Value, func(p ast.Property) bool { return !IsData(p) })
	}
	return false
}

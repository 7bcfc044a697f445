package tree

import (
	"reflect"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
)

// IsSyntax is false for the fields of a node that are positions, spellings, or lists that repeat other nodes.
func IsSyntax(field reflect.StructField) bool {
	return field.IsExported() && field.Type != reflect.TypeFor[file.Idx]() &&
		field.Name != "Literal" && field.Name != "DeclarationList" && (field.Name != "Source" || field.Type.Kind() != reflect.String)
}

// Ancestry is a node and those around it, each as a pointer, from the inside out.
type Ancestry []any

// AncestryAt finds the identifier or the string at an offset. It is nil if there is none.
func (m *Module) AncestryAt(offset int) Ancestry {
	if m.Program == nil {
		return nil
	}
	if found := find(reflect.ValueOf(m.Program.Body), offset); found != nil {
		return append(found, m.Program)
	}
	return nil
}

func find(v reflect.Value, offset int) Ancestry {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		return find(v.Elem(), offset)
	case reflect.Slice:
		for i := range v.Len() {
			if i+1 < v.Len() && startsBy(v.Index(i+1), offset) {
				continue
			}
			if found := find(v.Index(i), offset); found != nil {
				return found
			}
		}
	case reflect.Struct:
		return findInNode(v, offset)
	default:
	}
	return nil
}

// startsBy reports whether an element of a list is a statement or a property that starts at an offset or before it.
func startsBy(element reflect.Value, offset int) bool {
	if kind := element.Type(); kind != reflect.TypeFor[ast.Statement]() && kind != reflect.TypeFor[ast.Property]() {
		return false
	}
	start := Offset(element.Interface().(ast.Node).Idx0())
	return 0 <= start && start <= offset // the parser gives some nodes no position
}

func findInNode(v reflect.Value, offset int) Ancestry {
	node := v.Addr().Interface()
	covers := func(n ast.Node) bool { return Offset(n.Idx0()) <= offset && offset < Offset(n.Idx1()) }
	switch node.(type) {
	case *ast.Identifier, *ast.StringLiteral:
		if covers(node.(ast.Node)) {
			return Ancestry{node}
		}
		return nil
	case *ast.BlockStatement, *ast.ObjectLiteral, *ast.ArrayLiteral: // the parser's ranges of most other nodes are not exact
		if !covers(node.(ast.Node)) {
			return nil
		}
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() {
			if found := find(field, offset); found != nil && IsSyntax(v.Type().Field(i)) {
				return append(found, node)
			}
		}
	}
	return nil
}

// Scope gives the index of the innermost node that declares a name, or -1.
func (a Ancestry) Scope(name string) int {
	return slices.IndexFunc(a, func(node any) (declares bool) {
		declaredBy(node, func(id *ast.Identifier) { declares = declares || id.Name.String() == name })
		return declares
	})
}

// declaredBy visits the names whose scope is a node.
func declaredBy(node any, visit func(*ast.Identifier)) {
	bindings := func(list []*ast.Binding) {
		for _, binding := range list {
			TargetNames(binding.Target, visit)
		}
	}
	if parameters := ParametersOf(node); parameters != nil {
		bindings(parameters.List)
		TargetNames(parameters.Rest, visit)
	}
	var statements []ast.Statement
	switch n := node.(type) {
	case *ast.Program:
		statements = n.Body
	case *ast.BlockStatement:
		statements = n.List
	case *ast.CaseStatement:
		statements = n.Consequent
	case *ast.CatchStatement:
		TargetNames(n.Parameter, visit)
	case *ast.ForOfStatement:
		if into, ok := n.Into.(*ast.ForDeclaration); ok {
			TargetNames(into.Target, visit)
		}
	}
	for _, statement := range statements {
		switch s := DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			bindings(s.List)
		case *ast.VariableStatement:
			bindings(s.List)
		case *ast.FunctionDeclaration:
			TargetNames(s.Function.Name, visit)
		case *ast.ClassDeclaration:
			TargetNames(s.Class.Name, visit)
		}
	}
}

// ParametersOf is nil unless a node is a function.
func ParametersOf(node any) *ast.ParameterList {
	switch function := node.(type) {
	case *ast.FunctionLiteral:
		return function.ParameterList
	case *ast.ArrowFunctionLiteral:
		return function.ParameterList
	}
	return nil
}

// Package fingerprint hashes a part of a module's syntax tree, together with all that it uses.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"strconv"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// Prints tell whether code in two versions of a module is the same, whatever its layout, its
// comments, the order of its keys and the names of its variables.
type Prints struct {
	text       string
	program    *ast.Program           // nil if it cannot be built, and then any edit of the text changes every fingerprint
	variables  map[int]*tree.Variable // by the offset of each use and declaration
	properties map[int]ast.Expression
	declaredBy map[int]ast.Node // a binding or an import
	effects    []ast.Statement
	changedBy  map[*tree.Variable][]ast.Statement

	hashes  map[*tree.Variable]string
	pending map[*tree.Variable]bool
	// provisional are hashes that lead back to a pending variable, and so hold for one question only.
	provisional map[*tree.Variable]string
	cycles      int
}

// Of indexes a module that is not broken.
func Of(f *source.File) *Prints {
	program, variables := tree.Open(f.Syntax).Whole()
	if program == nil {
		return &Prints{text: f.Text}
	}
	m := &Prints{
		program: program, variables: variables,
		properties: map[int]ast.Expression{}, declaredBy: map[int]ast.Node{}, changedBy: map[*tree.Variable][]ast.Statement{},
		hashes: map[*tree.Variable]string{}, pending: map[*tree.Variable]bool{}, provisional: map[*tree.Variable]string{},
	}
	inspect(reflect.ValueOf(program.Body), m.index)
	m.effects = withoutDeclarations(program.Body)
	statements := m.effects
	if handlers := f.Exports.Field("handlers"); handlers != nil && variables[handlers.KeySpan.Start] != nil {
		_, body, _ := functionParts(variables[handlers.KeySpan.Start].Initial)
		statements = slices.Concat(statements, withoutDeclarations(body))
	}
	for _, statement := range statements {
		m.noteChanges(statement)
	}
	return m
}

func (m *Prints) variable(id *ast.Identifier) *tree.Variable { return m.variables[tree.Offset(id.Idx)] }

func (m *Prints) index(node any) {
	switch n := node.(type) {
	case *ast.PropertyKeyed:
		m.properties[tree.Offset(n.Key.Idx0())] = n.Value
	case *ast.PropertyShort:
		m.properties[tree.Offset(n.Name.Idx)] = &n.Name
	case *ast.Binding:
		tree.TargetNames(n.Target, func(id *ast.Identifier) { m.declaredBy[tree.Offset(id.Idx)] = n })
	case *ast.ImportDeclaration:
		m.declaredBy[tree.Offset(n.Idx)] = n
	}
}

// noteChanges takes a statement to change each variable that it mentions, itself or through a function,
// a class or an alias. A function changes only where one of its properties is set.
func (m *Prints) noteChanges(statement ast.Statement) {
	seen := map[*tree.Variable]bool{}
	for todo := []ast.Node{statement}; len(todo) > 0; todo = todo[1:] {
		inspect(reflect.ValueOf(todo[0]), func(node any) {
			if v := m.functionSetBy(node); v != nil {
				m.changedBy[v] = append(m.changedBy[v], statement)
			}
			id, ok := node.(*ast.Identifier)
			if !ok || m.variable(id) == nil || seen[m.variable(id)] {
				return
			}
			v := m.variable(id)
			seen[v] = true
			if _, _, isFunction := functionParts(v.Initial); isFunction && !v.Reassigned {
				todo = append(todo, v.Initial)
				return
			}
			m.changedBy[v] = append(m.changedBy[v], statement)
			switch v.Initial.(type) {
			case *ast.ClassLiteral, *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
				todo = append(todo, v.Initial)
			}
		})
	}
}

// functionSetBy gives the f of f.limit = 5, if that is a function.
func (m *Prints) functionSetBy(node any) *tree.Variable {
	assignment, ok := node.(*ast.AssignExpression)
	if !ok {
		return nil
	}
	member, ok := assignment.Left.(*ast.DotExpression)
	if !ok {
		return nil
	}
	if id, ok := member.Left.(*ast.Identifier); ok && m.variable(id) != nil {
		if _, _, isFunction := functionParts(m.variable(id).Initial); isFunction {
			return m.variable(id)
		}
	}
	return nil
}

func withoutDeclarations(statements []ast.Statement) []ast.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(statement ast.Statement) bool {
		switch tree.DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration, *ast.VariableStatement, *ast.FunctionDeclaration, *ast.ClassDeclaration,
			*ast.ImportDeclaration, *ast.ExportDeclaration, *ast.ReturnStatement, *ast.EmptyStatement:
			return true
		}
		return false
	})
}

// At covers the property or the variable whose name starts at an offset, and every constant and
// function that it uses. At any other offset it covers the whole module.
func (m *Prints) At(offset int) string {
	if m.program == nil {
		return sum(m.text)
	}
	clear(m.provisional)
	if value := m.properties[offset]; value != nil {
		return m.hashOf(value)
	}
	if v := m.variables[offset]; v != nil && v.Offset == offset {
		return m.outer(v)
	}
	return m.hashOf(m.program.Body)
}

// Effects covers the statements that declare nothing, and so may change any value.
func (m *Prints) Effects() string {
	clear(m.provisional)
	return m.hashOf(m.effects)
}

// outer hashes a variable that is declared outside the code that uses it. A plain constant has the
// hash of its value, so that moving a value into one changes nothing.
func (m *Prints) outer(v *tree.Variable) string {
	if hash, ok := m.hashes[v]; ok {
		return hash
	}
	if hash, ok := m.provisional[v]; ok || m.pending[v] {
		m.cycles++
		return hash
	}
	m.pending[v] = true
	cycles := m.cycles
	hash := m.origin(v)
	if _, isConstant := m.literal(v); !isConstant && len(m.changedBy[v]) > 0 {
		hash = sum(hash, m.hashOf(m.changedBy[v]))
	}
	if holdsState(v) {
		hash = sum(hash, v.Name) // two empty caches are not one
	}
	delete(m.pending, v)
	if m.cycles == cycles {
		m.hashes[v] = hash
	} else {
		m.provisional[v] = hash
	}
	return hash
}

func (m *Prints) origin(v *tree.Variable) string {
	if v.Initial != nil {
		return m.hashOf(v.Initial)
	}
	switch declaration := m.declaredBy[v.Offset].(type) {
	case *ast.Binding:
		return sum(m.pathTo(v, declaration.Target), m.hashOf(declaration.Initializer))
	case *ast.ImportDeclaration:
		return sum(v.Name, m.hashOf(declaration.FromClause))
	}
	return v.Name
}

// pathTo hashes the part of a pattern that leads to a variable, as its other names do not matter.
func (m *Prints) pathTo(v *tree.Variable, target ast.Expression) string {
	declares := func(part ast.Expression) (found bool) {
		tree.TargetNames(part, func(id *ast.Identifier) { found = found || m.variable(id) == v })
		return found
	}
	switch t := target.(type) {
	case *ast.Identifier:
		return ""
	case *ast.AssignExpression:
		return sum(m.pathTo(v, t.Left), m.hashOf(t.Right))
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			if key, value, ok := keyAndValue(property); ok && declares(value) {
				return sum(key, m.pathTo(v, value))
			}
		}
	}
	return sum(v.Name, m.hashOf(target))
}

// literal gives the string, number or boolean that a constant holds.
func (m *Prints) literal(v *tree.Variable) (_ ast.Expression, ok bool) {
	if v == nil || v.Reassigned {
		return nil, false
	}
	switch v.Initial.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral:
		return v.Initial, true
	}
	return nil, false
}

func holdsState(v *tree.Variable) bool {
	switch initial := v.Initial.(type) {
	case *ast.NewExpression:
		return len(initial.ArgumentList) == 0
	case *ast.ObjectLiteral:
		return len(initial.Value) == 0
	}
	return v.Reassigned
}

// inspect visits every node below a value, each as a pointer.
func inspect(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		inspect(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			inspect(v.Index(i), visit)
		}
	case reflect.Struct:
		if v.CanAddr() {
			visit(v.Addr().Interface())
		}
		for i := range v.NumField() {
			if tree.IsSyntax(v.Type().Field(i)) {
				inspect(v.Field(i), visit)
			}
		}
	default:
	}
}

func sum(parts ...string) string {
	var joined []byte
	for _, part := range parts {
		joined = append(strconv.AppendInt(joined, int64(len(part)), 10), ':')
		joined = append(joined, part...)
	}
	hash := sha256.Sum256(joined)
	return hex.EncodeToString(hash[:16])
}

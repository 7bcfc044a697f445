package source

import (
	"github.com/grafana/sobek/ast"
)

// scope holds the names that a module, function or block declares.
type scope struct {
	parent   *scope
	latest   *binding // a list, through earlier, as most scopes have few names
	count    int
	index    map[string]*binding // of a scope that has many
	function int                 // how many functions are around it
}

// binding is one declared name.
type binding struct {
	name        string
	earlier     *binding
	nameSpan    Span
	declaration Span
	scope       *scope
	lexical     bool
	initial     ast.Expression // nil for a parameter, an import or part of a pattern
	reassigned  bool
	changes     []change

	value      *Value
	evaluating bool
}

// change is code that alters part of what a binding holds, so that its literal no longer tells.
type change struct {
	path []string // an empty element is a computed key
	at   Span
}

func (s *scope) lookup(name string) *binding {
	for ; s != nil; s = s.parent {
		if b := s.own(name); b != nil {
			return b
		}
	}
	return nil
}

func (s *scope) own(name string) *binding {
	if s.index != nil {
		return s.index[name]
	}
	b := s.latest
	for b != nil && b.name != name {
		b = b.earlier
	}
	return b
}

func (s *scope) add(b *binding) {
	const indexFrom = 16
	b.scope, b.earlier, s.latest = s, s.latest, b
	s.count++
	if s.count == indexFrom {
		s.index = map[string]*binding{}
		for ; b != nil; b = b.earlier {
			s.index[b.name] = b
		}
	} else if s.index != nil {
		s.index[b.name] = b
	}
}

func (m *module) declare(s *scope, name string, at Span, lexical bool) *binding {
	if old := s.own(name); old != nil {
		if lexical || old.lexical {
			m.refuseSyntax(at, "%s is declared twice", Quote(name))
		}
		old.reassigned = true
		return old
	}
	b := &binding{name: name, nameSpan: at, lexical: lexical}
	s.add(b)
	return b
}

func (w *walker) enter() { w.scope = &scope{parent: w.scope, function: w.scope.function} }
func (w *walker) leave() { w.scope = w.scope.parent }

// hoist declares what a list of statements declares, since a name can be used above its declaration.
func (w *walker) hoist(statements []ast.Statement) {
	for _, statement := range statements {
		switch s := declarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			w.declareAll(s.List, true)
		case *ast.FunctionDeclaration:
			w.declareTarget(s.Function.Name, s.Function, false)
		case *ast.ClassDeclaration:
			w.declareTarget(s.Class.Name, s.Class, true)
		case *ast.ImportDeclaration:
			w.declareImports(s)
		}
	}
}

// declarationOf looks through `export`.
func declarationOf(statement ast.Statement) ast.Statement {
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

func (w *walker) declareVars(declarations []*ast.VariableDeclaration) {
	for _, declaration := range declarations {
		w.declareAll(declaration.List, false)
	}
}

func (w *walker) declareAll(list []*ast.Binding, lexical bool) {
	for _, b := range list {
		w.declareTarget(b.Target, b.Initializer, lexical)
	}
}

func (w *walker) declareTarget(target, initial ast.Expression, lexical bool) {
	_, isPlain := target.(*ast.Identifier)
	var declaration Span
	if initial != nil {
		declaration = w.span(initial)
	}
	targetNames(target, func(id *ast.Identifier) {
		b := w.declare(w.scope, text(id.Name), w.span(id), lexical)
		b.declaration = declaration
		if isPlain {
			b.initial = initial
		}
	})
}

// targetNames visits the names that a binding target or pattern introduces.
func targetNames(target ast.Expression, visit func(*ast.Identifier)) {
	switch t := target.(type) {
	case *ast.Identifier:
		if t != nil {
			visit(t)
		}
	case *ast.AssignExpression:
		targetNames(t.Left, visit)
	case *ast.PropertyShort:
		visit(&t.Name)
	case *ast.PropertyKeyed:
		targetNames(t.Value, visit)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			targetNames(element, visit)
		}
		targetNames(t.Rest, visit)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			targetNames(property, visit)
		}
		targetNames(t.Rest, visit)
	}
}

func (w *walker) declareImports(s *ast.ImportDeclaration) {
	clause := s.ImportClause
	if clause == nil {
		return
	}
	w.declareTarget(clause.ImportedDefaultBinding, nil, true)
	if clause.NameSpaceImport != nil {
		w.declare(w.scope, text(clause.NameSpaceImport.ImportedBinding), w.span(s), true)
	}
	if clause.NamedImports != nil {
		for _, specifier := range clause.NamedImports.ImportsList {
			name := specifier.Alias
			if name == "" {
				name = specifier.IdentifierName
			}
			w.declare(w.scope, text(name), w.span(s), true)
		}
	}
}

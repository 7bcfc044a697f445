package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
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
	name          string
	earlier       *binding // in its scope
	declaredAfter *binding // in any scope
	nameSpan      Span
	declaration   Span
	scope         *scope
	lexical       bool
	initial       ast.Expression // nil for a parameter, an import or part of a pattern
	reassigned    bool
	uncalled      bool // nothing calls its code as the module loads
	changes       []change

	value      *Value
	evaluating bool
}

// change is code that alters part of what a binding holds, so that its literal no longer tells.
type change struct {
	path []string // an empty element is a computed key
	at   Span
	// escapes says that the part may be changed in any way, and not that it is set.
	escapes  bool
	function ast.Node // that it is in, if any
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
	m.checkTarget(name, at)
	if old := s.own(name); old != nil {
		if lexical || old.lexical {
			m.declaredTwice(name, old.nameSpan, at)
		}
		old.reassigned = true
		return old
	}
	b := m.file.memory.bindings.New(binding{name: name, nameSpan: at, lexical: lexical, declaredAfter: m.lastDeclared})
	s.add(b)
	m.lastDeclared = b
	return b
}

func (w *walker) enter() {
	w.scope = w.file.memory.scopes.New(scope{parent: w.scope, function: w.scope.function})
}

func (w *walker) leave() { w.scope = w.scope.parent }

// hoist declares what a list of statements declares, since a name can be used above its declaration.
// Only at the top of a function may functions share a name, as vars do.
func (w *walker) hoist(statements []ast.Statement, inFunction bool) {
	for _, statement := range statements {
		switch s := tree.DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			w.declareAll(s.List, true)
		case *ast.FunctionDeclaration:
			w.declareTarget(s.Function.Name, s.Function, !inFunction)
		case *ast.ClassDeclaration:
			w.declareTarget(s.Class.Name, s.Class, true)
		case *ast.ImportDeclaration:
			tree.ImportedNames(s, func(name string) { w.declare(w.scope, name, w.span(s), true) })
		}
	}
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
	tree.TargetNames(target, func(id *ast.Identifier) {
		b := w.declare(w.scope, text(id.Name), w.span(id), lexical)
		b.declaration = declaration
		if isPlain {
			b.initial = initial
		}
	})
}

// declareParameters declares names that must differ from each other, though a var may repeat them.
func (w *walker) declareParameters(parameters *ast.ParameterList) {
	for _, parameter := range parameters.List {
		w.declareTarget(parameter.Target, nil, true)
	}
	w.declareTarget(parameters.Rest, nil, true)
	for b := w.scope.latest; b != nil; b = b.earlier {
		b.lexical = false
	}
}

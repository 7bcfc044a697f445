package source

import (
	"sort"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// walker makes one pass over the syntax tree. It resolves names, and fills [Code].
type walker struct {
	*module
	scope   *scope
	current ast.Node // the function being walked
	returns map[ast.Node][]*ast.ReturnStatement
	changed []*binding
	escaped []escape
	// uncalled and alias go into each escape that is noted.
	uncalled, alias *binding

	// reach is the least depth, in functions, of the names that the current function has used so far.
	reach int

	allowed allowed
	classes []map[string]ast.PropertyKind // the private names of those around
}

func (w *walker) program(p *ast.Program) {
	w.returns = map[ast.Node][]*ast.ReturnStatement{}
	w.syntax.Closed = map[ast.Node]bool{}
	w.syntax.Reassigned = map[string]bool{}
	w.declareVars(p.DeclarationList)
	w.hoist(p.Body, false)
	var mentioned []*binding
	for _, statement := range p.Body {
		declaration := tree.DeclarationOf(statement)
		if s, ok := declaration.(*ast.LexicalDeclaration); ok && len(s.List) == 1 && tree.IsData(s.List[0].Initializer) {
			if _, isName := s.List[0].Target.(*ast.Identifier); isName {
				continue // the evaluator checks its literals
			}
		}
		w.uncalled = w.uncalledName(declaration)
		names := len(w.file.Code.Names)
		w.statement(statement)
		if w.uncalled != nil {
			w.uncalled.uncalled = true
			continue
		}
		for _, name := range w.file.Code.Names[names:] {
			if name.binding != nil && name.binding.scope == w.top {
				mentioned = append(mentioned, name.binding)
			}
		}
	}
	sortBy(w.file.Code.Names, func(n *Name) int { return n.Span.Start })
	sortBy(w.file.Code.Strings, func(l *Literal) int { return l.Span.Start })
	w.applyEscapes(mentioned)
}

// sortBy is quick for a list that is in order already, as the walk nearly always leaves it.
func sortBy[T any](list []T, start func(*T) int) {
	for i := 1; i < len(list); i++ {
		if start(&list[i-1]) > start(&list[i]) {
			sort.SliceStable(list, func(a, b int) bool { return start(&list[a]) < start(&list[b]) })
			return
		}
	}
}

func (w *walker) statements(list []ast.Statement) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *walker) block(b *ast.BlockStatement) {
	if b != nil {
		w.enter()
		w.hoist(b.List, false)
		w.statements(b.List)
		w.leave()
	}
}

// blockUnderHead walks the body of a function or of a catch clause.
func (w *walker) blockUnderHead(b *ast.BlockStatement, inFunction bool) {
	w.enter()
	w.hoist(b.List, inFunction)
	w.checkShadows()
	w.statements(b.List)
	w.leave()
}

func (w *walker) statement(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.BlockStatement:
		w.block(s)
	case *ast.ExpressionStatement:
		w.expression(s.Expression)
	case *ast.LexicalDeclaration:
		for _, b := range s.List {
			if s.Token == token.CONST && b.Initializer == nil {
				w.failSyntax(w.span(b), "a constant needs a value")
			} else if s.Token == token.CONST {
				w.markAlias(b)
			}
		}
		w.bindings(s.List)
	case *ast.VariableStatement:
		w.vars(s.List)
	case *ast.FunctionDeclaration:
		w.function(s.Function, allowed{})
	case *ast.ClassDeclaration:
		w.class(s.Class)
	case *ast.ReturnStatement:
		if w.scope.function == 1 { // no other function can be an export
			w.returns[w.current] = append(w.returns[w.current], s)
		}
		w.escapes(s.Argument)
		w.expression(s.Argument)
	case *ast.ThrowStatement:
		w.escapes(s.Argument)
		w.expression(s.Argument)
	case *ast.IfStatement:
		w.expression(s.Test)
		w.body(s.Consequent)
		w.body(s.Alternate)
	case *ast.LabelledStatement:
		w.checkName(text(s.Label.Name), w.span(s.Label))
		w.body(s.Statement)
	case *ast.WithStatement:
		w.failSyntax(Span{tree.Offset(s.With), tree.Offset(s.With) + len("with")}, "a module cannot use a with statement")
	case *ast.TryStatement:
		w.try(s)
	case *ast.SwitchStatement:
		w.cases(s)
	case *ast.ImportDeclaration:
		if s.ImportClause != nil && s.FromClause == nil {
			w.failSyntax(w.span(s), `an import needs "from" and a module's name`)
		}
		w.staticImport(s, s.FromClause, text(s.ModuleSpecifier))
	case *ast.ExportDeclaration:
		if s.FromClause != nil {
			w.staticImport(s, s.FromClause, "")
		} else if declaration := tree.DeclarationOf(s); declaration != statement {
			w.statement(declaration)
		}
		w.expression(s.AssignExpression)
	default:
		w.loop(statement)
	}
}

func (w *walker) staticImport(at ast.Node, from *ast.FromClause, specifier string) {
	if from != nil {
		specifier = text(from.ModuleSpecifier)
	}
	w.file.Code.Imports = append(w.file.Code.Imports, Import{Specifier: specifier, Span: w.span(at)})
}

func (w *walker) try(s *ast.TryStatement) {
	w.block(s.Body)
	if s.Catch != nil {
		w.enter()
		_, isName := s.Catch.Parameter.(*ast.Identifier)
		w.declareTarget(s.Catch.Parameter, nil, !isName)
		w.pattern(s.Catch.Parameter)
		w.blockUnderHead(s.Catch.Body, false)
		w.leave()
	}
	w.block(s.Finally)
}

func (w *walker) cases(s *ast.SwitchStatement) {
	w.expression(s.Discriminant)
	w.enter()
	for _, c := range s.Body {
		w.hoist(c.Consequent, false)
	}
	for _, c := range s.Body {
		w.markStrings(tree.Compared, c.Test)
		w.expression(c.Test)
		w.statements(c.Consequent)
	}
	w.leave()
}

func (w *walker) loop(statement ast.Statement) {
	if statement == nil {
		return
	}
	w.enter()
	defer w.leave()
	switch s := statement.(type) {
	case *ast.WhileStatement:
		w.expression(s.Test)
		w.body(s.Body)
	case *ast.DoWhileStatement:
		w.body(s.Body)
		w.expression(s.Test)
	case *ast.ForStatement:
		switch initializer := s.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			w.expression(initializer.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			w.vars(initializer.List)
		case *ast.ForLoopInitializerLexicalDecl:
			w.declareAll(initializer.LexicalDeclaration.List, true)
			w.bindings(initializer.LexicalDeclaration.List)
		}
		w.expression(s.Test)
		w.expression(s.Update)
		w.body(s.Body)
	case *ast.ForInStatement:
		w.forEach(s.Into, s.Source, s.Body)
	case *ast.ForOfStatement:
		if s.Await {
			w.file.Code.Awaits = append(w.file.Code.Awaits, Span{tree.Offset(s.For), tree.Offset(s.For) + len("for")})
		}
		w.escapes(s.Source, "")
		w.forEach(s.Into, s.Source, s.Body)
	}
}

func (w *walker) forEach(into ast.ForInto, collection ast.Expression, body ast.Statement) {
	switch into := into.(type) {
	case *ast.ForIntoVar:
		if into.Binding.Initializer != nil {
			w.failSyntax(w.span(into.Binding), "the variable of this loop cannot have a value of its own")
		}
		w.checkVars(into.Binding.Target)
		w.pattern(into.Binding.Target)
	case *ast.ForDeclaration:
		w.declareTarget(into.Target, nil, true)
		w.pattern(into.Target)
	case *ast.ForIntoExpression:
		w.assignTo(into.Expression)
	}
	w.expression(collection)
	w.body(body)
}

func (w *walker) vars(list []*ast.Binding) {
	for _, b := range list {
		w.checkVars(b.Target)
	}
	w.bindings(list)
}

func (w *walker) bindings(list []*ast.Binding) {
	for _, b := range list {
		if b.Initializer != nil {
			w.bindingEscapes(b.Target, b.Initializer)
		}
		w.pattern(b.Target)
		w.expression(b.Initializer)
	}
}

// pattern walks the keys and defaults in a binding target. The names in it are not uses.
func (w *walker) pattern(target ast.Expression) {
	switch t := target.(type) {
	case *ast.AssignExpression:
		w.pattern(t.Left)
		w.escapes(t.Right)
		w.expression(t.Right)
	case *ast.PropertyShort:
		w.mark(tree.Shorthand, &t.Name)
		w.addName(Name{Text: text(t.Name.Name), Span: w.span(&t.Name), Role: Property})
		w.escapes(t.Initializer)
		w.expression(t.Initializer)
	case *ast.PropertyKeyed:
		w.property(t.Key, use{})
		w.pattern(t.Value)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			w.pattern(element)
		}
		w.pattern(t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			w.pattern(property)
		}
	case *ast.DotExpression, *ast.BracketExpression:
		w.assignTo(t)
	}
}

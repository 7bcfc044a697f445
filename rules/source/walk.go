package source

import (
	"slices"
	"sort"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/rules/source/internal/tree"
)

// walker makes one pass over the syntax tree. It resolves names, and fills [Code].
type walker struct {
	*module
	scope   *scope
	current ast.Node // the function being walked
	returns map[ast.Node][]*ast.ReturnStatement
	changed []*binding
	// effect is set in a top-level statement that is there for its effect, not to declare.
	effect bool
}

func (w *walker) program(p *ast.Program) {
	w.returns = map[ast.Node][]*ast.ReturnStatement{}
	w.declareVars(p.DeclarationList)
	w.hoist(p.Body)
	for _, statement := range p.Body {
		switch s := tree.DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			if len(s.List) == 1 && isData(s.List[0].Initializer) {
				w.pattern(s.List[0].Target)
				continue
			}
			w.effect = false
		case *ast.VariableStatement, *ast.ExportDeclaration:
			w.effect = false
		default:
			w.effect = true
		}
		w.statement(statement)
	}
	sortBy(w.file.Code.Names, func(n *Name) int { return n.Span.Start })
	sortBy(w.file.Code.Strings, func(l *Literal) int { return l.Span.Start })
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

// isData reports whether an expression is a plain literal, with no name and no call in it.
func isData(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.NullLiteral:
		return true
	case *ast.UnaryExpression:
		return isData(e.Operand)
	case *ast.PropertyKeyed:
		return !e.Computed && isData(e.Value)
	case *ast.ArrayLiteral:
		return !slices.ContainsFunc(e.Value, func(item ast.Expression) bool { return !isData(item) })
	case *ast.ObjectLiteral:
		return !slices.ContainsFunc(e.Value, func(p ast.Property) bool { return !isData(p) })
	}
	return false
}

func (w *walker) statements(list []ast.Statement) {
	for _, statement := range list {
		w.statement(statement)
	}
}

func (w *walker) block(b *ast.BlockStatement) {
	if b != nil {
		w.enter()
		w.hoist(b.List)
		w.statements(b.List)
		w.leave()
	}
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
				w.refuseSyntax(w.span(b), "a constant needs a value")
			}
		}
		w.bindings(s.List)
	case *ast.VariableStatement:
		w.bindings(s.List)
	case *ast.FunctionDeclaration:
		w.expression(s.Function)
	case *ast.ClassDeclaration:
		w.class(s.Class)
	case *ast.ReturnStatement:
		w.returns[w.current] = append(w.returns[w.current], s)
		w.expression(s.Argument)
	case *ast.ThrowStatement:
		w.expression(s.Argument)
	case *ast.IfStatement:
		w.expression(s.Test)
		w.statement(s.Consequent)
		w.statement(s.Alternate)
	case *ast.LabelledStatement:
		w.statement(s.Statement)
	case *ast.WithStatement:
		w.refuseSyntax(Span{w.offset(s.With), w.offset(s.With) + len("with")}, "a module cannot use a with statement")
	case *ast.TryStatement:
		w.try(s)
	case *ast.SwitchStatement:
		w.cases(s)
	case *ast.ImportDeclaration:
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
		w.declareTarget(s.Catch.Parameter, nil, false)
		w.pattern(s.Catch.Parameter)
		w.block(s.Catch.Body)
		w.leave()
	}
	w.block(s.Finally)
}

func (w *walker) cases(s *ast.SwitchStatement) {
	w.expression(s.Discriminant)
	w.enter()
	for _, c := range s.Body {
		w.hoist(c.Consequent)
	}
	for _, c := range s.Body {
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
		w.statement(s.Body)
	case *ast.DoWhileStatement:
		w.statement(s.Body)
		w.expression(s.Test)
	case *ast.ForStatement:
		switch initializer := s.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			w.expression(initializer.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			w.bindings(initializer.List)
		case *ast.ForLoopInitializerLexicalDecl:
			w.declareAll(initializer.LexicalDeclaration.List, true)
			w.bindings(initializer.LexicalDeclaration.List)
		}
		w.expression(s.Test)
		w.expression(s.Update)
		w.statement(s.Body)
	case *ast.ForInStatement:
		w.forEach(s.Into, s.Source, s.Body)
	case *ast.ForOfStatement:
		if s.Await {
			w.file.Code.Awaits = append(w.file.Code.Awaits, Span{w.offset(s.For), w.offset(s.For) + len("for")})
		}
		w.escapes(s.Source)
		w.forEach(s.Into, s.Source, s.Body)
	}
}

func (w *walker) forEach(into ast.ForInto, collection ast.Expression, body ast.Statement) {
	switch into := into.(type) {
	case *ast.ForIntoVar:
		w.pattern(into.Binding.Target)
	case *ast.ForDeclaration:
		w.declareTarget(into.Target, nil, true)
		w.pattern(into.Target)
	case *ast.ForIntoExpression:
		w.assignTo(into.Expression)
	}
	w.expression(collection)
	w.statement(body)
}

func (w *walker) bindings(list []*ast.Binding) {
	for _, b := range list {
		w.pattern(b.Target)
		w.expression(b.Initializer)
	}
}

// pattern walks the keys and defaults in a binding target. The names in it are not uses.
func (w *walker) pattern(target ast.Expression) {
	switch t := target.(type) {
	case *ast.AssignExpression:
		w.pattern(t.Left)
		w.expression(t.Right)
	case *ast.PropertyShort:
		w.addName(Name{Text: text(t.Name.Name), Span: w.span(&t.Name), Role: Property})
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

func (w *walker) function(node ast.Node, parameters *ast.ParameterList, vars []*ast.VariableDeclaration, body ast.Node) {
	outer, effect := w.current, w.effect
	w.current, w.effect = node, false
	w.enter()
	w.scope.function++
	if parameters != nil {
		for _, parameter := range parameters.List {
			w.declareTarget(parameter.Target, nil, false)
		}
		w.declareTarget(parameters.Rest, nil, false)
		w.bindings(parameters.List)
		w.pattern(parameters.Rest)
	}
	w.declareVars(vars)
	switch body := body.(type) {
	case *ast.BlockStatement:
		w.block(body)
	case *ast.ExpressionBody:
		w.expression(body.Expression)
	}
	w.leave()
	w.current, w.effect = outer, effect
}

func (w *walker) class(c *ast.ClassLiteral) {
	w.enter()
	w.declareTarget(c.Name, c, true)
	w.expression(c.SuperClass)
	for _, element := range c.Body {
		switch e := element.(type) {
		case *ast.FieldDefinition:
			w.key(e.Key, e.Computed)
			w.expression(e.Initializer)
		case *ast.MethodDefinition:
			w.key(e.Key, e.Computed)
			w.expression(e.Body)
		case *ast.ClassStaticBlock:
			w.function(e, nil, e.DeclarationList, e.Block)
		}
	}
	w.leave()
}

package source

import (
	"iter"
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// completion is how a statement ended. Its zero value goes on to the next statement.
type completion struct {
	jump  token.Token // RETURN, BREAK or CONTINUE
	value *Value      // that is returned
	label string
}

func (c *computer) hoist(env *environment, statements []ast.Statement) {
	c.spend(len(statements))
	for _, statement := range statements {
		switch s := tree.DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			c.declareLexical(env, s)
		case *ast.ClassDeclaration:
			c.declareNames(env, s.Class.Name, false)
		case *ast.FunctionDeclaration:
			if name := s.Function.Name; name != nil {
				c.define(env, text(name.Name), variable{value: c.plainFunction(env, s.Function)})
			}
		case *ast.ImportDeclaration:
			tree.ImportedNames(s, func(name string) { c.define(env, name, variable{constant: true, lost: true}) })
		}
	}
}

func (c *computer) declareLexical(env *environment, s *ast.LexicalDeclaration) {
	for _, b := range s.List {
		c.declareNames(env, b.Target, s.Token == token.CONST)
	}
}

func (c *computer) statements(env *environment, list []ast.Statement) completion {
	for _, statement := range list {
		if end := c.statement(env, statement); end.jump != 0 {
			return end
		}
	}
	return completion{}
}

func (c *computer) statement(env *environment, statement ast.Statement) completion {
	c.descend()
	defer c.ascend()
	switch s := tree.DeclarationOf(statement).(type) {
	case nil, *ast.EmptyStatement, *ast.FunctionDeclaration, *ast.ImportDeclaration:
	case *ast.ExportDeclaration:
		if s.AssignExpression != nil {
			c.evaluate(env, s.AssignExpression)
		}
	case *ast.ExpressionStatement:
		return c.expressionStatement(env, s.Expression)
	case *ast.LexicalDeclaration:
		c.initialize(env, s.List, true)
	case *ast.VariableStatement:
		c.initialize(env, s.List, false)
	case *ast.ClassDeclaration:
		if class := c.class(env, s.Class); s.Class.Name != nil {
			c.bind(env, s.Class.Name, class, true)
		}
	case *ast.BlockStatement:
		inner := &environment{parent: env}
		c.hoist(inner, s.List)
		return c.statements(inner, s.List)
	case *ast.IfStatement:
		if c.isTrue(c.evaluate(env, s.Test)) {
			return c.statement(env, s.Consequent)
		}
		return c.statement(env, s.Alternate)
	case *ast.ReturnStatement:
		if s.Argument == nil {
			return completion{jump: token.RETURN}
		}
		return completion{jump: token.RETURN, value: c.evaluate(env, s.Argument)}
	case *ast.BranchStatement:
		if s.Label == nil {
			return completion{jump: s.Token}
		}
		return completion{jump: s.Token, label: text(s.Label.Name)}
	case *ast.LabelledStatement:
		return c.labelled(env, s)
	case *ast.TryStatement:
		return c.try(env, s)
	case *ast.SwitchStatement:
		return c.cases(env, s)
	default:
		return c.loop(env, s, "")
	}
	return completion{}
}

func (c *computer) labelled(env *environment, s *ast.LabelledStatement) completion {
	label := text(s.Label.Name)
	if _, isBlock := s.Statement.(*ast.BlockStatement); !isBlock {
		return c.loop(env, s.Statement, label)
	}
	if end := c.statement(env, s.Statement); end.label != label {
		return end
	}
	return completion{}
}

// try follows only a block that surely does not throw.
func (c *computer) try(env *environment, s *ast.TryStatement) completion {
	doubts := c.doubts
	end := c.statement(env, s.Body)
	require(c.doubts == doubts)
	if s.Finally != nil {
		if last := c.statement(env, s.Finally); last.jump != 0 {
			return last
		}
	}
	return end
}

func (c *computer) initialize(env *environment, list []*ast.Binding, lexical bool) {
	for _, b := range list {
		if b.Initializer != nil {
			c.bind(env, b.Target, c.evaluate(env, b.Initializer), true)
		} else if lexical {
			c.bind(env, b.Target, undefinedAt(c.span(b.Target)), true)
		}
	}
}

func (c *computer) cases(env *environment, s *ast.SwitchStatement) completion {
	subject, inner := c.evaluate(env, s.Discriminant), &environment{parent: env}
	for _, clause := range s.Body {
		c.hoist(inner, clause.Consequent)
	}
	first := slices.IndexFunc(s.Body, func(clause *ast.CaseStatement) bool {
		return clause.Test != nil && c.areSame(subject, c.evaluate(inner, clause.Test))
	})
	if first < 0 {
		first = slices.IndexFunc(s.Body, func(clause *ast.CaseStatement) bool { return clause.Test == nil })
	}
	for i := first; i >= 0 && i < len(s.Body); i++ {
		if end := c.statements(inner, s.Body[i].Consequent); end.jump == token.BREAK && end.label == "" {
			break
		} else if end.jump != 0 {
			return end
		}
	}
	return completion{}
}

func (c *computer) loop(env *environment, statement ast.Statement, label string) completion {
	switch s := statement.(type) {
	case *ast.WhileStatement:
		return c.repeat(env, &ast.ForStatement{Test: s.Test, Body: s.Body}, label)
	case *ast.DoWhileStatement:
		if end, leaves := c.turn(env, s.Body, label); leaves {
			return end
		}
		return c.repeat(env, &ast.ForStatement{Test: s.Test, Body: s.Body}, label)
	case *ast.ForStatement:
		return c.repeat(env, s, label)
	case *ast.ForOfStatement:
		require(!s.Await)
		return c.each(env, s.Into, c.iterate(c.evaluate(env, s.Source)), s.Body, label)
	case *ast.ForInStatement:
		object := c.evaluate(env, s.Source)
		require(!inheritsKeys(object))
		return c.each(env, s.Into, func(yield func(*Value) bool) {
			for _, field := range c.ownFields(object) {
				require(!c.isOpaque(object) && (object.Kind != Object || object.Field(field.Key) != nil))
				if !yield(c.keyOf(field)) {
					return
				}
			}
		}, s.Body, label)
	}
	panic(notFollowed{})
}

// turn takes a loop's body once.
func (c *computer) turn(env *environment, body ast.Statement, label string) (_ completion, leaves bool) {
	end := c.statement(env, body)
	if end.jump == token.RETURN || end.label != "" && end.label != label {
		return end, true
	}
	return completion{}, end.jump == token.BREAK
}

func (c *computer) repeat(outer *environment, s *ast.ForStatement, label string) completion {
	env := &environment{parent: outer}
	switch first := s.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		c.evaluate(env, first.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		c.initialize(env, first.List, false)
	case *ast.ForLoopInitializerLexicalDecl:
		c.declareLexical(env, &first.LexicalDeclaration)
		c.initialize(env, first.LexicalDeclaration.List, true)
	}
	for isFirst := true; ; isFirst = false {
		// Each turn has its own variables, which a closure may keep.
		previous := env
		env = &environment{parent: outer}
		for name, v := range previous.variables {
			c.define(env, name, *v)
		}
		if !isFirst && s.Update != nil {
			c.evaluate(env, s.Update)
		}
		if s.Test != nil && !c.isTrue(c.evaluate(env, s.Test)) {
			return completion{}
		}
		if end, leaves := c.turn(env, s.Body, label); leaves {
			return end
		}
	}
}

func (c *computer) each(outer *environment, into ast.ForInto, items iter.Seq[*Value], body ast.Statement, label string) completion {
	for item := range items {
		env := &environment{parent: outer}
		switch into := into.(type) {
		case *ast.ForDeclaration:
			c.declareNames(env, into.Target, into.IsConst)
			c.bind(env, into.Target, item, true)
		case *ast.ForIntoVar:
			c.bind(env, into.Binding.Target, item, true)
		case *ast.ForIntoExpression:
			c.bind(env, into.Expression, item, false)
		}
		if end, leaves := c.turn(env, body, label); leaves {
			return end
		}
	}
	return completion{}
}

// bind gives a value to a name, a member or a pattern, in a declaration or else in an assignment.
func (c *computer) bind(env *environment, target ast.Expression, v *Value, declares bool) {
	c.spend(1)
	switch t := target.(type) {
	case nil: // a hole in a pattern
	case *ast.Identifier:
		variable := env.lookup(text(t.Name))
		require(variable != nil && (declares || !variable.constant && variable.value != nil))
		if !declares {
			c.changes++
		}
		c.store(variable, v)
	case *ast.AssignExpression:
		c.bind(env, t.Left, c.orDefault(env, v, t.Right), declares)
	case *ast.ArrayPattern:
		require(v.peek().kind != generatorObject) // a pattern would run only a part of it
		items := c.items(v)
		for i, element := range t.Elements {
			c.bind(env, element, itemAt(items, i, v.Head()), declares)
		}
		if t.Rest != nil {
			c.bind(env, t.Rest, c.newArray(v.Span, items[min(len(t.Elements), len(items)):]), declares)
		}
	case *ast.ObjectPattern:
		c.bindProperties(env, t, v, declares)
	default:
		owner, key := c.place(env, target)
		c.put(owner, key, v)
	}
}

func (c *computer) bindProperties(env *environment, pattern *ast.ObjectPattern, v *Value, declares bool) {
	require(!isNullish(v))
	taken := map[string]bool{}
	for _, property := range pattern.Properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			key := propertyKey{name: text(p.Name.Name), at: c.span(&p.Name)}
			taken[key.name] = true
			c.bind(env, &p.Name, c.orDefault(env, c.get(v, key, key.at), p.Initializer), declares)
		case *ast.PropertyKeyed:
			key := c.key(c.evaluate(env, p.Key))
			taken[key.name] = true
			c.bind(env, p.Value, c.get(v, key, key.at), declares)
		}
	}
	if pattern.Rest != nil {
		rest := &Value{Kind: Object, Span: v.Span}
		for _, field := range c.ownFields(v) {
			if !taken[field.Key] {
				rest.set(field)
			}
		}
		c.bind(env, pattern.Rest, rest, declares)
	}
}

func (c *computer) orDefault(env *environment, v *Value, fallback ast.Expression) *Value {
	switch {
	case fallback == nil:
	case v.Kind == Undefined:
		return c.evaluate(env, fallback)
	case v.Kind == Unknown && v.peek().global == "":
		c.skip(env, fallback)
	}
	return v
}

package source

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/jsregexp"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// The parser leaves most of the language's early errors to a compiler, which is never run here.
// Node refuses a module for them, so the walk does too.

// allowed is what the function or class member around some code lets it use.
type allowed struct {
	superProperty, superCall bool
	noArguments              bool
}

// checkName refuses the words that only a module, or strict code, reserves.
func (m *module) checkName(name string, at Span) {
	switch name {
	case "implements", "interface", "let", "package", "private", "protected", "public", "static", "yield", "await", "enum":
		m.failSyntax(at, "%q is a reserved word in a module, so it cannot be a name", name)
	}
}

func (m *module) checkTarget(name string, at Span) {
	m.checkName(name, at)
	if name == "eval" || name == "arguments" {
		m.failSyntax(at, "a module cannot declare or assign %q", name)
	}
}

func (m *module) checkLiteral(literal ast.Expression) {
	switch x := literal.(type) {
	case *ast.StringLiteral:
		if x.Sloppy {
			m.failSyntax(m.span(x), "a module cannot use an octal escape")
		}
	case *ast.NumberLiteral:
		if x.Kind != ast.NumberLiteralPlain {
			m.failSyntax(m.span(x), "a number in a module cannot start with 0")
		}
	case *ast.RegExpLiteral:
		if err := jsregexp.Check(x.Pattern, x.Flags); err != nil {
			m.failSyntax(m.span(x), "the regular expression is not valid: %v", err)
		}
	}
}

func (m *module) checkPrototypes(object *ast.ObjectLiteral) {
	seen := false
	for _, property := range object.Value {
		p, ok := property.(*ast.PropertyKeyed)
		if !ok || p.Computed || p.Kind != ast.PropertyKindValue {
			continue
		}
		if key, ok := p.Key.(*ast.StringLiteral); ok && key.Value == "__proto__" {
			if seen {
				m.failSyntax(m.span(key), "an object cannot set __proto__ twice")
			}
			seen = true
		}
	}
}

// checkVars refuses a var that would be hoisted past a let or a const of its name.
func (w *walker) checkVars(target ast.Expression) {
	tree.TargetNames(target, func(id *ast.Identifier) {
		name := text(id.Name)
		for s := w.scope; s != nil && s.function == w.scope.function; s = s.parent {
			if b := s.own(name); b != nil && b.lexical {
				w.declaredTwice(name, b.nameSpan, w.span(id))
			}
		}
	})
}

// checkShadows refuses a name in the body of a function or a catch block that its head declares too.
func (w *walker) checkShadows() {
	for b := w.scope.latest; b != nil; b = b.earlier {
		if outer := w.scope.parent.own(b.name); outer != nil && b.lexical {
			w.declaredTwice(b.name, b.nameSpan, outer.nameSpan)
		}
	}
}

func (m *module) declaredTwice(name string, a, b Span) {
	if a.Start < b.Start {
		a = b
	}
	m.failSyntax(a, "%s is declared twice", Quote(name))
}

func (w *walker) checkDirectives(parameters *ast.ParameterList, body []ast.Statement) {
	for _, statement := range body {
		s, _ := statement.(*ast.ExpressionStatement)
		if s == nil || parameters == nil {
			return
		}
		directive, ok := s.Expression.(*ast.StringLiteral)
		if !ok {
			return
		}
		if directive.Value == "use strict" && (parameters.Rest != nil || slices.ContainsFunc(parameters.List, isComplex)) {
			w.failSyntax(w.span(directive), `"use strict" cannot follow parameters with a pattern or a default; a module is strict already`)
		}
	}
}

func isComplex(parameter *ast.Binding) bool {
	_, isName := parameter.Target.(*ast.Identifier)
	return !isName || parameter.Initializer != nil
}

// body walks the one statement of an if, a loop or a label.
func (w *walker) body(statement ast.Statement) {
	if s, ok := statement.(*ast.FunctionDeclaration); ok {
		at := w.span(s).Start
		w.failSyntax(syntaxError(w.file.Text, at, "").Span, "a module cannot declare a function here without braces around it")
	}
	w.statement(statement)
}

func (w *walker) checkSuper(super *ast.SuperExpression, called bool) {
	if called && !w.allowed.superCall || !w.allowed.superProperty {
		w.failSyntax(w.span(super), "super has no meaning here")
	}
}

// privateNames gives the #names that a class declares.
func (w *walker) privateNames(c *ast.ClassLiteral) map[string]ast.PropertyKind {
	names := map[string]ast.PropertyKind{}
	for _, element := range c.Body {
		var key ast.Expression
		kind := ast.PropertyKindValue
		switch e := element.(type) {
		case *ast.FieldDefinition:
			key = e.Key
		case *ast.MethodDefinition:
			key, kind = e.Key, e.Kind
		}
		if id, ok := key.(*ast.PrivateIdentifier); ok {
			name := text(id.Name)
			if earlier, seen := names[name]; seen {
				if pair := earlier + kind; pair != ast.PropertyKindGet+ast.PropertyKindSet && pair != ast.PropertyKindSet+ast.PropertyKindGet {
					w.failSyntax(w.privateSpan(id), "%s is declared twice", Quote("#"+name))
				}
				kind = ast.PropertyKindValue
			}
			names[name] = kind
		}
	}
	return names
}

func (w *walker) privateSpan(id *ast.PrivateIdentifier) Span {
	at := w.span(&id.Identifier)
	return clamp(w.file.Text, Span{at.Start, at.End + len("#")})
}

func (w *walker) checkPrivate(id *ast.PrivateIdentifier) {
	name := text(id.Name)
	if !slices.ContainsFunc(w.classes, func(names map[string]ast.PropertyKind) bool { return names[name] != "" }) {
		w.failSyntax(w.privateSpan(id), "no class around this declares %s", Quote("#"+name))
	}
}

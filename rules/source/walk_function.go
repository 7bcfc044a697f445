package source

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/tree"
)

func (w *walker) function(f *ast.FunctionLiteral, may allowed) {
	if f.Async {
		w.mark(tree.Async, f)
	}
	outer := w.allowed
	w.allowed = may
	w.callable(f, f.ParameterList, f.DeclarationList, f.Body)
	w.allowed = outer
}

func (w *walker) callable(node ast.Node, parameters *ast.ParameterList, vars []*ast.VariableDeclaration, body ast.Node) {
	outer, reach := w.current, w.reach
	w.current = node
	w.enter()
	w.scope.function++
	w.reach = w.scope.function
	if parameters != nil {
		w.declareParameters(parameters)
		w.bindings(parameters.List)
		w.pattern(parameters.Rest)
	}
	w.declareVars(vars)
	switch body := body.(type) {
	case *ast.BlockStatement:
		w.checkDirectives(parameters, body.List)
		w.blockUnderHead(body, true)
	case *ast.ExpressionBody:
		w.escapes(body.Expression)
		w.expression(body.Expression)
	}
	if w.reach == w.scope.function {
		w.syntax.Closed[node] = true
	}
	w.leave()
	w.current, w.reach = outer, min(reach, w.reach)
}

// reaches notes the use of a name. Of the globals, only fetch and those that do not exist matter to the trace.
func (w *walker) reaches(name string, b *binding) {
	if b != nil {
		w.reach = min(w.reach, b.scope.function)
	} else if name == "fetch" || !builtin.IsGlobal(name) {
		w.reach = 0
	}
}

func (w *walker) class(c *ast.ClassLiteral) {
	w.enter()
	w.declareTarget(c.Name, c, true)
	w.expression(c.SuperClass)
	w.classes = append(w.classes, w.privateNames(c))
	outer, hasConstructor := w.allowed, false
	for _, element := range c.Body {
		switch e := element.(type) {
		case *ast.FieldDefinition:
			w.key(e.Key, e.Computed)
			w.allowed = allowed{superProperty: true, noArguments: true}
			w.escapes(e.Initializer)
			w.expression(e.Initializer)
		case *ast.MethodDefinition:
			w.key(e.Key, e.Computed)
			isConstructor := !e.Static && !e.Computed && staticKey(e.Key) == "constructor"
			if isConstructor && hasConstructor {
				w.failSyntax(w.span(e.Key), "a class cannot have two constructors")
			}
			hasConstructor = hasConstructor || isConstructor
			w.function(e.Body, allowed{superProperty: true, superCall: isConstructor && c.SuperClass != nil})
		case *ast.ClassStaticBlock:
			w.allowed = allowed{superProperty: true, noArguments: true}
			w.callable(e, nil, e.DeclarationList, e.Block)
		}
		w.allowed = outer
	}
	w.classes = w.classes[:len(w.classes)-1]
	w.leave()
}

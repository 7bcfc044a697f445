package source

import (
	"cmp"
	"math"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// program evaluates the module's constants and exports.
func (e *evaluator) program(p *ast.Program, changed []*binding) {
	e.functions = map[*Value]ast.Node{}
	for _, b := range changed {
		if b.value != nil { // read by the fast path
			e.applyChanges(b)
		}
	}
	for _, statement := range p.Body {
		// In order, so that a long chain of constants needs no deep recursion.
		e.declared(statement, func(name string, b *binding) {
			v := e.binding(b)
			if export, ok := statement.(*ast.ExportDeclaration); ok && !export.IsDefault {
				e.export(name, b.nameSpan, v)
			}
		})
	}
	for _, statement := range p.Body {
		if export, ok := statement.(*ast.ExportDeclaration); ok {
			e.exportList(export)
		}
	}
	for _, b := range changed {
		e.binding(b)
	}
	// Through an alias, a change can reach any constant.
	for b := e.top.latest; b != nil && e.forgot; b = b.earlier {
		if b.value != nil {
			b.value.plain = false
		}
	}
	e.computeExports(p)
	e.inHandlers = true
	for _, export := range e.file.Exports.Fields {
		if e.work.nodes > 0 { // else nothing was built, and the file's own size is the bound
			e.checkSize(export.Value, export.KeySpan)
		}
		if function := e.functions[export.Value]; function != nil && export.Value.Returns() == nil {
			export.Value.extra().returns = e.returned(function)
		}
	}
	names := e.file.Code.Names
	for i := range names {
		if b := names[i].binding; b != nil && b.scope == e.top {
			names[i].Value = b.value
		}
	}
}

// declared visits the names that a top-level statement declares.
func (e *evaluator) declared(statement ast.Statement, visit func(string, *binding)) {
	each := func(id *ast.Identifier) { visit(text(id.Name), e.top.lookup(text(id.Name))) }
	var list []*ast.Binding
	switch s := tree.DeclarationOf(statement).(type) {
	case *ast.LexicalDeclaration:
		list = s.List
	case *ast.VariableStatement:
		list = s.List
	case *ast.FunctionDeclaration:
		tree.TargetNames(s.Function.Name, each)
	case *ast.ClassDeclaration:
		tree.TargetNames(s.Class.Name, each)
	}
	for _, b := range list {
		tree.TargetNames(b.Target, each)
	}
}

func (e *evaluator) exportList(export *ast.ExportDeclaration) {
	at := e.span(export)
	switch {
	case export.AssignExpression != nil:
		e.export("default", at, e.evaluate(export.AssignExpression))
	case export.IsDefault:
		e.export("default", at, &Value{Kind: Function, Span: at})
	case export.ExportFromClause != nil && export.ExportFromClause.Alias != "":
		e.export(text(export.ExportFromClause.Alias), at, &Value{Span: at})
	case export.ExportFromClause != nil:
		e.file.Exports.addGap(&Value{Span: at})
	case export.NamedExports != nil:
		for _, specifier := range export.NamedExports.ExportsList {
			local, name := text(specifier.IdentifierName), text(cmp.Or(specifier.Alias, specifier.IdentifierName))
			if export.FromClause != nil {
				e.export(name, at, &Value{Span: at})
			} else if b := e.top.lookup(local); b != nil {
				e.export(name, b.nameSpan, e.binding(b))
			} else {
				e.failSyntax(at, "%s is exported but not declared", Quote(local))
			}
		}
	}
}

func (e *evaluator) returned(function ast.Node) *Value {
	var body *ast.BlockStatement
	switch f := function.(type) {
	case *ast.FunctionLiteral:
		body = f.Body
	case *ast.ArrowFunctionLiteral:
		if concise, ok := f.Body.(*ast.ExpressionBody); ok {
			return e.evaluate(concise.Expression)
		}
		body, _ = f.Body.(*ast.BlockStatement)
	}
	switch exits := e.returns[function]; {
	case len(exits) == 0:
		return &Value{Kind: Undefined, Span: e.span(body)}
	case len(exits) == 1 && exits[0].Argument != nil:
		return e.evaluate(exits[0].Argument)
	}
	return e.unknown(function)
}

// identifier gives the value of a name where it is used.
func (e *evaluator) identifier(id *ast.Identifier) *Value {
	at := e.span(id)
	b := e.bindingAt(at)
	if b == nil {
		switch id.Name {
		case "undefined":
			return &Value{Kind: Undefined, Span: at}
		case "NaN":
			return &Value{Kind: Number, Span: at, Num: math.NaN()}
		case "Infinity":
			return &Value{Kind: Number, Span: at, Num: math.Inf(1)}
		}
		return &Value{Span: at}
	}
	// At the top level, a constant used above its declaration throws.
	if _, hoisted := b.initial.(*ast.FunctionLiteral); at.Start < b.nameSpan.Start && b.value == nil && !hoisted {
		return &Value{Span: at}
	}
	if b.initial == nil && b.value == nil {
		return &Value{Span: at}
	}
	return e.binding(b)
}

func (e *evaluator) bindingAt(at Span) *binding {
	for _, name := range e.file.Code.In(at).Names {
		if name.Role == Bound {
			return name.binding
		}
	}
	return nil
}

func (e *evaluator) binding(b *binding) *Value {
	if b.value != nil {
		return b.value
	}
	if b.initial == nil || b.reassigned || b.evaluating {
		return &Value{Span: b.nameSpan}
	}
	b.evaluating = true
	b.value = e.evaluate(b.initial)
	e.applyChanges(b)
	return b.value
}

func (e *evaluator) applyChanges(b *binding) {
	for _, c := range b.changes {
		if c.escapes {
			e.forgetEscaped(b.value, c.path, c.at)
			continue
		}
		e.forgot = e.forgot || b.value.Is(Object) || b.value.Is(Array)
		e.forget(b.value, c.path, c.at)
	}
}

// forget makes the part of a value that code changes unknown. It edits in place, so that, as in
// JavaScript, every holder of the object sees it.
func (e *evaluator) forget(v *Value, path []string, at Span) {
	switch {
	case !v.Is(Object) && !v.Is(Array):
	case len(path) > 1 && (v.Kind == Array || path[0] == ""):
		e.forgetEscaped(v, nil, at)
	case v.Kind == Array:
		*v = Value{Span: at}
	case path[0] == "":
		v.addGap(&Value{Span: at})
	case len(path) > 1:
		e.forget(v.Get(path[0]), path[1:], at)
	default:
		v.set(Field{Key: path[0], KeySpan: at, End: at.End, Value: &Value{Span: at}})
	}
}

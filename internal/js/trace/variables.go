package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file finds values that go to the wrong variable: one that nothing reads, one that hides another, or one that all calls share.

// mentions gives the offsets at which some code names a variable.
func (t *tracer) mentions(code ast.Node, name string) (offsets []int) {
	names := t.file.Code.In(t.Span(code)).Names
	for i := range names {
		if names[i].Text == name && names[i].Role != source.Property {
			offsets = append(offsets, names[i].Span.Start)
		}
	}
	return offsets
}

// checkDeclared checks a let or a const that has just been given its first value.
func (t *tracer) checkDeclared(b *ast.Binding, v value) {
	id, isName := b.Target.(*ast.Identifier)
	if !isName || t.loading || t.unreachable {
		return
	}
	name := id.Name.String()
	for _, outer := range t.neverSet {
		if outer.name == name && t.scope.parent.lookup(name) == outer && !v.isNullish() {
			outer.site = id
		}
	}
	if c := t.lookup(name); v.isNullish() && v.missing == nil && c.mutable && !t.Reassigned[name] {
		t.neverSet = append(t.neverSet, c)
	}
	switch b.Initializer.(type) {
	case nil:
		t.checkStarted(id)
	case *ast.NewExpression:
		if isForm(v.typ.name()) {
			t.checkUsed(id, true)
		}
	case *ast.TemplateLiteral, *ast.BinaryExpression:
		if v.startsWithURL && !v.raw {
			t.checkUsed(id, false)
		}
	default:
		if v.startsWithURL && v.kind == text && t.Reassigned[name] {
			t.checkUsed(id, true)
		}
	}
}

// checkUsed reports a part of a request that is built in a variable, if code does nothing with that but add to it.
func (t *tracer) checkUsed(id *ast.Identifier, needsAddition bool) {
	run, code, declared := t.run, t.frame.closure.node, tree.Offset(id.Idx)
	t.mistake(flow.NeverUsed, id, "", id.Name.String()).isExcused = func() bool {
		isReported := slices.ContainsFunc(run.events, func(e flow.Event) bool { return e.Kind == flow.URLNotStored })
		if isReported || needsAddition && len(run.additions) == 0 {
			return true
		}
		uses := slices.DeleteFunc(t.mentions(code, id.Name.String()), func(at int) bool { return at == declared })
		return needsAddition && len(uses) == 0 || slices.ContainsFunc(uses, func(at int) bool { return !slices.Contains(run.additions, at) })
	}
}

// checkStarted reports a variable without a first value, if code only ever adds to it.
func (t *tracer) checkStarted(id *ast.Identifier) {
	run, code, declared := t.run, t.frame.closure.node, tree.Offset(id.Idx)
	t.mistake(flow.SumNotStarted, id, "", id.Name.String()).isExcused = func() bool {
		if len(run.additions) == 0 {
			return true
		}
		uses := slices.DeleteFunc(t.mentions(code, id.Name.String()), func(at int) bool { return at <= declared })
		operatorAt := func(at int) string { return strings.TrimSpace(t.file.Text[at+len(id.Name):]) }
		isSet := func(at int) bool { return strings.HasPrefix(strings.TrimLeft(operatorAt(at), "?|"), "=") }
		return len(uses) == 0 || !strings.HasPrefix(operatorAt(uses[0]), "+=") || slices.ContainsFunc(uses, isSet)
	}
}

// noteAddition notes the variable of a statement such as `url += a`, `query.set( a, b )` or `url.searchParams.append( a, b )`.
func (t *tracer) noteAddition(statement ast.Expression) {
	var owner ast.Expression
	switch e := statement.(type) {
	case *ast.AssignExpression:
		if e.Operator == token.PLUS {
			owner = e.Left
		}
	case *ast.CallExpression:
		if method, ok := e.Callee.(*ast.DotExpression); ok && (method.Identifier.Name == "set" || method.Identifier.Name == "append") {
			owner = method.Left
		}
		if query, ok := owner.(*ast.DotExpression); ok && query.Identifier.Name == "searchParams" {
			owner = query.Left
		}
	}
	if id, ok := owner.(*ast.Identifier); ok {
		t.additions = append(t.additions, tree.Offset(id.Idx))
	}
}

// noteRedeclared notes `if( !a ) { let a = … }`, where the block goes on to the code after it.
func (t *tracer) noteRedeclared(s *ast.IfStatement) {
	test, isUnary := s.Test.(*ast.UnaryExpression)
	block, isBlock := s.Consequent.(*ast.BlockStatement)
	if !isUnary || !isBlock || test.Operator != token.NOT || t.unreachable {
		return
	}
	tested, isVariable := test.Operand.(*ast.Identifier)
	if !isVariable || t.Reassigned[tested.Name.String()] {
		return
	}
	for _, statement := range block.List {
		declaration, ok := statement.(*ast.LexicalDeclaration)
		if !ok || !isName(declaration.List[0].Target, tested) {
			continue
		}
		if outer := t.lookup(tested.Name.String()); outer != nil && outer.mutable {
			outer.site = declaration.List[0].Target
		}
	}
}

// checkHidden reports the read of a variable whose value went to another of its name.
func (t *tracer) checkHidden(c *cell) {
	if c.site != nil {
		m := t.mistake(flow.Shadowed, c.site, "", c.name)
		m.Sometimes = m.Sometimes || c.value.from.params != 0 && c.value.raw || c.value.from.reply
	}
}

// checkSharedForm checks set or append on a query that outlives the call.
func (t *tracer) checkSharedForm(c *callSite) {
	r := c.receiver.object
	if r == nil || !r.shared || t.isReadByName("delete") || t.isReadByName("search") || t.isReadByName("has") {
		return
	}
	isOptional := t.conditional && c.arguments[1].from.params&^t.call.required() != 0
	if c.method.name == "append" && t.isSure() || isOptional {
		t.mistake(flow.SharedChanged, c.method.site, "", "")
	}
}

// checkSharedDefaults checks Object.assign( DEFAULTS, payload ), which keeps what one caller gives for the next who leaves it out.
func (t *tracer) checkSharedDefaults(c *callSite) {
	if len(c.arguments) != 2 || c.arguments[1].kind != object || !t.holdsParams(c.arguments[1].object) {
		return
	}
	to := c.arguments[0]
	isConstant := to.typ != nil && to.typ.declared && to.from.setting && !to.from.isGiven()
	isShared := isConstant || to.kind == object && (to.object.shared || to.object.fixed)
	if isShared && slices.ContainsFunc(c.arguments[1].object.list, func(p *cell) bool { return p.value.typ != nil && p.value.typ.optional }) {
		t.mistake(flow.SharedChanged, c.ArgumentList[0], "", "").Sometimes = true
	}
}

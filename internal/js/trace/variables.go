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
func (t *tracer) checkDeclared(b *ast.Binding, v *value) {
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
	if v.isNullish() && v.missing == nil {
		t.unsetVariables++
		if c := t.lookup(name); c.mutable && !t.Reassigned[name] {
			t.neverSet = append(t.neverSet, c)
		}
	} else {
		t.checkUnusedTwin(id, b.Initializer)
	}
	if _, isLiteral := b.Initializer.(*ast.ObjectLiteral); t.frame.tail && t.isSure() && (isLiteral || v.fromAPI != notFromAPI && methodName(b.Initializer) != "") {
		t.built = id
	}
	switch b.Initializer.(type) {
	case nil:
		t.checkStarted(id)
	case *ast.NewExpression:
		if isForm(v.typ.name()) {
			v.typ.variable = id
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

// checkUnusedTwin reports a variable of a try block that nothing reads, and that hides an unset one of its function.
func (t *tracer) checkUnusedTwin(id *ast.Identifier, initializer ast.Expression) {
	if t.frame.closure == nil || initializer == nil || t.unsetVariables == 0 {
		return
	}
	outer := t.scope.parent.lookup(id.Name.String())
	if outer == nil || outer.site != nil || outer.created <= t.frame.exit.created || !outer.mutable || outer.uninitialized || !outer.value.isNullish() {
		return
	}
	declaration := source.Span(t.Span(initializer))
	if t.tries > 0 && !slices.ContainsFunc(t.file.Code.In(t.Span(t.frame.closure.node)).Names, func(n source.Name) bool { return n.Declaration == declaration }) {
		t.mistake(flow.Shadowed, id, "", id.Name.String())
	}
}

// checkUsed reports a part of a request that is built in a variable, if code does nothing with that but add to it.
func (t *tracer) checkUsed(id *ast.Identifier, needsAddition bool) {
	run, code, declared := t.run, t.frame.closure.node, tree.Offset(id.Idx)
	t.mistake(flow.NeverUsed, id, "", id.Name.String()).isExcused = func() bool {
		if run.hasEvent(flow.URLNotStored) || needsAddition && len(run.additions) == 0 {
			return true
		}
		uses := slices.DeleteFunc(t.mentions(code, id.Name.String()), func(at int) bool { return at == declared })
		return needsAddition && len(uses) == 0 || slices.ContainsFunc(uses, func(at int) bool { return !slices.Contains(run.additions, at) })
	}
}

// checkLastBuilt reports what a hook builds last, if it never uses that and has no other effect.
func (t *tracer) checkLastBuilt(hook *closure) {
	if t.built == nil || t.hasEffect || t.hasFetched || t.hookName == flow.ExecuteRequest || t.summary.Sets != 0 || len(t.edits) > 0 || t.urlWork != nil {
		return
	}
	if len(t.exits) == 0 || slices.ContainsFunc(t.exits, func(e exit) bool { return e.ShapesReply || !e.Succeeds() }) {
		return
	}
	declared, name := tree.Offset(t.built.Idx), t.built.Name.String()
	isInHook := hook.node.Idx0() <= t.built.Idx && t.built.Idx < hook.node.Idx1()
	if isInHook && !slices.ContainsFunc(t.mentions(hook.node, name), func(at int) bool { return at != declared }) {
		t.unreachable = false // all paths have left the hook by now
		t.mistake(flow.NeverUsed, t.built, "", name)
	}
}

// checkStarted reports a variable without a first value, if code only ever adds to it.
func (t *tracer) checkStarted(id *ast.Identifier) {
	run, code, declared := t.run, t.frame.closure.node, tree.Offset(id.Idx)
	t.mistake(flow.SumNotStarted, id, "", id.Name.String()).isExcused = func() bool {
		if len(run.additions) == 0 || run.assignsPattern {
			return true
		}
		uses := slices.DeleteFunc(t.mentions(code, id.Name.String()), func(at int) bool { return at <= declared })
		operatorAt := func(at int) string { return t.textAfter(id.Name.String(), at) }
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
		m.Sometimes = m.Sometimes || c.value.from.params != 0 && c.value.raw || c.value.from.is(fromReply)
	}
}

// isShared reports whether a value is an object or an array that outlives the call.
func (v *value) isShared() bool {
	return v.typ != nil && v.typ.isConstant || v.kind == object && (v.object.shared || v.object.fixed)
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

// checkSharedList reports rows that are pushed onto a list which all calls share and return, and which nothing empties.
func (t *tracer) checkSharedList(c *callSite) {
	list := c.receiver.typ
	if !c.receiver.isShared() || list == nil || len(c.ArgumentList) != 1 {
		return
	}
	_, spreads := c.ArgumentList[0].(*ast.SpreadElement)
	if !spreads && t.loops == 0 || !t.isSure() || slices.ContainsFunc([]string{"splice", "shift", "pop", "some", "includes", "find"}, t.isReadByName) {
		return
	}
	run := t.run
	t.mistake(flow.SharedChanged, c.method.site, "", "").isExcused = func() bool {
		return t.setsLength || !slices.Contains(run.returnedShared, list)
	}
}

// noteReturnedShared notes the shared objects that a result is, or holds under a key.
func (t *tracer) noteReturnedShared(result value) {
	if result.isShared() {
		t.returnedShared = append(t.returnedShared, result.typ)
	}
	if result.kind != object {
		return
	}
	for _, c := range result.object.list {
		if c.value.isShared() {
			t.returnedShared = append(t.returnedShared, c.value.typ)
		}
	}
}

// checkFrozen reports a change to an object that Object.freeze has locked.
func (t *tracer) checkFrozen(owner value, site ast.Node) {
	if owner.kind == object && owner.object.locked {
		t.mistake(flow.FrozenChanged, site, "", "")
	}
}

// checkSharedDefaults checks Object.assign( DEFAULTS, payload ), which keeps what one caller gives for the next who leaves it out.
func (t *tracer) checkSharedDefaults(c *callSite) {
	if len(c.arguments) > 1 && c.arguments[1].kind == object {
		t.checkFrozen(c.arguments[0], c.ArgumentList[0])
	}
	if len(c.arguments) != 2 || c.arguments[1].kind != object || !t.holdsParams(c.arguments[1].object) {
		return
	}
	to := c.arguments[0]
	if to.isShared() && (to.kind != object || !to.object.locked) && slices.ContainsFunc(c.arguments[1].object.list, func(p *cell) bool { return p.value.typ != nil && p.value.typ.optional }) {
		t.mistake(flow.SharedChanged, c.ArgumentList[0], "", "").Sometimes = true
	}
}

// textOf gives some code without its comments and its white space.
func (t *tracer) textOf(code ast.Node) string { return t.textIn(t.Span(code)) }

func (t *tracer) textIn(code source.Span) string {
	var words []string
	comments := t.file.Comments
	first, _ := slices.BinarySearchFunc(comments, code.Start, func(comment source.Span, at int) int { return comment.Start - at })
	for _, comment := range comments[first:] {
		if comment.End > code.End {
			break
		}
		words, code.Start = append(words, strings.Fields(t.file.Text[code.Start:comment.Start])...), comment.End
	}
	return strings.Join(append(words, strings.Fields(t.file.Slice(code))...), "")
}

// textAfter gives the code that follows a variable's name, up to the next name.
func (t *tracer) textAfter(name string, at int) string {
	between := source.Span{Start: at + len(name), End: len(t.file.Text)}
	if later := t.file.Code.In(between).Names; len(later) > 0 {
		between.End = later[0].Span.End
	}
	return t.textIn(between)
}

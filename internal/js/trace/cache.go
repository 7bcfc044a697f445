package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file finds caches that cannot work. Each is a Map that starts empty, and that code only calls by its name.

// notCached is the class of what such a Map gives before anything can have been put in it.
const notCached = "not cached"

// cacheUses gives the places where code sets an entry of a cache, and reports whether it ever gets one.
func (t *tracer) cacheUses(variable ast.Expression) (sets []source.Span, isRead, isCache bool) {
	id, isVariable := variable.(*ast.Identifier)
	if !isVariable || t.Reassigned[id.Name.String()] {
		return nil, false, false
	}
	c := t.lookup(id.Name.String())
	if c == nil || c.isParameter || c.value.typ.name() != "Map" {
		return nil, false, false
	}
	made, isNew := c.value.typ.site.(*ast.NewExpression)
	if !isNew || len(made.ArgumentList) > 0 {
		return nil, false, false
	}
	declaration := t.Span(made)
	t.spend(len(t.file.Code.Names) / 16)
	for i := range t.file.Code.Names {
		switch used := &t.file.Code.Names[i]; {
		case used.Declaration != declaration:
			continue
		case used.Member == "set":
			sets = append(sets, used.Span)
		case used.Member == "get", used.Member == "size":
			isRead = true
		case !slices.Contains([]string{"has", "delete", "clear"}, used.Member):
			return nil, false, false
		}
		isCache = true
	}
	return sets, isRead, isCache
}

// checkCacheCall checks get and set, and gives the type of what get returns.
func (t *tracer) checkCacheCall(c *callSite) *valueType {
	member, isDot := c.Callee.(*ast.DotExpression)
	if !isDot {
		return nil
	}
	sets, isRead, isCache := t.cacheUses(member.Left)
	if !isCache {
		return nil
	}
	cache, name := c.receiver.typ, subjectOf(member.Left)
	if c.method.name == "set" {
		cache.isFilled = true
		if !isRead && len(c.ArgumentList) == 2 && itemAt(c.arguments, 1).fromAPI != notFromAPI {
			// Data that has a name of its own may get to the result by that.
			_, isAwaitedHere := c.ArgumentList[1].(*ast.AwaitExpression)
			m := t.mistake(flow.CacheNeverRead, c.method.site, "", name)
			m.Sometimes, m.spoilsAll = m.Sometimes || !isAwaitedHere, isAwaitedHere
		}
		return nil
	}
	if len(sets) == 0 {
		if t.isSure() && t.isReturned(c.CallExpression) { // other code may be ready for a miss, and so still work
			t.mistake(flow.CacheNeverFilled, c.method.site, "", name)
		}
		return nil
	}
	if t.loading || cache.isFilled || t.loops > 0 {
		return nil
	}
	rest := source.Span{Start: t.Span(c.CallExpression).End, End: t.Span(t.frame.closure.node).End}
	if slices.ContainsFunc(sets, func(set source.Span) bool { return !rest.Contains(set) }) {
		return nil
	}
	return t.newType(notCached, c.CallExpression)
}

// isReturned reports whether an expression is all that the current async function's last statement returns.
func (t *tracer) isReturned(e ast.Expression) bool {
	if t.frame.closure == nil || !t.frame.closure.async { // any other may be a lookup that is allowed to miss
		return false
	}
	last := lastReturn(t.frame.closure.body)
	if last == nil {
		return false
	}
	if result, isObject := last.Argument.(*ast.ObjectLiteral); isObject && len(result.Value) == 1 {
		only, isKeyed := result.Value[0].(*ast.PropertyKeyed)
		return isKeyed && only.Value == e
	}
	return last.Argument == e
}

// checkCacheTest reports an if that asks a cache for a key the wrong way round.
func (t *tracer) checkCacheTest(s *ast.IfStatement) {
	test, isNegated := s.Test, false
	if not, ok := test.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		test, isNegated = not.Operand, true
	}
	receiver, method, wanted := methodOf(test)
	if method != "has" {
		return
	}
	sets, _, isCache := t.cacheUses(receiver)
	if !isCache {
		return
	}
	branch := source.Span(t.Span(s.Consequent))
	isOnlyFilledHere := len(sets) > 0 && !slices.ContainsFunc(sets, func(set source.Span) bool { return !branch.Contains(set) })
	if isNegated && t.returnsEntry(s.Consequent, receiver, wanted) || !isNegated && isOnlyFilledHere {
		t.mistake(flow.CacheTestInverted, s.Test, "", subjectOf(receiver))
	}
}

// returnsEntry reports whether a branch starts with `return cache.get( wanted )`.
func (t *tracer) returnsEntry(branch ast.Statement, cache, wanted ast.Expression) bool {
	if block, ok := branch.(*ast.BlockStatement); ok && len(block.List) > 0 {
		branch = block.List[0]
	}
	exit, returns := branch.(*ast.ReturnStatement)
	if !returns {
		return false
	}
	receiver, method, read := methodOf(exit.Argument)
	return method == "get" && subjectOf(receiver) == subjectOf(cache) && t.textOf(read) == t.textOf(wanted)
}

// returnsUnsetEntry reports whether the current function ends by returning an entry of a Map in which no code sets one.
func (t *tracer) returnsUnsetEntry(cache *valueType) bool {
	made, isNew := cache.site.(*ast.NewExpression)
	if !isNew || len(made.ArgumentList) > 0 || t.frame.closure == nil {
		return false
	}
	last := lastReturn(t.frame.closure.body)
	if last == nil {
		return false
	}
	t.spend(len(t.file.Code.Names) / 16)
	getsEntry := slices.ContainsFunc(t.file.Code.In(t.Span(last)).Names, t.callsOn(cache, "get"))
	return getsEntry && !slices.ContainsFunc(t.file.Code.Names, t.callsOn(cache, "set"))
}

// checkReturnedCache checks `return cache.set( … )`, which gives the Map, in a function that otherwise gives an entry.
func (t *tracer) checkReturnedCache(c *callSite) (flaws origin) {
	if !t.isReturned(c.CallExpression) || c.receiver.typ.site == nil {
		return flaws
	}
	if slices.ContainsFunc(t.file.Code.In(t.Span(t.frame.closure.body)).Names, t.callsOn(c.receiver.typ, "get")) {
		_, flaws = t.flaw(flow.EmptyInJSON, c.CallExpression, "Map", "set")
	}
	return flaws
}

// callsOn gives a test for a use of the variable that was declared with a Map, with one of its methods.
func (t *tracer) callsOn(cache *valueType, method string) func(source.Name) bool {
	declaration := t.Span(cache.site)
	return func(used source.Name) bool { return used.Declaration == declaration && used.Member == method }
}

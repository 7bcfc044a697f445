package trace

import (
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// checkCacheTest reports an if that asks a Map for a key the wrong way round.
func (t *tracer) checkCacheTest(s *ast.IfStatement) {
	test, isNegated := s.Test, false
	if not, ok := test.(*ast.UnaryExpression); ok && not.Operator == token.NOT {
		test, isNegated = not.Operand, true
	}
	receiver, method, wanted := methodOf(test)
	cache, isVariable := receiver.(*ast.Identifier)
	if method != "has" || !isVariable {
		return
	}
	name := cache.Name.String()
	if variable := t.lookup(name); variable == nil || variable.value.typ.name() != "Map" {
		return
	}
	if isNegated && t.returnsEntry(s.Consequent, cache, wanted) || !isNegated && t.isOnlyFilledIn(s.Consequent, name) {
		t.mistake(flow.CacheTestInverted, s.Test, "", name)
	}
}

// returnsEntry reports whether a branch starts with `return cache.get( wanted )`.
func (t *tracer) returnsEntry(branch ast.Statement, cache *ast.Identifier, wanted ast.Expression) bool {
	if block, ok := branch.(*ast.BlockStatement); ok && len(block.List) > 0 {
		branch = block.List[0]
	}
	exit, returns := branch.(*ast.ReturnStatement)
	if !returns {
		return false
	}
	receiver, method, read := methodOf(exit.Argument)
	return method == "get" && isName(receiver, cache) && t.textOf(read) == t.textOf(wanted)
}

// isOnlyFilledIn reports whether a Map starts empty, a branch sets an entry, and all other code only looks entries up.
func (t *tracer) isOnlyFilledIn(branch ast.Statement, name string) bool {
	inside := t.Span(branch)
	if !strings.Contains(t.file.Slice(inside), name+".set(") {
		return false
	}
	for _, used := range t.file.Code.Names {
		if used.Text != name {
			continue
		}
		isInside := inside.Start <= used.Span.Start && used.Span.End <= inside.End
		if t.file.Slice(used.Declaration) != "new Map()" || !isInside && used.Member != "has" && used.Member != "get" {
			return false
		}
	}
	return true
}

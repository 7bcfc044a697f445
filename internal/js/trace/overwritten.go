package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file finds values that are replaced before any code can read them.

// entrySetBy splits the statement `owner.set( 'key', value )`.
func entrySetBy(s ast.Statement) (owner ast.Expression, key *ast.StringLiteral, value ast.Expression) {
	statement, ok := s.(*ast.ExpressionStatement)
	if !ok || methodName(statement.Expression) != "set" {
		return nil, nil, nil
	}
	call := statement.Expression.(*ast.CallExpression)
	if len(call.ArgumentList) != 2 {
		return nil, nil, nil
	}
	key, _ = call.ArgumentList[0].(*ast.StringLiteral)
	return call.Callee.(*ast.DotExpression).Left, key, call.ArgumentList[1]
}

// checkSetTwice checks a statement against the calls of set that stand right above it.
func (t *tracer) checkSetTwice(above []ast.Statement, s ast.Statement) {
	const mostStatements = 32
	owner, key, value := entrySetBy(s)
	if key == nil {
		return
	}
	variable, _, _ := strings.Cut(subjectOf(owner), ".")
	for _, earlier := range slices.Backward(above[max(0, len(above)-mostStatements):]) {
		if variable == "" || t.mayReadEntries(value, variable) {
			return
		}
		earlierOwner, earlierKey, earlierValue := entrySetBy(earlier)
		if earlierKey == nil {
			return
		}
		if value = earlierValue; earlierKey.Value == key.Value && subjectOf(earlierOwner) == subjectOf(owner) {
			m := t.mistake(flow.Overwritten, key, "", key.Value.String())
			m.Sometimes = m.Sometimes || tree.IsData(earlierValue)
			return
		}
	}
}

// mayReadEntries reports whether some code names a variable, or what could be another way to its entries.
func (t *tracer) mayReadEntries(code ast.Node, variable string) bool {
	return slices.ContainsFunc(t.file.Code.In(t.Span(code)).Names, func(name source.Name) bool {
		if name.Role == source.Property {
			return name.Called && name.Text == "get"
		}
		c := t.lookup(name.Text)
		return name.Text == variable || c != nil && (c.value.kind == function || isForm(c.value.typ.name()) || c.value.typ.name() == "Map")
	})
}

// checkRepeatedKey checks a key of an object literal in a hook. The reader reports those of the module's data.
func (t *tracer) checkRepeatedKey(literal *ast.ObjectLiteral, made *record, k *key) {
	if earlier := made.find(k.name); !t.loading && isWrittenIn(literal, earlier) && earlier.value.from.params != 0 && earlier.site != k.site {
		t.mistake(flow.Overwritten, k.site, "", k.name)
	}
}

func isWrittenIn(literal ast.Node, field *cell) bool {
	return field != nil && field.site != nil && literal.Idx0() <= field.site.Idx0() && field.site.Idx0() < literal.Idx1()
}

// checkLateSpread reports a part of a request that is written above a spread which always has its own.
func (t *tracer) checkLateSpread(literal *ast.ObjectLiteral, made *record, spread value) {
	if spread.kind != object || len(made.list) == 0 {
		return
	}
	var keys []string
	switch r := spread.object; {
	case r.role == flow.Struct, r.role == flow.Payload && !t.holdsParams(r):
		keys = []string{"url", "headers", "body"}
	case t.hookName == flow.TopLevel && t.depth == 0: // in a function, what stands above a spread is a default
		keys = []string{"root", "tools", "path", "parameters"}
	}
	for _, name := range keys {
		written, replacement := made.find(name), spread.own(name)
		if isWrittenIn(literal, written) && replacement != written.value && (replacement.raw || replacement.kind >= text) && !written.value.isEmptyList() {
			t.mistake(flow.SpreadOverwrites, written.site, "", name)
		}
	}
}

// checkSequence reports `( a, b )` where a is only a variable or a property, whose value the comma drops.
func (t *tracer) checkSequence(e *ast.SequenceExpression) {
	switch first := e.Sequence[0].(type) {
	case *ast.Identifier, *ast.DotExpression:
		if isOnlyValue(e.Sequence[len(e.Sequence)-1]) {
			t.mistake(flow.DroppedByComma, first, "", "")
		}
	}
}

// checkFinally reports a finally that ends in a return, after a block that has returned something that it lacks.
func (t *tracer) checkFinally(s *ast.TryStatement) {
	last, result := lastReturn(s.Finally), lastReturn(s.Body)
	if last == nil || result == nil || result.Argument == nil {
		return
	}
	isLost := func(name source.Name) bool {
		return name.Role != source.Property && len(t.mentions(last, name.Text)) == 0
	}
	if last.Argument == nil || slices.ContainsFunc(t.file.Code.In(t.Span(result.Argument)).Names, isLost) {
		t.found = append(t.found, t.mistake(flow.ReturnInFinally, last, "", "")) // it holds though the trace then gives up
	}
}

// checkLateDefaults reports a constant object that is spread over a value which every caller gives.
func (t *tracer) checkLateDefaults(made *record, spread value, site ast.Node) {
	if t.loading || len(made.list) == 0 || !spread.isShared() || !t.isSure() || t.hasFetched {
		return
	}
	defaults := t.openConstant(spread)
	for _, c := range made.list {
		if replacement := defaults.own(c.name); replacement.kind > absent && originOf(c.value).params&t.call.required() != 0 {
			run, params := t.run, originOf(c.value).params
			t.mistake(flow.SpreadOverwrites, site, "", c.name).isExcused = func() bool {
				return (run.sentParams|run.testedParams)&params != 0 || run.hookName == flow.PostRequest
			}
			return
		}
	}
}

// originOf is readAll without its effects, for a value and its fields.
func originOf(v value) origin {
	from := v.from
	if v.kind == object {
		for _, c := range v.object.list {
			from = from.with(c.value.from)
		}
	}
	return from
}

package trace

import (
	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file follows loops.

func (t *tracer) loop(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.WhileStatement:
		t.while(s.Test, s.Body, nil)
	case *ast.DoWhileStatement:
		t.round(s.Body)
		t.while(s.Test, s.Body, nil)
	case *ast.ForStatement:
		t.checkBound(s)
		if t.unrollCounted(s) {
			return
		}
		switch initializer := s.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			t.expression(initializer.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			t.bindings(initializer.List, false)
		case *ast.ForLoopInitializerLexicalDecl:
			t.statements([]ast.Statement{&initializer.LexicalDeclaration})
		}
		t.while(s.Test, s.Body, s.Update)
	case *ast.ForInStatement:
		owner := t.expression(s.Source)
		if keys, known := t.keysOf(owner); known {
			key := t.keyType(s, owner)
			t.unroll(keys, func(item value) {
				item.typ = key
				t.roundWith(s.Into, item, s.Body)
			})
			return
		}
		t.forEach(s.Into, value{typ: t.keyType(s, owner), from: t.readAll(owner)}, s.Body)
	case *ast.ForOfStatement:
		list, outer := t.expression(s.Source), t.place
		if items, known := t.itemsOf(list); known {
			t.unroll(items, func(item value) {
				if s.Await {
					item = t.settle(item)
				}
				t.roundWith(s.Into, item, s.Body)
			})
			if now, known := t.itemsOf(list); t.unreachable || known && len(now) == len(items) {
				return
			} // else the loop may have added to its own list
		}
		t.skipIfEmpty(&list)
		item := value{typ: t.checkLoop(s, list)}
		item.from = t.iterate(list)
		if t.dataKindOf(&list) == parsedJSON {
			item.fromAPI = parsedJSON
		}
		t.forEach(s.Into, item, s.Body)
		if len(t.frame.target.exit.paths) == 0 { // no break leaves items in it
			t.exhaust(list)
		}
		t.place = outer
	}
}

func (t *tracer) while(test ast.Expression, body ast.Statement, update ast.Expression) {
	outer, canEnd := t.place, false
	t.repeat(func() {
		condition := exactBool(true)
		if test != nil {
			condition = t.loopTest(test)
		}
		t.either(condition, func() value {
			if update != nil && isBelowLength(test) && condition.from.params&^t.call.required() == 0 {
				t.place = outer // as in [tracer.forEachItem]
			}
			t.round(body)
			return t.expression(update)
		}, func() value {
			canEnd = true
			t.endPath(&t.frame.target.exit, value{})
			return value{}
		})
	})
	if canEnd {
		t.endPath(&t.frame.target.exit, value{}) // with what the last round has changed
	}
	t.unreachable = true // only the test or a break leads out
}

func (t *tracer) forEach(into ast.ForInto, item value, body ast.Statement) {
	item.from = item.from.derived()
	t.forEachItem(item.from, func() { t.roundWith(into, t.oneOf(item), body) })
}

func (t *tracer) roundWith(into ast.ForInto, item value, body ast.Statement) {
	if t.unreachable {
		return
	}
	t.enter()
	switch into := into.(type) {
	case *ast.ForIntoVar:
		t.assign(into.Binding.Target, item, false)
	case *ast.ForDeclaration:
		t.declareBindings(into.Target, into.IsConst)
		t.assign(into.Target, item, true)
	case *ast.ForIntoExpression:
		t.assign(into.Expression, item, false)
	}
	t.round(body)
	t.leave()
}

// forEachItem follows code that runs for each item of a list. A tool that works only while a reply's
// list is empty does not work, so that code counts as sure. A list of the caller's may be left out.
func (t *tracer) forEachItem(from origin, round func()) {
	outer := t.place
	if from.params&^t.call.required() != 0 {
		t.place = place{uncertain: true, conditional: true}
	}
	t.repeat(round)
	t.place = outer
}

// skipIfEmpty notes that no usual call gets to the code for the items of an empty list.
func (t *tracer) skipIfEmpty(list *value) {
	if list.isEmptyList() {
		t.place = place{uncertain: true, conditional: true}
	}
}

func (t *tracer) round(body ast.Statement) {
	loop, next := t.frame.target, t.fork()
	loop.next = &next
	t.statement(body, nil)
	t.merge(&next, value{})
}

// loopTest follows a loop's test. If its limit is undefined, the loop never runs.
func (t *tracer) loopTest(test ast.Expression) value {
	t.comparedWithUndefined = nil
	condition := t.test(test)
	if test != t.comparedWithUndefined {
		condition.from.sources &^= fromSetting // a limit on the rounds does not switch the loop off
		return condition
	}
	// It is a mistake if the loop holds all of a tool's requests. Any other, such as one of retries, may be meant not to run.
	run := t.run
	t.mistake(flow.LimitUndefined, test, "", "").isExcused = func() bool {
		return run.hookName != flow.ExecuteRequest || run.fetchCount > 0 || run.handsOnURL
	}
	return exactBool(false)
}

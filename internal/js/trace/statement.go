package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/tree"
)

// target is a statement that break or continue can lead out of.
type target struct {
	parent         *target
	labels         []string
	isBlock        bool // only its label leads out of it
	exit           mergePoint
	next           *mergePoint // of a loop
	someLeftBefore bool
}

func (t *tracer) enter() { t.scope = t.newScope(t.scope) }
func (t *tracer) leave() { t.scope = t.scope.parent }

func (t *tracer) declare(name string, mutable bool) *cell {
	c := t.scope.find(name)
	if c == nil {
		c = t.unknownCell(name, mutable)
		t.scope.add(c, &t.arena)
	}
	return c
}

func (t *tracer) declareAll(target ast.Expression) {
	tree.TargetNames(target, func(id *ast.Identifier) { t.declare(id.Name.String(), true) })
}

func (t *tracer) declareVars(declarations []*ast.VariableDeclaration) {
	for _, declaration := range declarations {
		for _, b := range declaration.List {
			t.declareAll(b.Target)
		}
	}
}

func (t *tracer) hoist(list []ast.Statement) {
	for _, statement := range list {
		switch s := tree.DeclarationOf(statement).(type) {
		case *ast.LexicalDeclaration:
			for _, b := range s.List {
				t.declareBindings(b.Target, s.Token == token.CONST)
			}
		case *ast.FunctionDeclaration:
			if s.Function.Name != nil {
				t.declare(s.Function.Name.Name.String(), false).value = t.function(s.Function)
			}
		case *ast.ClassDeclaration:
			if s.Class.Name != nil {
				t.declare(s.Class.Name.Name.String(), false).uninitialized = true
			}
		case *ast.ImportDeclaration:
			tree.ImportedNames(s, func(name string) { t.declare(name, false) })
		}
	}
}

func (t *tracer) statements(list []ast.Statement) {
	t.hoist(list)
	t.sequence(list)
}

func (t *tracer) sequence(list []ast.Statement) {
	for i, s := range list {
		switch s := s.(type) {
		case *ast.ExpressionStatement:
			t.checkSetTwice(list[:i], s)
		case *ast.ReturnStatement:
			if i+1 < len(list) {
				t.checkBareReturn(s, list[i+1])
			}
		}
		t.statement(s, nil)
	}
}

func (t *tracer) block(b *ast.BlockStatement) {
	t.enter()
	t.statements(b.List)
	t.leave()
}

func (t *tracer) statement(statement ast.Statement, labels []string) {
	if t.unreachable || statement == nil {
		return
	}
	t.spend(1)
	switch s := tree.DeclarationOf(statement).(type) {
	case *ast.BlockStatement:
		t.block(s)
	case *ast.ExpressionStatement:
		t.checkedStatement(s.Expression)
	case *ast.LexicalDeclaration:
		t.bindings(s.List, true)
	case *ast.VariableStatement:
		t.bindings(s.List, false)
	case *ast.ClassDeclaration:
		if class := t.class(s.Class); s.Class.Name != nil {
			t.assign(s.Class.Name, class, true)
		}
	case *ast.ExportDeclaration:
		t.expression(s.AssignExpression)
	case *ast.ReturnStatement:
		t.returns(s.Argument, s)
	case *ast.ThrowStatement:
		t.noteThrow(s)
		t.escape(t.expression(s.Argument))
		t.handsOnURL = t.handsOnURL || t.urlWork != nil // it may have been made to be tested
		t.unreachable = true
	case *ast.IfStatement:
		t.ifStatement(s)
	case *ast.TryStatement:
		t.try(s)
	case *ast.BranchStatement:
		t.jump(s)
	case *ast.LabelledStatement:
		labels = append(labels, s.Label.Name.String())
		t.breakable(&target{labels: labels, isBlock: true}, func() { t.statement(s.Statement, labels) })
	case *ast.SwitchStatement:
		t.breakable(&target{}, func() { t.cases(s) })
	case *ast.WhileStatement, *ast.DoWhileStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		t.breakable(&target{labels: labels}, func() { t.loop(s) })
	}
}

func (t *tracer) ifStatement(s *ast.IfStatement) {
	t.checkCondition(s.Test, s.Consequent)
	mistakes := len(t.mistakes)
	t.checkCacheTest(s)
	t.testedResult = nil
	condition := t.test(s.Test)
	t.checkGuard(s, mistakes)
	t.checkDecidedByNothing(s.Test, condition, s.Consequent)
	fails := false
	t.either(condition, func() value {
		side := t.beginSide()
		t.statement(s.Consequent, nil)
		fails = t.endSide(side).fails
		if t.jumps == side.jumps {
			t.noteRedeclared(s)
		}
		return value{}
	}, func() value { t.statement(s.Alternate, nil); return value{} })
	if fails {
		t.checkFailsOnSuccess(s, condition)
		t.checkListAsCondition(s, condition)
	}
}

func (t *tracer) bindings(list []*ast.Binding, lexical bool) {
	for _, b := range list {
		if t.deferLiteral(b, lexical) {
			continue
		}
		v := value{kind: undefined}
		if b.Initializer != nil {
			v = t.expression(b.Initializer)
		}
		if b.Initializer != nil || lexical {
			t.assign(b.Target, v, lexical)
		}
		if lexical {
			t.checkDeclared(b, &v)
		}
	}
}

func (t *tracer) breakable(to *target, follow func()) {
	f := t.frame
	to.parent, to.exit, to.someLeftBefore = f.target, t.fork(), f.someLeft
	f.target = to
	returned := f.returned
	t.enter()
	follow()
	t.leave()
	f.target = to.parent
	f.someLeft = to.someLeftBefore || f.returned > returned
	t.merge(&to.exit, value{})
}

func (t *tracer) jump(s *ast.BranchStatement) {
	for to := t.frame.target; to != nil; to = to.parent {
		if s.Label == nil && to.isBlock || s.Label != nil && !slices.Contains(to.labels, s.Label.Name.String()) {
			continue
		}
		j := &to.exit
		if s.Token == token.CONTINUE {
			j = to.next
		}
		if j != nil {
			t.jumps++
			t.frame.someLeft = true
			t.endPath(j, value{})
			return
		}
	}
	panic(giveUp{})
}

func (t *tracer) cases(s *ast.SwitchStatement) {
	subject := t.test(s.Discriminant)
	for _, c := range s.Body {
		t.hoist(c.Consequent)
	}
	matches, taken := make([]value, len(s.Body)), -1
	canMiss, canMatch, byDefault := true, false, -1
	for i, c := range s.Body {
		if c.Test != nil {
			matches[i] = equals(subject, t.test(c.Test), true)
			canMatch = canMatch || !matches[i].isFalsy()
		} else {
			byDefault = i
		}
		if truth, _ := matches[i].truth(); truth && canMiss {
			taken, canMiss = i, false
		}
	}
	if !canMatch {
		taken = byDefault
	}
	start := t.fork()
	entry := start
	t.unreachable = true // no case lies above the first
	for i, c := range s.Body {
		t.checkFallThrough(&subject, s.Body[max(i-1, 0)], c)
		// A case is entered from the one above it, or directly.
		t.endPath(&entry, value{})
		t.undo(start.mark)
		t.unreachable = matches[i].isFalsy() || c.Test == nil && !canMiss
		t.merge(&entry, value{})
		entry = start
		if i == taken {
			t.sequence(c.Consequent)
		} else {
			t.branch(subject.from, func() value { t.sequence(c.Consequent); return value{} })
		}
	}
	if canMiss && byDefault < 0 {
		t.endPath(&t.frame.target.exit, value{})
		t.undo(start.mark)
	}
}

func (t *tracer) try(s *ast.TryStatement) {
	start := t.fork()
	if s.Catch == nil {
		t.block(s.Body)
	} else {
		t.tryAndCatch(s)
	}
	if s.Finally == nil {
		return
	}
	unreachable, jumps, undoLog := t.unreachable, t.jumps, len(t.undoLog)
	t.unreachable = false
	if !t.threw && !t.loading {
		t.checkFinally(s)
	}
	t.block(s.Finally)
	// The paths that left the try block early have not seen what this block does.
	isOutlived := func(w write) bool {
		return w.cell.isField && !w.cell.volatile && w.cell.created <= start.created && w.cell.created > t.firstCell
	}
	if t.jumps > jumps || slices.ContainsFunc(t.undoLog[undoLog:], isOutlived) {
		panic(giveUp{})
	}
	for _, w := range t.undoLog[undoLog:] {
		w.cell.volatile = w.cell.volatile || !w.cell.isField && w.cell.created <= start.created
	}
	t.unreachable = t.unreachable || unreachable
}

func (t *tracer) tryAndCatch(s *ast.TryStatement) {
	j, tried, thrown := t.fork(), len(t.tried), len(t.thrown)
	t.tries++
	block := t.beginSide()
	t.block(s.Body)
	block = t.endSide(block)
	t.tries--
	t.endPath(&j, value{})
	t.undo(j.mark)
	// The block may have stopped anywhere.
	t.spend(len(t.tried) - tried)
	for _, w := range t.tried[tried:] {
		if w.cell.created <= j.created {
			t.write(w.cell, t.join(w.cell.value, w.value))
		}
	}
	t.release()

	caught, jumps, outer, someLeft := len(t.thrown), t.jumps, t.place, t.frame.someLeft
	t.place = place{uncertain: true, conditional: true}
	t.enter()
	t.declareAll(s.Catch.Parameter)
	catch := t.beginSide()
	t.block(s.Catch.Body)
	t.weighCatch(block, t.endSide(catch))
	t.leave()
	t.place = outer
	if t.jumps > jumps || !t.unreachable && !t.hasFailed() {
		t.recovers(t.thrown[thrown:caught])
	}
	t.frame.someLeft = someLeft // a return from a catch block is no usual way out
	t.merge(&j, value{})
}

func (t *tracer) recovers(throws []throw) {
	for i := range throws {
		throws[i].Always, throws[i].Caught = false, true
	}
}

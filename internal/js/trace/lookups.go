package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file finds the reads of a list or a table that can only give undefined, and the methods of lists that are taken for others.

// checkIndex checks list[ -1 ] and list[ list.length ].
func (t *tracer) checkIndex(e *ast.BracketExpression, owner *value) {
	if !owner.typ.isList() && !t.isAPIData(owner) {
		return
	}
	n, isNumber := integerOf(e.Member)
	if n > 0 && methodName(e.Left) == "split" {
		t.noteInputWork(owner.from)
	}
	if isNumber && n < 0 && owner.typ.isList() || t.isLengthOf(e.Member, e.Left) {
		t.mistake(flow.PastTheEnd, e.Member, "", "")
	} else if isNumber && n == -1 {
		m := t.mistake(flow.PastTheEnd, e.Member, "", "")
		m.Sometimes = m.Sometimes || !t.isUsedAsList(e.Left) // an object may have that key
	}
}

// isUsedAsList reports whether code anywhere reads the length or a method of an array from a variable or a property of that name.
func (t *tracer) isUsedAsList(e ast.Expression) bool {
	path := subjectOf(e)
	name := path[strings.LastIndex(path, ".")+1:]
	t.spend(len(t.file.Code.Names) / 16)
	return slices.ContainsFunc(t.file.Code.Names, func(n source.Name) bool { return n.Text == name && n.Member != "" && !builtin.Lacks("Array", n.Member) })
}

func (t *tracer) isLengthOf(e, list ast.Expression) bool {
	length, ok := e.(*ast.DotExpression)
	return ok && length.Identifier.Name == "length" && t.textOf(length.Left) == t.textOf(list)
}

// checkBound reports a loop that never starts, or that counts up to a list's length itself, and takes the item there before it tests anything.
func (t *tracer) checkBound(s *ast.ForStatement) {
	test, compares := s.Test.(*ast.BinaryExpression)
	if !compares {
		return
	}
	counter, isCounted := test.Left.(*ast.Identifier)
	if !isCounted {
		return
	}
	length, isMember := test.Right.(*ast.DotExpression)
	isLength := isMember && length.Identifier.Name == "length"
	isAbove := test.Operator == token.GREATER || test.Operator == token.GREATER_OR_EQUAL
	countsAway := isAbove && increments(s.Update, counter) && (isLength || t.writtenNumber(test.Right) > 1) // `page > 0` is for a loop that a break ends
	if countsAway || test.Operator == token.GREATER && isLength && startsAtZero(s, counter) {
		t.mistake(flow.LoopNeverRuns, test, "", "")
	}
	if !isLength || test.Operator != token.LESS_OR_EQUAL || !increments(s.Update, counter) {
		return
	}
	first := s.Body
	if block, ok := first.(*ast.BlockStatement); ok && len(block.List) > 0 {
		first = block.List[0]
	}
	_, after, takesItem := strings.Cut(t.textOf(first), t.textOf(length.Left)+"["+counter.Name.String()+"]")
	isTested := strings.ContainsAny(t.textOf(s.Body), "?|&") || strings.Contains(t.textOf(s.Body), "if(")
	if takesItem && !isTested && !strings.HasPrefix(after, "=") {
		t.mistake(flow.PastTheEnd, test, "", "")
	}
}

// isOwnList reports whether a value is an array that the current function has made, so that the code is not for any data.
func (t *tracer) isOwnList(v value) bool {
	typ := v.typ
	if typ.name() != "Array" && (typ.name() != listLike || v.fromAPI == notFromAPI) || t.loading {
		return false
	}
	_, isResult := typ.site.(*ast.CallExpression)
	if !isResult || typ.isEntry {
		return typ.isEntry
	}
	function, at := t.Span(t.frame.closure.node), t.Span(typ.site)
	return function.Start <= at.Start && at.End <= function.End
}

// lacksAsList is readsLacking for such an array.
func (t *tracer) lacksAsList(owner *value, k *key) bool {
	return k.known && owner.typ.isList() && builtin.Lacks("Array", k.name) && t.isOwnList(*owner)
}

// notInTable is the class of what a constant table gives for a key that it may lack.
const notInTable = "not in table"

// lookUp gives that class if a table lacks a fixed key, or one of the values of an enum.
func (t *tracer) lookUp(owner value, k key) *valueType {
	table, wanted := owner.typ.data, []string{k.name}
	if !k.known {
		if k.of == nil || k.of.choices == "" || strings.Contains(k.of.choices, "{{") {
			return nil
		}
		wanted = strings.Split(k.of.choices, ",")
	}
	t.spend(len(wanted))
	lacked := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool {
		return !table.Lacks(name) || !table.Lacks(strings.TrimSpace(name)) || builtin.IsInherited(name)
	})
	if len(lacked) == 0 || owner.typ.indexed {
		return nil
	}
	entry := t.newType(notInTable, k.site)
	entry.table = owner.typ
	entry.method, entry.optional = lacked[0], len(lacked) < len(wanted)
	return entry
}

// checkCallback checks a callback whose only expression gives something other than its method needs.
func (t *tracer) checkCallback(c *callSite) {
	if len(c.arguments) == 0 || c.arguments[0].kind != function {
		return
	}
	f := c.arguments[0].object.closure
	result := onlyResult(f)
	stored, assigns := result.(*ast.AssignExpression)
	switch c.method.name {
	case "filter", "find", "findIndex", "findLast":
		if assigns && stored.Operator == token.ASSIGN {
			t.mistake(flow.AssignedInCondition, stored, "", "")
		}
	case "reduce":
		total, isName := firstParameter(f).(*ast.Identifier)
		if isName {
			t.checkAccumulator(lastResult(f), total, len(c.ArgumentList) == 2 && tree.IsData(c.ArgumentList[1]))
		}
	}
}

// checkAccumulator checks what a callback of reduce returns. A total that does not start as data may have a push of its own.
func (t *tracer) checkAccumulator(result ast.Expression, total *ast.Identifier, startsAsData bool) {
	name := total.Name.String()
	switch e := result.(type) {
	case *ast.AssignExpression:
		if setsEntryOf(e, total) {
			t.mistake(flow.CollectionReplaced, e, "", name)
		}
	case *ast.CallExpression:
		if list, method, _ := methodOf(e); method == "push" && len(t.mentions(list, name)) > 0 && startsAsData {
			t.mistake(flow.CollectionReplaced, e, "", name)
		}
	case *ast.ObjectLiteral:
		if len(e.Value) != 2 {
			return
		}
		spread, spreads := e.Value[0].(*ast.SpreadElement)
		added, isKeyed := e.Value[1].(*ast.PropertyKeyed)
		if !spreads || !isKeyed || added.Computed || !isName(spread.Expression, total) || len(t.mentions(added.Value, name)) > 0 {
			return
		}
		if key, ok := added.Key.(*ast.StringLiteral); ok && len(t.mentions(added.Value, key.Value.String())) > 0 {
			t.mistake(flow.KeyNotComputed, key, "", key.Value.String())
		}
	}
}

// lastResult gives what a function returns at its end.
func lastResult(c *closure) ast.Expression {
	if last := lastReturn(c.body); last != nil {
		return last.Argument
	}
	return onlyResult(c)
}

// lastReturn gives the last statement of a block, if that is a return.
func lastReturn(body ast.Node) *ast.ReturnStatement {
	block, isBlock := body.(*ast.BlockStatement)
	if !isBlock || len(block.List) == 0 {
		return nil
	}
	last, _ := block.List[len(block.List)-1].(*ast.ReturnStatement)
	return last
}

func pushesTo(e ast.Expression, list *ast.Identifier) bool {
	receiver, name, _ := methodOf(e)
	return name == "push" && isName(receiver, list)
}

func setsEntryOf(e *ast.AssignExpression, owner *ast.Identifier) bool {
	entry, ok := e.Left.(*ast.BracketExpression)
	if !ok || !isName(entry.Left, owner) || e.Operator != token.ASSIGN {
		return false
	}
	_, isName := e.Right.(*ast.Identifier)
	_, isMember := e.Right.(*ast.DotExpression)
	return isName || isMember // anything else may be the next level of a nested object
}

// isOnlyForResult reports whether a call of an array's method does nothing but make another array.
func isOnlyForResult(method string, arguments []ast.Expression) bool {
	if method == "slice" || method == "toSorted" {
		return true
	}
	if method != "map" && method != "filter" || len(arguments) != 1 {
		return false
	}
	arrow, ok := arguments[0].(*ast.ArrowFunctionLiteral)
	if !ok {
		return false
	}
	switch result := onlyResult(&closure{body: arrow.Body}).(type) {
	case *ast.ObjectLiteral, *ast.DotExpression:
		return true
	case *ast.BinaryExpression:
		return !tree.IsLogical(result.Operator)
	}
	return false
}

// unlessAdded excuses a mistake with what a table lacks, if code may add to the table or is ready for gaps in it.
func (m *mistake) unlessAdded(entry *valueType) {
	m.Sometimes = m.Sometimes || entry.optional
	m.isExcused = func() bool { return entry.table.data == nil || entry.table.indexed || entry.table.tested }
}

// checkInTable checks a value that code computes with, or reads a property of.
func (t *tracer) checkInTable(v *value) {
	if v.typ.name() == notInTable && t.isSure() {
		t.mistake(flow.NotInTable, v.typ.site, "", v.typ.method).unlessAdded(v.typ)
	}
}

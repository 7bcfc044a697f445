package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file has the arrays whose items are known one by one, such as a table of tools, the steps of a
// pipeline, or a wrapper's arguments. The items lie in a cell, so that paths which differ in them forget them.

// The most items that are followed one by one, while the module loads and in a hook.
const (
	maxItems       = 512
	maxItemsInHook = 16
)

func (t *tracer) newList(items []value) value {
	list := t.newRecord("Array")
	list.open, list.items = true, t.newCell("", t.snapshot(items), false)
	list.items.isField = true
	return objectValue(list)
}

// snapshot holds items, which never change in it.
func (t *tracer) snapshot(items []value) value {
	t.spend(len(items))
	for _, item := range items {
		t.keep(item)
	}
	r := t.newRecord("Array")
	r.values = items
	return objectValue(r)
}

// listOf is newList for items that count as read, as whatever is taken from the list may come of any of them.
func (t *tracer) listOf(items []value) value {
	list := t.newList(items)
	list.object.inner = t.readEach(items)
	return list
}

// itemsOf gives the items of an array, if they are known and few enough to be followed.
func (t *tracer) itemsOf(v value) (items []value, known bool) {
	r := v.object
	if v.kind != object || r.items == nil || r.items.value.kind != object || r.escaped || r.shared {
		return nil, false
	}
	if r.items.created < t.deferredFrom && !r.fixed {
		return nil, false // it may change before the callback runs
	}
	items = r.items.value.object.values
	if t.loading {
		return items, len(items) <= maxItems && t.steps > minSteps/2
	}
	// The code for the items of an empty list is still looked at, as code that no usual call gets to.
	return items, len(items) <= maxItemsInHook && !v.isEmptyList()
}

func (t *tracer) arrayLiteral(e *ast.ArrayLiteral) value {
	if len(e.Value) > maxItems && tree.IsData(e) {
		return objectValue(t.recordSlab.New(record{class: "Array", open: true}))
	}
	items, placed := t.arguments(e.Value)
	if !placed {
		list := objectValue(t.recordSlab.New(record{class: "Array", open: true, inner: t.escapeAll(items)}))
		if len(items) == 1 {
			list.typ = items[0].typ
		}
		return list
	}
	list := t.listOf(items)
	list.object.empty = len(e.Value) == 0
	return list
}

// item reads list[0] or list[i].
func (t *tracer) item(list *record, k *key) (_ value, known bool) {
	items, known := t.itemsOf(objectValue(list))
	if !known || list.isCollection() {
		return value{}, false
	}
	if k.name == "length" && (t.loading || list.fixed || t.isRehearsing()) {
		return index(len(items)), true
	}
	if k.known { // a wrapper has passed on its arguments as one
		return t.readAbsent(*k, flow.List), k.name == flow.Struct || k.name == flow.Payload || k.name == flow.Response
	}
	if k.name == "" {
		return value{}, false
	}
	i, err := strconv.Atoi(k.name)
	return itemAt(items, i), err == nil
}

func itemAt(items []value, i int) value {
	if i < 0 || i >= len(items) {
		return value{kind: undefined}
	}
	return items[i]
}

func (t *tracer) destructureList(pattern *ast.ArrayPattern, v value, declares bool) {
	items, known := t.itemsOf(v)
	if v.isName() {
		letters, _ := t.split(v, []value{exactString("")})
		items, known = t.itemsOf(letters)
	}
	if !known {
		item := value{typ: t.checkIterable(v)}
		item.from = t.iterate(v).derived()
		t.noteInputWork(v.from) // it may have fewer items
		for _, element := range pattern.Elements {
			t.assign(element, t.oneOf(item), declares)
		}
		if pattern.Rest != nil {
			t.assign(pattern.Rest, value{from: item.from, typ: t.newType("Array", pattern.Rest)}, declares)
		}
		return
	}
	for i, element := range pattern.Elements {
		if i < len(items) {
			t.assign(element, items[i], declares)
		} else if element != nil {
			t.assign(element, t.readAbsent(key{site: element}, flow.Item), declares)
		}
	}
	if pattern.Rest != nil {
		t.assign(pattern.Rest, t.listOf(items[min(len(items), len(pattern.Elements)):]), declares)
	}
}

// listMethod follows a method of an array whose items are known.
func (t *tracer) listMethod(list value, method string, e *ast.CallExpression, arguments []value, mode callMode) (_ value, known bool) {
	items, known := t.itemsOf(list)
	first := itemAt(arguments, 0)
	switch {
	case known && method == "push" && (t.loading || first.kind == function) && !list.object.fixed:
		list.object.changed, list.object.inner = true, list.object.inner.with(t.readEach(arguments))
		t.write(list.object.items, t.snapshot(slices.Concat(items, arguments)))
		return value{kind: number}, true
	case known && t.loading && (method == "reverse" || method == "sort" && len(arguments) == 0):
		return t.reorder(list, items, method == "sort")
	case builtin.ChangesArray(method):
		list.object.changed = true
		if t.loading { // so that a loop which empties it is followed to its end
			t.invalidateFields(list.object)
		}
		return value{}, false
	case !known:
		return value{}, false
	case method == "reduce", method == "reduceRight":
		return t.reduce(list, items, method == "reduceRight", arguments, mode)
	case method == "filter" && first.word == "Boolean" && first.kind == unknown:
		return t.pick("filter", list, items, items), true
	case first.kind == function && len(arguments) == 1:
		v, known := t.eachItem(method, list, items, first.object.closure)
		if dot, ok := e.Callee.(*ast.DotExpression); ok && known && method == "forEach" {
			v = t.readAbsent(identifierKey(&dot.Identifier), flow.Result)
		}
		return v, known
	}
	return t.rearrange(method, items, e, arguments)
}

func (t *tracer) reorder(list value, items []value, sorts bool) (_ value, known bool) {
	items = slices.Clone(items)
	switch {
	case !sorts:
		slices.Reverse(items)
	case slices.ContainsFunc(items, func(item value) bool { return !item.isName() }):
		return value{}, false
	default:
		slices.SortFunc(items, func(a, b value) int { return strings.Compare(a.word, b.word) })
	}
	t.write(list.object.items, t.snapshot(items))
	return list, true
}

func (t *tracer) rearrange(method string, items []value, e *ast.CallExpression, arguments []value) (_ value, known bool) {
	switch method {
	case "includes":
		return contains(items, itemAt(arguments, 0))
	case "concat":
		more, known := t.flatten(arguments)
		return t.listIf(known, slices.Concat(items, more))
	case "flat":
		flat, known := t.flatten(items)
		return t.listIf(known && len(arguments) == 0, flat)
	case "slice":
		start, end, known := bounds(e.ArgumentList, len(items))
		return t.listIf(known, items[start:end])
	case "entries":
		pairs := make([]value, len(items))
		for i, item := range items {
			pairs[i] = t.listOf([]value{index(i), item})
		}
		return t.listOf(pairs), true
	case "toReversed":
		items = slices.Clone(items)
		slices.Reverse(items)
		return t.listOf(items), true
	}
	return value{}, false
}

func (t *tracer) listIf(known bool, items []value) (value, bool) {
	if !known {
		return value{}, false
	}
	return t.listOf(items), true
}

func contains(items []value, wanted value) (_ value, known bool) {
	if !wanted.exact || slices.ContainsFunc(items, func(item value) bool { return !item.exact }) {
		return value{}, false
	}
	return exactBool(slices.ContainsFunc(items, func(item value) bool { return item.kind == wanted.kind && item.word == wanted.word })), true
}

// flatten puts the items of each array among some values in its place.
func (t *tracer) flatten(values []value) (flat []value, known bool) {
	for _, v := range values {
		switch items, isList := t.itemsOf(v); {
		case isList && !v.object.isCollection():
			flat = append(flat, items...)
		case v.kind == unknown, v.kind == object && v.object.class == "Array", len(flat) > maxItems:
			return nil, false
		default:
			flat = append(flat, v)
		}
	}
	return flat, true
}

// eachItem follows a method that calls a function with each item.
func (t *tracer) eachItem(method string, list value, items []value, c *closure) (_ value, known bool) {
	stopsEarly := method == "find" || method == "some" || method == "every"
	isFollowed := method == "map" || method == "forEach" || method == "flatMap" || method == "filter" || stopsEarly && (t.loading || t.isRehearsing())
	if !isFollowed || !c.canBeCalled() || c.async {
		return value{}, false
	}
	results := make([]value, len(items))
	for i, item := range items {
		if t.unreachable {
			return value{}, true
		}
		results[i] = t.invoke(c, value{kind: undefined}, t.argumentList(item, index(i), list), callMode{})
	}
	switch method {
	case "forEach":
		return value{kind: undefined}, true
	case "map":
		return t.listOf(results), true
	case "flatMap":
		if flat, known := t.flatten(results); known {
			return t.listOf(flat), true
		}
		return value{from: t.escapeAll(results).derived()}, true
	}
	return t.pick(method, list, items, results), true
}

// pick gives the result of filter, find, some or every, from what its test says of each item.
func (t *tracer) pick(method string, list value, items, verdicts []value) value {
	var picked []value
	for i, verdict := range verdicts {
		truth, known := verdict.truth()
		if !known {
			return value{from: t.readEach(verdicts).with(t.escape(list)).derived()}
		}
		t.use(&verdict)
		if truth {
			picked = append(picked, items[i])
		}
	}
	switch method {
	case "find":
		return itemAt(picked, 0)
	case "some":
		return exactBool(len(picked) > 0)
	case "every":
		return exactBool(len(picked) == len(items))
	}
	return t.listOf(picked)
}

func (t *tracer) reduce(list value, items []value, fromRight bool, arguments []value, mode callMode) (_ value, known bool) {
	step := itemAt(arguments, 0)
	if step.kind != function || !step.object.closure.canBeCalled() || len(items) == 0 && len(arguments) < 2 {
		return value{}, false
	}
	total, getsPromise := itemAt(arguments, 1), mode.awaited && t.passesPromiseOn(step.object.closure)
	for n := range items {
		i := n
		if fromRight {
			i = len(items) - 1 - n
		}
		if n == 0 && len(arguments) < 2 {
			total = items[i]
		} else if !t.unreachable {
			// If the result is awaited, a step that may await the one before it is taken to do so.
			if getsPromise && n > 0 {
				total = value{from: t.escape(total).derived(), typ: t.promiseOf(nil, firstParameter(step.object.closure))}
			} else if mode.awaited {
				total.typ = t.withoutItsClass(total.typ)
			}
			total = t.callClosure(step.object.closure, value{kind: undefined}, t.argumentList(total, items[i], index(i), list), callMode{awaited: mode.awaited})
		}
	}
	return total, true
}

// unroll follows a loop once for each of the items that it is known to have.
func (t *tracer) unroll(items []value, round func(item value)) {
	f := t.frame
	for _, item := range items {
		someLeft, returned, breaks := f.someLeft, f.returned, len(f.target.exit.paths)
		round(item)
		if f.returned == returned && len(f.target.exit.paths) == breaks {
			f.someLeft = someLeft // a continue skips no later item
		}
	}
}

// unrollCounted follows `for( let i = 0; i < list.length; i++ )` over a list whose items are known.
func (t *tracer) unrollCounted(s *ast.ForStatement) (followed bool) {
	counter, list := countedLoop(s)
	if counter == nil || t.lookup(list.Name.String()) == nil {
		return false
	}
	items, known := t.itemsOf(t.variable(list))
	if !known {
		return false
	}
	positions := make([]value, len(items))
	for i := range positions {
		positions[i] = index(i)
	}
	t.unroll(positions, func(position value) {
		t.enter()
		c := t.declare(counter.Name.String(), false)
		c.value = position
		t.round(s.Body)
		t.leave()
		if now, _ := t.itemsOf(t.variable(list)); !t.unreachable && (c.value != position || len(now) != len(items)) {
			panic(giveUp{}) // the body steers the loop
		}
	})
	return true
}

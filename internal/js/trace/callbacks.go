package trace

import (
	"cmp"
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file follows types through the methods of lists and promises, and the callbacks that they take.

// callback is what is seen of a function while such a method calls it.
type callback struct {
	closure  *closure
	argument *valueType // the first one
	// isDetached says that it is called on nothing.
	isDetached       bool
	getsIndex        bool     // as its second argument
	isInline         bool     // it is written in the call
	data             dataKind // of its first
	created, decided int      // the tracer's counts before the call

	returns        bool
	returnsNothing bool
	result         *valueType
	notJSON        *valueType // in its result
	awaits         bool
	changesLater   bool // it sets something after an await
}

// watch follows a call, and what becomes of its first argument if that is a function.
func (t *tracer) watch(c *callSite, argument *valueType, follow func() value) (value, *callback) {
	if len(c.arguments) == 0 || c.arguments[0].kind != function || c.arguments[0].object.closure.generator {
		return follow(), t.callbackSlab.Zero()
	}
	outer, seen := t.watched, t.callbackSlab.New(callback{closure: c.arguments[0].object.closure, argument: argument, created: t.created, decided: t.decided})
	_, isMember := c.ArgumentList[0].(*ast.DotExpression)
	isOfArray := t.classOf(&c.receiver) == "Array" || t.isAPIData(&c.receiver) // a library's list may call it otherwise
	t.watched, seen.isDetached = seen, (isMember || isOfArray) && len(c.arguments) == 1
	seen.isInline = seen.closure.node == ast.Node(c.ArgumentList[0])
	if name := c.method.name; isOfArray && name != "reduce" {
		seen.getsIndex, seen.data = name != "sort" && name != "toSorted", t.dataKindOf(&c.receiver)
	}
	v := follow()
	t.watched = outer
	return v, seen
}

func (t *tracer) isWatched(c *closure) bool { return t.watched != nil && t.watched.closure == c }

// positionInList stands for the method that gave a number, if that is an item's index.
const positionInList = "index"

// passedArgument gives what is known of an argument that other code passes to a function.
func (t *tracer) passedArgument(c *closure, position int, from origin) value {
	switch v := (value{from: from}); {
	case t.isWatched(c) && position == 0:
		v.typ = t.watched.argument
		if t.watched.data == parsedJSON {
			v.fromAPI = parsedJSON
		}
		return t.oneOf(v)
	case t.isWatched(c) && position == 1 && t.watched.getsIndex:
		v.kind, v.typ = number, t.ofMethod("Number", key{name: positionInList})
		return v
	default:
		return v
	}
}

func (t *tracer) noteReturn(c *closure, v *value) {
	if !t.isWatched(c) || t.unreachable {
		return
	}
	seen := t.watched
	// A return behind a condition that is false here may serve another tool.
	isNothing := v.kind == undefined && (v.missing == nil || v.missing.owner == flow.Result) && t.decided == seen.decided
	seen.returnsNothing = isNothing && (seen.returnsNothing || !seen.returns)
	result := v.typ
	if result == nil && v.stringifiesAsObject() {
		result = t.newType("Object", nil)
		result.declared, result.anyKeys = true, true
	}
	if seen.returns && result.name() != seen.result.name() {
		result = nil
	}
	seen.returns, seen.result, seen.notJSON = true, result, t.notJSON(*v)
	if result.name() == "Object" && v.typ == nil {
		result.notJSON = seen.notJSON
	}
}

func (t *tracer) noteAwait() {
	t.awaits++
	if t.watched != nil {
		t.watched.awaits = true
	}
}

func (t *tracer) noteEffect() {
	t.hasEffect = true
	if t.watched != nil && t.watched.awaits {
		t.watched.changesLater = true
	}
}

func (seen *callback) isAsync() bool { return seen.closure != nil && seen.closure.async }

// chainedCall follows then, catch and finally.
func (t *tracer) chainedCall(c *callSite, follow func() value) value {
	name, promise := c.method.name, c.receiver.typ
	if name != "then" && name != "catch" && name != "finally" {
		return follow()
	}
	promise.awaited = true
	t.awaits++
	var v value
	var result *valueType
	if name == "then" {
		var seen *callback
		if promise.result.name() == nothing && promise.result.misread == nil && t.needsValue(itemAt(c.arguments, 0)) {
			t.loses(promise.result)
		}
		v, seen = t.watch(c, promise.result, follow)
		if seen.returnsNothing {
			result = t.ofMethod(nothing, c.method)
		} else if !seen.result.isList() {
			result = seen.result.resolved()
		}
	} else {
		v, result = follow(), promise.result
	}
	// A callback for failures may give anything else, though a hook's result is an object either way.
	if mayRecover := name == "catch" || len(c.arguments) > 1; mayRecover && (result.name() != "Object" || result.notJSON == nil) {
		result = nil
	}
	v.typ = t.promiseOf(result, c.CallExpression)
	return v
}

// listCall follows a method of what may be an array.
func (t *tracer) listCall(c *callSite, class string, follow func() value) value {
	name := c.method.name
	if c.receiver.kind == object && c.receiver.object.class == "Array" && builtin.ChangesArray(name) {
		t.checkFrozen(c.receiver, c.method.site)
	}
	if builtin.ChangesArray(name) {
		t.hasEffect, t.changesConstant = true, t.changesConstant || c.receiver.from.is(fromSetting)
	}
	before := t.typeSlab.Zero() // as following the call forgets the items
	t.checkCallbackReturns(c)
	if (class == "Array" || t.isAPIData(&c.receiver)) && callsSynchronously(name) && name != "sort" && name != "toSorted" {
		t.checkIsFunction(c, name)
	}
	if c.receiver.typ.isList() {
		*before = *c.receiver.typ
	}
	if class != "Array" {
		class = listLike
	}
	switch name {
	case "push", "unshift":
		t.checkSharedList(c)
		return t.pushCall(c, *before, follow)
	case "join":
		t.site, _ = c.method.site.(ast.Expression)
		flaws := t.checkString(value{typ: before})
		v := follow()
		v.from.flaws |= flaws.flaws
		if itemAt(c.arguments, 0).word == "&" {
			v.typ = t.newType("String", c.CallExpression)
			v.typ.isQuery = true
		}
		return v
	case "map", "flatMap":
		v, seen := t.watch(c, before.item, follow)
		c.receiver.typ.forgetItems()
		v.typ = t.mappedType(c, class, seen)
		return v
	case "forEach", "filter", "find", "findIndex", "findLast", "some", "every", "sort", "toSorted", "reduce":
		return t.visitingCall(c, class, before, follow)
	case "slice", "flat", "concat", "reverse", "toReversed":
		v := follow()
		if before.class != "" {
			v.typ = t.copiedType(c, before)
		}
		return v
	}
	c.receiver.typ.forgetItems()
	return follow()
}

func (t *tracer) copiedType(c *callSite, list *valueType) *valueType {
	copied, name := t.newType(list.class, c.CallExpression), c.method.name
	copied.notJSON = list.notJSON
	if name != "concat" && (name != "flat" || list.item.name() == "Promise") {
		copied.item = list.item
	}
	if list.class == "Array" && name != "reverse" && name != "sort" && (len(c.arguments) == 0 || name == "concat" || name == "slice") {
		copied.copiedBy = name
	}
	return copied
}

func (t *tracer) pushCall(c *callSite, before valueType, follow func() value) value {
	if before.class == "" || len(c.arguments) != 1 || len(c.ArgumentList) != 1 {
		c.receiver.typ.forgetItems()
		return follow()
	}
	pushed := c.arguments[0]
	t.puts(&before, pushed, c.ArgumentList[0])
	// A loop is followed more than once, so the same push may come again.
	isAlike := c.receiver.isEmptyList() || before.item != nil && pushed.typ != nil && before.item.site == pushed.typ.site
	v := follow()
	v.typ = t.ofMethod("Number", c.method)
	list := c.receiver.typ
	list.item, list.notJSON = nil, before.notJSON
	if isAlike && pushed.typ.name() == "Promise" {
		list.item = pushed.typ
	}
	return v
}

func (t *tracer) mappedType(c *callSite, class string, seen *callback) *valueType {
	site, item := c.method.site, seen.result
	if convert := itemAt(c.arguments, 0); convert.kind == unknown {
		switch convert.word {
		case "parseInt", "Number.parseInt":
			t.mistake(flow.IndexAsRadix, c.ArgumentList[0], "", "")
		case "Number", "parseFloat":
			item = t.newType("Number", site)
		}
	}
	if seen.returnsNothing {
		item = t.ofMethod(nothing, c.method)
	}
	switch {
	case seen.isAsync():
		item = t.promiseOf(item, site)
	case item.name() == "Promise":
		item = t.promiseOf(item.result, site)
	case c.method.name == "flatMap" && !seen.returnsNothing, item.isList():
		item = nil
	}
	list := t.listType(class, item, c.CallExpression)
	if item.name() == "Promise" {
		item.isItem = true
	} else if list.notJSON == nil {
		list.notJSON = seen.notJSON
	}
	return list
}

// visitingCall follows a method that hands each item to a callback, and makes no new items.
func (t *tracer) visitingCall(c *callSite, class string, before *valueType, follow func() value) value {
	name, argument := c.method.name, before.item
	if name == "reduce" {
		argument = nil
		if len(c.arguments) == 2 && c.arguments[0].kind == function && c.arguments[0].object.closure.async {
			argument = t.promiseOf(nil, c.method.site) // from the second item on
		} else if len(c.arguments) == 2 && !c.arguments[1].typ.isList() {
			argument = c.arguments[1].typ.inJSON()
		}
	}
	if name == "sort" || name == "toSorted" {
		t.checkOrder(c, before.item)
	}
	t.checkCallback(c)
	v, seen := t.watch(c, argument, follow)
	c.receiver.typ.forgetItems()
	switch isPromise := seen.isAsync() || seen.result.name() == "Promise"; {
	case name == "reduce":
		v.typ = cmp.Or(t.reducedType(c, seen), v.typ)
	case name == "forEach":
		if seen.closure != nil && v.missing == nil {
			v.typ = t.ofMethod(nothing, c.method)
		}
		if seen.isAsync() && seen.awaits && t.deferredFrom == 0 { // inside new Promise, code may count the answers itself
			m := t.mistake(flow.AsyncForEach, c.method.site, "", name)
			m.Sometimes = m.Sometimes || !seen.changesLater
		}
	case isPromise:
		t.mistake(flow.AsyncPredicate, c.method.site, "", name)
	case seen.returnsNothing && (name == "find" || name == "findLast"):
		v.typ = t.ofMethod(nothing, c.method)
	}
	if slices.Contains([]string{"filter", "sort", "toSorted"}, name) {
		before.class = class
		v.typ = t.copiedType(c, before)
	}
	if name == "filter" && seen.returnsNothing && !seen.isAsync() {
		v.typ.notJSON = t.ofMethod(nothing, c.method)
	}
	return v
}

func (t *tracer) reducedType(c *callSite, seen *callback) *valueType {
	switch {
	case seen.isAsync():
		return t.promiseOf(nil, c.method.site)
	case seen.returnsNothing:
		lost := t.ofMethod(nothing, c.method)
		if total, isName := firstParameter(seen.closure).(*ast.Identifier); isName && len(t.mentions(seen.closure.body, total.Name.String())) > 0 {
			t.loses(lost) // from the second item on, whatever becomes of the result
		}
		return lost
	case seen.argument.name() != "" && seen.argument.name() == seen.result.name():
		return seen.result
	}
	return nil
}

// checkIsFunction reports a first argument that is no function, where a built-in throws without one.
func (t *tracer) checkIsFunction(c *callSite, name string) {
	if len(c.arguments) == 0 || len(c.arguments) != len(c.ArgumentList) {
		return
	}
	given := c.arguments[0]
	switch t.classOf(&given) {
	case "String", "Number", "Array", "Object", "Promise", "RegExp", nothing:
	default:
		if !given.isMissingResult() {
			return
		}
	}
	if t.isSure() {
		t.mistake(flow.NotACallback, c.ArgumentList[0], "", name)
	}
}

func firstParameter(c *closure) ast.Expression {
	if c.parameters == nil || len(c.parameters.List) == 0 {
		return nil
	}
	return c.parameters.List[0].Target
}

// checkIndexAsItem reports a property of the index, in a callback that is written in place and uses no item: `( i, row ) => row.id`.
// Any other function may have a second parameter for options, which the index then leaves at their defaults.
func (t *tracer) checkIndexAsItem(k *key) {
	if t.watched == nil || !t.watched.isInline {
		return
	}
	callback := t.watched.closure
	item, isName := firstParameter(callback).(*ast.Identifier)
	if !isName {
		return
	}
	isUsedAsItem := func(n source.Name) bool {
		return n.Role != source.Property && n.Text == item.Name.String() && n.Member != ""
	}
	if !slices.ContainsFunc(t.file.Code.In(t.Span(callback.body)).Names, isUsedAsItem) && t.isSure() {
		t.mistake(flow.NoSuchProperty, k.site, "Number", k.name)
	}
}

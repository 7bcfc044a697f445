package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file checks a call against the class of what is called.

// callSite is a call whose parts have been evaluated. The method has no site if there is no receiver.
type callSite struct {
	*ast.CallExpression
	callee, receiver value
	method           key
	arguments        []value
	awaited          bool
}

// checkedCall follows a call, and adds what is known of its result's type.
func (t *tracer) checkedCall(c *callSite, follow func() value) value {
	if t.unreachable {
		return follow()
	}
	if t.checkCallee(c) && c.receiver.isClass() && !slices.Contains(t.installed, c.method.name) {
		return value{} // the call throws, so the class is handed to no other code
	}
	var typ *valueType
	var flaws origin
	switch {
	case c.callee.kind == function:
		typ = t.typeOfOwnCall(c)
	case c.callee.kind == unknown && c.callee.word != "":
		typ, flaws = t.checkGlobalCall(c)
	case c.method.known:
		return t.methodCall(c, follow)
	}
	v := follow()
	if typ != nil && !v.isNullish() {
		v.typ = typ
	}
	v.from.flaws |= flaws.flaws
	return v
}

func (t *tracer) typeOfOwnCall(c *callSite) *valueType {
	switch f := c.callee.object.closure; {
	case f.generator && f.async:
		return t.newType("AsyncGenerator", c.CallExpression)
	case f.generator:
		return t.newType("Iterator", c.CallExpression)
	case f.async && !c.awaited:
		return t.promiseOf(nil, c.CallExpression)
	}
	return nil
}

// checkCallee checks that something can be called, and reports whether it is a method that the receiver lacks.
func (t *tracer) checkCallee(c *callSite) (isLacking bool) {
	callee, name, site := &c.callee, c.method.name, c.method.site
	if id, ok := c.Callee.(*ast.Identifier); ok {
		name, site = id.Name.String(), id
	} else if site == nil {
		site = c.Callee
	} else if !t.checkOwner(&c.receiver, &c.method) {
		return false
	}
	_, isOptional := c.Callee.(*ast.Optional)
	switch {
	case callee.missing != nil, isOptional:
	case callee.isClass(), callee.kind == unknown && builtin.NeedsNew(callee.word):
		t.mistake(flow.CalledWithoutNew, site, "", name)
	case c.method.known && t.checkMethod(c):
		return true
	case t.usesPromise(callee):
	case c.callsDataGetter(), callee.kind == text, callee.kind == object && (callee.object.class == "" || callee.object.class == "Array" || callee.object.class == ownInstance):
		t.mistake(flow.NotCallable, site, "", name)
	case callee.kind == number || callee.kind == boolean || callee.isNullish() || callee.typ != nil && callee.typ.declared:
		if t.isSure() || callee.kind == number && t.classOf(callee) == "Number" {
			t.mistake(flow.NotCallable, site, "", name)
		}
	}
	return false
}

// callsDataGetter reports whether what is called is the data or the typed value that a getter has given.
func (c *callSite) callsDataGetter() bool {
	if c.receiver.kind != object || c.callee.fromAPI == notFromAPI && !c.callee.typ.isList() && c.callee.typ.name() != "Number" {
		return false
	}
	member := c.receiver.object.find(c.method.name)
	return member != nil && member.value.isGetter()
}

// checkMethod reports a method that the receiver lacks.
func (t *tracer) checkMethod(c *callSite) (isWrong bool) {
	receiver, k := &c.receiver, &c.method
	class := t.classOf(receiver)
	if class == listLike && t.isAPIData(receiver) {
		class = "Array"
	}
	switch {
	case slices.Contains(t.probed, k.name), k.isSymbol():
		return false
	case class == "" && receiver.word == "":
		return t.checkMethodOfData(receiver, k)
	case !t.lacks(receiver, class, k.name):
		// A class that lacks no name is not one of JavaScript's.
		if isWrong = builtin.IsDataProperty(class, k.name) && builtin.Lacks(class, "?") && !builtin.Lacks(class, k.name); isWrong {
			t.mistake(flow.NotCallable, k.site, "", k.name)
		}
		return isWrong
	case class == hookThis:
		t.unlessInstalled(t.mistake(flow.HookThis, k.site, "", k.name), k.name)
	case class == "AsyncGenerator":
		t.mistake(flow.AsyncIteration, k.site, "", "")
	case class == "":
		t.unlessInstalled(t.mistake(flow.NoSuchMethod, k.site, flow.Global, receiver.word+"."+k.name), k.name)
	default:
		t.unlessInstalled(t.mistake(flow.NoSuchMethod, k.site, class, k.name), k.name)
	}
	return true
}

package trace

import (
	"cmp"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file checks the calls of globals, with or without new, and gives the types of their results.

// checkGlobalCall gives the type of what a global function returns, and the flaws that it puts in that.
func (t *tracer) checkGlobalCall(c *callSite) (*valueType, origin) {
	var first value
	if len(c.arguments) > 0 {
		first, t.site = c.arguments[0], c.ArgumentList[0]
	}
	e, name := c.CallExpression, c.callee.word
	switch name {
	case "fetch":
		t.checkFetch(c)
		return t.promiseOf(t.newType("Response", e), e), origin{}
	case "Object.assign":
		t.checkSharedDefaults(c)
	case "JSON.stringify":
		return t.checkStringify(c, first)
	case "encodeURIComponent", "encodeURI":
		encoded := t.newType("String", e)
		encoded.encoding, encoded.isQuery = name, isQuery(first)
		return encoded, t.checkEncodedOnce(first)
	case "Promise.all", "Promise.allSettled", "Promise.race", "Promise.any":
		item := t.checkIterable(first)
		switch name {
		case "Promise.all":
			return t.promiseOf(t.listType("Array", item.resolved(), e), e), origin{}
		case "Promise.allSettled":
			return t.promiseOf(t.listType("Array", t.newType(builtin.Settled, e), e), e), origin{}
		}
		return t.promiseOf(nil, e), origin{}
	case "setTimeout", "setInterval", "setImmediate":
		t.checkIsFunction(c, name)
	}
	return t.typeOfGlobalCall(c, first), origin{}
}

func (t *tracer) typeOfGlobalCall(c *callSite, first value) *valueType {
	switch e, name := c.CallExpression, c.callee.word; name {
	case "Promise.resolve":
		if !c.awaited {
			return t.promiseOf(first.typ.resolved(), e)
		}
	case "Object.keys", "Object.values", "Object.entries":
		t.checkOwnKeys(first)
		return t.listType("Array", t.itemOfObject(name, e), e)
	case "Math.max", "Math.min":
		if _, spreads := t.site.(*ast.SpreadElement); len(c.ArgumentList) == 1 && !spreads && (first.typ.name() == "Array" || first.typ.isList() && first.fromAPI != notFromAPI) {
			t.mistake(flow.ListAsNumber, t.site, "", name)
		}
	case "Object.fromEntries":
		if item := t.checkIterable(first); item.name() == "Promise" || item.name() == nothing {
			t.loses(item)
		}
		t.checkPairs(first)
		t.exhaust(first)
		made := t.newType("Object", e)
		made.anyKeys = true
		return made
	case "Map.groupBy":
		return t.newType("Map", e)
	case "Array.from":
		if class := first.typ.name(); class == "Promise" || class == "AsyncGenerator" || class == "Map" || class == "Iterator" {
			t.checkIterable(first)
			t.exhaust(first)
		}
		return t.newType("Array", e)
	case "Number", "parseInt", "parseFloat", "Date.now", "Date.parse", "Date.UTC", "Math.round", "Math.floor", "Math.ceil":
		t.usesPromise(&first)
		return t.newType("Number", e)
	case "BigInt":
		t.usesPromise(&first)
		return t.newType("BigInt", e)
	case "Date":
		return t.newType("String", e)
	case "String":
		return cmp.Or(t.textOfDatePart(first), t.textOfURL(first))
	case "JSON.parse":
		t.checkParsed(first)
	case "Buffer.from", "btoa":
		t.usesPromise(&first)
	case "atob":
		t.usesPromise(&first)
		t.checkBase64(t.site)
	case "Array.isArray":
		t.checkIsArray(first)
	default:
		if strings.HasPrefix(name, "crypto.subtle.") {
			for _, argument := range c.arguments {
				t.usesPromise(&argument)
			}
			return t.promiseOf(nil, e)
		}
		if strings.Contains(name, ".is") || strings.HasPrefix(name, "is") || strings.HasSuffix(name, ".call") || name == "Object.assign" && first.typ != nil {
			t.tests(first)
		}
	}
	return nil
}

// itemOfObject gives the type of the items of Object.keys and Object.entries.
func (t *tracer) itemOfObject(function string, site ast.Node) (item *valueType) {
	switch function {
	case "Object.keys":
		item = t.newType("String", site)
		item.encoding = forInKey
	case "Object.entries":
		item = t.newType("Array", site)
		item.isEntry = true
	}
	return item
}

// checkParsed reports a value that JSON.parse is given, and that is no text.
func (t *tracer) checkParsed(v value) {
	_, isAwaited := t.site.(*ast.AwaitExpression)
	isReply := v.raw && t.isAPIData(&v) || v.fromAPI != notFromAPI && isAwaited
	isObject := v.typ.name() == "Response" || !v.raw && v.stringifiesAsObject() && t.classOf(&v) == "Object"
	if !t.usesPromise(&v) && (isReply && t.tries == 0 || isObject) && t.isSure() {
		t.mistake(flow.ParsedTwice, t.site, v.typ.name(), "")
	}
}

// checkIsArray reports a promise that is asked whether it is an array, and never awaited.
func (t *tracer) checkIsArray(v value) {
	if typ := v.typ; typ.name() == "Promise" {
		t.mistake(flow.PromiseAsValue, typ.site, "", "").isExcused = func() bool { return typ.awaited }
	}
	if v.kind == unknown {
		t.tests(v)
	}
}

func (t *tracer) checkStringify(c *callSite, v value) (_ *valueType, flaws origin) {
	json := t.newType("String", c.CallExpression)
	json.encoding, json.mayBeAbsent = "JSON.stringify", v.kind == unknown
	hasReplacer := len(c.arguments) > 1 && !c.arguments[1].isNullish()
	switch lost := t.notJSON(v); {
	case v.typ.name() == "String" && v.typ.encoding == json.encoding:
		json.twice = true
	case hasReplacer:
	case lost == nil:
		flaws = t.checkGraphQL(v)
	case lost.class == "Promise", lost.class == "BigInt", lost.class == nothing, lost.class == noResult, lost.class == keyOfArray:
		t.loses(lost)
	default:
		_, flaws = t.flaw(flow.EmptyInJSON, lost.site, lost.class, "")
	}
	return json, flaws
}

// checkedNew follows new, and adds the type of what it makes.
func (t *tracer) checkedNew(e *ast.NewExpression, class value, arguments []value, follow func() value) value {
	if class.kind == function {
		if f := class.object.closure; f.arrow || f.async || f.generator {
			t.mistake(flow.NotAConstructor, e.Callee, "", "")
		}
	}
	if class.kind != unknown || class.word == "" || t.unreachable {
		return follow()
	}
	var first value
	if len(arguments) > 0 {
		first, t.site = arguments[0], e.ArgumentList[0]
	}
	var flaws origin
	switch class.word {
	case "Map", "Set":
		if _, mayBeUndefined := t.untestedOptional(&first); !mayBeUndefined {
			t.checkEntries(class.word, first)
		}
	case "URL":
		flaws = t.checkNewURL(e, arguments)
	case "URLSearchParams", "Headers":
		flaws = t.checkNewForm(class.word, first)
	case "Date", "Uint8Array":
		t.usesPromise(&first)
	case "RegExp":
		t.checkEscapes(t.site)
		v := follow()
		v.typ = t.newPattern(e, arguments)
		return v
	case "Promise", "FormData", "WeakMap", "WeakSet", "AbortController":
	default:
		return follow()
	}
	v := follow()
	v.typ = t.newType(class.word, e)
	v.typ.isOwnURL = class.word == "URL" && len(arguments) == 1 && (first.startsWithURL || first.typ != nil && first.typ.isOwnURL)
	if v.kind == object {
		v.object.inner.flaws |= flaws.flaws
	}
	return v
}

func (t *tracer) checkEntries(class string, entries value) {
	if item := t.checkIterable(entries); class == "Map" && (item.name() == "Promise" || item.name() == nothing) {
		t.loses(item)
	}
	t.exhaust(entries)
}

// checkPairs reports a list of plain objects where one of keys with their values is needed.
func (t *tracer) checkPairs(list value) {
	items, _ := t.itemsOf(list)
	if first := itemAt(items, 0); first.isPlainObject() && !first.object.escaped && first.object.find("1") == nil {
		t.mistake(flow.NotAPair, t.site, "", "")
	}
}

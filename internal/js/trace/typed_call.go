package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file checks a call against the class of what is called, and gives the type of its result.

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
	callee, name, site := c.callee, c.method.name, c.method.site
	if id, ok := c.Callee.(*ast.Identifier); ok {
		name, site = id.Name.String(), id
	} else if site == nil {
		site = c.Callee
	} else if !t.checkOwner(c.receiver, c.method) {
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
		if t.isSure() {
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
	receiver, k := c.receiver, c.method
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
		if isWrong = builtin.Lacks(class, "?") && !builtin.Lacks(class, k.name) && builtin.IsDataProperty(class, k.name); isWrong {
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
		t.usesPromise(first)
		return t.newType("Number", e)
	case "BigInt":
		t.usesPromise(first)
		return t.newType("BigInt", e)
	case "Date":
		return t.newType("String", e)
	case "String":
		return cmp.Or(t.textOfDatePart(first), t.textOfURL(first))
	case "JSON.parse":
		t.checkParsed(first)
	case "Buffer.from", "btoa", "atob":
		t.usesPromise(first)
	case "Array.isArray":
		t.checkIsArray(first)
	default:
		if strings.HasPrefix(name, "crypto.subtle.") {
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
	isReply := v.raw && t.isAPIData(v) || v.fromAPI != notFromAPI && isAwaited
	isObject := v.typ.name() == "Response" || !v.raw && v.stringifiesAsObject() && t.classOf(v) == "Object"
	if !t.usesPromise(v) && (isReply && t.tries == 0 || isObject) && t.isSure() {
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
	case lost == nil, hasReplacer:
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
		if _, mayBeUndefined := t.untestedOptional(first); !mayBeUndefined {
			t.checkEntries(class.word, first)
		}
	case "URL":
		flaws = t.checkNewURL(e, arguments)
	case "URLSearchParams", "Headers":
		flaws = t.checkNewForm(class.word, first)
	case "Date", "Uint8Array":
		t.usesPromise(first)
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

// methodCall follows the call of a method that is not the module's own.
func (t *tracer) methodCall(c *callSite, follow func() value) value {
	class, name := t.classOf(c.receiver), c.method.name
	var typ *valueType
	var flaws origin
	switch name {
	case "push", "unshift", "set", "add", "append":
		t.noteEffect()
	}
	switch class {
	case "Promise":
		return t.chainedCall(c, follow)
	case "Response":
		typ = t.readsBody(c)
	case "Map", "Set", "URLSearchParams", "Headers", "FormData":
		typ, flaws = t.collectionCall(c, class)
	case "WeakMap", "WeakSet":
		if key := t.classOf(itemAt(c.arguments, 0)); (name == "set" || name == "add") && (key == "String" || key == "Number") && t.isSure() {
			t.mistake(flow.WeakKey, c.ArgumentList[0], class, "")
		}
	case "AbortController":
		typ = t.ofMethod(nothing, c.method)
	case "Iterator":
		if slices.Contains([]string{"map", "filter", "flatMap", "take", "drop"}, name) {
			typ = t.newType(class, c.CallExpression)
		}
	default:
		t.checkPattern(c)
		if typ = cmp.Or(t.datePartCall(c), t.stringCall(c, class)); typ == nil {
			v := t.listCall(c, class, follow)
			if v.typ == nil && givesNumber(class, name) {
				v.typ = t.newType("Number", c.CallExpression)
			}
			return v
		}
	}
	v := follow()
	if r := c.receiver.object; r != nil && !r.shared {
		r.inner.flaws |= flaws.flaws
	}
	v.typ = cmp.Or(typ, v.typ)
	return v
}

// givesNumber reports whether a method of a built-in class returns a number.
func givesNumber(class, method string) bool {
	switch class {
	case "Date":
		return (strings.HasPrefix(method, "set") || strings.HasPrefix(method, "get")) && !builtin.Lacks(class, method)
	case "Array", "String":
		return method == "push" || method == "unshift" || method == "indexOf" || method == "findIndex"
	}
	return false
}

func (t *tracer) readsBody(c *callSite) *valueType {
	e, used := c.CallExpression, c.receiver.typ.spent
	var result *valueType
	switch c.method.name {
	case "text":
		result = t.newType("String", e)
		result.encoding = "text"
	case "json", "arrayBuffer", "blob", "bytes", "formData", "clone":
	default:
		return nil
	}
	if truth, known := used.value.truth(); truth && known {
		t.mistake(flow.BodyReadTwice, e, "", "")
	}
	if c.method.name == "clone" {
		return t.newType("Response", e)
	}
	t.write(used, exactBool(true))
	return t.promiseOf(result, e)
}

func (t *tracer) collectionCall(c *callSite, class string) (_ *valueType, flaws origin) {
	if c.receiver.typ != nil {
		c.receiver.typ.iterated = true
	}
	switch name := c.method.name; {
	case name == "keys", name == "values", name == "entries":
		return t.newType("Iterator", c.CallExpression), flaws
	case class == "Map" && name == "get":
		return t.checkCacheCall(c), flaws
	case class == "Map" && name == "set":
		t.checkCacheCall(c)
		return c.receiver.typ, flaws
	case class == "Set" && name == "add":
		return c.receiver.typ, flaws
	case class == "URLSearchParams" && name == "toString":
		query := t.newType("String", c.CallExpression)
		query.isQuery = true
		return query, flaws
	case class == "URLSearchParams" && (name == "set" || name == "append") && len(c.arguments) == 2:
		t.checkSharedForm(c)
		t.checkLateEdit(c)
		flaws = t.checkEncodedOnce(c.arguments[1]).with(t.checkString(c.arguments[1]))
	}
	if isForm(class) && (c.method.name == "set" || c.method.name == "append") {
		return t.ofMethod(nothing, c.method), flaws
	}
	return nil, flaws
}

// stringCall gives the type of what a method of strings returns.
func (t *tracer) stringCall(c *callSite, class string) *valueType {
	name := c.method.name
	switch name {
	case "toFixed", "toISOString":
		return t.newType("String", c.CallExpression)
	case "match", "exec":
		return t.matchType(c)
	case "digest":
		if len(c.arguments) == 1 && c.arguments[0].isName() { // with an encoding
			return t.newType("String", c.CallExpression)
		}
		return nil
	case "toString":
		if encoding := itemAt(c.arguments, 0); class == "String" && (strings.HasPrefix(encoding.word, "base64") || encoding.word == "hex") {
			t.mistake(flow.EncodingIgnored, c.ArgumentList[0], "", encoding.word)
		}
		return nil
	case "matchAll":
		return t.newType("Iterator", c.CallExpression)
	case "split":
		if class == "String" {
			return t.listType("Array", t.newType("String", c.CallExpression), c.CallExpression)
		}
		return nil
	case "trim", "trimStart", "trimEnd", "toLowerCase", "toUpperCase", "padStart", "padEnd", "substring", "replace", "replaceAll":
		// Only strings have these among the values that FlowMCP gives.
		if class != "String" && (class != "" || !c.receiver.from.isGiven() || c.receiver.typ != nil) {
			return nil
		}
	case "concat", "slice":
		if class != "String" {
			return nil
		}
	default:
		return nil
	}
	result := t.newType("String", c.CallExpression)
	if class != "String" {
		result.class = "" // a library may have made the receiver from what was given
	}
	if !slices.ContainsFunc(c.arguments, func(v value) bool { return v.kind == function }) { // which replace may be called for
		result.copiedBy = name
	}
	return result
}

package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
)

// This file checks what code does with a value, other than to call it, against the value's class.

// property is get for a read that is not a call.
func (t *tracer) property(owner *value, k *key) (v value) {
	typ := t.checkRead(owner, k)
	v = t.get(owner, k)
	if v.kind != unknown {
		return v
	}
	if class := t.classOf(owner); typ == nil && k.known && !isIndex(k.name) && t.hasNoKeys(owner, class) && t.lacks(owner, class, k.name) {
		if class == "Number" && owner.typ != nil && owner.typ.method == positionInList {
			t.checkIndexAsItem(k)
			return value{}
		}
		return t.readAbsent(*k, class)
	}
	v.typ = cmp.Or(typ, v.typ)
	return v
}

// hasNoKeys reports whether a value has only the properties of its class.
func (t *tracer) hasNoKeys(v *value, class string) bool {
	if class == "Array" {
		_, isKnown := t.itemsOf(*v)
		return isKnown && !t.loading && (v.typ == nil || !v.typ.isMatch)
	}
	return class == "String" || class == "Number" || class == "Function"
}

func isIndex(name string) bool { return name != "" && '0' <= name[0] && name[0] <= '9' }

// checkOwner checks that a value can have properties, and reports whether more can be said of them.
func (t *tracer) checkOwner(owner *value, k *key) bool {
	if name, is := t.untestedOptional(owner); is {
		t.mistake(flow.OptionalDereferenced, k.site, "", name).Sometimes = true
	}
	switch class := owner.typ.name(); {
	case owner.skipped, owner.missing != nil:
	case class == unboundThis:
		t.mistake(flow.UnboundThis, k.site, "", k.name)
	case class == notInTable:
		t.checkInTable(owner)
	case class == uncalled && builtin.Lacks("Function", k.name):
		t.loses(owner.typ)
	case class == notCached:
		if t.isSure() && t.tries == 0 {
			t.mistake(flow.EntryNotCached, k.site, "", "")
		}
	case class == nothing && owner.typ.misread == nil:
		t.loses(owner.typ)
	case owner.kind == undefined, owner.kind == null:
		if t.isSure() && t.tries == 0 && !t.loading { // a test that is not followed may keep such a value from a branch
			t.mistake(flow.PropertyOfNothing, k.site, nameOfNothing(*owner), k.name)
		}
	case class == "Promise" && builtin.Lacks(class, k.name) && !k.isSymbol():
		t.loses(owner.typ)
	default:
		return true
	}
	return false
}

func nameOfNothing(v value) string {
	if v.kind == null {
		return "null"
	}
	return "undefined"
}

func (k *key) isSymbol() bool { return strings.HasPrefix(k.name, "Symbol.") }

var responseParts = map[string]string{"headers": "Headers", "body": "ReadableStream", "status": "Number", "ok": "Boolean"}

// checkRead checks the read of a property, and returns the type of what it gives.
func (t *tracer) checkRead(owner *value, k *key) *valueType {
	if !t.checkOwner(owner, k) {
		return nil
	}
	class := t.classOf(owner)
	switch {
	case k.name == "constructor", k.isSymbol(), k.name == "then", class == "RegExp" && (k.name == "global" || k.name == "flags"):
		t.tests(*owner)
	case class == "" && owner.word == "", class == "Function":
	case class == builtin.Settled && k.name == "value":
		owner.typ.indexed = true // code knows what it is, and any other read is for other values
	case class == builtin.Settled && k.name == "status":
		status := t.ofMethod("String", *k)
		status.choices = "fulfilled,rejected"
		return status
	case class == "Array" && owner.typ != nil && owner.typ.isMatch && k.known:
		return t.readsMatch(owner.typ, *k)
	case owner.typ.isList() && !k.known:
		owner.typ.isLookedUp = true
		item := t.itemType(owner.typ)
		owner.typ.forgetItems()
		return item
	case class == "Object" && owner.typ != nil && owner.typ.data != nil:
		t.worksOnInput = t.worksOnInput || !k.known && k.ofInput
		return t.lookUp(*owner, *k)
	case t.lacksAsList(owner, k):
		t.probe(k.name)
		return t.alwaysUndefined(flow.NoSuchProperty, owner.typ, "Array", *k)
	case class == "Response" && responseParts[k.name] != "":
		return t.ofMethod(responseParts[k.name], *k)
	case class == "URL" && k.name == "href":
		return t.textOfURL(*owner)
	case class == "URL" && k.name == "pathname":
		return t.startingWith("/")
	case class == "Response" && k.name == "bodyUsed":
		t.write(owner.typ.spent, value{})
	case class == "URL" && k.name == "searchParams":
		return t.newType("URLSearchParams", k.site)
	case owner.typ.name() == nothing:
		return owner.typ // an optional chain goes on
	case !k.known:
		t.checkIndexed(*owner, *k)
	case t.lacks(owner, class, k.name):
		t.probe(k.name)
		return t.readsLacking(*owner, class, *k)
	case class == "Map":
		owner.typ.iterated = true
	case class == "Response", class == "URL", class == "Date", class == "String" && (owner.typ == nil || !owner.typ.declared):
		if !builtin.IsDataProperty(class, k.name) && (class != "String" || strings.HasPrefix(k.name, "to") || k.name == "trim") {
			return t.ofMethod(uncalled, *k)
		}
	}
	return nil
}

func (t *tracer) probe(name string) {
	t.spend(len(t.probed) / stepsPerByte)
	if !slices.Contains(t.probed, name) {
		t.probed = append(t.probed, name)
	}
}

// lacks reports whether a value of a proven class has no property of a name.
func (t *tracer) lacks(owner *value, class, name string) bool {
	switch {
	case class == hookThis:
		return name != flow.PreRequest && name != flow.ExecuteRequest && name != flow.PostRequest && !builtin.IsInherited(name)
	case owner.kind == unknown && owner.word != "":
		return builtin.GlobalLacks(owner.word, name)
	case owner.kind >= object && owner.object.find(name) != nil:
		return false
	case owner.typ != nil && owner.typ.anyKeys:
		return name == "map" || name == "filter" || name == "forEach" || name == "reduce"
	case class == ownClass:
		return !slices.Contains([]string{"call", "apply", "bind"}, name) && !builtin.IsInherited(name)
	case class == ownInstance:
		return !builtin.IsInherited(name)
	}
	return builtin.Lacks(class, name)
}

// readsLacking reports a property that is always undefined. Code for any data may well look for one on a string or an array.
func (t *tracer) readsLacking(owner value, class string, k key) *valueType {
	typ, kind := owner.typ, flow.NoSuchProperty
	switch {
	case class == hookThis:
		kind = flow.HookThis
	case class == "String" && isURLProperty(k.name) && !owner.raw, class == "Array" && k.name == "size":
	case typ == nil, typ.declared, class == "Array", class == "Object", class == "Number", class == "BigInt", class == "Date":
		return nil
	case class == "String" && typ.encoding == "":
		return nil
	}
	return t.alwaysUndefined(kind, typ, class, k)
}

func (t *tracer) alwaysUndefined(kind flow.MistakeKind, typ *valueType, class string, k key) *valueType {
	m, missing := t.mistake(kind, k.site, class, k.name), t.newType(nothing, k.site)
	missing.misread = m
	m.isExcused = func() bool { return missing.tested || typ != nil && typ.indexed }
	return missing
}

// fallsBackFrom notes that code has a second place to look for a property.
func fallsBackFrom(left *value, right ast.Expression) {
	if left.typ.name() == nothing && left.typ.misread != nil && !tree.IsData(right) && left.typ.misread.Kind != flow.HookThis {
		left.typ.tested = true
	}
}

// checkIndexed checks a read with a computed key. It works on a Map that is only ever used as a plain object.
func (t *tracer) checkIndexed(owner value, k key) {
	if typ := owner.typ; typ.name() == "Map" || typ.name() == "Set" || typ.name() == "URLSearchParams" || typ.name() == "Headers" {
		t.mistake(flow.IndexedAsObject, k.site, typ.class, "get").isExcused = func() bool { return typ.indexed }
	}
}

// checkedSet is set for an assignment.
func (t *tracer) checkedSet(owner value, k key, v value) {
	t.checkWrite(owner, k, v)
	if owner.kind != object {
		t.set(owner, k, v)
		return
	}
	r := owner.object
	wasOpaque := r.opaque
	t.set(owner, k, v)
	r.computed = nil
	if isData := !v.kind.mayBeFunction() || v.typ != nil || v.from.is(fromReply); !k.known && isData && k.site != nil {
		r.opaque, r.computed = wasOpaque, v.typ
	}
}

// checkWrite checks that a property can be set.
func (t *tracer) checkWrite(owner value, k key, v value) {
	t.noteEffect()
	if k.known && v.kind.mayBeFunction() && !slices.Contains(t.installed, k.name) {
		t.spend(len(t.installed) / stepsPerByte)
		t.installed = append(t.installed, k.name)
	}
	t.checkFrozen(owner, k.site)
	t.changesConstant = t.changesConstant || owner.from.is(fromSetting)
	t.setsLength = t.setsLength || k.name == "length"
	typ := owner.typ
	if typ.name() == "Promise" { // it may be given methods, such as cancel
		typ.tested = true
	}
	if !t.checkOwner(&owner, &k) || typ == nil || v.kind == absent {
		return
	}
	typ.forgetItems()
	typ.isOwnURL = typ.isOwnURL && k.name == "search"
	_, isQuoted := k.site.(*ast.StringLiteral)
	switch class := typ.name(); {
	case class == "URL" && (k.name == "searchParams" || k.name == "origin"):
		t.mistake(flow.ReadOnlyProperty, k.site, class, k.name)
	case class == "URL" && (k.name == "query" || k.name == "path" || k.name == "params"):
		t.mistake(flow.NoSuchProperty, k.site, class, k.name)
	case class == "URLSearchParams", class == "Headers", class == "FormData":
		t.mistake(flow.IndexedAsObject, k.site, class, "set")
	case class == "Map" && (!k.known || isQuoted):
		m := t.mistake(flow.IndexedAsObject, k.site, class, "set")
		m.isExcused, m.spoilsAll = func() bool { return !typ.iterated }, t.returnsUnsetEntry(typ)
	case typ.declared && !k.known && v.kind.mayBeFunction():
		typ.tested = true
	}
	typ.indexed = typ.indexed || typ.class != "URL"
}

// checkIterable checks what for…of, a spread or an array pattern is given, and returns the type of its items.
func (t *tracer) checkIterable(v value) *valueType {
	if name, is := t.untestedOptional(&v); is {
		t.mistake(flow.OptionalDereferenced, t.site, "", name).Sometimes = true
	}
	switch class := t.classOf(&v); class {
	case "Promise":
		t.loses(v.typ)
	case "AsyncGenerator":
		t.mistake(flow.AsyncIteration, t.site, "", "")
	case "Object", "Response", "Number":
		t.mistake(flow.NotIterable, t.site, class, "")
	case "Map":
		v.typ.iterated = true
	case "Iterator":
		t.checkUnspent(v)
	}
	return t.itemType(v.typ)
}

// checkLoop is checkIterable for a for…of, which may await each item.
func (t *tracer) checkLoop(s *ast.ForOfStatement, list value) *valueType {
	if !s.Await {
		return t.checkIterable(list)
	}
	t.noteAwait()
	t.usesPromise(&list)
	return nil
}

// checkOwnKeys checks a value of which only the own properties are taken.
func (t *tracer) checkOwnKeys(v value) {
	switch typ := v.typ; typ.name() {
	case "Promise":
		t.loses(typ)
	case "Map", "Set", "URLSearchParams", "Headers", "Response":
		t.mistake(flow.NoOwnKeys, t.site, typ.class, "").isExcused = func() bool { return typ.indexed }
	}
}

// checkString checks a value that becomes a string, and returns the flaws of that string.
func (t *tracer) checkString(v value) (flaws origin) {
	if name, is := t.untestedOptional(&v); is {
		var m *mistake
		m, flaws = t.flaw(flow.OptionalInString, t.site, "", name)
		run, params := t.run, v.from.params
		m.Sometimes, m.isExcused = true, func() bool { return run.testedParams&params != 0 }
		return flaws
	}
	if v.typ.isList() {
		v = value{typ: v.typ.item}
	}
	class := t.classOf(&v)
	switch {
	case class == "Promise", class == uncalled, class == nothing && v.typ.misread == nil:
		t.loses(v.typ)
	case v.kind == undefined && v.missing == nil && v.typ == nil && t.isSure():
		_, flaws = t.flaw(flow.UndefinedInString, t.site, "", "")
	case class == notInTable:
		var m *mistake
		m, flaws = t.flaw(flow.NotInTable, v.typ.site, "", v.typ.method)
		m.unlessAdded(v.typ)
	case v.kind == function && !t.call.sendsBody(), v.word == "Date.now" && v.kind == unknown:
		_, flaws = t.flaw(flow.FunctionInString, t.site, "", "")
	case v.kind == object && (v.object.find("toString") != nil || v.object.find("valueOf") != nil || v.object.find(toPrimitive) != nil):
	case class == "Object", class == "Map", class == "Set", class == "Response", class == "Iterator":
		_, flaws = t.flaw(flow.ObjectInString, t.site, class, "")
	}
	return flaws
}

// checkOperands checks an operator other than a logical one, and returns the type of what it gives.
func (t *tracer) checkOperands(e ast.Expression, operator token.Token, left, right *value) *valueType {
	t.site = e
	switch operator {
	case token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		if left.typ.name() == "Number" && left.typ.method == "status" && right.kind == text && right.exact {
			m := t.mistake(flow.NeverEqual, e, "", "")
			m.Sometimes = m.Sometimes || !strings.HasPrefix(right.word, "2") // only a test for success decides every call
		}
		if left.typ.name() == "String" && left.typ.method == "status" && right.exact && !slices.Contains(strings.Split(left.typ.choices, ","), right.word) {
			t.mistake(flow.NeverEqual, e, "", "")
		}
		t.noteCompared(left, right)
		t.noteCompared(right, left)
		t.checkSumCompared(e.(*ast.BinaryExpression), left, right)
	case token.EQUAL, token.NOT_EQUAL:
		t.checkSumCompared(e.(*ast.BinaryExpression), left, right)
	case token.INSTANCEOF:
		t.tests(*left)
	case token.IN:
		if !t.checkIn(e, *left, *right) && (right.typ != nil || left.kind != text) {
			t.tests(*right)
		}
	case token.LESS, token.GREATER, token.LESS_OR_EQUAL, token.GREATER_OR_EQUAL:
		t.usesPromise(left)
		t.usesPromise(right)
		t.checkInTable(left)
		t.checkInTable(right)
		t.checkSumCompared(e.(*ast.BinaryExpression), left, right)
		if (operator == token.LESS || operator == token.LESS_OR_EQUAL) && right.missing != nil && !right.missing.isGivenWrongly() {
			t.comparedWithUndefined = e
		}
	case token.PLUS, token.MINUS, token.MULTIPLY, token.SLASH, token.REMAINDER, token.EXPONENT:
		t.usesPromise(left)
		t.usesPromise(right)
		a, b := left.typ.name(), right.typ.name()
		if a == "BigInt" && b == "Number" || a == "Number" && b == "BigInt" {
			t.mistake(flow.BigIntMixed, e, "", "")
		} else if (a == "BigInt" || b == "BigInt") && (a == b || operator != token.PLUS) {
			return t.newType("BigInt", e)
		}
	}
	return nil
}

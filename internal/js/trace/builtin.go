package trace

import (
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file has the calls of code outside the module: JavaScript's built-ins, and what is unknown.

func callsAtOnce(method string) bool {
	switch method {
	case "map", "forEach", "filter", "reduce", "flatMap", "find", "findIndex", "findLast", "some", "every", "sort", "toSorted":
		return true
	}
	return false
}

func givesText(method string) bool {
	switch method {
	case "trim", "toLowerCase", "toUpperCase", "slice", "concat":
		return true
	}
	return false
}

func (t *tracer) callUnknown(receiver value, method string, arguments []value) value {
	from, r, outer := receiver.from, receiver.object, t.place
	if callsAtOnce(method) {
		t.passOverEmpty(receiver)
	}
	if r != nil {
		from = from.with(r.inner)
		if receiver.kind != unknown && (method == "hasOwnProperty" || method == "toString") {
			t.readAll(receiver)
		} else {
			from = from.with(t.escape(receiver))
		}
	}
	replaces := method == "replace" || method == "replaceAll"
	spells := replaces || (method == "set" || method == "append") && r != nil && isForm(r.class)
	var given origin
	for _, v := range arguments {
		switch {
		case v.kind == function:
			t.aside = t.aside || method == "catch"
			given = given.with(t.callBack(v.object.closure, value{from: from}, callsAtOnce(method)))
		case spells:
			given = given.with(t.spell(v))
		default:
			given = given.with(t.escape(v))
		}
	}
	t.place = outer
	if replaces && len(arguments) > 0 {
		from.junk, given.junk = t.junkAfterReplace(from, arguments[0], given), 0
	}
	if r != nil && !r.shared {
		r.inner = r.inner.with(given)
		if method == "delete" {
			r.inner.junk = 0
		}
	}
	switch from = from.with(given); {
	case method == "toString" || method == "join" || spells && receiver.kind == text:
		from.key = from.key && !spells // a replacement may be what hides the key
		return value{kind: text, from: from}
	case givesText(method) && receiver.kind == text:
		return value{kind: text, from: from.derived()}
	}
	return value{from: from.derived()}
}

// junkAfterReplace keeps the undefined that a replace cannot cut out, and adds that which it is sure to put in.
func (t *tracer) junkAfterReplace(in origin, pattern value, replacement origin) uint32 {
	switch {
	case !pattern.exact || strings.Contains(pattern.word, "undefined"):
		return 0
	case in.parts&flow.URL != 0 && strings.Contains(t.call.Path, pattern.word):
		return in.junk | replacement.junk
	}
	return in.junk
}

func isForm(class string) bool {
	return class == "URL" || class == "URLSearchParams" || class == "FormData" || class == "Headers"
}

func (t *tracer) escapeAll(values []value) (from origin) {
	for _, v := range values {
		from = from.with(t.escape(v))
	}
	return from
}

func (t *tracer) readEach(values []value) (from origin) {
	for _, v := range values {
		from = from.with(t.readAll(v))
	}
	return from
}

func (t *tracer) construct(e *ast.NewExpression) value {
	class := t.expression(e.Callee)
	arguments, placed := t.arguments(e.ArgumentList)
	if prototype := class.own("prototype"); class.isClass() && prototype.isPlainObject() && !prototype.object.open && !prototype.object.escaped && placed {
		return t.instantiate(class, prototype.object, arguments)
	}
	if class.miss != nil {
		t.throws(class.miss)
	}
	if class.kind != unknown || !isForm(class.word) {
		t.escape(class)
		return value{from: t.escapeAll(arguments).derived()}
	}
	if class.word == "URL" && len(arguments) == 1 && arguments[0].miss != nil {
		t.throws(arguments[0].miss)
	}
	return objectValue(t.recordSlab.new(record{class: class.word, open: true, inner: t.readEach(arguments)}))
}

// builtIn follows the globals that matter here. None of them keeps or changes what it reads.
func (t *tracer) builtIn(name string, e *ast.CallExpression, arguments []value, mode callMode) (_ value, known bool) {
	if len(arguments) == 0 {
		return value{kind: undefined}, name == "Promise.resolve" && mode.awaited
	}
	first := arguments[0]
	switch name {
	case "Array.isArray":
		t.use(first)
		if first.kind == unknown {
			return value{kind: boolean, from: first.from.derived()}, true
		}
		return exactBool(first.kind == object && first.object.class == "Array"), true
	case "Object.freeze":
		return first, true
	case "Promise.resolve":
		return first, mode.awaited
	case "Object.assign":
		if first.kind != object || first.object.escaped || first.object.shared {
			return value{}, false
		}
		first.object.changed = true
		for _, v := range arguments[1:] {
			t.copyFields(first.object, v, nil, false)
		}
		return first, true
	case "Object.keys", "Object.entries", "Object.values":
		if first.miss != nil {
			t.throws(first.miss)
		}
		if first.kind == object && name != "Object.keys" {
			return value{from: t.field(first.object, key{}).from}, true
		}
		return value{from: t.readAll(first).derived()}, true
	case "JSON.stringify":
		if first.kind == undefined {
			return first, true
		}
		t.escapeAll(arguments[1:])
		return value{kind: text, from: t.readAll(first)}, true
	case "JSON.parse":
		t.parses(first, e)
	case "String", "encodeURIComponent", "encodeURI":
		return value{kind: text, from: t.spell(first)}, true
	case "fetch":
		t.fetches(arguments, e)
		return value{}, true
	}
	if strings.HasPrefix(name, "console.") {
		t.logs(arguments, e)
		return value{kind: undefined}, true
	}
	return value{}, false
}

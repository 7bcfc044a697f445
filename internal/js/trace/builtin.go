package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file has the calls of code outside the module: JavaScript's built-ins, and what is unknown.

func callsSynchronously(method string) bool {
	switch method {
	case "map", "forEach", "filter", "reduce", "flatMap", "find", "findIndex", "findLast", "some", "every", "sort", "toSorted":
		return true
	}
	return false
}

// mayAddMembers reports whether a method may give members to a function that it is passed. No built-in one does.
func mayAddMembers(method string) bool {
	return !callsSynchronously(method) && !builtin.IsMethod(method) && builtin.Lacks("Promise", method)
}

func returnsString(method string) bool {
	return slices.Contains([]string{"trim", "toLowerCase", "toUpperCase", "slice"}, method)
}

func (t *tracer) callUnknown(receiver *value, method string, arguments []value) value {
	from, r, outer := receiver.from, receiver.object, t.place
	if callsSynchronously(method) {
		t.skipIfEmpty(receiver)
	}
	if r != nil {
		from = from.with(r.inner)
		if receiver.kind != unknown && (method == "hasOwnProperty" || method == "toString") {
			t.readAll(*receiver)
		} else {
			from = from.with(t.escape(*receiver))
		}
	}
	replaces := method == "replace" || method == "replaceAll"
	concatenates := method == "concat" && (receiver.kind == text || receiver.startsWithURL)
	stringifies := replaces || concatenates || (method == "set" || method == "append") && r != nil && isForm(r.class)
	var given origin
	for _, v := range arguments {
		switch {
		case v.kind == function:
			t.conditional = t.conditional || method == "catch"
			v.object.changed = v.object.changed || mayAddMembers(method)
			given = given.with(t.callBack(v.object.closure, value{from: from}, callsSynchronously(method)))
		case stringifies:
			given = given.with(t.stringify(v))
		default:
			t.noteHandedData(receiver, method, &v)
			given = given.with(t.escape(v))
		}
	}
	t.place = outer
	if replaces && len(arguments) > 0 {
		from.undefinedInString, given.undefinedInString = t.undefinedAfterReplace(from, arguments[0], given), 0
		from.flaws, given.flaws = flawsAfterReplace(from, arguments[0]), given.flaws&^arguments[0].from.flaws
	}
	if r != nil && !r.shared {
		r.take(method, arguments, given)
	}
	switch from = from.with(given); {
	case concatenates:
		return value{kind: text, from: from, startsWithURL: receiver.startsWithURL}
	case method == "toString" || method == "join" && len(arguments) < 2 || stringifies && receiver.kind == text:
		from.sources &^= fromKey.onlyIf(stringifies) // a replacement may be what hides the key
		return asString(*receiver, from, method == "toString")
	case returnsString(method) && receiver.kind == text:
		result := value{kind: text, from: from.derived()}
		if method != "slice" {
			result.from.undefinedInString = from.undefinedInString
		}
		return result
	}
	return value{from: from.derived()}
}

// undefinedAfterReplace keeps the undefined that a replace cannot cut out, and adds that which it is sure to put in.
func (t *tracer) undefinedAfterReplace(in origin, pattern value, replacement origin) uint16 {
	switch {
	case !pattern.exact || strings.Contains(pattern.word, "undefined"):
		return 0
	case in.parts&flow.URL != 0 && strings.Contains(t.call.path, pattern.word):
		return in.undefinedInString | replacement.undefinedInString
	}
	return in.undefinedInString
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
	return t.checkedNew(e, class, arguments, func() value { return t.newInstance(class, arguments, placed) })
}

func (t *tracer) newInstance(class value, arguments []value, placed bool) value {
	if prototype := prototypeOf(class); prototype != nil && placed {
		return t.instantiate(class, prototype, arguments)
	}
	if class.kind == function && placed {
		if instance, known := t.constructWith(class, arguments); known {
			return instance
		}
	}
	if collection, known := t.newCollection(class, arguments); known {
		return collection
	}
	if class.missing != nil {
		t.throws(class.missing)
	}
	if class.kind != unknown || !isForm(class.word) {
		t.escape(class)
		return value{from: t.escapeAll(arguments).derived()}
	}
	if class.word == "URL" && len(arguments) == 1 && arguments[0].missing != nil {
		t.throws(arguments[0].missing)
	}
	return t.newForm(class.word, arguments)
}

// builtIn follows the globals that matter here. None of them keeps or changes what it reads.
func (t *tracer) builtIn(name string, e *ast.CallExpression, arguments []value, mode callMode) (_ value, known bool) {
	if len(arguments) == 0 {
		return value{kind: undefined}, name == "Promise.resolve" && mode.awaited
	}
	first := arguments[0]
	switch name {
	case "Array.isArray":
		t.use(&first)
		if first.kind == unknown {
			return value{kind: boolean, from: first.from.derived()}, true
		}
		return exactBool(first.kind == object && first.object.class == "Array"), true
	case "Object.freeze":
		if first.kind == object && t.isSure() {
			first.object.locked = true
		}
		return first, true
	case "Promise.resolve":
		return first, mode.awaited
	case "Promise.all":
		items, known := t.itemsOf(first)
		if !known || !mode.awaited {
			return value{}, false
		}
		results := make([]value, len(items))
		for i, item := range items {
			results[i] = t.settle(item)
		}
		return t.listOf(results), true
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
		if first.missing != nil {
			t.throws(first.missing)
		}
		if first.kind == object && name != "Object.keys" {
			return value{from: t.field(first.object, &key{}).from}, true
		}
		return value{from: t.readAll(first).derived()}, true
	case "JSON.stringify":
		if first.kind == undefined {
			return first, true
		}
		t.noteMember(&first, "toJSON")
		t.escapeAll(arguments[1:])
		return value{kind: text, from: t.readAll(first)}, true
	case "JSON.parse":
		t.parses(first, e)
	case "String", "encodeURIComponent", "encodeURI":
		return asString(first, t.stringify(first), name == "String"), true
	case "fetch":
		t.fetches(arguments, e)
		t.endRehearsal()
		return value{}, true
	}
	if strings.HasPrefix(name, "console.") {
		t.logs(arguments, e)
		return value{kind: undefined}, true
	}
	return value{}, false
}

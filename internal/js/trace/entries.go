package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/internal/js/builtin"
)

// This file has the built-ins that turn objects into lists and back.

// fieldsOf gives the fields that Object.keys lists, if all of them are known.
func (t *tracer) fieldsOf(v value) (fields []*cell, known bool) {
	r := v.object
	if v.kind != object || r.open || r.escaped || r.shared || r.role != "" || r.fallbackFor != nil || r.class != "" && r.class != ownInstance {
		return nil, false
	}
	if !t.loading && (len(r.list) > maxItemsInHook || len(r.list) == 0) || t.deferredFrom > 0 && !r.fixed {
		return nil, false
	}
	t.spend(len(r.list))
	for _, c := range r.list {
		mayBeAbsent := c.value.kind == unknown && (!c.sure || c.value.raw)
		if mayBeAbsent || c.volatile {
			return nil, false
		}
		if c.value.kind != absent && c.isEnumerable() {
			fields = append(fields, c)
		}
	}
	return fields, true
}

func (c *cell) isEnumerable() bool { return !c.inherited && !strings.HasPrefix(c.name, "#") }

// keysOf gives the keys of an object, if all of them are known.
func (t *tracer) keysOf(v value) (keys []value, known bool) {
	if items, isList := t.itemsOf(v); isList && t.loading && !v.object.isCollection() {
		for i := range items {
			keys = append(keys, exactString(strconv.Itoa(i)))
		}
		return keys, true
	}
	fields, known := t.fieldsOf(v)
	for _, c := range fields {
		t.noteWritten(c.name, c.site)
		keys = append(keys, exactString(c.name))
	}
	return keys, known
}

// tableBuiltIn follows a global function whose arguments are known in full.
func (t *tracer) tableBuiltIn(name string, arguments []value) (_ value, known bool) {
	first := itemAt(arguments, 0)
	switch name {
	case "Object.keys":
		keys, known := t.keysOf(first)
		return t.listIf(known, keys)
	case "Object.values", "Object.entries":
		fields, known := t.fieldsOf(first)
		items := make([]value, len(fields))
		for i, c := range fields {
			items[i], c.read = c.value, true
			if name == "Object.entries" {
				t.noteWritten(c.name, c.site)
				items[i] = t.listOf([]value{exactString(c.name), c.value})
			}
		}
		return t.listIf(known, items)
	case "Object.fromEntries":
		return t.fromEntries(first)
	case "Object.hasOwn":
		fields, known := t.fieldsOf(first)
		wanted := itemAt(arguments, 1)
		return exactBool(slices.ContainsFunc(fields, func(c *cell) bool { return c.name == wanted.word })), known && wanted.isName()
	case "Object.create":
		if t.loading && len(arguments) == 1 && first.isPlainObject() && first.object.canBeInherited() {
			return t.inheritFrom(first.object, ""), true
		}
		return objectValue(t.recordSlab.Zero()), t.loading && len(arguments) == 1 && first.kind == null
	case "Array.from":
		items, known := t.itemsOf(first)
		return t.listIf(known && len(arguments) == 1, items)
	}
	return value{}, false
}

func (t *tracer) fromEntries(list value) (_ value, known bool) {
	entries, known := t.itemsOf(list)
	if list.missing != nil {
		t.throws(list.missing)
	}
	if !known {
		return value{}, false
	}
	r := t.recordSlab.Zero()
	for _, entry := range entries {
		if entry.missing != nil {
			t.throws(entry.missing)
		}
		pair, _ := t.itemsOf(entry)
		name := itemAt(pair, 0)
		if name.kind != text || !name.exact || builtin.IsInherited(name.word) {
			return value{}, false
		}
		t.setField(r, key{name: name.word}, itemAt(pair, 1), true)
	}
	return objectValue(r), true
}

package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// This file has what is made while the module loads: its tables of data, and what hooks may rely on of it all.

// table is a constant of plain data. Most are only read by hooks, so its fields are made when the loading reads it.
type table struct {
	data    *source.Value
	literal ast.Expression // if the reader has not worked it out
}

func (t *tracer) deferTable(c *cell, data table) {
	if t.tables == nil {
		t.tables = map[*cell]table{}
	}
	t.tables[c], c.isTable = data, true
}

// deferLiteral binds a name to a literal of plain data, without following that yet.
func (t *tracer) deferLiteral(b *ast.Binding, lexical bool) (deferred bool) {
	name, isName := b.Target.(*ast.Identifier)
	standIn := record{open: true}
	switch literal := b.Initializer.(type) {
	case *ast.ObjectLiteral:
		deferred = len(literal.Value) > 0
	case *ast.ArrayLiteral:
		deferred, standIn.class = len(literal.Value) > maxItemsInHook, "Array"
	}
	if !deferred || !isName || !t.loading || !lexical || !tree.IsData(b.Initializer) {
		return false
	}
	t.assign(name, objectValue(t.recordSlab.New(standIn)), true)
	if c := t.lookup(name.Name.String()); c != nil && !t.Reassigned[c.name] {
		t.deferTable(c, table{literal: b.Initializer})
	}
	return true
}

func (t *tracer) openTable(c *cell) {
	const maxValues, bytesPerValue = 10_000, 4
	data, budget := t.tables[c], min(maxValues, t.steps/8)
	c.isTable = false
	// The table is whole on every path, wherever it is first read.
	outer, someLeft := t.place, t.frame.someLeft
	t.place, t.frame.someLeft = place{}, false
	if data.literal == nil {
		c.value = t.valueOf(data.data, &budget)
	} else if at := t.Span(data.literal); at.End-at.Start < budget*bytesPerValue {
		c.value = t.expression(data.literal)
	}
	t.place, t.frame.someLeft = outer, someLeft
}

// openTablesOfTools opens the tables that have a row for a tool, in which computed hooks look up their own.
func (t *tracer) openTablesOfTools() {
	for _, c := range t.loaded {
		if c.isTable && slices.ContainsFunc(t.tables[c].keys(), t.hasCallable) {
			t.openTable(c)
		}
	}
}

func (data table) keys() (keys []string) {
	for _, field := range data.data.Properties() {
		keys = append(keys, field.Key)
	}
	if literal, ok := data.literal.(*ast.ObjectLiteral); ok {
		for _, property := range literal.Value {
			if name, ok := property.(*ast.PropertyKeyed).Key.(*ast.StringLiteral); ok {
				keys = append(keys, name.Value.String())
			}
		}
	}
	return keys
}

// valueOf turns what the reader has worked out into a value. What is past the budget is unknown.
func (t *tracer) valueOf(data *source.Value, budget *int) value {
	*budget -= 1 + len(data.Items) + len(data.Fields)
	v := value{}
	switch kind := data.Kind; {
	case *budget < 0, kind == source.Array && data.Open:
	case kind == source.String:
		v = exactString(data.Str)
		t.noteWrittenAt(data.Str, data.Span)
	case kind == source.Bool:
		v = exactBool(data.Bool)
	case kind == source.Number && t.isRehearsing():
		v = exactNumber(data.Num)
	case kind == source.Number:
		v.kind = number
	case kind == source.Undefined:
		v.kind = undefined
	case kind == source.Null:
		v.kind = null
	case kind == source.Array:
		items := make([]value, len(data.Items))
		for i, item := range data.Items {
			items[i] = t.valueOf(item, budget)
		}
		return t.newList(items)
	case kind == source.Object:
		r := t.recordSlab.New(record{open: data.Open})
		for _, field := range data.Fields {
			t.noteWrittenAt(field.Key, field.KeySpan)
			t.setField(r, key{name: field.Key}, t.valueOf(field.Value, budget), true)
		}
		return objectValue(r)
	}
	v.from.sources = fromSetting
	return v
}

// noteWritten keeps the first place at which a name is written, for a finding on a key that is computed from it.
func (t *tracer) noteWritten(name string, site ast.Node) {
	if t.loading && site != nil {
		t.noteWrittenAt(name, t.Span(site))
	}
}

func (t *tracer) noteWrittenAt(name string, at source.Span) {
	if !t.loading {
		return
	}
	if t.written == nil {
		t.written = map[string]source.Span{}
	}
	if _, seen := t.written[name]; !seen {
		t.written[name] = at
	}
}

// keep has [tracer.forgetSharedState] see an object that no variable or field may hold.
func (t *tracer) keep(v value) {
	if t.loading && v.kind == object {
		t.newCell("", v, false)
	}
}

// forgetSharedState forgets what an earlier call of a hook may have changed in the state that hooks share.
// An object with known contents is taken to be fixed, until [tracer.findChanged] shows otherwise.
func (t *tracer) forgetSharedState() {
	for i, c := range t.loaded {
		if r := c.value.object; c.value.kind == object && r.role == "" {
			isVariable := c.mutable && !c.isField && t.Reassigned[c.name]
			r.shared = r.shared || isVariable || t.changing.all || t.changing.cells[i] || !r.hasKnownContents()
		}
	}
	for i, c := range t.loaded {
		if r := c.value.object; c.value.kind == object && r.role == "" && !r.shared {
			r.fixed, r.changed, r.empty = true, false, false
			t.fixed = append(t.fixed, fixedObject{r, i})
			for _, field := range r.list {
				class := field.value.typ.name()
				field.mutable = field.mutable && !field.value.isSettled() && class != "RegExp" && class != "WeakMap" && class != "WeakSet"
			}
		}
	}
	for _, c := range t.loaded {
		c.isTable = false
		if c.mutable && !t.outlastsLoading(c) {
			c.value = value{from: origin{sources: fromSetting.onlyIf(c.isField)}}
		}
	}
	t.loaded, t.loading = t.loaded[:0], false
}

func (r *record) hasKnownContents() bool {
	if r.items != nil {
		return !r.escaped && r.items.value.kind == object && (len(r.items.value.object.values) > 0 || !r.empty)
	}
	return !r.escaped && (r.class == ownClass || r.class == ownInstance || r.class == "" && !r.open && len(r.list) > 0)
}

// isTableOfFunctions reports whether an object is fixed and holds only arrow functions. Code that gets one
// of them has no way to the object, as it would through a method's this.
func (r *record) isTableOfFunctions() bool {
	const mostFunctions = 64
	return r.fixed && r.class == "" && len(r.list) <= mostFunctions &&
		!slices.ContainsFunc(r.list, func(c *cell) bool { return c.value.kind != function || !c.value.object.closure.arrow })
}

// isSettled reports whether a value is known well enough to decide a condition.
func (v *value) isSettled() bool {
	return v.exact || v.isNullish() || v.kind == function || v.kind == number && v.word != ""
}

func (t *tracer) outlastsLoading(c *cell) bool {
	v := c.value
	// A let is there to be set again. A field or a parameter is seldom given another object.
	isStable := c.isField || c.isParameter
	if v.raw || v.kind == object && (isStable || v.object.role != "") || v.missing != nil && v.missing.isGivenWrongly() && isStable {
		return true
	}
	if c.isField {
		return v.kind == function
	}
	// The name in makeHandler('getTides') picks one entry of a table, where all would have to be followed.
	return !t.Reassigned[c.name] && (v.isSettled() || v.kind == object)
}

// fixedObject is an object that no hook is taken to change, with the position of a cell that holds it.
type fixedObject struct {
	*record
	cell int
}

// changing says which of the loaded objects an earlier trace of the module has seen a hook change.
type changing struct {
	cells     map[int]bool
	all       bool
	constants bool // any of those that were read without a tree
}

// findChanged notes the objects that were wrongly taken to be fixed, and reports whether there is one.
func (t *tracer) findChanged() (found bool) {
	if slices.ContainsFunc(t.opened, func(constant *valueType) bool { return t.changesConstant || constant.data == nil }) {
		t.changing.constants, found = true, true
	}
	for _, f := range t.fixed {
		// Other code seldom changes a list, and what gets one forgets its items.
		if f.changed || f.fallbackFor != nil || f.escaped && f.items == nil || t.gaveUp {
			t.changing.cells[f.cell], found = true, true
		}
	}
	return found
}

// openConstant gives the fields of a small constant object that a hook copies, until [tracer.findChanged] finds it changed.
func (t *tracer) openConstant(v value) value {
	if t.loading || t.changing.constants || v.kind != unknown || v.typ.name() != "Object" || v.typ.data == nil || len(v.typ.data.Fields) > maxItemsInHook {
		return v
	}
	t.opened = append(t.opened, v.typ)
	return t.exactValue(v.typ.data)
}

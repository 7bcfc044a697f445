package source

import (
	"cmp"
	"maps"
	"slices"
)

// exporter copies computed values into the form that rules read.
type exporter struct {
	*computer
	copies map[*Value]*Value // nil while it is being copied
}

func (c *computer) newExporter() exporter { return exporter{c, map[*Value]*Value{}} }

func (x exporter) copy(v *Value) *Value {
	state := v.peek()
	switch known, seen := x.copies[v]; {
	case known != nil:
		return known
	case v.Kind == Unknown, seen, state.kind != ordinary, state.hasHoles, state.isGetter, state.hidesKeys, state.prototype != nil && !hasOnlyMethods(state.prototype):
		return &Value{Span: v.Span}
	case v.Kind == Function, v.Kind == RegExp:
		return &Value{Kind: v.Kind, Span: v.Span}
	case state.escaped:
		return &Value{Span: state.escapedAt}
	case !isObject(v):
		return v
	}
	x.copies[v] = nil
	out := &Value{Kind: v.Kind, Span: v.Span, Open: v.Open}
	for _, item := range v.Items {
		out.Items = append(out.Items, x.copy(item))
	}
	if v.Kind == Object {
		for _, field := range v.Fields {
			field.Value = x.copy(field.Value)
			out.set(field)
		}
		if v.Open {
			out.addGap(v.more.gaps[0])
		}
	}
	x.copies[v] = out
	return out
}

// hasOnlyMethods reports whether the heirs of a prototype read as their own fields do.
func hasOnlyMethods(prototype *Value) bool {
	for ; prototype != nil; prototype = prototype.peek().prototype {
		changesReading := func(f Field) bool { return f.Key == "toJSON" || f.Value.Kind != Function || f.Value.peek().isGetter }
		if prototype.peek().escaped || slices.ContainsFunc(prototype.Fields, changesReading) {
			return false
		}
	}
	return true
}

// census counts the values in v, up to the limit of a file's.
func census(v *Value) (known, unknown int) {
	for part := range v.All() {
		if part.Kind == Unknown {
			unknown++
		} else {
			known++
		}
		if known+unknown > maxNodes {
			break
		}
	}
	return known, unknown
}

func tellsMore(computed, read *Value) bool {
	known, unknown := census(computed)
	knownBefore, unknownBefore := census(read)
	return unknownBefore > 0 && (unknown == 0 || known > knownBefore)
}

// adopt gives the exports, and the constants that code reads, their computed values.
func (e *evaluator) adopt(c *computer, top *environment) {
	values := e.finalValues(c, top)
	byOffset := map[int]*binding{}
	for b := range values {
		byOffset[b.nameSpan.Start] = b
	}
	adopted := map[*binding]bool{}
	exports := e.file.Exports.Fields
	for _, export := range exports {
		if b := byOffset[export.KeySpan.Start]; b != nil && needsComputing(export) && tellsMore(values[b], export.Value) {
			adopted[b] = true
		}
	}
	if len(adopted) == 0 {
		return
	}
	// What the other exports can reach, such as the handlers, is in use after the module has loaded.
	for _, export := range exports {
		if b := byOffset[export.KeySpan.Start]; b != nil && export.Key != "main" {
			c.escape(top.lookup(b.name).value, export.KeySpan)
		}
	}
	for i := range exports {
		if b := byOffset[exports[i].KeySpan.Start]; adopted[b] {
			exports[i].Value = values[b]
		}
	}
	for b, v := range values {
		changesLater := top.lookup(b.name).shared && slices.ContainsFunc(b.changes, func(c change) bool { return c.function != nil && !c.escapes })
		if adopted[b] || !b.reassigned && !changesLater && isData(v) && (b.value == nil || tellsMore(v, b.value)) {
			b.value = v
		}
	}
	e.syntax.Editable = c.editable(e.file.Exports.Get("main"))
	for _, problem := range e.file.Problems {
		delete(c.duplicates, problem.Span)
	}
	for _, problem := range c.duplicates {
		e.file.Problems = append(e.file.Problems, problem)
	}
}

// finalValues gives what each top-level name holds once the module has loaded.
func (e *evaluator) finalValues(c *computer, top *environment) map[*binding]*Value {
	values, x := map[*binding]*Value{}, c.newExporter()
	var total size
	var names []*binding
	for b := e.top.latest; b != nil; b = b.earlier {
		if v := top.lookup(b.name); v != nil && v.value != nil && !v.lost {
			values[b], names = x.copy(v.value), append(names, b)
			if total.add(values[b], 0) != nil {
				panic(overLimit{})
			}
		}
	}
	slices.SortFunc(names, func(a, b *binding) int { return cmp.Compare(a.nameSpan.Start, b.nameSpan.Start) })
	for _, b := range names {
		for _, change := range b.changes {
			// A function that was not called as the module loaded may be called by a handler.
			if !change.escapes && change.function != nil && !c.entered[change.function] {
				e.forget(values[b], change.path, change.at)
			}
		}
	}
	return values
}

func isData(v *Value) bool {
	for part := range v.All() {
		if part.Kind == Function || part.Kind == Unknown {
			return false
		}
	}
	return true
}

// editable counts the uses in main of each string and key that arrives there as it was written,
// and on which nothing else depends.
func (c *computer) editable(main *Value) map[int]int {
	uses := map[int]int{}
	for v := range main.All() {
		if v.Kind == String {
			uses[v.Span.Start]++
		}
		for _, field := range v.Fields {
			uses[field.KeySpan.Start]++
		}
	}
	slices.SortFunc(c.sharedCode, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	shared, sharedUntil := c.sharedCode, 0
	for _, offset := range slices.Sorted(maps.Keys(uses)) {
		for ; len(shared) > 0 && shared[0].Start <= offset; shared = shared[1:] {
			sharedUntil = max(sharedUntil, shared[0].End)
		}
		if c.inspected[offset] || offset < sharedUntil {
			delete(uses, offset)
		}
	}
	return uses
}

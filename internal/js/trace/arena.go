package trace

import (
	"sync"

	"github.com/flowvet/flowvet/internal/js/slab"
)

// arena holds the small things that a trace makes by the thousand. Nothing outlives the trace, so the
// next one reuses the memory.
type arena struct {
	cellSlab     slab.Of[cell]
	recordSlab   slab.Of[record]
	scopeSlab    slab.Of[scope]
	frameSlab    slab.Of[frame]
	closureSlab  slab.Of[closure]
	writeSlab    slab.Of[write]
	pathSlab     slab.Of[path]
	valueSlab    slab.Of[value]
	typeSlab     slab.Of[valueType]
	runSlab      slab.Of[run]
	callSlab     slab.Of[toolCall]
	exitSlab     slab.Of[exit]
	missingSlab  slab.Of[missingRead]
	useSlab      slab.Of[use]
	callbackSlab slab.Of[callback]
	listSlab     slab.Of[*cell]

	merged []mergedWrite // scratch space for [tracer.merge]
}

// spareTracers are blank but for their memory.
var spareTracers = sync.Pool{New: func() any { return &tracer{} }}

// recycle ends the use of a tracer.
func (t *tracer) recycle() {
	for _, s := range [...]interface{ Recycle() }{
		&t.cellSlab, &t.recordSlab, &t.scopeSlab, &t.frameSlab, &t.closureSlab, &t.writeSlab, &t.pathSlab, &t.valueSlab, &t.typeSlab,
		&t.runSlab, &t.callSlab, &t.exitSlab, &t.missingSlab, &t.useSlab, &t.callbackSlab, &t.listSlab,
	} {
		s.Recycle()
	}
	clear(t.satisfied) // which would keep the tree alive
	*t = tracer{arena: t.arena, state: t.emptied(), loaded: t.loaded[:0], fixed: t.fixed[:0], satisfied: t.satisfied[:0]}
	spareTracers.Put(t)
}

func (t *tracer) newRecord(class string) *record {
	r := t.recordSlab.Zero()
	r.class = class
	return r
}

func (t *tracer) newScope(parent *scope) *scope {
	s := t.scopeSlab.Zero()
	s.parent = parent
	return s
}

func (t *tracer) argumentList(arguments ...value) []value {
	return append(t.valueSlab.Take(len(arguments))[:0], arguments...)
}

package trace

import "github.com/flowvet/flowvet/internal/js/slab"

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
	callbackSlab slab.Of[callback]
	listSlab     slab.Of[*cell]
}

func (a *arena) recycle() {
	for _, s := range [...]interface{ Recycle() }{
		&a.cellSlab, &a.recordSlab, &a.scopeSlab, &a.frameSlab, &a.closureSlab, &a.writeSlab, &a.pathSlab, &a.valueSlab, &a.listSlab, &a.typeSlab,
		&a.runSlab, &a.callbackSlab,
	} {
		s.Recycle()
	}
}

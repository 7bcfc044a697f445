package trace

import "sync"

// arena holds the small things that a trace makes by the thousand. Nothing outlives the trace, so the
// next one reuses the memory, which would otherwise be most of its cost.
type arena struct {
	cellSlab    slab[cell]
	recordSlab  slab[record]
	scopeSlab   slab[scope]
	frameSlab   slab[frame]
	closureSlab slab[closure]
	writeSlab   slab[write]
	pathSlab    slab[path]
	valueSlab   slab[value]
	listSlab    slab[*cell]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) recycle() {
	for _, s := range [...]interface{ reset() }{
		&a.cellSlab, &a.recordSlab, &a.scopeSlab, &a.frameSlab, &a.closureSlab, &a.writeSlab, &a.pathSlab, &a.valueSlab, &a.listSlab,
	} {
		s.reset()
	}
	arenas.Put(a)
}

const (
	chunkSize = 256
	maxChunks = 16 // what a larger trace needs beyond them is left to the collector
)

type slab[T any] struct {
	chunks [][]T
	used   int // counting through the chunks
}

// take returns n zero elements.
func (s *slab[T]) take(n int) []T {
	if rest := chunkSize - s.used%chunkSize; n > rest && n <= chunkSize {
		s.used += rest
	}
	chunk, at := s.used/chunkSize, s.used%chunkSize
	if n > chunkSize || chunk >= maxChunks {
		return make([]T, n)
	}
	if chunk == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, chunkSize))
	}
	s.used += n
	return s.chunks[chunk][at : at+n : at+n]
}

func (s *slab[T]) new(v T) *T {
	p := &s.take(1)[0]
	*p = v
	return p
}

func (s *slab[T]) reset() {
	for _, chunk := range s.chunks {
		clear(chunk[:max(0, min(s.used, chunkSize))])
		s.used -= chunkSize
	}
	s.used = 0
}

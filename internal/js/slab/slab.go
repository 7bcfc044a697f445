// Package slab allocates small values in chunks and reuses the chunks, as allocation is most of the
// cost of reading a module and of tracing it.
package slab

import (
	"reflect"
	"slices"
	"sync"
)

const (
	chunkSize = 64
	maxChunks = 128 // what a slab needs beyond them is left to the collector
)

var pools sync.Map // of free chunks, by their type

// Of hands out elements, and takes them back all at once. Its zero value is ready.
type Of[T any] struct {
	pool   *sync.Pool
	chunks []*[chunkSize]T
	free   []T // of the last
}

// New returns a copy of a value.
func (s *Of[T]) New(v T) *T {
	element := s.Zero()
	*element = v
	return element
}

// Zero returns a zero element. To set a few fields of a large one is faster than to copy it with [Of.New].
func (s *Of[T]) Zero() *T {
	if len(s.free) == 0 {
		return &s.Take(1)[0]
	}
	element := &s.free[0]
	s.free = s.free[1:]
	return element
}

// Grow returns a list with room for one more element. An empty one gets room for the usual number.
func (s *Of[T]) Grow(list []T, usual int) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(s.Take(max(usual, 2*len(list)))[:0], list...)
}

// Take returns n zero elements.
func (s *Of[T]) Take(n int) []T {
	if n > chunkSize/2 {
		return make([]T, n)
	}
	if n > len(s.free) {
		s.grow()
	}
	elements := s.free[:n:n]
	s.free = s.free[n:]
	return elements
}

func (s *Of[T]) grow() {
	if len(s.chunks) == maxChunks {
		s.free = make([]T, chunkSize)
		return
	}
	if s.pool == nil {
		pool, exists := pools.Load(reflect.TypeFor[T]())
		if !exists {
			pool, _ = pools.LoadOrStore(reflect.TypeFor[T](), &sync.Pool{New: func() any { return new([chunkSize]T) }})
		}
		s.pool = pool.(*sync.Pool)
	}
	chunk := s.pool.Get().(*[chunkSize]T)
	s.chunks, s.free = append(s.chunks, chunk), chunk[:]
}

// Recycle gives the memory to other slabs. After it, nothing may use an element.
func (s *Of[T]) Recycle() {
	unused := len(s.free)
	if len(s.chunks) == maxChunks { // the free elements may be of no kept chunk
		unused = 0
	}
	for _, chunk := range slices.Backward(s.chunks) {
		clear(chunk[:chunkSize-unused])
		s.pool.Put(chunk)
		unused = 0
	}
	clear(s.chunks)
	s.chunks, s.free = s.chunks[:0], nil
}

package source

import (
	"slices"
	"sync"
)

// builder makes the values of one file in slabs, as allocation is most of the cost of reading data.
type builder struct {
	values   slabs[Value]
	fields   slabs[Field]
	items    slabs[*Value]
	bindings slabs[binding]
	scopes   slabs[scope]

	duplicates []Problem
	*openLists // nil once the data has been read
}

// openLists hold the parts of the objects and arrays that are being read.
type openLists struct {
	openFields []Field
	openItems  []*Value
}

var (
	valuePool, fieldPool, itemPool, bindingPool, scopePool sync.Pool

	openPool = sync.Pool{New: func() any { return new(openLists) }}
	codePool = sync.Pool{New: func() any { return new(Code) }}
)

func newBuilder() *builder {
	b := &builder{openLists: openPool.Get().(*openLists)}
	b.values.pool, b.fields.pool, b.items.pool = &valuePool, &fieldPool, &itemPool
	b.bindings.pool, b.scopes.pool = &bindingPool, &scopePool
	return b
}

// finish ends the reading of data. The open lists are empty by then, unless the reader gave up.
func (b *builder) finish() {
	clear(b.openFields)
	clear(b.openItems)
	b.openFields, b.openItems = b.openFields[:0], b.openItems[:0]
	openPool.Put(b.openLists)
	b.openLists = nil
}

// newCode gives empty lists with room for so many names and strings.
func newCode(names, strings int) Code {
	reused := codePool.Get().(*Code)
	return Code{Names: slices.Grow(reused.Names, names), Strings: slices.Grow(reused.Strings, strings)}
}

func (b *builder) recycle(code Code) {
	if code.Names != nil {
		clear(code.Names)
		clear(code.Strings)
		codePool.Put(&Code{Names: code.Names[:0], Strings: code.Strings[:0]})
	}
	b.values.recycle()
	b.fields.recycle()
	b.items.recycle()
	b.bindings.recycle()
	b.scopes.recycle()
}

func (b *builder) value(kind Kind, start, end int) *Value {
	v := b.values.one()
	v.Kind, v.Span = kind, Span{start, end}
	return v
}

// closeObject makes an object of the open fields from mark on.
func (b *builder) closeObject(mark, start, end int) *Value {
	v := b.value(Object, start, end)
	pending := b.openFields[mark:]
	switch {
	case len(pending) == 0:
	case len(pending) < maxUnindexed && !repeatsKey(pending):
		v.Fields = b.fields.take(len(pending))
		copy(v.Fields, pending)
	default:
		v.Fields = b.fields.take(len(pending))[:0]
		for _, field := range pending {
			if earlier, replaced := v.set(field); replaced {
				b.duplicates = append(b.duplicates, duplicateKey(field, earlier))
			}
		}
	}
	clear(pending)
	b.openFields = b.openFields[:mark]
	return v
}

func repeatsKey(fields []Field) bool {
	for i := range fields {
		for j := range i {
			if fields[i].Key == fields[j].Key {
				return true
			}
		}
	}
	return false
}

// closeArray makes an array of the open items from mark on.
func (b *builder) closeArray(mark, start, end int) *Value {
	v := b.value(Array, start, end)
	if pending := b.openItems[mark:]; len(pending) > 0 {
		v.Items = b.items.take(len(pending))
		copy(v.Items, pending)
		clear(pending)
	}
	b.openItems = b.openItems[:mark]
	return v
}

const slabSize = 64

// slabs hands out zero elements, and gives their memory back to a pool all at once.
type slabs[T any] struct {
	pool *sync.Pool
	all  []*[slabSize]T
	free []T // of the last
}

func (s *slabs[T]) one() *T {
	if len(s.free) == 0 {
		s.grow()
	}
	element := &s.free[0]
	s.free = s.free[1:]
	return element
}

func (s *slabs[T]) take(n int) []T {
	if n > slabSize/2 {
		return make([]T, n)
	}
	if len(s.free) < n {
		s.grow()
	}
	elements := s.free[:n:n]
	s.free = s.free[n:]
	return elements
}

func (s *slabs[T]) grow() {
	slab, reused := s.pool.Get().(*[slabSize]T)
	if !reused {
		slab = new([slabSize]T)
	}
	s.all, s.free = append(s.all, slab), slab[:]
}

func (s *slabs[T]) recycle() {
	for _, slab := range s.all {
		clear(slab[:])
		s.pool.Put(slab)
	}
	s.all, s.free = nil, nil
}

package source

import "sync"

// builder makes the values of one file in slabs, as allocation is most of the cost of reading data.
type builder struct {
	values slabs[Value]
	fields slabs[Field]
	items  slabs[*Value]

	duplicates []Problem
	*lists
}

// lists are the slices that grow while a file is read. They too are reused.
type lists struct {
	openFields []Field
	openItems  []*Value
	names      []Name
	strings    []Literal
}

var valuePool, fieldPool, itemPool, listPool sync.Pool

func newBuilder() *builder {
	reused, ok := listPool.Get().(*lists)
	if !ok {
		reused = &lists{}
	}
	return &builder{lists: reused}
}

func (b *builder) recycle(code Code) {
	clear(b.openFields[:cap(b.openFields)])
	clear(b.openItems[:cap(b.openItems)])
	clear(code.Names)
	clear(code.Strings)
	b.openFields, b.openItems = b.openFields[:0], b.openItems[:0]
	if code.Names != nil {
		b.names, b.strings = code.Names[:0], code.Strings[:0]
	}
	// Long lists would have to be cleared for every small file after them.
	if cap(b.openFields)+cap(b.openItems) <= 1024 {
		listPool.Put(b.lists)
	}
	b.values.recycle(&valuePool)
	b.fields.recycle(&fieldPool)
	b.items.recycle(&itemPool)
}

func (b *builder) value(kind Kind, start, end int) *Value {
	v := &b.values.take(1, &valuePool)[0]
	v.Kind, v.Span = kind, Span{start, end}
	return v
}

// closeObject makes an object of the open fields from mark on.
func (b *builder) closeObject(mark, start, end int) *Value {
	v := b.value(Object, start, end)
	pending := b.openFields[mark:]
	if len(pending) > 0 {
		v.Fields = b.fields.take(len(pending), &fieldPool)[:0]
	}
	for _, field := range pending {
		if earlier, replaced := v.set(field); replaced {
			b.duplicates = append(b.duplicates, duplicateKey(field, earlier))
		}
	}
	b.openFields = b.openFields[:mark]
	return v
}

// closeArray makes an array of the open items from mark on.
func (b *builder) closeArray(mark, start, end int) *Value {
	v := b.value(Array, start, end)
	if pending := b.openItems[mark:]; len(pending) > 0 {
		v.Items = b.items.take(len(pending), &itemPool)
		copy(v.Items, pending)
	}
	b.openItems = b.openItems[:mark]
	return v
}

const slabSize = 64

type slabs[T any] struct {
	all  []*[slabSize]T
	used int // of the last
}

// take returns n zero elements.
func (s *slabs[T]) take(n int, pool *sync.Pool) []T {
	if n > slabSize/2 {
		return make([]T, n)
	}
	if len(s.all) == 0 || s.used+n > slabSize {
		slab, reused := pool.Get().(*[slabSize]T)
		if !reused {
			slab = new([slabSize]T)
		}
		s.all, s.used = append(s.all, slab), 0
	}
	s.used += n
	return s.all[len(s.all)-1][s.used-n : s.used : s.used]
}

func (s *slabs[T]) recycle(pool *sync.Pool) {
	for _, slab := range s.all {
		clear(slab[:])
		pool.Put(slab)
	}
	s.all = nil
}

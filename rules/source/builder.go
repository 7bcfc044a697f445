package source

import (
	"math/bits"
	"sync"

	"github.com/flowvet/flowvet/internal/js/slab"
)

// builder makes the values of one file in slabs.
type builder struct {
	values   slab.Of[Value]
	fields   slab.Of[Field]
	items    slab.Of[*Value]
	bindings slab.Of[binding]
	scopes   slab.Of[scope]

	duplicates []Problem
	*openLists // nil once the data has been read
}

// openLists hold the parts of the objects and arrays that are being read.
type openLists struct {
	openFields []Field
	openItems  []*Value
}

var (
	openPool    = sync.Pool{New: func() any { return new(openLists) }}
	namePool    listPool[Name]
	literalPool listPool[Literal]
)

// listPool keeps empty lists by the power of two that they have room for, so that a small file does
// not take the list that a large one needs.
type listPool[T any] [bits.UintSize]sync.Pool

func (p *listPool[T]) get(room int) []T {
	least := bits.Len(uint(room))
	for power := least; power <= least+2; power++ {
		if list, ok := p[power].Get().(*[]T); ok {
			return *list
		}
	}
	return make([]T, 0, 1<<least)
}

func (p *listPool[T]) put(list []T) {
	if cap(list) > 0 {
		clear(list)
		list = list[:0]
		p[bits.Len(uint(cap(list)))-1].Put(&list)
	}
}

func newBuilder() *builder {
	return &builder{openLists: openPool.Get().(*openLists)}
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
	return Code{Names: namePool.get(names), Strings: literalPool.get(strings)}
}

func (b *builder) recycle(code Code) {
	namePool.put(code.Names)
	literalPool.put(code.Strings)
	b.values.Recycle()
	b.fields.Recycle()
	b.items.Recycle()
	b.bindings.Recycle()
	b.scopes.Recycle()
}

func (b *builder) value(kind Kind, start, end int) *Value {
	v := &b.values.Take(1)[0]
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
		v.Fields = b.fields.Take(len(pending))
		copy(v.Fields, pending)
	default:
		v.Fields = b.fields.Take(len(pending))[:0]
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
		v.Items = b.items.Take(len(pending))
		copy(v.Items, pending)
		clear(pending)
	}
	b.openItems = b.openItems[:mark]
	return v
}

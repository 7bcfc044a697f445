package source

// builder makes the values of one file in slabs, as allocation is most of the cost of reading data.
type builder struct {
	values   []Value
	fields   []Field
	items    []*Value
	slabSize int

	openFields []Field
	openItems  []*Value
	duplicates []Problem
}

func newBuilder(textSize int) builder {
	const bytesPerValue = 128
	return builder{slabSize: min(max(textSize/bytesPerValue, 8), 256)}
}

func (b *builder) value(kind Kind, start, end int) *Value {
	v := &take(&b.values, 1, b.slabSize)[0]
	v.Kind, v.Span = kind, Span{start, end}
	return v
}

// closeObject makes an object of the open fields from mark on.
func (b *builder) closeObject(mark, start, end int) *Value {
	v := b.value(Object, start, end)
	pending := b.openFields[mark:]
	if len(pending) > 0 {
		v.Fields = take(&b.fields, len(pending), b.slabSize)[:0]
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
		v.Items = take(&b.items, len(pending), b.slabSize)
		copy(v.Items, pending)
	}
	b.openItems = b.openItems[:mark]
	return v
}

func take[T any](slab *[]T, n, slabSize int) []T {
	if len(*slab) < n {
		*slab = make([]T, max(n, slabSize))
	}
	part := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return part
}

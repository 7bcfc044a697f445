package source

import (
	"cmp"
	"slices"
)

func (c *computer) arrayMethod(name string, in invocation) *Value {
	array, at := in.this, in.at
	items := array.Items
	require(!array.peek().hasHoles || isOneOf(name, "fill", "keys", "join"))
	switch name {
	case "map", "flatMap", "filter", "forEach":
		return c.transform(name, in)
	case "find", "findIndex", "some", "every":
		return c.search(name, in)
	case "reduce", "reduceRight":
		return c.reduce(in, name == "reduceRight")
	case "join", "toString":
		if name == "join" && in.argument(0).Kind != Undefined {
			return c.join(array, c.text(in.argument(0)), at)
		}
		return c.join(array, ",", at)
	case "concat":
		return c.newArray(at, c.flatten(slices.Clone(items), in.arguments, 1))
	case "flat":
		return c.newArray(at, c.flatten(nil, items, c.integer(in.argument(0), 1)))
	case "slice":
		from, to := c.position(in.argument(0), len(items), 0), c.position(in.argument(1), len(items), len(items))
		return c.newArray(at, items[from:max(from, to)])
	case "at":
		return itemAt(items, c.fromEitherEnd(in.argument(0), len(items)), at)
	case "includes":
		require(len(in.arguments) == 1)
		return boolAt(at, slices.ContainsFunc(items, func(item *Value) bool { return c.areSameKey(item, in.argument(0)) }))
	case "indexOf":
		require(len(in.arguments) == 1)
		return intAt(at, slices.IndexFunc(items, func(item *Value) bool { return c.areSame(item, in.argument(0)) }))
	case "keys", "values", "entries":
		var parts []*Value
		for i, item := range items {
			parts = append(parts, c.entryPart(name, intAt(at, i), item, at))
		}
		return c.newIterator(array, at, parts)
	case "toSorted":
		return c.newArray(at, c.sorted(in))
	case "toReversed":
		in.this = c.newArray(at, items)
		return c.changeArray("reverse", in)
	}
	return c.changeArray(name, in)
}

// entryPart gives what the method keys, values or entries yields for one entry.
func (c *computer) entryPart(method string, key, value *Value, at Span) *Value {
	c.spend(1)
	switch method {
	case "keys":
		return key
	case "values":
		return value
	}
	return c.newPair(at, key, value)
}

func (c *computer) fromEitherEnd(index *Value, length int) int {
	i := c.integer(index, 0)
	if i < 0 {
		return i + length
	}
	return i
}

func (c *computer) changeArray(name string, in invocation) *Value {
	array, length := in.this, len(in.this.Items)
	c.change(array)
	switch name {
	case "push":
		c.splice(array, length, length, in.arguments...)
		return intAt(in.at, len(array.Items))
	case "unshift":
		c.splice(array, 0, 0, in.arguments...)
		return intAt(in.at, len(array.Items))
	case "pop":
		return itemAt(c.splice(array, max(0, length-1), length), 0, in.at)
	case "shift":
		return itemAt(c.splice(array, 0, min(1, length)), 0, in.at)
	case "splice":
		require(len(in.arguments) == 1 || in.argument(1).Kind == Number)
		from := c.position(in.argument(0), length, 0)
		count := max(0, min(c.integer(in.argument(1), length), length-from))
		return c.newArray(in.at, c.splice(array, from, from+count, in.from(2)...))
	case "fill":
		require(len(in.arguments) == 1)
		c.splice(array, 0, length, slices.Repeat(in.arguments, length)...)
		array.state().hasHoles = false
	case "reverse":
		c.spend(length)
		slices.Reverse(array.Items)
	case "sort":
		array.Items = c.sorted(in)
	default:
		panic(notFollowed{})
	}
	return array
}

// splice replaces a range of items, and returns them.
func (c *computer) splice(array *Value, from, to int, items ...*Value) []*Value {
	c.spend(len(items) + to - from + (len(array.Items)-to)/bytesPerStep)
	removed := slices.Clone(array.Items[from:to])
	for _, item := range removed {
		c.displace(item)
	}
	array.Items = slices.Replace(array.Items, from, to, items...)
	return removed
}

// visit calls a method's callback on each item, until a result is refused.
func (c *computer) visit(in invocation, accept func(i int, item, result *Value) bool) {
	c.expectFunction(in.argument(0))
	for i := range len(in.this.Items) {
		require(!c.isOpaque(in.this) && i < len(in.this.Items))
		item := in.this.Items[i]
		if !accept(i, item, c.call(in.argument(0), in.argument(1), []*Value{item, intAt(in.at, i), in.this}, in.at)) {
			return
		}
	}
}

func (c *computer) transform(name string, in invocation) *Value {
	var out []*Value
	c.visit(in, func(_ int, item, result *Value) bool {
		switch {
		case name == "map":
			out = append(out, result)
		case name == "flatMap":
			out = c.flatten(out, []*Value{result}, 1)
		case name == "filter" && c.isTrue(result):
			out = append(out, item)
		}
		return true
	})
	if name == "forEach" {
		return undefinedAt(in.at)
	}
	return c.newArray(in.at, out)
}

func (c *computer) search(name string, in invocation) *Value {
	index, found := -1, undefinedAt(in.at)
	c.visit(in, func(i int, item, result *Value) bool {
		if c.isTrue(result) != (name == "every") {
			index, found = i, item
		}
		return index < 0
	})
	switch name {
	case "find":
		return found
	case "findIndex":
		return intAt(in.at, index)
	}
	return boolAt(in.at, (index >= 0) == (name == "some"))
}

func (c *computer) reduce(in invocation, fromRight bool) *Value {
	c.expectFunction(in.argument(0))
	total, length := in.argument(1), len(in.this.Items)
	require(length > 0 || len(in.arguments) > 1)
	for turn := range length {
		i := turn
		if fromRight {
			i = length - 1 - turn
		}
		require(!c.isOpaque(in.this) && i < len(in.this.Items))
		if turn == 0 && len(in.arguments) < 2 {
			total = in.this.Items[i]
		} else {
			total = c.call(in.argument(0), undefinedAt(in.at), []*Value{total, in.this.Items[i], intAt(in.at, i), in.this}, in.at)
		}
	}
	return total
}

func (c *computer) flatten(out, items []*Value, levels int) []*Value {
	c.descend()
	defer c.ascend()
	c.spend(len(items) + len(out)/bytesPerStep)
	for _, item := range items {
		if levels > 0 && (item.Kind == Array || item.Kind == Unknown) {
			require(!c.isOpaque(item) && !item.peek().hasHoles)
			out = c.flatten(out, item.Items, levels-1)
		} else {
			out = append(out, item)
		}
	}
	return out
}

func (c *computer) join(array *Value, separator string, at Span) *Value {
	c.descend()
	defer c.ascend()
	require(!c.isOpaque(array))
	c.spend(len(array.Items))
	var parts []string
	for i, item := range array.Items {
		if i > 0 {
			parts = append(parts, separator)
		}
		if !isNullish(item) {
			parts = append(parts, c.text(item))
		}
	}
	return c.newString(at, parts...)
}

// sorted requires a comparison that is consistent and changes nothing, as the result of any other depends on the engine.
func (c *computer) sorted(in invocation) []*Value {
	items, changes := slices.Clone(in.this.Items), c.changes
	require(!slices.ContainsFunc(items, func(item *Value) bool { return item.Kind == Undefined }))
	if in.argument(0).Kind == Undefined {
		slices.SortStableFunc(items, func(a, b *Value) int {
			c.spend(1)
			return compareUTF16(c.text(a), c.text(b))
		})
		return items
	}
	c.expectFunction(in.argument(0))
	order := func(a, b *Value) int {
		return cmp.Compare(c.number(c.call(in.argument(0), undefinedAt(in.at), []*Value{a, b}, in.at)), 0)
	}
	slices.SortStableFunc(items, order)
	for i, a := range items {
		for _, b := range items[i+1:] {
			forward := order(a, b)
			require(forward <= 0 && order(b, a) == -forward)
		}
	}
	require(c.changes == changes && !c.isOpaque(in.this))
	return items
}

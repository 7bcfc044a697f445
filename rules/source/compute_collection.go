package source

import "slices"

// newCollection is new Set( … ) or new Map( … ).
func (c *computer) newCollection(kind objectKind, in invocation) *Value {
	collection := in.this
	collection.state().kind = kind
	if isNullish(in.argument(0)) {
		return collection
	}
	for item := range c.iterate(in.argument(0)) {
		if kind == setObject {
			c.addEntry(collection, item, item)
		} else {
			key, value := c.pair(item)
			c.addEntry(collection, key, value)
		}
	}
	return collection
}

func (c *computer) pair(entry *Value) (key, value *Value) {
	require(entry.Kind == Array && !c.isOpaque(entry))
	return itemAt(entry.Items, 0, entry.Head()), itemAt(entry.Items, 1, entry.Head())
}

func (c *computer) findEntry(collection, key *Value) int {
	require(key.Kind != Unknown)
	c.inspect(key)
	c.spend(len(collection.Items) * (1 + len(key.Str)/bytesPerStep) / 16)
	return slices.IndexFunc(collection.Items, func(entry *Value) bool {
		return entry.Items[0].Str == key.Str && c.areSameKey(entry.Items[0], key)
	})
}

func (c *computer) addEntry(collection, key, value *Value) {
	collection.state().version++
	if i := c.findEntry(collection, key); i < 0 {
		collection.Items = append(collection.Items, c.newPair(key.Span, key, value))
	} else if collection.peek().kind == mapObject {
		c.splice(collection.Items[i], 1, 2, value)
	}
}

// entryParts lists what the method keys, values or entries yields.
func (c *computer) entryParts(method string, collection *Value) []*Value {
	var parts []*Value
	for _, entry := range collection.Items {
		parts = append(parts, c.entryPart(method, entry.Items[0], entry.Items[1], entry.Span))
	}
	return parts
}

// members lists what for…of yields.
func (c *computer) members(collection *Value) []*Value {
	if collection.peek().kind == setObject {
		return c.entryParts("values", collection)
	}
	return c.entryParts("entries", collection)
}

func (c *computer) collectionMethod(name string, in invocation) *Value {
	collection, key := in.this, in.argument(0)
	switch isMap := collection.peek().kind == mapObject; {
	case name == "has":
		return boolAt(in.at, c.findEntry(collection, key) >= 0)
	case name == "get" && isMap:
		if i := c.findEntry(collection, key); i >= 0 {
			return collection.Items[i].Items[1]
		}
		return undefinedAt(in.at)
	case name == "set" && isMap:
		c.change(collection)
		c.addEntry(collection, key, in.argument(1))
		return collection
	case name == "add" && !isMap:
		c.change(collection)
		c.addEntry(collection, key, key)
		return collection
	case name == "delete":
		c.change(collection)
		i := c.findEntry(collection, key)
		if i >= 0 {
			c.splice(collection, i, i+1)
		}
		return boolAt(in.at, i >= 0)
	case name == "forEach":
		c.expectFunction(in.argument(0))
		for entry := range c.iterate(c.newIterator(collection, in.at, c.entryParts("entries", collection))) {
			c.call(in.argument(0), in.argument(1), []*Value{entry.Items[1], entry.Items[0], collection}, in.at)
		}
		return undefinedAt(in.at)
	}
	require(isOneOf(name, "keys", "values", "entries"))
	return c.newIterator(collection, in.at, c.entryParts(name, collection))
}

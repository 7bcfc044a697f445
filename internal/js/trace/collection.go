package trace

import "slices"

// This file has the Maps and Sets that are made while the module loads. Their items are those that a
// loop gets: a Map's are pairs.

func (r *record) isCollection() bool { return r.items != nil && r.class != "Array" }

// newCollection follows new Map( … ) and new Set( … ), if all keys are known names.
func (t *tracer) newCollection(class value, arguments []value) (_ value, known bool) {
	if !t.loading || class.kind != unknown || class.word != "Map" && class.word != "Set" {
		return value{}, false
	}
	given, known := t.itemsOf(itemAt(arguments, 0))
	if !known && len(arguments) > 0 {
		return value{}, false
	}
	collection := t.newList(nil)
	r := collection.object
	r.class, r.empty = class.word, true
	var items []value
	for _, item := range given {
		if items, known = t.withItem(r, items, item); !known {
			return value{}, false
		}
	}
	r.items.value, r.inner = t.snapshot(items), t.readEach(items)
	return collection, true
}

func (t *tracer) keyOfItem(collection *record, item value) value {
	if collection.class == "Set" {
		return item
	}
	pair, _ := t.itemsOf(item)
	return itemAt(pair, 0)
}

// position finds the item with a key, or gives -1.
func (t *tracer) position(collection *record, items []value, name value) (i int, known bool) {
	t.spend(len(items))
	hasUnknownKey := func(item value) bool {
		k := t.keyOfItem(collection, item)
		return !k.isName()
	}
	if !name.isName() || slices.ContainsFunc(items, hasUnknownKey) {
		return 0, false
	}
	return slices.IndexFunc(items, func(item value) bool { return t.keyOfItem(collection, item).word == name.word }), true
}

func (t *tracer) withItem(collection *record, items []value, item value) (_ []value, known bool) {
	i, known := t.position(collection, items, t.keyOfItem(collection, item))
	if items = slices.Clone(items); known && i >= 0 {
		items[i] = item
		return items, true
	}
	return append(items, item), known
}

func (t *tracer) collectionMethod(collection value, method string, arguments []value) (_ value, known bool) {
	r, first := collection.object, itemAt(arguments, 0)
	items, known := t.itemsOf(collection)
	changes := slices.Contains([]string{"set", "add", "delete", "clear"}, method)
	r.changed = r.changed || changes
	if !known || changes && !t.loading {
		return value{}, false
	}
	switch method {
	case "has":
		i, known := t.position(r, items, first)
		return exactBool(i >= 0), known
	case "get":
		i, known := t.position(r, items, first)
		pair, _ := t.itemsOf(itemAt(items, i))
		return itemAt(pair, 1), known
	case "set", "add":
		if method == "set" {
			first = t.listOf(arguments)
		}
		if items, known = t.withItem(r, items, first); known {
			t.write(r.items, t.snapshot(items))
		}
		return collection, known
	case "entries":
		return t.listIf(r.class == "Map", items)
	case "keys":
		keys := make([]value, len(items))
		for i, item := range items {
			keys[i] = t.keyOfItem(r, item)
		}
		return t.listOf(keys), true
	case "forEach":
		return t.eachEntry(collection, items, first)
	}
	return value{}, false
}

func (t *tracer) eachEntry(collection value, items []value, callback value) (_ value, known bool) {
	if callback.kind != function || !callback.object.closure.canBeCalled() || callback.object.closure.async {
		return value{}, false
	}
	for _, item := range items {
		name := t.keyOfItem(collection.object, item)
		if pair, isPair := t.itemsOf(item); isPair {
			item = itemAt(pair, 1)
		}
		if !t.unreachable {
			t.invoke(callback.object.closure, value{kind: undefined}, []value{item, name, collection}, callMode{})
		}
	}
	return value{kind: undefined}, true
}

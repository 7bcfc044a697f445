package source

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/internal/js/builtin"
)

// objectKind tells apart the values of the kind [Object] that exist only while computing.
type objectKind uint8

const (
	ordinary        objectKind = iota
	setObject                  // its items are pairs of a member and itself
	mapObject                  // its items are pairs of a key and a value
	iteratorObject             // its items are those that it has yet to give
	argumentsObject            // its items are the arguments of a call
	generatorObject
)

// objectState is what a value needs only while a module is computed.
type objectState struct {
	kind      objectKind
	frozen    bool
	hasHoles  bool
	isBare    bool // it has no prototype at all
	isGetter  bool
	hidesKeys bool // as the prototype that comes with a function does
	escaped   bool
	escapedAt Span
	version   int // grows with each change; for an iterator, that of what it iterates

	prototype *Value // the methods of an instance, or the parent of a class
	private   *Value
	iterates  *Value
	closure   *closure
	suspended *closure // of a generator: its function, and the parameters of the call
	pattern   *pattern
	global    string // the name of a built-in, such as Object.keys
}

var noState objectState

// peek gives a value's state for reading.
func (v *Value) peek() *objectState {
	if v.more == nil || v.more.state == nil {
		return &noState
	}
	return v.more.state
}

// state gives a value's state for changing.
func (v *Value) state() *objectState {
	if v.extra().state == nil {
		v.more.state = &objectState{}
	}
	return v.more.state
}

type propertyKey struct {
	name      string
	at        Span
	isPrivate bool
}

func (c *computer) key(v *Value) propertyKey {
	c.inspected[v.Span.Start] = true
	return propertyKey{name: c.text(v), at: v.Span}
}

// field makes a property whose key and value are not written side by side.
func (k propertyKey) field(v *Value) Field {
	return Field{Key: k.name, KeySpan: k.at, End: k.at.End, Value: v}
}

func (k propertyKey) index() (_ int, ok bool) {
	i, err := strconv.Atoi(k.name)
	return i, err == nil && i >= 0 && strconv.Itoa(i) == k.name
}

func (c *computer) keyOf(field Field) *Value {
	c.inspected[field.KeySpan.Start] = true
	return c.newString(field.KeySpan, field.Key)
}

func isList(v *Value) bool { return v.Kind == Array || v.peek().kind == argumentsObject }

func itemAt(items []*Value, i int, at Span) *Value {
	if i < 0 || i >= len(items) {
		return undefinedAt(at)
	}
	return items[i]
}

// builtInMembers are the properties of strings, arrays, numbers and booleans.
var builtInMembers = strings.Fields(`anchor at big blink bold charAt charCodeAt codePointAt concat copyWithin endsWith entries every
	fill filter find findIndex findLast findLastIndex fixed flat flatMap fontcolor fontsize forEach includes indexOf isWellFormed italics
	join keys lastIndexOf link localeCompare map match matchAll normalize padEnd padStart pop push reduce reduceRight repeat replace
	replaceAll reverse search shift slice small some sort splice split startsWith strike sub substr substring sup toExponential toFixed
	toLocaleLowerCase toLocaleUpperCase toLowerCase toPrecision toReversed toSorted toSpliced toUpperCase toWellFormed trim trimEnd
	trimLeft trimRight trimStart unshift values with`)

func (c *computer) get(owner *Value, key propertyKey, at Span) *Value {
	require(!isNullish(owner))
	state := owner.peek()
	switch {
	case state.global != "":
		if strings.Contains(state.global, ".") { // the owner may not exist
			c.doubts++
		}
		return globalAt(at, state.global+"."+key.name)
	case c.isOpaque(owner):
		return &Value{Span: at}
	case key.name == "prototype" && !key.isPrivate && isPlainFunction(owner):
		return instancePrototype(owner)
	case key.isPrivate:
		require(state.private.Field(key.name) != nil)
		return c.read(owner, state.private.Field(key.name), at)
	}
	for holder := owner; holder != nil; holder = holder.peek().prototype {
		require(!holder.peek().escaped)
		if field := holder.Field(key.name); field != nil {
			return c.read(owner, field, at)
		}
	}
	return c.builtInMember(owner, key, at)
}

func (c *computer) read(owner *Value, field *Field, at Span) *Value {
	c.inspected[field.KeySpan.Start] = true
	if field.Value.peek().isGetter {
		return c.call(field.Value, owner, nil, at)
	}
	return field.Value
}

func (c *computer) builtInMember(owner *Value, key propertyKey, at Span) *Value {
	i, isIndex := key.index()
	switch kind := owner.peek().kind; {
	case isList(owner) && isIndex:
		return itemAt(owner.Items, i, at)
	case isList(owner) && key.name == "length", (kind == setObject || kind == mapObject) && key.name == "size":
		return intAt(at, len(owner.Items))
	case owner.Kind == String && key.name == "length":
		return intAt(at, len(c.units(owner)))
	case owner.Kind == String && isIndex:
		if units := c.units(owner); i < len(units) {
			return c.fromUnits(at, units[i:i+1])
		}
	case owner.Kind == RegExp && key.name == "source" && owner.peek().pattern.source != "":
		return c.newString(at, owner.peek().pattern.source)
	case owner.Kind == Function, owner.Kind == RegExp, kind != ordinary, builtin.IsInherited(key.name),
		owner.Kind != Object && slices.Contains(builtInMembers, key.name):
		c.escape(owner, at)
		return &Value{Span: at}
	}
	return undefinedAt(at)
}

func (c *computer) has(owner *Value, key propertyKey) bool {
	require(owner.Kind == Object && owner.peek().kind == ordinary && !builtin.IsInherited(key.name))
	for holder := owner; holder != nil; holder = holder.peek().prototype {
		if c.hasOwn(holder, key) {
			return true
		}
	}
	return false
}

func (c *computer) hasOwn(owner *Value, key propertyKey) bool {
	require(owner.Kind == Object && !isList(owner) && !c.isOpaque(owner))
	field := owner.Field(key.name)
	if field != nil {
		c.inspected[field.KeySpan.Start] = true
	}
	return field != nil
}

// change comes before every change of an object.
func (c *computer) change(v *Value) {
	require(!c.isOpaque(v) && isObject(v) && !v.peek().frozen)
	c.changes++
	v.state().version++
}

func (c *computer) put(owner *Value, key propertyKey, v *Value) {
	if c.isOpaque(owner) {
		c.escape(v, key.at)
		return
	}
	if key.isPrivate {
		require(owner.peek().private.Field(key.name) != nil)
		c.changes++
		c.setField(owner.peek().private, key.field(v))
		return
	}
	c.change(owner)
	if owner.Kind == Array {
		i, isIndex := key.index()
		require(isIndex && i <= len(owner.Items))
		c.splice(owner, i, min(i+1, len(owner.Items)), v)
		return
	}
	if key.name == "prototype" && isPlainFunction(owner) {
		require(v.Kind == Object)
		c.displace(owner.peek().closure.methods)
		owner.state().closure.methods = v
		return
	}
	require(owner.Kind != RegExp && owner.peek().kind == ordinary && key.name != "__proto__")
	require(owner.Kind != Function || !isOneOf(key.name, "prototype", "name", "length"))
	for holder := owner; holder != nil; holder = holder.peek().prototype {
		field := holder.Field(key.name)
		require(!holder.peek().escaped && (field == nil || !field.Value.peek().isGetter && !holder.peek().frozen))
	}
	c.inspected[key.at.Start] = true
	c.setField(owner, key.field(v))
}

func (c *computer) setField(owner *Value, field Field) {
	c.spend(1)
	if old := owner.Field(field.Key); old != nil {
		// To remove or rename either key would bring the other value back.
		c.inspected[old.KeySpan.Start], c.inspected[field.KeySpan.Start] = true, true
		c.displace(old.Value)
	}
	owner.set(field)
}

func (c *computer) remove(owner *Value, key propertyKey) {
	require(owner.Is(Object) && !isList(owner))
	c.change(owner)
	fields := owner.Fields
	c.spend(len(fields))
	owner.Fields, owner.more = nil, &valueExtra{state: owner.state()}
	for _, field := range fields {
		if field.Key == key.name {
			c.inspected[field.KeySpan.Start] = true
			c.displace(field.Value)
		} else {
			owner.set(field)
		}
	}
}

// ownFields lists what Object.entries would, in its order.
func (c *computer) ownFields(v *Value) []Field {
	require(!c.isOpaque(v) && v.Kind != String && v.Kind != Function && !v.peek().hidesKeys)
	c.spend(len(v.Fields) + len(v.Items))
	fields := slices.Clone(v.Fields)
	require(!slices.ContainsFunc(fields, func(f Field) bool { return f.Value.peek().isGetter }))
	if isList(v) {
		require(len(fields) == 0 && !v.peek().hasHoles)
		for i, item := range v.Items {
			c.inspected[item.Span.Start] = true
			fields = append(fields, propertyKey{name: strconv.Itoa(i), at: item.Head()}.field(item))
		}
	}
	sortAsJavaScript(fields)
	return fields
}

// iterate yields what for…of would. Like it, it sees the items that are added to an array meanwhile.
func (c *computer) iterate(v *Value) iter.Seq[*Value] {
	switch kind := v.peek().kind; {
	case v.Kind == String:
		var characters []*Value
		for _, r := range c.wellFormed(v) {
			characters = append(characters, c.newString(v.Span, string(r)))
		}
		return slices.Values(characters)
	case kind == setObject, kind == mapObject:
		v = c.newIterator(v, v.Span, c.members(v))
	case kind == generatorObject:
		return c.generate(v)
	default:
		require(isList(v) || kind == iteratorObject)
	}
	return func(yield func(*Value) bool) {
		items, state := &v.Items, v.peek()
		if state.kind == iteratorObject {
			require(!state.frozen)
			state.frozen = true // it is used up
		}
		for i := 0; ; i++ {
			c.spend(1)
			require(!c.isOpaque(v))
			require(state.iterates == nil || !c.isOpaque(state.iterates) && state.iterates.peek().version == state.version)
			if i >= len(*items) || !yield((*items)[i]) {
				return
			}
		}
	}
}

func (c *computer) items(v *Value) []*Value { return slices.Collect(c.iterate(v)) }

func (c *computer) newIterator(over *Value, at Span, items []*Value) *Value {
	v := &Value{Kind: Object, Span: at, Items: items}
	*v.state() = objectState{kind: iteratorObject, iterates: over, version: over.peek().version}
	return v
}

func (c *computer) newArray(at Span, items []*Value) *Value {
	c.spend(1 + len(items))
	return &Value{Kind: Array, Span: at, Items: slices.Clone(items)}
}

func (c *computer) newPair(at Span, key, value *Value) *Value {
	return c.newArray(at, []*Value{key, value})
}

package source

import (
	"math"
	"slices"
	"strings"

	"github.com/grafana/sobek/token"
)

func isComputedGlobal(name string) bool {
	return isOneOf(name, "Object", "Array", "JSON", "Math", "String", "Number", "Boolean", "Set", "Map", "console", "structuredClone",
		"RegExp", "Date", "isNaN", "isFinite", "parseInt", "parseFloat", "encodeURI", "encodeURIComponent", "decodeURIComponent")
}

// globalAt is a global, or a member of one. It is unknown, except that some can be called.
func globalAt(at Span, name string) *Value {
	if name == "Number.MAX_SAFE_INTEGER" {
		return numberAt(at, maxSafeInteger)
	}
	v := &Value{Span: at}
	if root, _, _ := strings.Cut(name, "."); isComputedGlobal(root) && len(name) < bytesPerStep {
		v.state().global = name
	}
	return v
}

func (c *computer) globalConstructor(name string, in invocation) *Value {
	switch name {
	case "Set":
		return c.newCollection(setObject, in)
	case "Map":
		return c.newCollection(mapObject, in)
	case "RegExp":
		return c.constructRegExp(in)
	}
	require(name == "Array")
	return c.globalFunction(name, in)
}

func (c *computer) globalFunction(name string, in invocation) *Value {
	first, at := in.argument(0), in.at
	switch owner, member, _ := strings.Cut(name, "."); owner {
	case "Object":
		return c.objectFunction(member, in)
	case "Array":
		return c.arrayFunction(member, in)
	case "Math":
		return numberAt(at, c.mathFunction(member, in))
	case "console":
		c.doubts++
		return undefinedAt(at)
	}
	require(len(in.arguments) > 0 && first.Kind != Unknown)
	switch name {
	case "String":
		return c.newString(at, c.text(first))
	case "Number":
		return numberAt(at, c.number(first))
	case "Boolean":
		return boolAt(at, c.isTrue(first))
	case "Number.isInteger":
		return boolAt(at, first.Kind == Number && first.Num == math.Trunc(first.Num) && isFinite(first.Num))
	case "Number.isFinite":
		return boolAt(at, first.Kind == Number && isFinite(first.Num))
	case "Number.isNaN":
		return boolAt(at, first.Kind == Number && math.IsNaN(first.Num))
	case "isFinite":
		return boolAt(at, isFinite(c.number(first)))
	case "isNaN":
		return boolAt(at, math.IsNaN(c.number(first)))
	case "String.raw":
		var parts []string
		for i, part := range c.items(c.get(first, propertyKey{name: "raw"}, at)) {
			if i > 0 {
				require(i < len(in.arguments))
				parts = append(parts, c.text(in.argument(i)))
			}
			parts = append(parts, c.text(part))
		}
		return c.newString(at, parts...)
	case "structuredClone":
		return c.clone(first, map[*Value]*Value{})
	case "JSON.stringify":
		return c.stringify(in)
	case "JSON.parse":
		return c.parseJSON(in)
	}
	return c.conversion(name, in)
}

func isFinite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }

func (c *computer) objectFunction(name string, in invocation) *Value {
	first, at := in.argument(0), in.at
	switch name {
	case "keys", "values", "entries":
		require(!isNullish(first))
		var parts []*Value
		for _, field := range c.ownFields(first) {
			parts = append(parts, c.entryPart(name, c.keyOf(field), field.Value, field.KeySpan))
		}
		return c.newArray(at, parts)
	case "getOwnPropertyNames":
		names := c.objectFunction("keys", in)
		if first.Kind == Array {
			names.Items = append(names.Items, c.newString(at, "length"))
		}
		require(first.Kind == Array || first.Kind == Object)
		return names
	case "fromEntries":
		object := &Value{Kind: Object, Span: at}
		for entry := range c.iterate(first) {
			key, value := c.pair(entry)
			c.setField(object, c.key(key).field(value))
		}
		return object
	case "assign":
		require(first.Kind == Object && first.peek().kind == ordinary)
		for _, from := range in.from(1) {
			for _, field := range c.ownFields(from) {
				c.put(first, propertyKey{name: field.Key, at: field.KeySpan}, field.Value)
			}
		}
		return first
	case "freeze":
		if isObject(first) {
			first.state().frozen = true
		}
		return first
	case "isFrozen":
		require(!c.isOpaque(first))
		return boolAt(at, !isObject(first) || first.peek().frozen)
	case "create":
		require(len(in.arguments) == 1)
		object := &Value{Kind: Object, Span: at}
		if first.Kind == Null {
			object.state().isBare = true
		} else {
			c.inherit(object, first)
		}
		return object
	case "groupBy":
		return c.groupBy(in)
	}
	require(name == "hasOwn" || name == "prototype.hasOwnProperty.call")
	return boolAt(at, c.hasOwn(first, c.key(in.argument(1))))
}

func (c *computer) groupBy(in invocation) *Value {
	c.expectFunction(in.argument(1))
	groups, i := &Value{Kind: Object, Span: in.at}, 0
	groups.state().isBare = true
	for item := range c.iterate(in.argument(0)) {
		key := c.key(c.call(in.argument(1), undefinedAt(in.at), []*Value{item, intAt(in.at, i)}, in.at))
		if groups.Field(key.name) == nil {
			c.setField(groups, key.field(c.newArray(in.at, nil)))
		}
		group := groups.Field(key.name).Value
		group.Items = append(group.Items, item)
		i++
	}
	return groups
}

func (c *computer) arrayFunction(name string, in invocation) *Value {
	first := in.argument(0)
	switch {
	case name == "isArray":
		require(first.Kind != Unknown)
		return boolAt(in.at, first.Kind == Array)
	case name == "" && len(in.arguments) == 1 && first.Kind == Number:
		array := c.newArray(in.at, c.blanks(first, in.at))
		array.state().hasHoles = len(array.Items) > 0
		return array
	case name == "prototype.slice.call":
		require(isList(first) && !first.peek().hasHoles)
		return c.arrayMethod("slice", invocation{c.newArray(in.at, c.items(first)), in.from(1), in.at})
	case name == "of", name == "" && first.Kind != Unknown:
		return c.newArray(in.at, in.arguments)
	}
	require(name == "from")
	if len(in.arguments) > 1 {
		c.expectFunction(in.argument(1))
	}
	if first.Kind == Object && first.peek().kind == ordinary {
		require(len(first.Fields) == 1 && first.peek().prototype == nil)
		first = c.newArray(in.at, c.blanks(c.get(first, propertyKey{name: "length"}, in.at), in.at))
	}
	var items []*Value
	for item := range c.iterate(first) {
		if convert := in.argument(1); convert.Kind != Undefined {
			item = c.call(convert, in.argument(2), []*Value{item, intAt(in.at, len(items))}, in.at)
		}
		items = append(items, item)
	}
	return c.newArray(in.at, items)
}

func (c *computer) blanks(length *Value, at Span) []*Value {
	count := c.integer(length, 0)
	require(length.Kind == Number && count >= 0 && float64(count) == length.Num)
	c.spend(count)
	return slices.Repeat([]*Value{undefinedAt(at)}, count)
}

func (c *computer) mathFunction(name string, in invocation) float64 {
	require(len(in.arguments) > 0)
	n := c.number(in.argument(0))
	switch name {
	case "floor":
		return math.Floor(n)
	case "ceil":
		return math.Ceil(n)
	case "trunc":
		return math.Trunc(n)
	case "abs":
		return math.Abs(n)
	case "round":
		if n-math.Floor(n) == 0.5 {
			return math.Ceil(n)
		}
		return math.Round(n)
	case "pow":
		return arithmetic(token.EXPONENT, n, c.number(in.argument(1)))
	}
	require(name == "min" || name == "max")
	for _, argument := range in.from(1) {
		if name == "min" {
			n = min(n, c.number(argument))
		} else {
			n = max(n, c.number(argument))
		}
	}
	return n
}

func (c *computer) clone(v *Value, clones map[*Value]*Value) *Value {
	c.descend()
	defer c.ascend()
	require(!c.isOpaque(v) && v.Kind != Function && v.Kind != RegExp && v.peek().kind == ordinary && !v.peek().hasHoles)
	if !isObject(v) {
		return v
	}
	if clones[v] != nil {
		return clones[v]
	}
	out := &Value{Kind: v.Kind, Span: v.Span}
	clones[v] = out
	for _, item := range v.Items {
		out.Items = append(out.Items, c.clone(item, clones))
	}
	for _, field := range v.Fields {
		field.Value = c.clone(field.Value, clones)
		out.set(field)
	}
	return out
}

func (c *computer) stringify(in invocation) *Value {
	v := c.newExporter().copy(in.argument(0))
	var total size
	if total.add(v, 0) != nil {
		panic(overLimit{})
	}
	c.spend(total.nodes)
	for part := range v.All() {
		c.inspect(part)
		for _, field := range part.Fields {
			c.inspected[field.KeySpan.Start] = true
		}
	}
	out, written := stringify(v, in.argument(1), in.argument(2))
	c.spendText(len(out))
	require(written)
	return &Value{Kind: String, Span: in.at, Str: out}
}

func (c *computer) parseJSON(in invocation) *Value {
	text := c.wellFormed(in.argument(0))
	require(len(in.arguments) == 1 && !strings.HasPrefix(text, bom))
	c.spend(len(text) / 4)
	file := Parse(JSON, text)
	require(!file.Broken())
	for v := range file.Document.All() {
		v.Span, v.plain = in.at, false
		for i := range v.Fields {
			v.Fields[i].KeySpan, v.Fields[i].End = in.at, in.at.End
		}
	}
	c.inspected[in.at.Start] = true
	return file.Document
}

package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file checks the methods of built-in classes, and gives the types of their results.

// methodCall follows the call of a method that is not the module's own.
func (t *tracer) methodCall(c *callSite, follow func() value) value {
	class, name := t.classOf(&c.receiver), c.method.name
	var typ *valueType
	var flaws origin
	switch name {
	case "push", "unshift", "set", "add", "append":
		t.noteEffect()
	}
	switch class {
	case "Promise":
		return t.chainedCall(c, follow)
	case "Response":
		typ = t.readsBody(c)
	case "Map", "Set", "URLSearchParams", "Headers", "FormData":
		typ, flaws = t.collectionCall(c, class)
	case "WeakMap", "WeakSet":
		first := itemAt(c.arguments, 0)
		if key := t.classOf(&first); (name == "set" || name == "add") && (key == "String" || key == "Number") && t.isSure() {
			t.mistake(flow.WeakKey, c.ArgumentList[0], class, "")
		}
	case "AbortController":
		typ = t.ofMethod(nothing, c.method)
	case "Iterator":
		if slices.Contains([]string{"map", "filter", "flatMap", "take", "drop"}, name) {
			typ = t.newType(class, c.CallExpression)
		}
	default:
		t.checkPattern(c)
		if typ = cmp.Or(t.datePartCall(c), t.stringCall(c, class)); typ == nil {
			v := t.listCall(c, class, follow)
			if v.typ == nil && givesNumber(class, name) {
				v.typ = t.newType("Number", c.CallExpression)
			}
			return v
		}
	}
	v := follow()
	if r := c.receiver.object; r != nil && !r.shared {
		r.inner.flaws |= flaws.flaws
	}
	if class == "Map" && name == "set" {
		v.from = v.from.with(t.checkReturnedCache(c))
	}
	v.typ = cmp.Or(typ, v.typ)
	return v
}

// givesNumber reports whether a method of a built-in class returns a number.
func givesNumber(class, method string) bool {
	switch class {
	case "Date":
		return (strings.HasPrefix(method, "set") || strings.HasPrefix(method, "get")) && !builtin.Lacks(class, method)
	case "Array", "String":
		return method == "push" || method == "unshift" || method == "indexOf" || method == "findIndex"
	}
	return false
}

func (t *tracer) readsBody(c *callSite) *valueType {
	e, used := c.CallExpression, c.receiver.typ.spent
	var result *valueType
	switch c.method.name {
	case "text":
		result = t.newType("String", e)
		result.encoding = "text"
	case "json", "arrayBuffer", "blob", "bytes", "formData", "clone":
	default:
		return nil
	}
	if truth, known := used.value.truth(); truth && known {
		t.mistake(flow.BodyReadTwice, e, "", "")
	}
	if c.method.name == "clone" {
		return t.newType("Response", e)
	}
	t.write(used, exactBool(true))
	t.bodyReads++
	return t.promiseOf(result, e)
}

func (t *tracer) collectionCall(c *callSite, class string) (_ *valueType, flaws origin) {
	if c.receiver.typ != nil {
		c.receiver.typ.iterated = true
	}
	switch name := c.method.name; {
	case name == "keys", name == "values", name == "entries":
		return t.newType("Iterator", c.CallExpression), flaws
	case class == "Map" && name == "get":
		return t.checkCacheCall(c), flaws
	case class == "Map" && name == "set":
		t.checkCacheCall(c)
		return c.receiver.typ, flaws
	case class == "Set" && name == "add":
		return c.receiver.typ, flaws
	case class == "URLSearchParams" && name == "toString":
		query := t.newType("String", c.CallExpression)
		query.isQuery = true
		return query, flaws
	case class == "URLSearchParams" && (name == "set" || name == "append") && len(c.arguments) == 2:
		t.checkSharedForm(c)
		t.checkLateEdit(c)
		flaws = t.checkEncodedOnce(c.arguments[1]).with(t.checkString(c.arguments[1]))
	}
	if isForm(class) && (c.method.name == "set" || c.method.name == "append") {
		return t.ofMethod(nothing, c.method), flaws
	}
	return nil, flaws
}

// stringCall gives the type of what a method of strings returns.
func (t *tracer) stringCall(c *callSite, class string) *valueType {
	name := c.method.name
	switch name {
	case "toFixed", "toISOString":
		return t.newType("String", c.CallExpression)
	case "match", "exec":
		return t.matchType(c)
	case "digest":
		if len(c.arguments) == 1 && c.arguments[0].isName() { // with an encoding
			return t.newType("String", c.CallExpression)
		}
		return nil
	case "toString":
		if encoding := itemAt(c.arguments, 0); class == "String" && (strings.HasPrefix(encoding.word, "base64") || encoding.word == "hex") {
			t.mistake(flow.EncodingIgnored, c.ArgumentList[0], "", encoding.word)
		}
		return nil
	case "matchAll":
		return t.newType("Iterator", c.CallExpression)
	case "split":
		if class == "String" {
			return t.listType("Array", t.newType("String", c.CallExpression), c.CallExpression)
		}
		return nil
	case "trim", "trimStart", "trimEnd", "toLowerCase", "toUpperCase", "padStart", "padEnd", "substring", "replace", "replaceAll":
		// Only strings have these among the values that FlowMCP gives.
		if class != "String" && (class != "" || !c.receiver.from.isGiven() || c.receiver.typ != nil) {
			return nil
		}
	case "concat", "slice":
		if class != "String" {
			return nil
		}
	default:
		return nil
	}
	result := t.newType("String", c.CallExpression)
	if class != "String" {
		result.class = "" // a library may have made the receiver from what was given
	}
	if !slices.ContainsFunc(c.arguments, func(v value) bool { return v.kind == function }) { // which replace may be called for
		result.copiedBy = name
	}
	return result
}

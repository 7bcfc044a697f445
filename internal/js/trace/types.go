package trace

import (
	"cmp"
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// valueType is the class of a value whose contents need not be known. It decides no condition, so a
// value that has one may also be null or undefined.
type valueType struct {
	class string
	site  ast.Node // that made the value
	// tested says that code has asked what the value is. Both answers are followed, so the class proves nothing from then on.
	tested bool
	// declared says that the class comes of a literal or a z, and that code may be written for other values too.
	declared bool
	anyKeys  bool // an object was made of entries, which may hold functions
	optional bool // it is a parameter that may be undefined

	data       *source.Value // of a constant object
	isConstant bool          // of the module
	table      *valueType    // that may lack the entry
	choices    string        // of an enum
	isEntry    bool          // the array is a key with its value

	result  *valueType // of a promise
	awaited bool
	item    *valueType // of each item of a list
	notJSON *valueType // of something in a list or an object that JSON cannot hold
	isItem  bool       // a promise has been put in a list

	spent *cell // says that a Response or an iterator has been read

	start       string // of a string
	encoding    string // the global or the statement that made the string
	mayBeAbsent bool   // JSON.stringify may have been given undefined
	twice       bool   // or its own result
	isQuery     bool   // the string is a query, or one that has been encoded
	isDatePart  bool   // the number or string is a month from 0, or a weekday
	copiedBy    string // the method that made the string or the array, and left its receiver as it was

	pattern, flags string // of a RegExp; the pattern is empty if it is not known
	isLookedUp     bool   // an item of the array is read by its index
	isMatch        bool   // the array is what match or exec gives
	isFilled       bool   // code has set an entry of the Map

	isOwnURL  bool            // the URL or its text is the tool's own, with at most another query
	isWritten bool            // the URL has been made text
	variable  *ast.Identifier // that was declared with the new URL

	indexed, iterated bool     // a Map has been written with brackets (or a key has been put in them), or used as a Map
	method            string   // that gave an undefined, or that is not called
	misread           *mistake // of an undefined: the read that gave it
}

// The classes that are not JavaScript's own.
const (
	listLike    = "list" // what map gives, which on an unknown value may be a library's object
	nothing     = "undefined"
	noResult    = "no result" // of a function without a return
	keyOfArray  = "key of an array"
	uncalled    = "method"
	unboundThis = "unbound this"
	hookThis    = "hook this"
)

func (t *tracer) newType(class string, site ast.Node) *valueType {
	made := t.typeSlab.Zero()
	made.class, made.site = class, site
	if class == "Response" || class == "Iterator" {
		made.spent = t.newCell("", exactBool(false), true)
		made.spent.isField = true
	}
	return made
}

func (t *tracer) promiseOf(result *valueType, site ast.Node) *valueType {
	promise := t.newType("Promise", site)
	promise.result = result
	return promise
}

// ofMethod gives the type of a method that is not called, or of the undefined that one returns.
func (t *tracer) ofMethod(class string, method key) *valueType {
	made := t.newType(class, method.site)
	made.method = method.name
	return made
}

// listType gives the type of a list whose items are all of one type, or of any if that is nil.
func (t *tracer) listType(class string, item *valueType, site ast.Node) *valueType {
	list := t.newType(class, site)
	list.item, list.notJSON = item, item.inJSON()
	if item.name() == "Object" {
		list.notJSON = item.notJSON
	}
	return list
}

func (vt *valueType) name() string {
	if vt == nil || vt.tested {
		return ""
	}
	return vt.class
}

func (vt *valueType) isList() bool { return vt.name() == "Array" || vt.name() == listLike }

// forgetItems notes that code may replace or change what is in a list.
func (vt *valueType) forgetItems() {
	if vt != nil {
		vt.item, vt.notJSON = nil, nil
	}
}

// forgetFields notes that code may add to a constant object.
func (vt *valueType) forgetFields() {
	if vt != nil {
		vt.data = nil
	}
}

// itemType gives the type of one item of a list.
func (t *tracer) itemType(list *valueType) *valueType {
	if !list.isList() {
		return nil
	}
	return t.oneOf(value{typ: list.item}).typ
}

// oneOf gives one more item like another. Each Response or iterator is read on its own.
func (t *tracer) oneOf(item value) value {
	if class := item.typ.name(); class == "Response" || class == "Iterator" {
		item.typ = t.newType(class, item.typ.site)
	}
	return item
}

// inJSON gives the type, of a value or of something in it, that JSON cannot hold.
func (vt *valueType) inJSON() *valueType {
	switch vt.name() {
	case "Map", "Set", "Response":
		if !vt.indexed { // else it has ordinary properties
			return vt
		}
	case "Promise", "Iterator", "AsyncGenerator", "Headers", "URLSearchParams", "FormData", "ReadableStream", "BigInt", uncalled:
		return vt
	case nothing:
		if vt.misread == nil {
			return vt
		}
	case "Array", listLike:
		return vt.notJSON
	}
	return nil
}

// notJSON looks for such a type in a value and its fields.
func (t *tracer) notJSON(v value) *valueType {
	t.stamp++
	return t.findNotJSON(v, t.stamp)
}

func (t *tracer) findNotJSON(v value, visit int) *valueType {
	if v.isMissingResult() {
		return t.newType(noResult, v.missing.site)
	}
	if found := v.typ.inJSON(); found != nil || v.kind != object {
		return found
	}
	r := v.object
	if r.escaped || r.visit == visit || r.class != "" && r.class != "Array" || r.find("toJSON") != nil {
		return nil
	}
	r.visit = visit
	if found := r.computed.inJSON(); found != nil {
		return found
	}
	if r.class == "Array" && r.empty && len(r.list) > 0 && !isIndex(r.list[0].name) && r.list[0].site != nil && !r.opaque {
		return t.ofMethod(keyOfArray, key{name: r.list[0].name, site: r.list[0].site})
	}
	items, _ := t.itemsOf(v)
	for _, item := range items {
		if found := t.findNotJSON(item, visit); found != nil {
			return found
		}
	}
	for _, c := range r.list {
		if found := t.findNotJSON(c.value, visit); found != nil && !c.volatile {
			return found
		}
	}
	return nil
}

// classOf gives the class of a value, if that is proven.
func (t *tracer) classOf(v *value) string {
	switch {
	case v.typ != nil:
		return v.typ.name()
	case v.kind == text && !t.testedPrimitive:
		return "String"
	case v.kind == number && !t.testedPrimitive:
		return "Number"
	case v.kind == function && !v.object.opaque && !v.object.changed:
		return "Function"
	case v.kind != object, v.object.escaped, v.object.opaque, v.object.class == "Map", v.object.class == "Set":
		return ""
	case v.object.class == "":
		return "Object"
	}
	return v.object.class
}

// tests notes that code asks what a value is, and that the trace cannot answer.
func (t *tracer) tests(v value) {
	if v.typ != nil {
		v.typ.tested = true
	}
	if v.kind == object || v.kind == function {
		v.object.opaque = true
	}
	t.testedPrimitive = t.testedPrimitive || v.kind == text || v.kind == number
}

func (t *tracer) joinTypes(a, b *value) *valueType {
	switch class := a.typ.name(); {
	case a.typ == b.typ:
		return a.typ
	case a.isNullish() && b.typ.inJSON() != nil:
		return b.typ
	case b.isNullish() && a.typ.inJSON() != nil:
		return a.typ
	case class == "", class != b.typ.name(), class == "String", class == nothing, class == "RegExp":
		return nil
	case class == "Promise" && a.typ.result.name() != b.typ.result.name(), class == "Response", class == "Iterator":
		return t.newType(class, a.typ.site)
	case a.typ.isList() && a.typ.item.name() != b.typ.item.name(), a.typ.declared || b.typ.declared:
		return nil
	}
	return a.typ
}

// settle gives what await makes of a value.
func (t *tracer) settle(v value) value {
	if v.typ != nil && v.typ.class == "Promise" {
		t.awaits++
		t.promises++
		v.typ = v.typ.resolved()
	}
	return v
}

// resolved notes that code waits for what may be a promise, and gives the type of its value.
func (vt *valueType) resolved() *valueType {
	if vt == nil || vt.class != "Promise" {
		return vt
	}
	vt.awaited = true
	return vt.result
}

// withListType gives an array literal its type, in place of that of its items.
func (t *tracer) withListType(list value, e *ast.ArrayLiteral) value {
	list.typ = t.listType("Array", list.typ, e)
	items, _ := t.itemsOf(list)
	for i, item := range items {
		t.puts(list.typ, item, nil)
		switch first := list.typ.item; {
		case item.typ.name() != "Promise":
			list.typ.item = nil
		case i == 0:
			list.typ.item = item.typ
		case first != nil && first.result.name() != item.typ.result.name():
			list.typ.item = t.promiseOf(nil, first.site)
		}
	}
	return list
}

// puts notes what goes into a list. An object that has a name may still be changed through it.
func (t *tracer) puts(list *valueType, item value, written ast.Expression) {
	found := item.typ.inJSON()
	if _, isLiteral := written.(*ast.ObjectLiteral); isLiteral {
		found = t.notJSON(item)
	}
	if found != nil && found.class == "Promise" && found == item.typ {
		found.isItem = true
	}
	list.notJSON = cmp.Or(list.notJSON, found)
}

var declaredClasses = map[string]string{"string": "String", "enum": "String", "number": "Number", "boolean": "Boolean", "array": "Array", "object": "Object"}

// parameterType gives what a caller's value is by its z.
func (t *tracer) parameterType(p *notation.Parameter) *valueType {
	if !p.IsInput() || t.call.moreParams || t.call.resource != "" {
		return nil
	}
	primitive, choices := notation.SplitPrimitive(p.Z.Get("primitive").Text())
	declared := t.newType(declaredClasses[primitive], nil)
	declared.declared, declared.choices = true, choices
	declared.optional = !p.Required && notation.NeedOf(p.Z) == notation.Optional && !slices.ContainsFunc(p.Z.Get("options").Elements(), isDefault)
	return declared
}

func isDefault(option *source.Value) bool {
	name, _, ok := notation.SplitCall(option.Text())
	return !ok || name == "default"
}

// constantType gives the type of a constant that was read without a tree.
func (t *tracer) constantType(v *source.Value) *valueType {
	if !v.Known() { // code changes it
		constant := t.newType("", nil)
		constant.isConstant = true
		return constant
	}
	if !v.Is(source.Array) && !v.Is(source.Object) {
		return nil
	}
	constant := t.newType("Object", nil)
	constant.declared, constant.isConstant = true, true
	if v.Is(source.Array) {
		constant.class = "Array"
	}
	if len(v.Fields) > 0 || len(v.Items) > 0 {
		constant.data = v
	}
	return constant
}

// untestedOptional gives the key of a parameter that a value is, if a caller may leave it out and no condition so far depends on it.
func (t *tracer) untestedOptional(v *value) (key string, is bool) {
	if v.typ == nil || !v.typ.optional || !v.raw || v.from.params&t.testedParams != 0 {
		return "", false
	}
	keys := t.call.keysOf(v.from.params)
	if len(keys) != 1 {
		return "", false
	}
	return keys[0], true
}

// hookReceiver gives the this of a hook: an object of FlowMCP's that holds the three hooks and nothing else.
func (t *tracer) hookReceiver() value {
	if t.call.resource != "" {
		return value{}
	}
	if t.hookThis == nil {
		t.hookThis = t.newType(hookThis, nil)
	}
	return value{typ: t.hookThis}
}

// noReceiver gives the this of a function that is called on nothing.
func (t *tracer) noReceiver() value { return value{kind: undefined, typ: t.newType(unboundThis, nil)} }

// usesPromise reports a value that is a promise, where what it resolves to is meant.
func (t *tracer) usesPromise(v *value) bool {
	if v.typ.name() != "Promise" {
		return false
	}
	t.loses(v.typ)
	return true
}

// loses reports a value that JSON cannot hold, at the code that made it.
func (t *tracer) loses(lost *valueType) {
	switch {
	case lost == nil:
	case lost.class == "Promise" && lost.isItem:
		t.mistake(flow.PromisesAsValues, lost.site, "", "")
	case lost.class == "Promise":
		t.mistake(flow.PromiseAsValue, lost.site, "", "")
	case lost.class == "AsyncGenerator":
		t.mistake(flow.AsyncIteration, lost.site, "", "")
	case lost.class == nothing:
		t.mistake(flow.CallbackReturnsNothing, lost.site, "", lost.method)
	case lost.class == noResult:
		t.mistake(flow.ResultMissing, lost.site, "", "")
	case lost.class == keyOfArray:
		t.mistake(flow.KeyOnArray, lost.site, "", lost.method)
	case lost.class == uncalled:
		t.mistake(flow.MethodNotCalled, lost.site, "", lost.method)
	case lost.class == "BigInt":
		t.unlessInstalled(t.mistake(flow.BigIntInJSON, lost.site, "", ""), "toJSON")
	default:
		t.unlessInstalled(t.mistake(flow.EmptyInJSON, lost.site, lost.class, ""), "toJSON")
	}
}

package trace

import (
	"slices"
	"strconv"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// key is a property's name, and where it is written.
type key struct {
	name    string
	site    ast.Node
	of      *valueType // of a computed one that is a caller's value, and has not been tested
	known   bool
	ofInput bool // it is computed from a caller's value, and from nothing that an API sends
}

const toPrimitive = "Symbol.toPrimitive"

func identifierKey(id *ast.Identifier) key { return key{name: id.Name.String(), known: true, site: id} }

func privateKey(id *ast.PrivateIdentifier) key {
	return key{name: "#" + id.Name.String(), known: true, site: id}
}

func (t *tracer) key(e ast.Expression) key {
	if id, ok := e.(*ast.PrivateIdentifier); ok {
		return privateKey(id)
	}
	// Most keys are plain names, in which there is nothing to check.
	if literal, ok := e.(*ast.StringLiteral); ok && !t.unreachable {
		if name := literal.Value.String(); !mayHaveSlot(name) {
			t.spend(1)
			t.site = e
			return key{name: name, known: true, site: literal}
		}
	}
	v := t.test(e)
	if v.typ.name() == "String" {
		v.typ.indexed = v.typ.indexed || v.typ.encoding == forInKey
	}
	k := key{name: v.word, known: v.kind == text && v.exact || v.word == toPrimitive, site: e}
	k.ofInput = v.from.params != 0 && !v.from.is(fromReply)
	if v.raw && v.from.params&t.testedParams == 0 {
		k.of = v.typ
	}
	return k
}

// memberParts evaluates the object and the key of a.b, a.#b or a[b].
func (t *tracer) memberParts(e ast.Expression) (owner value, k key) {
	if dot, ok := e.(*ast.DotExpression); ok {
		return t.expression(dot.Left), identifierKey(&dot.Identifier)
	}
	if dot, ok := e.(*ast.PrivateDotExpression); ok {
		return t.expression(dot.Left), privateKey(&dot.Identifier)
	}
	bracket := e.(*ast.BracketExpression)
	owner = t.expression(bracket.Left)
	if items, hasComma := bracket.Member.(*ast.SequenceExpression); hasComma { // they were to start an array
		t.mistake(flow.CommaInBrackets, items, "", "")
		t.threw = true // so that what comes of it is not reported too
		return value{from: t.escape(owner)}, key{site: items}
	}
	return owner, t.key(bracket.Member)
}

func (t *tracer) member(e ast.Expression) (v value) {
	owner, k := t.memberParts(e)
	t.looksFor(&owner, &k)
	if bracket, ok := e.(*ast.BracketExpression); ok {
		t.checkIndex(bracket, &owner)
	}
	v = t.property(&owner, &k)
	if k.name == "root" {
		return t.orRoot(e, v)
	}
	return v
}

// looksFor notes code that may be testing for a method of one of fetch's classes before it calls that.
func (t *tracer) looksFor(owner *value, k *key) {
	if (isFetchMethodOnReply(owner, k) || isMethodOnRequestPart(owner, k)) && !slices.Contains(t.testedMethods, k.name) {
		t.testedMethods = append(t.testedMethods, k.name)
	}
}

func isFetchMethodOnReply(owner *value, k *key) bool {
	return owner.raw && owner.from.is(fromReply) && slices.Contains([]string{"json", "text", "arrayBuffer", "blob"}, k.name)
}

func isMethodOnRequestPart(owner *value, k *key) bool {
	return owner.raw && owner.kind == object && slices.Contains([]string{"set", "append", "get", "has", "delete", "replace", "replaceAll"}, k.name)
}

func (t *tracer) get(owner *value, k *key) value {
	if k.known {
		t.noteMember(owner, k.name)
	} else {
		t.noteMember(owner, "")
	}
	switch {
	case owner.missing != nil:
		t.wants(owner.missing, *k)
		if owner.skipped {
			return *owner
		}
		t.throws(owner.missing)
		return value{object: t.recordSlab.New(record{fallbackFor: owner.missing})}
	case owner.skipped:
		return *owner
	case owner.kind == object:
		return t.field(owner.object, k)
	case owner.kind == function:
		if member, known := t.memberOfFunction(owner.object, *k); known {
			return member
		}
	case owner.isName() && k.name == "length" && t.isRehearsing():
		return index(len(owner.word))
	case owner.exact && !k.known:
		if letter, known := letterOf(*owner, k.site); known {
			return letter
		}
	case owner.kind == text && owner.raw && owner.from.parts == flow.URL && isURLProperty(k.name):
		return t.readMissing(t.requestOwner()+".url", *k)
	case owner.kind == unknown && (owner.word == "globalThis" || owner.word == "global") && k.known && builtin.TypeOfGlobal(k.name) != "":
		return value{word: k.name}
	case owner.kind == unknown && owner.word != "" && k.known:
		return value{word: owner.word + "." + k.name}
	}
	inside := value{from: owner.from.derived(), fromAPI: t.dataKindOf(owner)}
	if owner.kind == unknown && owner.object != nil {
		inside.object = owner.object
		t.wants(owner.object.fallbackFor, *k)
	}
	return inside
}

func (t *tracer) field(r *record, k *key) value {
	if r.items != nil {
		if item, known := t.item(r, k); known {
			return item
		}
	}
	if !k.known {
		return t.anyField(r)
	}
	c := r.find(k.name)
	if c != nil && c.value.kind != absent {
		c.read = true
		if t.holdsParams(r) || r.role == flow.Argument && k.name == flow.Response {
			t.satisfied = append(t.satisfied, k.site)
		}
		if r.escaped {
			return value{from: c.value.from, object: r}
		}
		if c.volatile && r.shared || t.mayBeSetLater(c) && !c.value.raw {
			return value{from: t.escape(c.value)}
		}
		t.readsLate(r, *k)
		if c.value.isGetter() {
			return t.callGetter(c.value, objectValue(r))
		}
		return c.value
	}
	t.wants(r.fallbackFor, *k)
	switch {
	case k.name == "constructor": // a test of its class, whose outcome is not followed
		t.escape(objectValue(r))
	case r.escaped, r.shared, builtin.IsInherited(k.name), r.role == flow.Lists && t.declaresList(r, k.name):
	case r.open:
		t.readsAnyParam = t.readsAnyParam || t.holdsParams(r)
	case r.role != "":
		t.readsLate(r, *k)
		return t.readMissing(r.role, *k)
	case r.fallbackFor != nil:
		return value{kind: undefined, missing: r.fallbackFor}
	case t.deferredFrom == 0 || r.fixed:
		return t.readAbsentField(r, *k)
	}
	v := value{from: r.inner.derived(), object: r}
	v.from.sources |= fromSetting.onlyIf(r.shared)
	if r.class == "URL" && (k.name == "href" || k.name == "search") {
		v.from = r.inner
	}
	return v
}

// anyField reads a field whose name is not known.
func (t *tracer) anyField(r *record) value {
	from := t.readAll(objectValue(r))
	if r.items != nil {
		t.escape(r.items.value)
	}
	for _, c := range r.list {
		t.escape(c.value)
	}
	return value{from: from.derived(), object: r}
}

func isURLProperty(name string) bool {
	return slices.Contains([]string{"searchParams", "href", "origin", "protocol", "host", "hostname", "port", "pathname", "hash"}, name)
}

func (t *tracer) set(owner value, k key, v value) {
	switch r := owner.object; {
	case owner.missing != nil && !owner.skipped:
		t.throws(owner.missing)
	case owner.kind == text && owner.raw && owner.from.parts == flow.URL && k.known:
		t.throws(t.readMissing(t.requestOwner()+".url", k).missing)
	case owner.kind == object && k.known && k.name != "__proto__" && (r.items == nil || k.name != "length"):
		r.changed = true
		if r.escaped || r.shared {
			t.escape(v)
		}
		t.setField(r, k, v, false)
	case owner.kind == function && k.known && t.loading && t.isSure() && !r.opaque && !r.changed:
		t.setField(r, k, v, false)
	case r != nil:
		r.changed, r.inner = true, r.inner.with(t.escape(v))
		if owner.kind == object {
			t.invalidateFields(r)
		}
	default:
		t.changesData = true
		t.escape(v)
	}
}

// setField gives an object a field. One that is being built has no other path to tell apart from.
func (t *tracer) setField(r *record, k key, v value, building bool) *cell {
	c := r.find(k.name)
	if c == nil {
		c = t.unknownCell(k.name, true)
		c.isField, c.value.kind = true, absent
		r.add(c, &t.arena)
	}
	c.site, c.sure, c.read, c.inherited = k.site, t.isSure(), false, false
	if v.kind == number && (!building || !t.isRehearsing()) {
		v = v.uncounted()
	}
	if building {
		c.value = v
		return c
	}
	t.changes(r, k)
	// Another hook, or a callback that is still to come, may replace the value. A failure is taken to be final.
	if t.deferredFrom > 0 || r.shared {
		c.volatile = true
	} else if c.volatile && v.isFalsy() && k.name != "status" {
		v = t.join(v, value{})
	}
	t.write(c, v)
	return c
}

// invalidateFields notes that any field of an object may have been set.
func (t *tracer) invalidateFields(r *record) {
	t.spend(len(r.list))
	t.changes(r, key{})
	r.open, r.opaque, r.onlyData = true, true, false
	if r.items != nil {
		t.write(r.items, t.join(r.items.value, value{}))
	}
	for _, c := range r.list {
		t.write(c, t.join(c.value, value{}))
	}
	t.release()
}

func (t *tracer) objectLiteral(e *ast.ObjectLiteral) value {
	r := t.recordSlab.Zero()
	hasAccessor := false
	for _, property := range e.Value {
		switch p := property.(type) {
		case *ast.SpreadElement:
			v := t.expression(p.Expression)
			t.checkSpread(v, p.Expression)
			t.checkLateSpread(e, r, v)
			t.checkLateDefaults(r, v, p.Expression)
			t.copyFields(r, v, nil, true)
		case *ast.PropertyShort:
			t.setField(r, identifierKey(&p.Name), t.expression(&p.Name), true)
		case *ast.PropertyKeyed:
			k := t.key(p.Key)
			v := t.expression(p.Value)
			hasAccessor = hasAccessor || p.Kind == ast.PropertyKindGet || p.Kind == ast.PropertyKindSet
			if k.known && k.name != "__proto__" {
				t.checkRepeatedKey(e, r, &k)
				t.setField(r, k, v, true)
			} else {
				t.set(objectValue(r), key{}, v)
			}
		}
	}
	if hasAccessor {
		t.escape(objectValue(r))
	}
	return objectValue(r)
}

// copyFields spreads a value into an object, but for some keys.
func (t *tracer) copyFields(to *record, v value, except []string, building bool) {
	t.use(&v)
	t.checkOwnKeys(v)
	to.computed = nil
	v = t.openConstant(v)
	if v.kind != object && v.kind != unknown && v.kind != text {
		if to.fallbackFor == nil && len(to.list) == 0 {
			to.fallbackFor = v.missing
		}
		return
	}
	to.inner = to.inner.with(v.from)
	from := v.object
	if v.kind != object || from.escaped {
		onlyData := t.isAPIData(&v) && (to.onlyData || !to.open)
		to.inner = to.inner.with(t.readAll(v))
		t.invalidateFields(to)
		to.onlyData = onlyData
		return
	}
	if items, isList := t.itemsOf(v); isList && t.loading && !from.isCollection() {
		for i, item := range items {
			t.setField(to, key{name: strconv.Itoa(i), known: true}, item, building)
		}
	} else if from.open || from.shared {
		to.inner = to.inner.with(from.inner)
		t.readsAnyParam = t.readsAnyParam || t.holdsParams(from)
		t.invalidateFields(to)
	}
	if building && to.role == "" && len(to.list) == 0 && from.role != flow.Lists {
		to.role = from.role
	}
	to.open = to.open || from.role == flow.Lists
	t.spend(len(from.list))
	t.readsLate(from, key{})
	for _, c := range from.list {
		if c.value.kind != absent && c.isEnumerable() && !slices.Contains(except, c.name) {
			copied := t.setField(to, key{name: c.name, known: true, site: c.site}, v.own(c.name), building)
			copied.sure, copied.read, c.read = c.sure && copied.sure, c.read, true
		}
	}
}

package trace

import (
	"github.com/flowvet/flowvet/internal/js/builtin"
)

type kind uint8

const (
	unknown kind = iota
	absent       // of a field that an object does not have on this path
	undefined
	null
	boolean
	number
	text
	object
	function
)

// dataKind says how a value comes of the data that an API has sent.
type dataKind uint8

const (
	notFromAPI dataKind = iota
	madeOfData          // a list whose items code has made of such data, or a part of one
	parsedJSON          // the data itself, or a part of it
)

// value is what is known of a value.
type value struct {
	kind    kind
	exact   bool // of a boolean or a text: word holds it
	raw     bool // it is just what FlowMCP gave
	frozen  bool // it is a shared list
	skipped bool // an optional chain has ended early
	// startsWithURL says that it is the URL that the hook was given, at most with more at its end.
	startsWithURL bool
	fromAPI       dataKind
	mayBeReply    bool   // the reply itself or String( reply ), and no part of it
	word          string // of an unknown value: the global that it is, such as "JSON.parse"
	from          origin
	// object is set for an object or a function, and for an unknown value that lies inside one.
	object  *record
	missing *missingRead // why it is undefined
	typ     *valueType
}

// record is an object or a function.
type record struct {
	cells
	closure *closure
	// role is the name under which FlowMCP gives the object, or the one that it is a copy of.
	role string
	// class is the global constructor that made it, ownClass or ownInstance.
	class       string
	open        bool // it may have more fields
	escaped     bool // code that is not followed has it
	opaque      bool // it may have any method: other code or a computed key has set fields, or its class has been tested
	shared      bool // it outlives a call
	changed     bool
	locked      bool         // by Object.freeze
	empty       bool         // it was made as []
	onlyData    bool         // its unknown fields are those of an API's data
	fixed       bool         // it outlives a call, and no hook changes it
	inner       origin       // of what is in it besides the fields
	fallbackFor *missingRead // it stands in for that, as the {} of `missing || {}` does
	initial     *record      // the fields with which a URLSearchParams or a Headers was made
	visit       int
	items       *cell      // of an array: holds a record with its values, for as long as those are known
	computed    *valueType // of what was set last, if that was under a computed key
	values      []value
	heirs       []*record // see [tracer.inheritFrom]
}

func objectValue(r *record) value { return value{kind: object, object: r} }

func exactString(word string) value { return value{kind: text, exact: true, word: word} }

func exactBool(truth bool) value {
	if truth {
		return value{kind: boolean, exact: true, word: "true"}
	}
	return value{kind: boolean, exact: true}
}

func (k kind) isNullish() bool { return k == undefined || k == null || k == absent }

func (v *value) isNullish() bool { return v.kind.isNullish() }

func (v *value) isPlainObject() bool { return v.kind == object && v.object.class == "" }

// isEmptyList reports whether a value is a list that nothing has been put in so far.
func (v *value) isEmptyList() bool {
	return v.kind == object && v.object.empty && !v.object.escaped && !v.object.changed && !v.object.shared
}

// stringifiesAsObject reports whether a value becomes "[object Object]" as a string.
func (v *value) stringifiesAsObject() bool {
	return v.isPlainObject() && v.object.find("toString") == nil && v.object.find(toPrimitive) == nil
}

// globalType is the typeof of one of Node's globals, and empty for any other value.
func (v *value) globalType() string {
	if v.kind != unknown || v.word == "" {
		return ""
	}
	return builtin.TypeOfGlobal(v.word)
}

func (k kind) mayBeFunction() bool { return k == unknown || k == function }

// truth tells whether a value is truthy, if that is known.
func (v *value) truth() (truth, known bool) {
	switch {
	case v.isNullish():
		return false, true
	case v.kind == number && v.word != "":
		return v.word != "0" && v.word != "NaN", true
	case v.kind == object, v.kind == function, v.globalType() != "":
		return true, true
	}
	return v.word != "", v.exact
}

func (v *value) isFalsy() bool {
	truth, known := v.truth()
	return known && !truth
}

// own looks at a field without counting that as a read.
func (v *value) own(name string) value {
	switch v.kind {
	case unknown:
		return value{}
	case object:
		return v.object.own(name)
	default:
		return value{kind: absent}
	}
}

func (r *record) own(name string) value {
	if r.escaped {
		return value{}
	}
	if c := r.find(name); c != nil && (c.volatile && r.shared || c.value.isGetter()) {
		return value{}
	} else if c != nil && c.value.kind != absent {
		return c.value
	}
	if r.open {
		return value{}
	}
	return value{kind: absent}
}

// join gives a value that may be either of two. An object that it loses sight of escapes.
func (t *tracer) join(a, b value) value {
	if a == b {
		return a
	}
	joined := value{from: a.from.with(b.from), startsWithURL: a.startsWithURL && b.startsWithURL, mayBeReply: a.mayBeReply || b.mayBeReply}
	joined.fromAPI = joinDataKinds(&a, &b)
	joined.from.undefinedInString = a.from.undefinedInString & b.from.undefinedInString
	joined.typ = t.joinTypes(&a, &b)
	if a.object == b.object && a.kind == b.kind {
		joined.object = a.object
	}
	for _, v := range [...]*value{&a, &b} {
		t.use(v)
		if v.object != nil && joined.object == nil {
			t.lost = append(t.lost, *v)
		}
	}
	if a.kind == b.kind && (a.kind < object || joined.object != nil) {
		joined.kind = a.kind
		if a.exact && b.exact && a.word == b.word {
			joined.exact, joined.word = true, a.word
		}
	}
	return joined
}

// release lets the objects escape that joins have lost sight of, and returns what they hold.
func (t *tracer) release() (from origin) {
	for len(t.lost) > 0 {
		v := t.lost[len(t.lost)-1]
		t.lost = t.lost[:len(t.lost)-1]
		from = from.with(t.escape(v))
	}
	return from
}

// readAll notes that all of a value is looked at, and returns the origin of all of it.
func (t *tracer) readAll(v value) origin {
	t.stamp++
	return t.reach(&v, t.stamp, false)
}

// escape is readAll for code that may also change the value, or call the functions in it.
func (t *tracer) escape(v value) origin {
	t.stamp++
	return t.reach(&v, t.stamp, true)
}

func (t *tracer) reach(v *value, visit int, escapes bool) origin {
	t.spend(1)
	t.use(v)
	from, r := v.from, v.object
	if escapes {
		t.handsOn(v)
		v.typ.forgetItems()
		v.typ.forgetFields()
	}
	if v.kind == unknown && r != nil {
		r.changed = r.changed || escapes && !r.isTableOfFunctions()
	} else if r != nil && r.visit != visit {
		r.visit = visit
		from = from.with(r.inner)
		t.readsAnyParam = t.readsAnyParam || r.open && t.holdsParams(r)
		if escapes && r.closure != nil {
			t.callBack(r.closure, value{}, false)
		}
		// Of a class, there is no telling which methods other code calls, or which fields they show.
		conditional, isOwn := t.conditional, r.class == ownClass || r.class == ownInstance
		t.conditional = conditional || isOwn
		for _, c := range r.list {
			c.read = true
			from = from.with(t.reach(&c.value, visit, escapes))
		}
		if r.items != nil {
			from = from.with(t.reach(&r.items.value, visit, escapes))
		}
		for i := range r.values {
			from = from.with(t.reach(&r.values[i], visit, escapes))
		}
		t.conditional = conditional
		if isOwn {
			from = from.derived()
		}
		r.opaque = r.opaque || escapes
		r.escaped = r.escaped || escapes && r.closure == nil && !r.shared
	}
	t.touched = t.touched.with(from)
	return from
}

package trace

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file follows the URL, the reply and undefined into the strings that code makes of them.

// asString gives a string made from a value. If it is verbatim, it stands for that value.
func asString(v value, from origin, verbatim bool) value {
	return value{kind: text, from: from, startsWithURL: verbatim && v.startsWithURL, mayBeReply: verbatim && v.mayBeReply}
}

func (t *tracer) keepsURL() bool {
	if t.hookName == flow.ExecuteRequest {
		return t.hasFetched && !t.fetchedOtherURL
	}
	return len(t.exits) > 0 && !slices.ContainsFunc(t.exits, func(e exit) bool { return !e.url.isFalsy() && !e.url.startsWithURL })
}

func (t *tracer) noteMember(owner *value, name string) {
	if owner.mayBeReply {
		t.replyMembers = append(t.replyMembers, name)
	}
}

// newForm makes a URL, a URLSearchParams or a Headers. Each turns what it is given into strings, undefined too.
func (t *tracer) newForm(class string, arguments []value) value {
	r := t.recordSlab.New(record{class: class, open: true, inner: t.readEach(arguments)})
	switch {
	case class == "URL" && len(arguments) == 2:
		r.inner = r.inner.with(t.stringify(arguments[0]))
	case len(arguments) == 1 && arguments[0].isPlainObject() && !arguments[0].object.escaped:
		r.initial = arguments[0].object
		t.readsLate(r.initial, key{})
		for _, field := range r.initial.list {
			if v := field.value; field.sure {
				v.typ = nil // checkNewForm has judged it
				t.site, _ = field.site.(ast.Expression)
				r.inner = r.inner.with(t.stringify(v))
			}
		}
	case class == "URLSearchParams" && len(arguments) == 1:
		for _, v := range t.valuesOfPairs(arguments[0]) {
			v.typ = nil // checkNewForm has judged it
			r.inner = r.inner.with(t.stringify(v))
		}
	}
	return objectValue(r)
}

// valuesOfPairs gives the values that are known in a list of keys and values.
func (t *tracer) valuesOfPairs(list value) (values []value) {
	pairs, known := t.itemsOf(list)
	for _, pair := range pairs {
		if items, isKnown := t.itemsOf(pair); known && isKnown && len(items) == 2 {
			values = append(values, items[1])
		}
	}
	return values
}

// take adds what a method is given to an object. A method that deletes or replaces may take out what was wrong in it.
func (r *record) take(method string, arguments []value, given origin) {
	r.inner = r.inner.with(given)
	if method == "delete" || method == "set" && r.mayReplaceInitial(arguments) {
		r.inner.undefinedInString = 0
	}
	if method == "delete" || method == "set" && r.initial != nil && r.replacesInitial(arguments) {
		r.inner.flaws = 0
	}
}

// flawsAfterReplace keeps the flaws that a replace cannot cut out.
func flawsAfterReplace(in origin, pattern value) uint16 {
	if !pattern.exact || strings.Contains(pattern.word, "undefined") || strings.ContainsAny(pattern.word, "{?&") {
		return 0
	}
	return in.flaws
}

// replacesInitial reports whether a call of set may replace a field with which the object was made.
func (r *record) replacesInitial(arguments []value) bool {
	return len(arguments) > 0 && (!arguments[0].exact || r.initial.find(arguments[0].word) != nil)
}

// mayReplaceInitial reports whether a call of set may replace an undefined with which the object was made.
func (r *record) mayReplaceInitial(arguments []value) bool {
	return r.initial != nil && len(arguments) > 0 && (!arguments[0].exact || r.initial.own(arguments[0].word).missing != nil)
}

package trace

import (
	"slices"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file follows the data that an API has sent. Nothing is known of its shape, but that JSON can hold it.

func (t *tracer) dataKindOf(v *value) dataKind {
	if v.raw && v.from.is(fromReply) && !t.call.executes && t.call.resource == "" {
		return parsedJSON
	}
	if v.raw && v.from.is(fromReply) && !t.call.executes {
		return madeOfData // by a database
	}
	return v.fromAPI
}

// isAPIData reports whether a value is the reply as an API has sent it, a part of that, or a list that is made of such.
func (t *tracer) isAPIData(v *value) bool { return t.dataKindOf(v) != notFromAPI }

func joinDataKinds(a, b *value) dataKind {
	isList := func(v value) bool { return v.kind == object && v.object.class == "Array" }
	if a.fromAPI != notFromAPI && isList(*b) || b.fromAPI != notFromAPI && isList(*a) {
		return madeOfData
	}
	return min(a.fromAPI, b.fromAPI)
}

// dataKindOfCall tells what a method that is not the module's own gives.
func (t *tracer) dataKindOfCall(receiver *value, method string, mode callMode) dataKind {
	switch {
	case method == "json" && mode.awaited && receiver.typ.name() == "Response":
		return parsedJSON
	case method == "map", method == "flatMap":
		return min(t.dataKindOf(receiver), madeOfData)
	case slices.Contains([]string{"filter", "slice", "sort", "toSorted"}, method):
		return t.dataKindOf(receiver)
	}
	return notFromAPI
}

// checkMethodOfData reports a method that no value in JSON has, unless code may have put another value into the data.
func (t *tracer) checkMethodOfData(receiver *value, k *key) (isWrong bool) {
	if t.dataKindOf(receiver) != parsedJSON || builtin.IsMethod(k.name) || isFetchMethodOnReply(receiver, k) || !t.isSure() {
		return false
	}
	t.mistake(flow.NoSuchMethod, k.site, flow.APIData, k.name).isExcused = func() bool { return t.changesData }
	return true
}

// noteHandedData notes a call that may put other values into an API's data.
func (t *tracer) noteHandedData(receiver *value, method string, argument *value) {
	switch {
	case t.changesData:
	case receiver.word == "Object", receiver.word == "Reflect":
		t.changesData = argument.kind == unknown
	case t.isAPIData(receiver):
		t.changesData = builtin.ChangesArray(method)
	case receiver.word == "" && (t.isAPIData(argument) || argument.from.is(fromReply)):
		t.changesData = !builtin.IsMethod(method)
	}
}

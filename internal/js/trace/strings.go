package trace

import (
	"slices"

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
	return len(t.exits) > 0 && !slices.ContainsFunc(t.exits, func(e exit) bool { return e.editsURL })
}

func (t *tracer) noteMember(owner value, name string) {
	if owner.mayBeReply {
		t.replyMembers = append(t.replyMembers, name)
	}
}

// formContent is the origin of a new URL, URLSearchParams or Headers. Each turns what it is given into strings, undefined too.
func (t *tracer) formContent(class string, arguments []value) origin {
	from := t.readEach(arguments)
	switch {
	case class == "URL" && len(arguments) == 2:
		from = from.with(t.stringify(arguments[0]))
	case len(arguments) == 1 && arguments[0].isPlainObject() && !arguments[0].object.escaped:
		t.readsLate(arguments[0].object, key{})
		for _, field := range arguments[0].object.list {
			if field.sure {
				from = from.with(t.stringify(field.value))
			}
		}
	}
	return from
}

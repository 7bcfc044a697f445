package trace

import "github.com/flowvet/flowvet/internal/js/flow"

// origin is what a value was made from. It may leave something out, so it proves only what it has.
// Each step of the trace joins two, and the compiler keeps a struct in registers only up to four fields.
type origin struct {
	params uint64 // by index
	spoiled
	parts   flow.Part
	sources sources
}

// spoiled says what is wrong with a string.
type spoiled struct {
	undefinedInString uint16 // the uses whose undefined became part of it, by index
	flaws             uint16 // the mistakes, by index
}

// sources is a set of what a value may come of, besides the caller's values and the request.
type sources uint8

const (
	fromReply   sources = 1 << iota
	fromKey             // a server parameter can be read from it
	fromSetting         // the module's own data, such as CONFIG.debug
)

func (s sources) onlyIf(condition bool) sources {
	if condition {
		return s
	}
	return 0
}

func (a origin) is(source sources) bool { return a.sources&source != 0 }

func (a origin) with(b origin) origin {
	return origin{a.params | b.params, spoiled{a.undefinedInString | b.undefinedInString, a.flaws | b.flaws}, a.parts | b.parts, a.sources | b.sources}
}

// derived is the origin of something worked out from a value, which need not show a key or a text.
func (a origin) derived() origin {
	return origin{params: a.params, parts: a.parts, sources: a.sources &^ fromKey}
}

func (a origin) isGiven() bool { return a.params != 0 || a.parts != 0 || a.is(fromReply|fromKey) }

// maxParams is how many of a tool's parameters are told apart.
const maxParams = 64

func paramBit(index int) uint64 { return 1 << index }

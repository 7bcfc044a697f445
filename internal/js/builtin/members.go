package builtin

import (
	"slices"
	"strings"
	"sync"
)

const (
	collection = " entries forEach keys values delete has "
	form       = collection + "append get set "
)

// Settled is the class of an item of what Promise.allSettled gives.
const Settled = "settled result"

// members has the properties of the instances of some classes, with those that releases after Node 22 add.
var members = map[string]string{
	"String": " anchor at big blink bold charAt charCodeAt codePointAt concat endsWith fixed fontcolor fontsize includes indexOf isWellFormed" +
		" italics lastIndexOf length link localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice small" +
		" split startsWith strike sub substr substring sup toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim" +
		" trimEnd trimLeft trimRight trimStart ",
	"Number":  " toExponential toFixed toPrecision ",
	"BigInt":  " ",
	"Boolean": " ",
	"Array": " at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach includes indexOf" +
		" join keys lastIndexOf length map pop push reduce reduceRight reverse shift slice some sort splice toReversed toSorted toSpliced" +
		" unshift values with ",
	"Object": " ",
	"Map":    collection + "clear get getOrInsert getOrInsertComputed set size ",
	"Set":    collection + "add clear difference intersection isDisjointFrom isSubsetOf isSupersetOf size symmetricDifference union ",
	"Date": " getDate getDay getFullYear getHours getMilliseconds getMinutes getMonth getSeconds getTime getTimezoneOffset getUTCDate" +
		" getUTCDay getUTCFullYear getUTCHours getUTCMilliseconds getUTCMinutes getUTCMonth getUTCSeconds getYear setDate setFullYear" +
		" setHours setMilliseconds setMinutes setMonth setSeconds setTime setUTCDate setUTCFullYear setUTCHours setUTCMilliseconds" +
		" setUTCMinutes setUTCMonth setUTCSeconds setYear toDateString toGMTString toISOString toJSON toLocaleDateString" +
		" toLocaleTimeString toTemporalInstant toTimeString toUTCString ",
	"RegExp":          " compile dotAll exec flags global hasIndices ignoreCase lastIndex multiline source sticky test unicode unicodeSets ",
	"Function":        " apply arguments bind call caller length name prototype ",
	"AbortController": " abort signal ",
	"WeakMap":         " delete get getOrInsert getOrInsertComputed has set ",
	"WeakSet":         " add delete has ",
	Settled:           " reason status value ",
	"Promise":         " catch finally then ",
	"Iterator":        " drop every filter find flatMap forEach map next reduce return some take throw toArray ",
	"AsyncGenerator":  " next return throw ",
	"Response":        " arrayBuffer blob body bodyUsed bytes clone formData headers json ok redirected status statusText text type url ",
	"ReadableStream":  " cancel getReader locked pipeThrough pipeTo tee values ",
	"URL":             " hash host hostname href origin password pathname port protocol search searchParams toJSON username ",
	"URLSearchParams": form + "getAll size sort ",
	"FormData":        form + "getAll ",
	"Headers":         form + "getSetCookie ",
}

// statics has the properties of the globals that are most often taken for something else.
var statics = map[string]string{
	"JSON":    " isRawJSON parse rawJSON stringify ",
	"crypto":  " getRandomValues randomUUID subtle ",
	"Array":   " apply bind call from fromAsync isArray of ",
	"Date":    " apply bind call now parse UTC ",
	"Promise": " all allSettled any apply bind call race reject resolve try withResolvers ",
}

// Splitting the lists waits for the first look, as most commands need none.
var (
	memberSets = sync.OnceValue(func() map[string]nameSet { return setsOf(members) })
	staticSets = sync.OnceValue(func() map[string]nameSet { return setsOf(statics) })
	methodSet  = sync.OnceValue(func() nameSet { return setOf(members["String"] + members["Array"] + members["Number"] + "test exec") })
)

type nameSet map[string]bool

func setOf(names string) nameSet {
	set := make(nameSet, strings.Count(names, " "))
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

func setsOf(lists map[string]string) map[string]nameSet {
	sets := make(map[string]nameSet, len(lists))
	for owner, names := range lists {
		sets[owner] = setOf(names)
	}
	return sets
}

func (s nameSet) has(name string) bool { return s[name] || IsInherited(name) }

// IsMethod reports whether a string, a number, an array or a pattern has a method of a name.
func IsMethod(name string) bool {
	return name != "length" && methodSet().has(name)
}

// Lacks reports whether the instances of a class surely have no property of a name.
func Lacks(class, name string) bool {
	if class == "" { // as it is for most values
		return false
	}
	names, known := memberSets()[class]
	return known && !names.has(name)
}

// GlobalLacks reports whether a global surely has no property of a name.
func GlobalLacks(global, name string) bool {
	names, known := staticSets()[global]
	return known && !names.has(name)
}

// IsDataProperty reports whether a property of a built-in class holds a value, where the others are methods.
func IsDataProperty(class, name string) bool {
	switch class {
	case "Response":
		return slices.Contains([]string{"body", "bodyUsed", "headers", "ok", "redirected", "status", "statusText", "type", "url"}, name)
	case "AbortController":
		return name == "signal"
	case "URL":
		return name != "toJSON" && !IsInherited(name)
	}
	return name == "length" || name == "size"
}

// NeedsNew reports whether a global is a class that throws when it is called without new.
func NeedsNew(global string) bool {
	switch global {
	case "Map", "Set", "WeakMap", "WeakSet", "Promise", "URL", "URLSearchParams", "Headers", "FormData", "Request", "Response",
		"AbortController", "TextDecoder", "TextEncoder", "Uint8Array", "Blob":
		return true
	}
	return false
}

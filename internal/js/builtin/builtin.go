// Package builtin knows the globals and methods that Node gives to every module.
package builtin

import "slices"

// globals are the own properties of globalThis in a module of Node 22, sorted.
var globals = []string{
	"AbortController", "AbortSignal", "AggregateError", "Array", "ArrayBuffer", "Atomics", "BigInt", "BigInt64Array",
	"BigUint64Array", "Blob", "Boolean", "BroadcastChannel", "Buffer", "ByteLengthQueuingStrategy", "CompressionStream",
	"CountQueuingStrategy", "Crypto", "CryptoKey", "CustomEvent", "DOMException", "DataView", "Date", "DecompressionStream", "Error",
	"EvalError", "Event", "EventTarget", "File", "FinalizationRegistry", "Float32Array", "Float64Array", "FormData", "Function",
	"Headers", "Infinity", "Int16Array", "Int32Array", "Int8Array", "Intl", "Iterator", "JSON", "Map", "Math", "MessageChannel",
	"MessageEvent", "MessagePort", "NaN", "Navigator", "Number", "Object", "Performance", "PerformanceEntry", "PerformanceMark",
	"PerformanceMeasure", "PerformanceObserver", "PerformanceObserverEntryList", "PerformanceResourceTiming", "Promise", "Proxy",
	"RangeError", "ReadableByteStreamController", "ReadableStream", "ReadableStreamBYOBReader", "ReadableStreamBYOBRequest",
	"ReadableStreamDefaultController", "ReadableStreamDefaultReader", "ReferenceError", "Reflect", "RegExp", "Request", "Response",
	"Set", "SharedArrayBuffer", "String", "SubtleCrypto", "Symbol", "SyntaxError", "TextDecoder", "TextDecoderStream", "TextEncoder",
	"TextEncoderStream", "TransformStream", "TransformStreamDefaultController", "TypeError", "URIError", "URL", "URLSearchParams",
	"Uint16Array", "Uint32Array", "Uint8Array", "Uint8ClampedArray", "WeakMap", "WeakRef", "WeakSet", "WebAssembly", "WebSocket",
	"WritableStream", "WritableStreamDefaultController", "WritableStreamDefaultWriter", "atob", "btoa", "clearImmediate",
	"clearInterval", "clearTimeout", "console", "crypto", "decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent",
	"escape", "eval", "fetch", "global", "globalThis", "isFinite", "isNaN", "navigator", "parseFloat", "parseInt", "performance",
	"process", "queueMicrotask", "setImmediate", "setInterval", "setTimeout", "structuredClone", "undefined", "unescape",
}

// IsGlobal reports whether a module can use a name without declaring it.
func IsGlobal(name string) bool {
	_, found := slices.BinarySearch(globals, name)
	return found || IsInherited(name)
}

// TypeOfGlobal gives "object" or "function" for a global of that type, and nothing for any other name.
func TypeOfGlobal(name string) string {
	switch name {
	case "Atomics", "Intl", "JSON", "Math", "Reflect", "WebAssembly", "console", "crypto", "global", "globalThis", "navigator", "performance", "process":
		return "object"
	case "Infinity", "NaN", "undefined":
		return ""
	}
	if _, found := slices.BinarySearch(globals, name); found {
		return "function"
	}
	return ""
}

// IsInherited reports whether every object has a property, the global one too.
func IsInherited(name string) bool {
	switch name {
	case "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf",
		"__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__":
		return true
	}
	return false
}

// ChangesArray reports whether a method changes an array in place.
func ChangesArray(method string) bool {
	switch method {
	case "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin":
		return true
	}
	return false
}

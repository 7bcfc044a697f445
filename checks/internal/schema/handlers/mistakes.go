package handlers

import (
	"cmp"
	"strings"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file judges the mistakes in plain JavaScript.

func judgeMistake(m *flow.Mistake) fault {
	f := fault{at: m.Span, isFatal: !m.Sometimes}
	switch {
	case m.Kind == flow.OptionalInString, m.Kind == flow.OptionalDereferenced:
		f.rules, f.isFatal = rulePair{other: optionalUntested}, false
		f.cause, f.effect, f.advice = source.Quote(m.Name)+" is optional and has no default", "throws without it", "test it first, or give it a default"
		if m.Kind == flow.OptionalInString {
			f.effect = `sends the word "undefined" without it`
		}
	case m.Kind.IsAboutPromise():
		f.rules = rulePair{notAwaited, notAwaitedAtTimes}
		f.cause, f.effect, f.advice = describePromise(m)
	case m.Kind.Throws():
		f.rules, f.effect = rulePair{alwaysThrows, throwsAtTimes}, "throws"
		f.cause, f.advice = describeThrow(m)
		switch {
		case m.Kind == flow.HookThis:
			f.effect = "gets undefined for it"
		case m.Kind == flow.ThrowsOnSuccess:
			f.effect = "fails"
		case m.Sometimes:
			f.effect = throwsThere
		}
	case m.Kind >= flow.NeverUsed:
		f.rules = rulePair{wrongValue, wrongValueAtTimes}
		f.cause, f.effect, f.advice = describeWrongValue(m)
	default:
		f.rules = rulePair{valueLost, valueLostAtTimes}
		f.cause, f.effect, f.advice = describeLoss(m)
	}
	if f.advice != "" {
		f.advice = "; " + f.advice
	}
	return f
}

func describePromise(m *flow.Mistake) (cause, effect, advice string) {
	switch m.Kind {
	case flow.PromisesAsValues:
		return "these promises are not awaited", "uses them in place of their values", "wrap the array in await Promise.all( … )"
	case flow.FloatingPromise:
		return "nothing waits for this promise", "returns before its work is done", "add await"
	case flow.AsyncIteration:
		return "an async generator is used without await", "gets none of its items", "use for await, or await Array.fromAsync( … )"
	case flow.AsyncForEach:
		return "forEach does not wait for an async callback", "goes on before its work is done", "use for…of, or await Promise.all with map"
	case flow.AsyncPredicate:
		return m.Name + " does not await the promise that its callback returns", "ignores the callback's answer", "await the answers first, with Promise.all"
	}
	return "this promise is not awaited", "uses it in place of its value", "add await"
}

func describeThrow(m *flow.Mistake) (cause, advice string) {
	name := source.Quote(m.Name)
	switch m.Kind {
	case flow.ConstAssigned:
		return name + " is a const and is assigned to", "declare it with let"
	case flow.UsedBeforeInit:
		return name + " is used before its declaration has run", "move the declaration up"
	case flow.BodyReadTwice:
		return "the body of this Response has already been read", "read it once, and keep the value"
	case flow.BodyWithGet:
		return "fetch refuses a body with " + m.Name, "leave the body out, or set another method"
	case flow.NoSuchMethod:
		if m.Class == flow.Global {
			return "Node has no " + m.Name, ""
		}
		return nounOf(m.Class) + " has no method " + name, conversions[m.Class]
	case flow.NotCallable:
		return calleeOf(m) + " is not a function", ""
	case flow.CalledWithoutNew:
		return calleeOf(m) + " is a class and is called without new", "add new"
	case flow.NotAConstructor:
		return "an arrow, async or generator function is not a constructor", "remove new"
	case flow.NotIterable:
		return nounOf(m.Class) + " is not iterable", conversions[m.Class]
	case flow.PropertyOfNothing:
		return "the value before this property is always " + m.Class, ""
	case flow.UnboundThis:
		return `"this" is undefined in an arrow function outside a method, and in a method that is called without its object`, "name the object, or bind the method"
	case flow.HookThis:
		return `FlowMCP calls a hook detached from its object, where "this" has no ` + name, "name the object, or bind the hook"
	case flow.ReadOnlyProperty:
		return name + " of a URL is read-only", "set search or href"
	case flow.RelativeURL:
		return "this URL has no scheme or host", "start it with the whole root"
	case flow.ParsedTwice:
		if m.Class == "Response" {
			return "JSON.parse is given a Response", conversions[m.Class]
		}
		return "JSON.parse is given a value that is parsed already", "use the value as it is"
	case flow.URLEncoded:
		return "encodeURIComponent also encodes the :// of this URL", "encode only the values in it"
	case flow.NotGlobal:
		return m.Name + " refuses a pattern without the flag g", "add it"
	case flow.ThrowsOnSuccess:
		return "this holds for each reply that succeeds", "negate it"
	case flow.FrozenChanged:
		return "this changes a frozen object", "change a copy"
	case flow.SuperNotCalled:
		return "the constructor of a derived class has not called super by here", "call super( … ) first"
	case flow.NotACallback:
		return m.Name + " takes a function, and this is none", "pass a function, without calling it"
	case flow.WeakKey:
		return nounOf(m.Class) + " takes only objects as keys", "use a " + strings.TrimPrefix(m.Class, "Weak")
	case flow.EntryNotCached:
		return "the cache is empty until code below has filled it", "test the entry first"
	case flow.NotBase64:
		return "atob decodes, and this text is not Base64", "encode it with btoa"
	case flow.NotASignal:
		return "fetch takes a signal, and this is its controller", "pass its property signal"
	case flow.BigIntMixed:
		return "a BigInt cannot be mixed with a number", "convert one of them"
	}
	return "JSON cannot hold a BigInt", "convert it with String"
}

func describeLoss(m *flow.Mistake) (cause, effect, advice string) {
	noun, verb := nounOf(m.Class), "returns"
	if m.Sent || m.Hook == flow.PreRequest {
		verb = "sends"
	}
	switch m.Kind {
	case flow.EmptyInJSON:
		if m.Name == "set" {
			return "set returns the Map, which JSON cannot hold", verb + " {} for it", "return the value that it stores"
		}
		return "JSON cannot hold " + noun, verb + " {} for it", conversions[m.Class]
	case flow.HeadersSpread:
		return "FlowMCP spreads the headers of a POST or a PUT, and " + noun + " has no keys of its own", "sends none of them", conversions[m.Class]
	case flow.NoOwnKeys:
		return noun + " has no keys of its own", "finds nothing in it", conversions[m.Class]
	case flow.NoSuchProperty:
		return noun + " has no property " + source.Quote(m.Name), cmp.Or(map[string]string{"URL": "goes on without it"}[m.Class], "gets undefined for it"), adviceOnProperty(m)
	case flow.IndexedAsObject:
		if m.Class == "Set" {
			return "brackets do not reach the items of a Set", "gets undefined", "use has, or spread it into an array"
		}
		return "the entries of " + noun + " are not its properties", "loses the value", "use its method " + m.Name
	case flow.ObjectInString:
		return noun + " is put into a string", verb + " [object " + cmp.Or(map[string]string{"Iterator": "…"}[m.Class], m.Class) + "]", "pick a property, or use JSON.stringify"
	case flow.CallbackReturnsNothing:
		if m.Name == "set" || m.Name == "append" {
			return m.Name + " returns nothing", "gets undefined for it", "call it in a statement of its own"
		}
		if m.Name == "forEach" {
			return "forEach returns nothing", "gets undefined for it", "use map"
		}
		return "the callback of " + m.Name + " returns nothing", "loses its values", "add return, or put an object in parentheses"
	case flow.UndefinedInString:
		return "this value is always undefined", `sends the word "undefined"`, ""
	case flow.ResultMissing:
		return "this function returns nothing, and its result is used", verb + " undefined for it", "return a value"
	case flow.Overwritten:
		return source.Quote(m.Name) + " is set a second time", "loses its first value", "give each value its own key"
	case flow.SpreadOverwrites:
		return "a later spread replaces " + source.Quote(m.Name), "loses the value that it had", "move the spread up"
	case flow.KeyOnArray:
		return "JSON leaves out an array's key " + source.Quote(m.Name), verb + " [] for it", "start with {} in place of []"
	case flow.NotAPair:
		return "Object.fromEntries takes pairs, and is given objects", "loses what they hold", "write each as [ key, value ]"
	case flow.FunctionAsResult:
		return "this function is the result, and JSON cannot hold it", "returns nothing", "call it"
	case flow.DroppedByComma:
		return "a comma in parentheses gives only its last value", "loses this one", "use an array or an object"
	case flow.ReturnInFinally:
		return "a return in finally replaces the result of the try block", "loses that result", "remove this return"
	case flow.ValueAfterReturn:
		return "a line break ends this return, and the code after it never runs", "gets undefined", "start the value on this line"
	case flow.MethodNotCalled:
		return "the method " + m.Name + " is not called", "gets a function in place of its value", "add ()"
	case flow.ResultDiscarded:
		return m.Name + " returns a new value and changes nothing", "goes on with the old one", "assign the result"
	case flow.EncodedTwice:
		return "this value is percent-encoded again later", "sends %2520 for a space", "remove this encodeURIComponent"
	case flow.StringifiedTwice:
		return "the body is JSON text already", "sends it in quotes", "remove one JSON.stringify"
	}
	return "new URL drops " + source.Quote(m.Name) + " from its base", "goes to another path", `end the base with "/", and start the path without one`
}

func calleeOf(m *flow.Mistake) string {
	if m.Name == "" {
		return "this value"
	}
	return source.Quote(m.Name)
}

func nounOf(class string) string {
	return cmp.Or(nouns[class], "a "+class)
}

var nouns = map[string]string{
	"String": "a string", "Number": "a number", "Boolean": "a boolean", "Array": "an array", "Object": "a plain object", "Iterator": "an iterator",
	"Function": "a function", "AbortController": "an AbortController", flow.APIData: "parsed JSON", "match": "this match",
	"Headers": "a Headers object", flow.OwnInstance: "this object's class", flow.OwnClass: "this class",
}

// conversions say how to get plain data from a value of some class.
var conversions = map[string]string{
	"Map":             "use Object.fromEntries, or spread it into an array",
	"Set":             "spread it into an array",
	"Iterator":        "spread it into an array",
	"Headers":         "use Object.fromEntries",
	"URLSearchParams": "use Object.fromEntries",
	"FormData":        "use Object.fromEntries",
	"Response":        "read its body with await and json() or text()",
	"ReadableStream":  "read the Response with await and json() or text()",
	"Object":          "for its items, use Object.values or Object.entries",
}

func adviceOnProperty(m *flow.Mistake) string {
	switch {
	case m.Class == "Response", m.Class == "ReadableStream":
		return conversions[m.Class]
	case m.Name == "length" && (m.Class == "Map" || m.Class == "Set"):
		return "use size"
	case m.Class == "Map", m.Class == "Headers", m.Class == "URLSearchParams":
		return "use its method get"
	case m.Class == "match":
		return "a named group is in groups, which match gives only without the flag g"
	case m.Class == builtin.Settled:
		return "its result is in value"
	case m.Class == "String":
		return "parse it first"
	}
	return ""
}

package flow

import "github.com/flowvet/flowvet/rules/source"

// Mistake is code that cannot do what it says, whatever FlowMCP gives it. Code that serves several tools has one for each.
type Mistake struct {
	Kind MistakeKind
	Span source.Span
	// Hook and Tool are those of its [Run].
	Hook, Tool string
	// Class is that of the value, as in "Map". Name is the variable, property, method or path that the kind speaks of.
	Class, Name string
	// Sometimes says that a usual call can do without the code, or gets over its failure.
	Sometimes bool
	// Sent says that what it made goes into a request, and not only into the result.
	Sent bool
}

// MistakeKind says what is wrong.
type MistakeKind uint8

// The mistakes with promises.
const (
	PromiseAsValue   MistakeKind = iota
	PromisesAsValues             // those in an array
	FloatingPromise              // its work sets the result, and nothing waits for it
	AsyncIteration               // an async generator is iterated without await
	AsyncForEach                 // nothing waits for the callback
	AsyncPredicate               // the method Name takes the callback's promise for its answer

	// Those that throw.

	ConstAssigned
	UsedBeforeInit
	BodyReadTwice
	BodyWithGet // the method is Name
	NoSuchMethod
	NotCallable
	CalledWithoutNew
	NotAConstructor
	NotIterable
	PropertyOfNothing // Class is "undefined" or "null"
	UnboundThis       // it is undefined
	HookThis          // it is FlowMCP's own object, which lacks Name
	ReadOnlyProperty
	RelativeURL
	BigIntInJSON
	BigIntMixed
	ParsedTwice
	URLEncoded
	NotGlobal // the pattern of the method Name
	ThrowsOnSuccess
	FrozenChanged
	SuperNotCalled
	NotACallback // for the function Name
	WeakKey      // a WeakMap or a WeakSet is given a primitive
	EntryNotCached
	NotASignal
	NotBase64

	// Those that lose a value.

	EmptyInJSON    // JSON writes the value as {}
	NoOwnKeys      // a spread or Object.keys finds nothing in it
	HeadersSpread  // the same for the headers that a preRequest returns
	NoSuchProperty // it is read
	IndexedAsObject
	ObjectInString
	CallbackReturnsNothing // of the method Name, or that is forEach
	MethodNotCalled
	ResultDiscarded // of the method Name
	EncodedTwice
	StringifiedTwice
	BasePathDropped // the path is Name
	UndefinedInString
	ResultMissing    // a function without a return gives a part of a result or a request
	Overwritten      // the key Name
	SpreadOverwrites // the same
	KeyOnArray       // the same
	NotAPair         // an item that Object.fromEntries is given
	FunctionAsResult
	DroppedByComma
	ReturnInFinally
	ValueAfterReturn

	// Those that compute a wrong value.

	NeverUsed // the variable Name
	Shadowed  // the variable Name
	SharedChanged
	SlotInQuotes
	QueryEncoded
	WrongSeparator // it is Name
	WrongDatePart  // the method is Name
	IndexesAsItems
	IndexAsRadix
	IteratedTwice
	InOnCollection // the method Name was meant
	SortedAsText
	BooleanComparator
	AssignedInCondition
	BareAlternative // the string Name
	NeverEqual
	ExclusiveTests
	SumAsCondition
	SumCompared
	SumNotStarted // in the variable Name
	PastTheEnd
	NotInTable         // the key Name
	CollectionReplaced // the variable Name
	ListAsNumber       // for the function Name
	FunctionInString
	SlotAlreadyFilled // it is Name
	PlaceholderInHook
	BackslashLost // of the class Name
	OptionIgnored // it is Name, or all options are headers
	NothingAsCondition
	CacheTestInverted // of the Map in the variable Name
	CacheNeverFilled  // the same
	CacheNeverRead    // the same
	CommaInBrackets
	ForeignSlot // for the value Name
	ListAsCondition
	LoopNeverRuns
	TextAsNumber
	KeyNotComputed   // it is Name
	EncodingIgnored  // it is Name
	EditedTooLate    // the URL in the variable Name
	VariableNotGiven // of a GraphQL query; it is Name
	LimitUndefined
	CaseRunsIntoThrow
	CaseFallsThrough // and sets Name again

	// Those with a parameter Name that a caller may leave out, and that nothing tests.

	OptionalInString
	OptionalDereferenced
)

// The classes that are none of JavaScript's.
const (
	OwnInstance = "instance" // of a class that the module declares
	OwnClass    = "class"    // such a class itself
	APIData     = "data"     // parsed JSON
	Global      = "global"   // Name then starts with its name
)

// IsAboutPromise reports whether the mistake is a missing await.
func (k MistakeKind) IsAboutPromise() bool { return k < ConstAssigned }

// Throws reports whether the code throws.
func (k MistakeKind) Throws() bool { return ConstAssigned <= k && k < EmptyInJSON }

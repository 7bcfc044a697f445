package flow

import (
	"slices"

	"github.com/flowvet/flowvet/rules/source"
)

// Run is what happens when FlowMCP loads the module, calls the factory, or calls one hook of one tool.
type Run struct {
	Hook string // a hook's name, Factory or TopLevel
	// Tool is empty while the module loads, and Method also if it is not known.
	Tool, Method        string
	HasExecute, HasPost bool // the tool may have these hooks

	Fetches     bool // it calls fetch with a URL
	ReadsReply  bool
	HasKeys     bool // the schema declares a server parameter
	PlacesKey   bool // and the tool's declaration puts one in its request
	ReadsKey    bool // a declared one, by its name or in the request
	SetsNothing bool // it is a preRequest that leaves the request as it is
	DropsParam  bool // the tool has a parameter that FlowMCP does not send and no hook reads

	Reads []Read
	Exits []Exit
	Edits []Edit
}

// The code that runs before any hook.
const (
	TopLevel = "the module"
	Factory  = "the handlers factory"
)

// Read is a read of something that is not there, with what one run does with the result.
// Reads of the same thing count as one, at the first place.
type Read struct {
	Kind ReadKind
	Span source.Span
	Hook string // that makes the read, which may be the factory
	// Owner and Name say what is read, as in "payload" and "glaze". The owner of a variable is empty.
	Owner, Name string

	Used           bool // anything depends on it
	Throws         []Throw
	Stringified    bool
	Fetched        bool // it is the URL of a fetch
	IsURL          bool // or the one that a preRequest returns
	Sent           bool // as a string, in a request
	AlwaysSent     bool // every call that succeeds gets to that request
	Compared       bool // with a part of the reply
	Indexed        bool // a key is looked for in it
	Always         bool // every call that would succeed makes the read
	Optional       bool // the code has something other than an empty string to take its place
	Defaulted      bool // it is a key of the argument, and the code has a default for it
	HasAlternative bool // the caller's values that are looked for in it are also read in the right place
	FoundElsewhere bool // the same code finds it when it serves another tool or hook
	Lost           Loss
}

// ReadKind says what a read was looking for.
type ReadKind uint8

// The kinds of read.
const (
	UndefinedName ReadKind = iota
	NotGiven               // something that the hook or the factory is not given
	ReplyMisread           // the same, where the reply was meant
	Undeclared             // a library, list or key that main does not declare
	Absent                 // what the module's own code has not passed on, or put into an object
)

// Throw is a place where a missing value makes the code throw.
type Throw struct {
	Always      bool // every call that would succeed gets to it
	Conditional bool // only after a failure, with some of the caller's values, or with some setting
	Caught      bool // and the call goes on
	Deferred    bool // it is in a callback that may run at any time
}

// Loss holds the caller's values that get nowhere.
type Loss struct {
	Keys     []string
	Required bool // one of them is
}

// Exit is one way out of a hook.
type Exit struct {
	Span   source.Span
	Threw  bool // at a missing value, on the way here
	Failed bool // an executeRequest's status is false
	Empty  bool // it returns undefined or null, at which FlowMCP throws
	// MayBeUnreachable marks an end of a function that is often never reached.
	MayBeUnreachable bool

	NoData      bool // of an executeRequest
	NoStatus    bool // in its struct
	PassesReply bool // of a postRequest: the reply may go on as it is
	ShapesReply bool // or as something else
}

// Succeeds reports whether a call that takes this way gets a result.
func (e Exit) Succeeds() bool { return !e.Threw && !e.Failed && !e.Empty }

// Edit is something that a hook sets, and that FlowMCP does not use.
type Edit struct {
	Kind        EditKind
	Span        source.Span
	Owner, Name string
	Always      bool // it is set on every path
	// Alone says that it is in a preRequest that changes nothing in a request which FlowMCP then sends.
	// Only then is Lost known.
	Alone bool
	Lost  Loss
	// ForEveryCall says that it is a value in the payload which each request was to get.
	ForEveryCall bool
}

// EditKind says why FlowMCP does not use an edit.
type EditKind uint8

// The kinds of edit.
const (
	Ignored     EditKind = iota // FlowMCP does not look there
	NotReturned                 // it would, if the struct were returned
	NotSent                     // it is a body, and the method has none
	WrongResult                 // it is returned in place of { response }
)

// The owners of what is read or set. That of an [Absent] read may also be a class, such as "String".
const (
	Argument     = "argument" // the one object that a hook or the factory is called with
	Position     = "position" // a second parameter
	Libraries    = "libraries"
	Lists        = "sharedLists"
	Struct       = "struct"
	Payload      = "payload"
	Response     = "response"
	UserParams   = "payload.userParams"
	ServerParams = "payload.serverParams"
	List         = "list"   // an array of the module's own
	Item         = "item"   // a position in one
	Result       = "result" // what a hook returns
)

// IsPart reports whether a name is that of a [Part].
func IsPart(name string) bool { return name == "url" || name == "headers" || name == "body" }

// IsRuntimeName reports whether a name is one that FlowMCP, now or in the past, gives to some hook.
func IsRuntimeName(name string) bool {
	return IsPart(name) || slices.Contains([]string{"userParams", "serverParams", "_allParams", "method"}, name)
}

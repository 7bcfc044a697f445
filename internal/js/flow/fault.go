package flow

// Fault is a place where code and FlowMCP misunderstand each other.
type Fault struct {
	Kind       Kind
	Start, End int
	// Hook is a hook's name, Factory or TopLevel. Tools are those whose hook gets here.
	Hook  string
	Tools []string
	// Owner and Name say what is read or set, as in "payload" and "glaze". The owner of a hook's
	// argument, or of a variable, is empty.
	Owner, Name string
	Outcome     Outcome
	// Fatal says that the tools cannot work.
	Fatal bool
	// Lost are the caller's values that do not arrive.
	Lost []string
}

// The code that runs before any hook.
const (
	TopLevel = "the module"
	Factory  = "the handlers factory"
)

// Kind is a kind of fault.
type Kind uint8

// The kinds.
const (
	UndefinedName Kind = iota
	NotGiven           // a read of what the hook or the factory is not given
	ReplyMisread       // the same, where the reply was meant
	Undeclared         // a library, list or key that main does not declare
	IgnoredEdit
	NoResult
	BodyEncoding
	LoggedKey
	ListChanged // a method that changes an array is called on a shared list
)

// Outcome is what comes of a fault.
type Outcome uint8

// The outcomes.
const (
	IsUndefined    Outcome = iota // the code goes on without the value
	Throws                        // where the code gets there
	AlwaysFails                   // no call gets a result
	SendsUndefined                // the word is in the request
	LosesValue                    // see Fault.Lost
	SameResult                    // whatever the reply is
	RawResponse                   // the reply is passed on as it came
	Ignored                       // FlowMCP does not look at what was set
	NotReturned                   // it would, if the struct were returned
	NotSent                       // the method has no body
	NullResult                    // the caller gets null
	SkipsPost                     // the struct has no status, so FlowMCP calls no postRequest
	SentQuoted                    // a string is encoded as JSON
	SentEmpty                     // a form is encoded as {}
	SentAsObject                  // fetch gets an object, and sends [object Object]
)

// The owners that are no part of a hook's argument.
const (
	Libraries = "libraries"
	Lists     = "sharedLists"
	Result    = "result"   // what a hook returns
	Position  = "position" // a second parameter
)

// The parts of a hook's argument.
const (
	Struct       = "struct"
	Payload      = "payload"
	Response     = "response"
	UserParams   = "payload.userParams"
	ServerParams = "payload.serverParams"
)

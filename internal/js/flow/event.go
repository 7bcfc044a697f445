package flow

import "github.com/flowvet/flowvet/rules/source"

// Event is a fact that a kind and a place describe in full. Code that serves several tools has one for each.
type Event struct {
	Kind EventKind
	Span source.Span
	// Hook and Tool are those of its [Run].
	Hook, Tool string
	Always     bool // every call that would succeed gets to it
}

// EventKind says what happens.
type EventKind uint8

// The kinds of event.
const (
	LoggedKey         EventKind = iota // a server parameter is written to the console
	ListChanged                        // a method that changes an array is called on a shared list
	BodyIsString                       // a preRequest gives FlowMCP a string to send as JSON
	BodyIsForm                         // or a URLSearchParams, a FormData or the like
	FetchBodyIsObject                  // fetch gets a plain object as its body
	URLNotStored                       // a preRequest makes a new URL, and leaves the request as it was
	FunctionSpread                     // a function is spread into an object, where its result was meant
	MethodsSpread                      // an instance is spread, whose hooks are methods
	ReplyAsArgument                    // a wrapper hands the reply to a function that takes a hook's argument
	KeyDropped                         // the request goes without the header that holds the key
	FunctionReturned                   // a hook returns a function

	// Those of [Module.Refusals].

	AlwaysThrows // each path ends at a throw statement
	AlwaysFails  // or sets the status to false
	TestsRefused // with the values of each test, one of the two holds
	TestsGetUndefined
	TestsSendUndefined
	TestsHaveNoHost
)

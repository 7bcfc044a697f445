package flow

import "github.com/flowvet/flowvet/rules/source"

// Unread is code among the handlers that the trace could not follow.
type Unread struct {
	Span source.Span
	// Tool is empty if it is all of the handlers, and Hook if it is all of a tool's.
	Tool, Hook string
	GaveUp     bool // the code was found, and is too long or too intricate
}

// Stray is something in a tool's handler that FlowMCP never calls, though it was meant to.
type Stray struct {
	Kind StrayKind
	Span source.Span // of its key
	Tool string
	Name string   // of a misnamed hook, or the name that is read
	Hook string   // that it was meant to be
	Near []string // the functions that nothing uses in the object from which an undefined hook is read
}

// StrayKind says why FlowMCP does not call it.
type StrayKind uint8

// The kinds of stray.
const (
	Misnamed     StrayKind = iota // a function under another name, which would change the request or the result
	NotAFunction                  // an object or a promise under a hook's name
	NoHookName                    // a function in place of the object of hooks
	Nested                        // an object of hooks under a key of its own
	Undefined                     // a hook is read from an object that lacks it
	InAMap                        // the factory returns a Map
	NoFactory                     // the export is the object of handlers itself
)

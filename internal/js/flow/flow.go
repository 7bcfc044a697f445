// Package flow holds what a schema's code does with the values that FlowMCP hands it. The trace finds
// these facts, so that the checks need no syntax tree. What a fact means, and how grave it is, is up to the rules.
package flow

// Module is the flow of one file.
type Module struct {
	// Hooks has the hooks that could be followed, by tool and name.
	Hooks map[HookID]*Hook
	// Runs are the top level, the factory, and then each hook that could be followed, once for each tool that it serves.
	Runs []*Run
	// Events are those of all runs.
	Events []Event
	// Mistakes are those of all runs too.
	Mistakes []Mistake
	// Refusals are the hooks that let no call through, or none of their tool's tests. Another fact may name the cause better.
	Refusals []Event
	Unread   []Unread
	Strays   []Stray
}

// HookID names one hook of one tool.
type HookID struct{ Tool, Hook string }

// The hooks, in the order in which FlowMCP calls them.
const (
	PreRequest     = "preRequest"
	ExecuteRequest = "executeRequest"
	PostRequest    = "postRequest"
)

// Part is a set of the parts of a request that a preRequest can change.
type Part uint8

// The parts.
const (
	URL Part = 1 << iota
	Headers
	Body
)

// Hook is what one hook does when FlowMCP calls it.
type Hook struct {
	// Params are the caller's values that it reads where FlowMCP puts them.
	Params []string
	// AnyParam says that those values go, as a whole, where they cannot be followed.
	AnyParam bool
	// Drops are those of Params that a preRequest reads to no end, as it changes nothing.
	Drops []string
	// Misread are the caller's values that it looks for in a wrong place.
	Misread []string
	// Uses are the parts of the request, as it is given them, that it may look at or pass on.
	Uses Part
	// Sets are the parts that a preRequest may change, and Replaces those that it always builds anew.
	Sets, Replaces Part
	// KeepsURL says that the URL which it is given, at most with more at its end, is what a preRequest
	// always returns, or what an executeRequest fetches, and nothing else.
	KeepsURL bool
	// ReplyMembers are the properties that a postRequest reads from the reply itself. A computed one is empty.
	ReplyMembers []string
}

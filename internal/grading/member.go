package grading

import "strings"

// MemberFacts is all that decides a member's status.
type MemberFacts struct {
	Subject  Subject
	Imported bool    // the island has a folder for it
	Fault    string  // why it cannot be graded: a malformed id, a syntax error, an eligibility error
	History  History // of tools-aggregate-schema
	Tools    []ToolFacts
}

// ToolFacts is the single-test history of one of a member's tools.
type ToolFacts struct {
	Name    string
	History History
	Removed bool // today's schema is known not to have it
}

// DeriveMember gives a member's status. The first match counts: a veto on it or on a tool,
// a fault in its source, a change since it was graded, a blocked tool, its newest full grading.
func DeriveMember(facts MemberFacts) Standing {
	own := Derive(facts.History, facts.Subject)
	if own.Status == Rejected {
		return own
	}
	var blockedTool *Standing
	for _, tool := range facts.Tools {
		standing := Derive(tool.History, facts.Subject)
		standing.Detail = strings.TrimSuffix("tool "+tool.Name+", "+standing.Detail, ", ")
		// A removed tool gets no entry of its own again, so the schema's next full grading lifts its veto.
		lifted := tool.Removed && own.Status.HasGrade() && own.Stored.Entry.isFull() && own.Stored.Stamp > standing.Stored.Stamp
		switch {
		case standing.Status == Rejected && !lifted:
			return standing
		case standing.Status == Blocked && !tool.Removed && blockedTool == nil:
			blockedTool = &standing
		}
	}
	switch {
	case facts.Fault != "":
		return Standing{Node: Node{Status: Blocked, Reason: ReasonValidationFailed, Detail: facts.Fault}}
	case !facts.Imported:
		return Standing{Node: Node{Status: Pending, Reason: ReasonNotImported}}
	case blockedTool != nil && !own.Outdated && own.Status != Blocked:
		return *blockedTool
	default:
		return own
	}
}

// MemberNode is one row of the members manifest.
type MemberNode struct {
	ID string `json:"-"`
	Node
	ResolvedArtifact Pin `json:"resolvedArtifact"` // the newest snapshot, from providers/
	SchemaHash       Pin `json:"schemaHash"`       // of the source against which the status was derived

	SchemaVersion Pin       `json:"-"` // the stamp of the snapshot that holds that source
	Override      *Override `json:"-"`
	Unbound       bool      `json:"-"` // its grading names no schemaHash, so an edit may go unnoticed
}

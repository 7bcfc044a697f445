// Package spec holds the links to FlowMCP's specification, pinned to the revision that the rules follow.
package spec

const revision = "https://github.com/FlowMCP/flowmcp-spec/blob/9852eb0/"

// Add a chapter's file name to one of these.
const (
	Grading = revision + "grading/3.0.0/draft/spec/"
	Schemas = revision + "specification/4.3.0/draft/spec/"
)

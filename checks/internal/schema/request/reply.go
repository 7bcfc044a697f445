package request

import (
	"slices"

	"github.com/flowvet/flowvet/rules/source"
)

// reply reports a declared output that FlowMCP, which reads every reply as JSON, cannot deliver.
func (c *checker) reply(t *tool) {
	mime := t.Value.Get("output", "mimeType")
	// Any other type, or one of these with another schema, is an error of the output's own.
	if t.Execute != nil || mime.Text() != "text/plain" && mime.Text() != "image/png" || !fitsText(mime.Str, t.Value.Get("output", "schema")) {
		return
	}
	if t.Post == nil || c.takesReplyForText(t.Handler.Get("postRequest")) {
		c.Reportf(replyNotJSON, mime.Span, "FlowMCP reads every reply as JSON, so a reply in %s fails the call; expected an executeRequest handler that reads it", mime)
	}
}

func fitsText(mime string, schema *source.Value) bool {
	return schema.Get("type").Text() == "string" && (mime != "image/png" || schema.Get("format").Text() == "base64")
}

var (
	// textMembers are those that only a string has, and sharedMembers those that an array has too.
	textMembers   = []string{"split", "match", "matchAll", "trim", "replace", "replaceAll", "startsWith", "substring"}
	sharedMembers = []string{"", "length", "slice", "includes", "indexOf", "toString"}
)

// takesReplyForText reports whether a postRequest reads no field of its response, in a file that parses text.
func (c *checker) takesReplyForText(hook *source.Value) bool {
	if !hook.Is(source.Function) {
		return false
	}
	usesAsText := false
	for _, name := range c.Code.In(hook.Span).Names {
		switch {
		case name.Text == "stringify":
			return false
		case name.Text != "response" || slices.Contains(sharedMembers, name.Member):
		case slices.Contains(textMembers, name.Member):
			usesAsText = true
		default:
			return false
		}
	}
	return usesAsText || c.codeMentions("split") || c.codeMentions("match") || c.codeMentions("matchAll") || c.codeMentions("exec")
}

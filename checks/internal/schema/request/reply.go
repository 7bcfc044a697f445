package request

import (
	"slices"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// reply reports a declared output that FlowMCP, which reads every reply as JSON, cannot deliver.
func (c *checker) reply(t *tool) {
	mime := t.Value.Get("output", "mimeType")
	// Any other type, or one of these with another schema, is an error of the output's own.
	if t.Execute != nil || mime.Text() != "text/plain" && mime.Text() != "image/png" || !fitsText(mime.Str, t.Value.Get("output", "schema")) {
		return
	}
	if t.Post == nil || readsReplyAsString(t.Post) {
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

// readsReplyAsString reports whether a hook calls a string's method on the reply, and reads no field of it.
// A postRequest that does not may well make its text from a reply in JSON.
func readsReplyAsString(hook *flow.Hook) bool {
	isTextMember := func(name string) bool { return slices.Contains(textMembers, name) }
	isField := func(name string) bool { return !isTextMember(name) && !slices.Contains(sharedMembers, name) }
	return slices.ContainsFunc(hook.ReplyMembers, isTextMember) && !slices.ContainsFunc(hook.ReplyMembers, isField)
}

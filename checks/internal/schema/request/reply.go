package request

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/rules/source"
)

// reply reports a declared output that FlowMCP, which reads every reply as JSON, cannot deliver.
func (c *checker) reply(t *tool) {
	mime := t.Value.Get("output", "mimeType")
	// Any other type, or one of these with another schema, is an error of the output's own.
	if t.Execute != nil || mime.Text() != "text/plain" && mime.Text() != "image/png" || !fitsText(mime.Str, t.Value.Get("output", "schema")) {
		return
	}
	if hook := t.Handler.Get("postRequest"); t.Post == nil || hook.Is(source.Function) && c.takesForText(hook.Span, "response", 0) {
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

// takesForText reports whether a function reads no field of a value, and calls a string's method on
// it: directly, under another name, or in a function that it hands the value to. A postRequest that
// does not may well make its text from a reply in JSON.
func (c *checker) takesForText(function source.Span, value string, depth int) bool {
	const maxDepth = 3
	isText := false
	names := c.Code.In(function).Names
	if !c.spend(len(names)) {
		return false
	}
	for i, name := range names {
		switch {
		case name.Text == "stringify":
			return false
		case name.Text != value || name.Role != source.Bound:
		case slices.Contains(textMembers, name.Member):
			isText = true
		case !slices.Contains(sharedMembers, name.Member):
			return false
		case !isText && name.Member == "" && i > 0 && depth < maxDepth:
			isText = c.goesOnAsText(function, names[i-1], name, depth+1)
		}
	}
	return isText
}

var (
	firstParameter = expect.Pattern(`^(?:async\s+)?(?:function\s*\w*\s*)?\(?\s*(\w+)`)
	declaredName   = expect.Pattern(`(?:const|let)\s+(\w+)\s*=\s*(?:String\(\s*)?$`)
	stringMethod   = expect.Pattern(`^\s*\)\s*\.(\w+)`)
)

// goesOnAsText follows a value into the call, or the declaration, that it stands in.
func (c *checker) goesOnAsText(function source.Span, previous, value source.Name, depth int) bool {
	const reach = 80
	before, after := c.Text[max(0, value.Span.Start-reach):value.Span.Start], c.Text[value.Span.End:min(len(c.Text), value.Span.End+reach)]
	if alias := declaredName().FindStringSubmatch(before); alias != nil {
		return c.takesForText(function, alias[1], depth)
	}
	if !previous.Called || strings.TrimSpace(c.Text[previous.Span.End:max(previous.Span.End, value.Span.Start)]) != "(" {
		return false
	}
	if method := stringMethod().FindStringSubmatch(after); previous.Text == "String" && method != nil {
		return slices.Contains(textMembers, method[1])
	}
	parameter := firstParameter().FindStringSubmatch(c.Slice(previous.Declaration))
	return parameter != nil && c.takesForText(previous.Declaration, parameter[1], depth)
}

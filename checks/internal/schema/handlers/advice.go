package handlers

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

func argumentOf(hook string) string {
	switch hook {
	case flow.Factory:
		return "{ sharedLists, libraries }"
	case flow.PostRequest:
		return "{ response, struct, payload }"
	}
	return "{ struct, payload }"
}

func adviceOnRead(c *expect.Checker, f *flow.Fault) string {
	params, request := flow.Payload, flow.Struct
	if f.Hook == flow.ExecuteRequest {
		params, request = flow.UserParams, flow.Payload
	}
	keys := parameterKeys(c, f)
	switch {
	case f.Kind == flow.ReplyMisread:
		return "; expected response"
	case f.Hook == flow.Factory && f.Name != "serverParams":
		return "; expected " + argumentOf(f.Hook)
	case slices.Contains(keys, f.Name):
		return "; expected " + nameOf(params, f.Name)
	case f.Name == "userParams", f.Name == "_allParams":
		return "; the caller's values are in " + params
	case f.Name == "serverParams", slices.ContainsFunc(c.ServerParams, func(v *source.Value) bool { return v.Str == f.Name }):
		return "; only executeRequest gets the keys, in payload.serverParams"
	case f.Name == "sharedLists", f.Name == "libraries":
		return "; the handlers factory gets it"
	case f.Name == "url", f.Name == "method", f.Name == "headers", f.Name == "body":
		return "; expected " + nameOf(request, f.Name)
	case f.Owner == "":
		return "; expected " + argumentOf(f.Hook)
	case f.Owner == params:
		return "; the tool has no such parameter" + c.Hint(f.Name, slices.Values(keys))
	case f.Owner == request && f.Hook != flow.ExecuteRequest:
		return "; its struct is the request: url, method, headers and body"
	case f.Owner == request:
		return "; its payload has url, method, headers, body, userParams and serverParams"
	}
	return "; its struct has status, messages, data and dataAsString"
}

func parameterKeys(c *expect.Checker, f *flow.Fault) (keys []string) {
	if len(f.Tools) == 0 {
		return nil
	}
	for _, list := range []string{"tools", "routes"} {
		for _, entry := range c.Main.Get(list, f.Tools[0], "parameters").Elements() {
			keys = append(keys, entry.Get("position", "key").Text())
		}
	}
	return keys
}

func adviceOnName(c *expect.Checker, name *source.Name) string {
	switch name.Text {
	case "module", "exports":
		return "; an ES module has only export"
	case "libraries", "sharedLists":
		return "; expected it among the parameters of the handlers factory"
	case "response", "struct", "payload":
		return "; expected it among the parameters of the hook"
	}
	if slices.ContainsFunc(c.Main.Get("requiredLibraries").Elements(), func(v *source.Value) bool { return v.Text() == name.Text }) {
		return "; expected " + nameOf(flow.Libraries, name.Text)
	}
	const near = 2000 // bytes, within which a name that was meant is likely to be used
	around := source.Span{Start: max(0, name.Span.Start-near), End: name.Span.End + near}
	return c.Hint(name.Text, func(yield func(string) bool) {
		for _, other := range c.Code.In(around).Names {
			if other.Role != source.Free && other.Text != name.Text && !yield(other.Text) {
				return
			}
		}
	})
}

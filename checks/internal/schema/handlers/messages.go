package handlers

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// describe says what the code does, what comes of it, and what was expected.
func describe(c *expect.Checker, f *flow.Fault) string {
	switch f.Kind {
	case flow.Undeclared:
		return describeUndeclared(c, f)
	case flow.IgnoredEdit:
		return describeEdit(f)
	case flow.NoResult:
		return describeNoResult(f)
	case flow.BodyEncoding:
		return describeEncoding(f)
	default:
		return describeMisread(c, f)
	}
}

// nameOf writes a member as code would, with any unusual key in quotes.
func nameOf(owner, key string) string {
	switch {
	case !expect.IsIdentifier(strings.ReplaceAll(key, "_", "a")) || len(key) > 80:
		return owner + "[" + source.Quote(key) + "]"
	case owner == "":
		return key
	}
	return owner + "." + key
}

func quoteAll(names []string) string {
	const most = 8
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = source.Quote(names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("%d more", len(names)-most))
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
	}
	return strings.Join(quoted, "")
}

func throwing(f *flow.Fault) string {
	switch {
	case len(f.Tools) == 0 && f.Hook == flow.TopLevel:
		return "the module throws when it gets here"
	case len(f.Tools) == 0:
		return "the handlers factory throws when it gets here"
	case f.Fatal && f.Kind != flow.UndefinedName:
		return "a call of " + quoteAll(f.Tools) + " throws"
	}
	return "a call of " + quoteAll(f.Tools) + " throws when it gets here"
}

func consequence(f *flow.Fault) string {
	tools := quoteAll(f.Tools)
	switch f.Outcome {
	case flow.Throws:
		return throwing(f)
	case flow.AlwaysFails:
		return "every call of " + tools + " fails"
	case flow.SendsUndefined:
		return "a call of " + tools + ` sends the word "undefined"`
	case flow.LosesValue:
		return "a call of " + tools + " loses the caller's " + quoteAll(f.Lost)
	case flow.SameResult:
		return "a call of " + tools + " gives the same result whatever the reply is"
	case flow.RawResponse:
		return "a call of " + tools + " passes the reply on unshaped"
	default:
		if tools == "" {
			return "it is always undefined"
		}
		return "it is undefined in every call of " + tools
	}
}

func describeMisread(c *expect.Checker, f *flow.Fault) string {
	switch {
	case f.Owner == flow.Position:
		return fmt.Sprintf("%s is called with one object, and this parameter gets nothing, so %s; expected %s", f.Hook, consequence(f), argumentOf(f.Hook))
	case f.Owner == flow.Response:
		return fmt.Sprintf("the reply is parsed already and has no method %s, so %s; expected response itself", f.Name, consequence(f))
	case strings.HasSuffix(f.Owner, ".url"):
		return fmt.Sprintf("%s is a string and has no %s, so %s; expected new URL( %[1]s )", f.Owner, source.Quote(f.Name), consequence(f))
	case f.Name == "JSON.parse":
		return fmt.Sprintf("%s is an object and not JSON text, so %s; expected %[1]s itself", f.Owner, consequence(f))
	case strings.HasSuffix(f.Owner, ".headers"), strings.HasSuffix(f.Owner, ".body"):
		return fmt.Sprintf("%s is a plain object and has no method %s, so %s; expected its properties", f.Owner, f.Name, consequence(f))
	}
	return fmt.Sprintf("%s is given no %s, so %s%s", f.Hook, nameOf(f.Owner, f.Name), consequence(f), adviceOnRead(c, f))
}

func describeUndeclared(c *expect.Checker, f *flow.Fault) string {
	noun, list := "server parameter", "requiredServerParams"
	switch f.Owner {
	case flow.Libraries:
		noun, list = "library", "requiredLibraries"
	case flow.Lists:
		noun, list = "list", "sharedLists"
	}
	hint := c.Hint(f.Name, func(yield func(string) bool) {
		for _, item := range c.Main.Get(list).Elements() {
			if !yield(item.Text() + item.Get("ref").Text()) {
				return
			}
		}
	})
	return fmt.Sprintf("the %s %s is not in %s, so %s%s", noun, source.Quote(f.Name), list, consequence(f), hint)
}

func describeEdit(f *flow.Fault) string {
	tools := quoteAll(f.Tools)
	what := nameOf(f.Owner, f.Name)
	if f.Owner == flow.Result {
		what = "the key " + source.Quote(f.Name) + " of what " + f.Hook + " returns"
	}
	effect := "so the request of " + tools + " is sent without it"
	if len(f.Lost) > 0 {
		effect = "so a call of " + tools + " loses the caller's " + quoteAll(f.Lost)
	}
	switch {
	case f.Outcome == flow.NotReturned:
		return fmt.Sprintf("preRequest sets %s and does not return the struct, %s; expected return { struct }", what, effect)
	case f.Outcome == flow.NotSent:
		return fmt.Sprintf("FlowMCP sends a body only with POST and PUT, %s; expected another method, or an executeRequest", effect)
	case f.Outcome == flow.SkipsPost:
		return fmt.Sprintf("executeRequest returns a struct without a status, so FlowMCP skips the postRequest of %s; expected status: true", tools)
	case f.Outcome == flow.NullResult:
		return fmt.Sprintf("FlowMCP ignores %s, so a call of %s gives null; expected { response }, or struct.data", what, tools)
	case f.Outcome == flow.RawResponse:
		return fmt.Sprintf("FlowMCP uses only the key \"response\" of what postRequest returns, so %s; expected { response }", consequence(f))
	case f.Name == "status" && f.Owner == flow.Struct:
		return fmt.Sprintf("FlowMCP ignores struct.status in %s, so a call of %s goes on as a success; expected a throw", f.Hook, tools)
	case f.Hook == flow.PostRequest:
		return fmt.Sprintf("FlowMCP ignores %s in postRequest, so it is not in the result of %s; expected it in { response }", what, tools)
	case f.Name == "method" && f.Owner == flow.Struct:
		return fmt.Sprintf("FlowMCP ignores struct.method, so the request of %s is sent with the tool's own method; expected the method in the tool", tools)
	}
	return fmt.Sprintf("FlowMCP ignores %s, %s; it uses only struct.url, struct.headers and struct.body", what, effect)
}

func describeNoResult(f *flow.Fault) string {
	tools, expected := quoteAll(f.Tools), "{ struct }"
	if f.Hook == flow.PostRequest {
		expected = "{ response }"
	}
	switch {
	case f.Outcome == flow.NullResult:
		return fmt.Sprintf("executeRequest sets no struct.data and returns no response, so a call of %s gives null; expected one of them", tools)
	case f.Fatal:
		return fmt.Sprintf("%s returns nothing, so every call of %s fails; expected it to return %s", f.Hook, tools, expected)
	}
	return fmt.Sprintf("%s returns nothing here, so a call of %s that gets here fails; expected it to return %s", f.Hook, tools, expected)
}

func describeEncoding(f *flow.Fault) string {
	tools := quoteAll(f.Tools)
	switch f.Outcome {
	case flow.SentQuoted:
		return fmt.Sprintf("the body is a string, which FlowMCP encodes as JSON once more, so a call of %s sends it in quotes; expected an object", tools)
	case flow.SentEmpty:
		return fmt.Sprintf("FlowMCP encodes every body as JSON, so a call of %s sends {} for this form; expected an object, or an executeRequest", tools)
	default:
		return fmt.Sprintf("fetch does not encode an object, so a call of %s sends [object Object]; expected JSON.stringify around the body", tools)
	}
}

package handlers

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// This file reports the hooks that FlowMCP never calls, and those that flowvet cannot follow.

// checkStrays reports each place once, and returns the tools that it concerns.
func checkStrays(c *expect.Checker) (toolsAt map[source.Span][]string) {
	// A hook may be left undefined on purpose, so only a typo is reported.
	strays := slices.DeleteFunc(slices.Clone(code.Of(c.Pass).Strays), func(s flow.Stray) bool {
		return s.Kind == flow.Undefined && c.Typo(s.Name, slices.Values(s.Near)).Meant == ""
	})
	toolsAt = map[source.Span][]string{}
	for _, s := range strays {
		toolsAt[s.Span] = append(toolsAt[s.Span], s.Tool)
	}
	for _, s := range strays {
		if toolsAt[s.Span][0] != s.Tool {
			continue
		}
		switch tools := expect.QuoteAll(toolsAt[s.Span]); s.Kind {
		case flow.Misnamed:
			rename := expect.RespellKey(c.File, c.Handlers.Get(s.Tool), suggest.Typo{Word: s.Name, Meant: s.Hook})
			c.Fixf(hookLost, s.Span, rename, "FlowMCP never calls %s, so every call of %s %s; name it %s", source.Quote(s.Name), tools, without(s.Hook), s.Hook)
		case flow.NotAFunction:
			c.Reportf(hookLost, s.Span, "%s is not a function, so every call of %s %s; pass the function itself, without calling it", s.Hook, tools, without(s.Hook))
		case flow.Undefined:
			c.Typof(hookLost, s.Span, c.Typo(s.Name, slices.Values(s.Near)),
				"%s is undefined, so every call of %s %s", source.Quote(s.Name), tools, without(s.Hook))
		case flow.Nested:
			c.Reportf(hookLost, s.Span, "FlowMCP does not look for hooks under %s, so every call of %s goes without them; spread that object", source.Quote(s.Name), tools)
		case flow.NoFactory:
			c.Reportf(notFunction, s.Span, "handlers is an object; expected a function that returns it")
		case flow.InAMap:
			c.Reportf(hookLost, s.Span, "handlers returns a Map or a Set, in which FlowMCP finds no handler; use Object.fromEntries")
		case flow.NoHookName:
			c.Reportf(hookLost, s.Span, "the handler of %s is a function, which FlowMCP never calls; expected an object with %s", tools, expect.Alternatives(notation.Hooks))
		}
	}
	return toolsAt
}

func without(hook string) string {
	if hook == flow.PostRequest {
		return returnsRaw
	}
	return "sends the request without the hook's work"
}

func checkUnread(c *expect.Checker) {
	module, toolsAt := code.Of(c.Pass), map[source.Span][]string{}
	seen := map[source.Span]bool{}
	for _, s := range module.Strays {
		seen[s.Span] = true
	}
	for _, u := range module.Unread {
		if tools := toolsAt[u.Span]; len(tools) == 0 || tools[len(tools)-1] != u.Tool {
			toolsAt[u.Span] = append(tools, u.Tool)
		}
	}
	for _, u := range module.Unread {
		if seen[u.Span] {
			continue
		}
		seen[u.Span] = true
		what, why := "the handlers", "only running the code would tell what it is"
		if u.Tool != "" {
			what = "the handler of " + expect.QuoteAll(toolsAt[u.Span])
		}
		if u.Hook != "" {
			what = "the " + u.Hook + " of " + expect.QuoteAll(toolsAt[u.Span])
		}
		if u.GaveUp {
			why = "the code is too long or too intricate to follow"
		}
		c.Reportf(notFollowed, u.Span, "flowvet did not check %s, as %s", what, why)
	}
}

const shapes = "async ( { response } ) => ( { response: response.tides } )"

var hookLost = &rules.Rule{
	Code: "HND030", Name: "hook-lost", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "A hook that every call needs is misnamed, or is not passed as a function.",
	Help:    "Put the function itself under `preRequest`, `executeRequest` or `postRequest`, in a factory that is not `async`.",
	Why: "It is RUN011 where every call differs from what was written: the misnamed function would change the request or the result, " +
		"a hook is called where it should be passed, or a tool's handler is a bare function.",
	Bad:  factory("getTides: { «postReqest»: " + shapes + " }"),
	Good: factory("getTides: { postRequest: " + shapes + " }"),
}

var notFollowed = &rules.Rule{
	Code: "HND031", Name: "handler-not-checked", Severity: rules.Info, Spec: chapter,
	Summary: "flowvet cannot follow a handler, so no rule has checked it.",
	Help:    "Run `flowvet test`, or build the hook from the module's own functions and tables.",
	Why:     "The hook comes from a library, depends on a value that only running the code gives, or is past the trace's limits. Having no other finding then says nothing about it.",
	Bad:     factory("getTides: { «postRequest»: new Proxy( " + shapes + ", {} ) }"),
	Good:    factory("getTides: { postRequest: " + shapes + " }"),
}

var notPassedOn = &rules.Rule{
	Code: "HND032", Name: "value-not-passed", Severity: rules.Error, Spec: chapter,
	Summary: "Code depends on an argument or a property that the module's own code does not provide.",
	Help:    "Pass on the whole argument, as in `( ...args ) => hook( ...args )`, or correct the name.",
	Why:     "The value is undefined, so every call throws, sends the word `undefined`, or never sees the reply. A wrapper that passes on a part of its argument is the usual cause.",
	Bad:     wrapped("{ struct }", "«payload»"),
	Good:    wrapped("{ struct, payload }", "payload"),
}

func wrapped(passed, taken string) rules.Example {
	return sample.AfterMain("const logged = ( hook ) => ( { struct, payload } ) => hook( " + passed + " )\n" +
		"const addPort = ( { struct, " + taken + " } ) => ( { struct: { ...struct, url: `${ struct.url }?near=${ payload.port }` } } )\n" +
		"export const handlers = () => ( { getTides: { preRequest: logged( addPort ) } } )")
}

// Package handlers checks that FlowMCP will call what a schema's handlers factory returns.
package handlers

import (
	"slices"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports the rules about the handlers export.
var Check = code.Traced(expect.Check("handlers", "checks a schema's handlers against its tools", run, []*rules.Rule{
	notFunction, noSuchTool, repeatedKey, neverCalled, hookLost, notFollowed,
}))

func run(c *expect.Checker) {
	for _, problem := range c.Problems {
		if problem.Kind == source.DuplicateHandler {
			d := repeatedKey.Diagnostic(c.Pass, problem.Span, "%s", problem.Message)
			d.Related = c.Related(c.Path, problem.Earlier, "the earlier one")
			c.Pass.Report(d)
		}
	}
	checkUnread(c)
	strays := checkStrays(c)
	factory := c.Exports.Get("handlers")
	if !c.Is(notFunction, expect.Describe("handlers", factory), source.Function) && (factory == nil || factory.Known()) {
		return
	}
	if code.Marked(c.File.File, tree.Async, factory.Span) {
		rule := hookLost
		if c.Handlers.Is(source.Object) && len(c.Handlers.Fields) == 0 {
			rule = neverCalled
		}
		c.Reportf(rule, source.Span{Start: factory.Span.Start, End: factory.Span.Start + len("async")}, "FlowMCP does not await the handlers factory, so it finds no handler")
	}
	if c.Handlers.Known() && c.Handlers.Kind != source.Object {
		c.Reportf(noSuchTool, c.Exports.Field("handlers").KeySpan, "handlers returns %s; expected an object with a key for each tool that it handles", c.Handlers)
	}
	checkHandlerKeys(c)
	for _, tool := range c.Tools {
		if field := c.Handlers.Field(tool.Name); field != nil && strays[field.KeySpan] == nil {
			checkHooks(c, tool.Name, tool.Handler, strays)
		}
	}
}

func checkHandlerKeys(c *expect.Checker) {
	tools, routes, resources := c.Main.Get("tools"), c.Main.Get("routes"), c.Main.Get("resources")
	// If main's tools are malformed, only that is reported.
	isUnreadable := func(v *source.Value) bool { return !expect.Absent(v) && (v.Kind != source.Object || v.Open) }
	if c.Main == nil || c.Main.Open || tools == nil && routes == nil && resources == nil || isUnreadable(tools) || isUnreadable(routes) || isUnreadable(resources) {
		return
	}
	for _, field := range c.Handlers.Properties() {
		if tools.Field(field.Key) == nil && routes.Field(field.Key) == nil && resources.Field(field.Key) == nil {
			typo := c.Typo(field.Key, expect.KeysOf(tools))
			c.Fixf(noSuchTool, field.KeySpan, expect.RespellKey(c.File, c.Handlers, typo),
				"the schema has no tool or resource %s, so loading its handlers throws%s", source.Quote(field.Key), typo)
		}
	}
}

func checkHooks(c *expect.Checker, tool string, handler *source.Value, reported map[source.Span][]string) {
	if expect.Absent(handler) || !c.Is(neverCalled, expect.Object{Value: handler, Noun: "the handler of", Name: tool}, source.Object) {
		return
	}
	for _, hook := range handler.Fields {
		switch {
		case reported[hook.KeySpan] != nil:
		case !slices.Contains(notation.Hooks, hook.Key):
			reported[hook.KeySpan] = []string{tool} // several tools may share it
			c.Reportf(neverCalled, hook.KeySpan, "FlowMCP never calls %s; expected %s", source.Quote(hook.Key), expect.Alternatives(notation.Hooks))
		case hook.Value.Kind != source.Null && hook.Value.Kind != source.Undefined:
			c.Is(neverCalled, expect.Describe(hook.Key, hook.Value), source.Function)
		}
	}
}

const chapter = spec.Schemas + "01-schema-format.md"

func factory(entries string) rules.Example {
	return sample.AfterMain("export const handlers = () => ( {\n    " + entries + "\n} )")
}

const hook = "{ postRequest: async ( { response } ) => ( { response } ) }"

var good = factory("getTides: " + hook)

var notFunction = &rules.Rule{
	Code: "VAL004", Name: "handlers-not-function", Severity: rules.Error, Spec: chapter,
	Summary: "The `handlers` export is not a function.",
	Help:    "Export a function that returns the object of handlers.",
	Why:     "FlowMCP calls it with the shared lists and the libraries.",
	Bad:     sample.AfterMain("export const handlers = «{»\n    getTides: " + hook + "\n}"),
	Good:    good,
}

var noSuchTool = &rules.Rule{
	Code: "VAL005", Name: "handler-without-tool", Severity: rules.Error, Spec: chapter, UnsafeFixable: true,
	Summary: "`handlers` returns a key that is not a tool or resource, or does not return an object.",
	Help:    "Give the handler its tool's name, or remove it.",
	Why:     "The specification only warns, but FlowMCP throws when it loads the handlers, so none of them runs.",
	Bad:     factory("«getTide»: " + hook),
	Good:    good,
}

var repeatedKey = &rules.Rule{
	Code: "RUN007", Name: "repeated-handler", Severity: rules.Info, Spec: chapter,
	Summary: "The object of handlers has the same key twice.",
	Help:    "Merge the two, or remove the earlier one.",
	Why:     "The last one wins, and the other is dead code. The schema still loads, and its hash does not cover handlers, so this is not the error SRC002.",
	Bad:     factory("getTides: { preRequest: async ( { struct } ) => ( { struct } ) },\n    «getTides»: " + hook),
	Good:    good,
}

var neverCalled = &rules.Rule{
	Code: "RUN011", Name: "handler-never-called", Severity: rules.Warning, Spec: chapter,
	Summary: "A tool's handler is not a function under one of the three hook names.",
	Help:    "Put the function under `preRequest`, `executeRequest` or `postRequest`.",
	Why:     "FlowMCP silently ignores anything else. Where that changes every call, it is the error HND030.",
	Bad:     factory("getTides: { «after»: async ( { response } ) => ( { response } ) }"),
	Good:    good,
}

package handlers

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules/source"
)

// This file judges what a hook returns, and what it sets that FlowMCP does not use.

var (
	resultRules = rulePair{noResult, noResultAtTimes}
	editRules   = rulePair{requestEditIgnored, editIgnored}
)

// anyResult reports whether something holds for one of the exits that succeed.
func anyResult(r *flow.Run, holds func(flow.Exit) bool) bool {
	return slices.ContainsFunc(r.Exits, func(e flow.Exit) bool { return e.Succeeds() && holds(e) })
}

// allResults reports whether it holds for all of them, and there is one.
func allResults(r *flow.Run, holds func(flow.Exit) bool) bool {
	return slices.ContainsFunc(r.Exits, flow.Exit.Succeeds) && !anyResult(r, func(e flow.Exit) bool { return !holds(e) })
}

func givesNoData(r *flow.Run) bool { return allResults(r, func(e flow.Exit) bool { return e.NoData }) }

func judgeExits(module *flow.Module, r *flow.Run) (found []fault) {
	first, advice := slices.IndexFunc(r.Exits, flow.Exit.Succeeds), "; return { struct }"
	if r.Hook == flow.PostRequest {
		advice = "; return { response }"
	}
	for _, e := range r.Exits {
		switch {
		case !e.Empty, e.Threw:
		case first < 0:
			found = append(found, fault{rules: resultRules, at: e.Span, isFatal: true, cause: r.Hook + " returns nothing", effect: "always fails", advice: advice})
		case !e.MayBeUnreachable:
			found = append(found, fault{rules: resultRules, at: e.Span, cause: r.Hook + " returns nothing on this path", effect: "fails when it gets here", advice: advice})
		}
	}
	if givesNoData(r) && len(r.Edits) == 0 && len(r.Reads) == 0 {
		found = append(found, fault{
			// A tool that writes may be there for its effect alone.
			rules: resultRules, at: r.Exits[first].Span, isFatal: !r.HasPost && strings.EqualFold(r.Method, "GET"),
			cause: "executeRequest sets no struct.data and returns no response", effect: "returns null", advice: "; return { response }",
		})
	}
	if module.Hooks[flow.HookID{Tool: r.Tool, Hook: flow.PostRequest}] != nil && allResults(r, func(e flow.Exit) bool { return e.NoStatus }) {
		found = append(found, fault{
			rules: editRules, at: r.Exits[first].Span,
			cause: "executeRequest returns a struct without a status", effect: "skips postRequest", advice: "; add status: true",
		})
	}
	return found
}

func judgeEdits(r *flow.Run) (found []fault) {
	for _, e := range r.Edits {
		f := fault{rules: editRules, at: e.Span}
		f.cause, f.effect, f.advice = describeEdit(r.Hook, &e)
		switch {
		case r.Hook == flow.ExecuteRequest:
			f.isFatal = givesNoData(r) && !r.HasPost
		case r.Hook == flow.PostRequest:
			f.isFatal = isWasted(r, &e)
		case e.Owner == flow.Result && e.Name == flow.Response:
			f.isFatal = r.SetsNothing
			f.cause, f.effect, f.advice = "FlowMCP takes no response from preRequest", "goes on as if there were no hook", "; use postRequest or executeRequest"
		case r.Hook != flow.PreRequest, r.HasExecute:
		case e.Name == "method" && e.Owner == flow.Struct:
			f.isFatal = e.Always
		case e.Alone:
			// The hook has no effect at all. That breaks the tool if it was to build a part of the request.
			buildsRequest := flow.IsPart(e.Name) && e.Kind != flow.NotSent || e.Owner != flow.Payload && namesRequestPart(e.Name)
			f.isFatal = e.Always && buildsRequest || e.Lost.Required || e.ForEveryCall
		}
		found = append(found, f)
	}
	return found
}

// isWasted reports whether all that a postRequest does is lost: it gives its result under no key "response", or builds a request.
func isWasted(r *flow.Run, e *flow.Edit) bool {
	isForPre := e.Owner == flow.Struct && flow.IsPart(e.Name) && e.Always
	isResult := e.Kind == flow.WrongResult || e.Owner == flow.Struct && e.Name == "data" && e.Always
	return (isResult && r.ReadsReply || isForPre) && !anyResult(r, func(e flow.Exit) bool { return e.ShapesReply })
}

func describeEdit(hook string, e *flow.Edit) (cause, effect, advice string) {
	what := nameOf(e.Owner, e.Name)
	if e.Owner == flow.Result {
		what = "the key " + source.Quote(e.Name) + " of what " + hook + " returns"
	}
	effect = "does not send it"
	if len(e.Lost.Keys) > 0 {
		effect = loses(e.Lost)
	}
	switch {
	case e.Kind == flow.NotReturned:
		return "preRequest sets " + what + " and does not return the struct", effect, "; return { struct }"
	case e.Kind == flow.NotSent:
		return "FlowMCP sends a body only with POST and PUT", effect, "; use one of those, or an executeRequest"
	case e.Kind == flow.WrongResult && hook == flow.ExecuteRequest:
		return "FlowMCP ignores " + what, "returns null", "; return { response }, or set struct.data"
	case e.Kind == flow.WrongResult:
		return `FlowMCP uses only the key "response" of what postRequest returns`, returnsRaw, "; return { response }"
	case e.Name == "status" && e.Owner == flow.Struct:
		return "FlowMCP ignores struct.status in " + hook, "still succeeds", "; throw an error instead"
	case hook == flow.PostRequest && e.Owner == flow.Struct && flow.IsPart(e.Name):
		return "postRequest sets " + what + " after the request was sent", effect, "; use preRequest"
	case hook == flow.PostRequest:
		return "FlowMCP ignores " + what + " in postRequest", "does not return it", "; return it in { response }"
	case e.Name == "method" && e.Owner == flow.Struct:
		return "FlowMCP ignores struct.method", "uses the tool's own method", "; change the method in the tool"
	}
	return "FlowMCP ignores " + what, effect, "; use struct.url, struct.headers or struct.body"
}

// requestWord matches a whole word, in snake case, that HTTP clients use for a part of a request.
var requestWord = expect.Pattern(`^(qs|data|json)$|(^|[^a-z])(base|request)?(query|param|parameter|search|path|route|endpoint|url|body|form_?data|payload|variables)+(s|string|name)?([^a-z]|$)`)

var wordStart = expect.Pattern(`([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})`)

func namesRequestPart(name string) bool {
	return requestWord().MatchString(strings.ToLower(wordStart().ReplaceAllString(name, "$1${3}_$2$4")))
}

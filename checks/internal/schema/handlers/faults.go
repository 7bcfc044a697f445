package handlers

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Faults reports what goes wrong when FlowMCP runs a module's code: the HND rules.
var Faults = code.Traced(expect.Check("handlerfaults", "judges what a module's code does when FlowMCP runs it", runFaults, []*rules.Rule{
	undefinedName, undefinedNameAtTimes, notGiven, notGivenAtTimes, replyNeverRead, replyMisread, requestEditIgnored, editIgnored,
	noResult, noResultAtTimes, bodyEncoding, undeclared, undeclaredAtTimes, notPassedOn,
	notAwaited, notAwaitedAtTimes, alwaysThrows, throwsAtTimes, valueLost, valueLostAtTimes, optionalUntested, wrongValue, wrongValueAtTimes, keyDropped, neverSucceeds, testsFail,
}, catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Agent, catalog.Prompt, catalog.List))

// rulePair is the error for a fault that keeps a tool from working, and the warning for one that does not.
type rulePair struct{ fatal, other *rules.Rule }

// fault is a fact that has been judged. Its message is "<cause>, so <a call of the tools> <effect><advice>".
type fault struct {
	rules                 rulePair
	at                    source.Span
	isFatal               bool
	cause, effect, advice string
	read                  *flow.Read // if it is set, the cause and the advice are still to be found
	meant                 string     // the member that the read should get, if that is known

	hook  string
	tools []string
}

// eventFaults say what each kind of event means. One is fatal if every call gets to it, or if it has no warning.
var eventFaults = map[flow.EventKind]fault{
	flow.BodyIsString: {
		rules: rulePair{fatal: bodyEncoding},
		cause: "the body is a string, which FlowMCP encodes as JSON again", effect: "sends it in quotes", advice: "; leave it an object",
	},
	flow.BodyIsForm: {
		rules: rulePair{fatal: bodyEncoding},
		cause: "FlowMCP encodes every body as JSON", effect: "sends {} for this form", advice: "; use an object, or an executeRequest",
	},
	flow.FetchBodyIsObject: {
		rules: rulePair{fatal: bodyEncoding},
		cause: "fetch does not encode an object", effect: "sends [object Object]", advice: "; wrap the body in JSON.stringify",
	},
	flow.URLNotStored: {
		rules: rulePair{fatal: requestEditIgnored},
		cause: "preRequest makes a new URL and does not store it", effect: "sends the old one", advice: "; assign it to struct.url",
	},
	flow.FunctionSpread: {
		rules: rulePair{fatal: notPassedOn},
		cause: "spreading a function copies nothing", effect: "goes on without what it returns", advice: "; call it",
	},
	flow.MethodsSpread: {
		rules: rulePair{fatal: notPassedOn},
		cause: "spreading an instance does not copy its methods", effect: "loses these hooks", advice: "; bind each one",
	},
	flow.ReplyAsArgument: {
		rules: rulePair{fatal: notPassedOn},
		cause: "this passes the reply to a function that takes { response }", effect: "looks for the response inside itself", advice: "; pass on the whole argument",
	},
	flow.KeyDropped: {
		rules: rulePair{fatal: keyDropped},
		cause: "the headers of main are left out here", effect: "sends no key", advice: "; pass on the headers that the hook is given",
	},
	flow.FunctionReturned: {
		rules: resultRules,
		cause: "the hook returns a function, which FlowMCP does not call", effect: "skips that work", advice: "; call the function that makes the hook",
	},
}

// maxFixes keeps a file of many faults linear, as each fix searches the syntax tree. The next round of --fix makes more.
const maxFixes = 100

func runFaults(c *expect.Checker) {
	module, all := code.Of(c.Pass), faults{byPlace: map[place]*fault{}}
	for _, e := range module.Events {
		if f, ok := eventFaults[e.Kind]; ok {
			f.at, f.isFatal = e.Span, e.Always || f.rules.other == nil
			all.add(e.Hook, e.Tool, f)
		}
	}
	for i := range module.Mistakes {
		// An event says more of a URL that is rewritten and not stored.
		if m := &module.Mistakes[i]; m.Kind != flow.ResultDiscarded || all.byPlace[place{m.Span, eventFaults[flow.URLNotStored].rules}] == nil {
			all.add(m.Hook, m.Tool, judgeMistake(m))
		}
	}
	for _, r := range module.Runs {
		for _, f := range slices.Concat(judgeReads(r), judgeExits(module, r), judgeEdits(r)) {
			all.add(r.Hook, r.Tool, f)
		}
	}
	all.addRefusals(module)
	reached, fixes := map[int]*fault{}, 0
	for _, f := range all.list {
		if f.read != nil && f.read.Kind == flow.UndefinedName {
			reached[f.at.Start] = f
			continue
		}
		if f.read != nil {
			f.cause, f.advice = describeRead(c, f)
			// Code that always reads a misspelled key is not written to do without it.
			f.isFatal = f.isFatal || f.read.Owner == flow.ServerParams && f.meant != "" && f.read.Always && !f.read.Optional
		}
		var edits fix
		if f.meant != "" && fixes < maxFixes {
			edits = fixRead(c, f.read, f.meant)
			fixes++
		}
		c.Fixf(f.rule(), f.at, edits, "%s, so %s%s", f.cause, f.consequence(), f.advice)
	}
	checkNames(c, reached)
}

// faults makes one fault of those at one place, as code may serve several tools. A fatal one hides the others.
type faults struct {
	list    []*fault
	byPlace map[place]*fault
}

type place struct {
	at    source.Span
	rules rulePair
}

func (all *faults) add(hook, tool string, f fault) {
	f.hook = hook
	if tool != "" {
		f.tools = []string{tool}
	}
	switch first := all.byPlace[place{f.at, f.rules}]; {
	case first == nil:
		all.list, all.byPlace[place{f.at, f.rules}] = append(all.list, &f), &f
	case f.isFatal && !first.isFatal:
		*first = f
	case f.isFatal == first.isFatal && len(first.tools) > 0 && first.tools[len(first.tools)-1] != tool:
		first.tools = append(first.tools, f.tools...)
	}
}

func (f *fault) rule() *rules.Rule {
	if f.isFatal {
		return f.rules.fatal
	}
	return f.rules.other
}

func (f *fault) consequence() string {
	if len(f.tools) == 0 {
		return f.hook + " " + f.effect
	}
	return "a call of " + expect.QuoteAll(f.tools) + " " + f.effect
}

func loses(lost flow.Loss) string { return "loses the caller's " + expect.QuoteAll(lost.Keys) }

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

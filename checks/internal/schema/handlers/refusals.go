package handlers

import (
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/rules"
)

// This file reports the hooks that let no call through, or none of their tool's tests.

const (
	withTests   = "with the values of each test, "
	correctTest = "; correct the code, or the tests"
)

var refusalFaults = map[flow.EventKind]fault{
	flow.AlwaysThrows: {
		rules: rulePair{fatal: neverSucceeds},
		cause: "every path through the hook ends in a throw", effect: "always fails", advice: "; look for a missing break or return above this one",
	},
	flow.AlwaysFails: {
		rules: rulePair{fatal: neverSucceeds},
		cause: "every path through the hook sets struct.status to false", effect: "always fails",
	},
	flow.TestsRefused: {
		rules: rulePair{fatal: testsFail},
		cause: withTests + "the hook ends here", effect: "fails", advice: "; correct the condition that leads here, or the tests",
	},
	flow.TestsGetUndefined: {
		rules: rulePair{fatal: testsFail},
		cause: withTests + "a value that is needed here is undefined or null", effect: "throws", advice: correctTest,
	},
	flow.TestsSendUndefined: {
		rules: rulePair{fatal: testsFail},
		cause: withTests + "this is undefined", effect: `sends the word "undefined"`, advice: correctTest,
	},
	flow.TestsHaveNoHost: {
		rules: rulePair{fatal: testsFail},
		cause: withTests + "this URL has no scheme or host", effect: "throws", advice: correctTest,
	},
}

// addRefusals leaves out the tools that have an error already, which is likely to be the cause.
func (all *faults) addRefusals(module *flow.Module) {
	if len(module.Refusals) == 0 {
		return
	}
	isBroken := map[string]bool{}
	for _, f := range all.list {
		for _, tool := range f.tools {
			isBroken[tool] = isBroken[tool] || f.isFatal
		}
	}
	for _, e := range module.Refusals {
		if f := refusalFaults[e.Kind]; !isBroken[e.Tool] {
			f.at, f.isFatal = e.Span, true
			all.add(e.Hook, e.Tool, f)
		}
	}
}

var neverSucceeds = &rules.Rule{
	Code: "HND024", Name: "hook-always-fails", Severity: rules.Error, Spec: chapter,
	Summary: "Every path through a hook throws, or fails the call.",
	Help:    "Add the `break` or the `return` that is missing, or remove the tool.",
	Why:     "No call of the tool can get a result. The usual cause is a `case` that runs on into a `default` which throws.",
	Bad:     pre("switch( payload.port ) {", "    case 'cuxhaven': struct.url += '?zone=1'", "    default: «throw» new Error( 'unknown port' )", "}", "return { struct }"),
	Good:    pre("switch( payload.port ) {", "    case 'cuxhaven': struct.url += '?zone=1'; break", "    default: throw new Error( 'unknown port' )", "}", "return { struct }"),
}

var testsFail = &rules.Rule{
	Code: "HND025", Name: "hook-fails-every-test", Severity: rules.Error, Spec: chapter,
	Summary: "A hook fails on the values of every one of its tool's tests.",
	Help:    "Correct the code that checks or takes apart the value. If that is right, correct the tests.",
	Why: "A hook that checks or takes apart a caller's value is followed once more for each test, with that test's values. Nothing is run: strings, numbers and " +
		"regular expressions are worked out as they are for a computed `main`. If one test gets through, or its outcome depends on anything else, there is no finding.",
	Bad:  pre("if( /^[a-z]+$/.test( payload.port ) ) { «throw» new Error( 'not a port' ) }", "return { struct }"),
	Good: pre("if( !/^[a-z]+$/.test( payload.port ) ) { throw new Error( 'not a port' ) }", "return { struct }"),
}

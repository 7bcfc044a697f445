package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file finds hooks that let no call through. What the general trace leaves open, because it depends on a
// caller's value, is settled by a rehearsal: the hook is followed again with the values of each of its tool's tests.

// rehearsal is a hook that tests or takes apart a caller's value, with its call as the earlier hooks left it.
type rehearsal struct {
	hook    string
	closure *closure
	call    toolCall
}

// noteThrow keeps the throw that best explains a hook without a result: the last one on a usual path.
func (t *tracer) noteThrow(s *ast.ThrowStatement) {
	if !t.conditional || t.lastThrow == nil {
		t.lastThrow = s
	}
}

// noteInputWork notes code whose outcome depends on a caller's value, and on nothing that an API sends.
func (t *tracer) noteInputWork(from origin) {
	t.worksOnInput = t.worksOnInput || from.params != 0 && !from.is(fromReply)
}

// refusal tells where the current run fails, if none of its paths gets a result.
func (t *tracer) refusal() (found flow.Event, refuses bool) {
	if slices.ContainsFunc(t.exits, func(e exit) bool { return e.Succeeds() }) {
		return found, false
	}
	if t.lastThrow != nil {
		return t.event(flow.AlwaysThrows, t.lastThrow), true
	}
	for _, e := range slices.Backward(t.exits) {
		if e.Failed {
			return flow.Event{Kind: flow.AlwaysFails, Span: e.Span, Hook: t.hookName, Tool: t.call.name}, true
		}
	}
	return found, false
}

// rehearse notes a hook on which every test of its tool fails.
func (t *tracer) rehearse(r rehearsal) {
	module := t.module
	t.module = &flow.Module{} // the general trace has given all other facts
	defer func() { t.module = module }()
	var failures []flow.Event
	for _, test := range r.call.tests.Elements() {
		call := r.call
		call.test = test
		t.begin(r.hook, &call)
		followed := t.attempt(func() { t.callHook(r.closure) })
		t.undo(mark{})
		failure, fails := t.faultOfTest()
		if !fails && followed {
			failure, fails = t.refusal()
			failure.Kind = flow.TestsRefused
		}
		if !fails {
			return
		}
		failures = append(failures, failure)
	}
	if len(failures) > 0 {
		module.Refusals = append(module.Refusals, failures[0])
	}
}

// endRehearsal ends one that has got as far as a request or a result, after which a test's values seldom decide anything.
func (t *tracer) endRehearsal() {
	if t.isRehearsing() {
		panic(giveUp{})
	}
}

// faultOfTest finds a value that has surely broken the current rehearsal.
func (t *tracer) faultOfTest() (found flow.Event, fails bool) {
	for _, th := range t.thrown {
		if th.Always {
			return t.event(flow.TestsGetUndefined, th.use.site), true
		}
	}
	for _, u := range t.uses {
		if u.AlwaysSent {
			return t.event(flow.TestsSendUndefined, u.site), true
		}
	}
	for _, m := range t.mistakes {
		found = flow.Event{Span: m.Span, Hook: t.hookName, Tool: t.call.name}
		switch {
		case m.Sometimes:
			continue
		case m.Kind == flow.PropertyOfNothing:
			found.Kind = flow.TestsGetUndefined
		case m.Kind == flow.RelativeURL:
			found.Kind = flow.TestsHaveNoHost
		case m.Kind == flow.UndefinedInString && m.flaw&t.sentFlaws != 0:
			found.Kind = flow.TestsSendUndefined
		default:
			continue
		}
		return found, true
	}
	return found, false
}

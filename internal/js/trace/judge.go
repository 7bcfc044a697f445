package trace

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// finding is a fault of one run.
type finding struct {
	flow.Fault
	site ast.Node
	// unlessShared drops it if the same code finds what it reads when it serves another tool or hook.
	unlessShared bool
}

func (t *tracer) report(f finding) {
	if f.Hook == "" {
		f.Hook = t.hookName
	}
	if t.call.Name != "" {
		f.Tools = []string{t.call.Name}
	}
	t.found = append(t.found, f)
}

// publish makes one fault of the findings at one place, as code may serve several tools.
func (t *tracer) publish() {
	type place struct {
		site ast.Node
		kind flow.Kind
	}
	index := map[place]int{}
	satisfied := map[ast.Node]bool{}
	if slices.ContainsFunc(t.found, func(f finding) bool { return f.unlessShared }) {
		for _, site := range t.satisfied {
			satisfied[site] = true
		}
	}
	for _, f := range t.found {
		if f.unlessShared && satisfied[f.site] {
			continue
		}
		f.Start, f.End = t.spanOf(f.site)
		i, seen := index[place{f.site, f.Kind}]
		if !seen {
			index[place{f.site, f.Kind}] = len(t.module.Faults)
			t.module.Faults = append(t.module.Faults, f.Fault)
			continue
		}
		switch first := &t.module.Faults[i]; {
		case f.Fatal && !first.Fatal:
			*first = f.Fault
		case f.Fatal == first.Fatal && len(first.Tools) > 0 && len(f.Tools) > 0 && first.Tools[len(first.Tools)-1] != f.Tools[0]:
			first.Tools = append(first.Tools, f.Tools...)
		}
	}
}

// throwsOf sums up the places where a miss throws. It is fatal if every call that would succeed gets
// to one. A name or a dependency that is not there is fatal on any usual way to a result, unless it is caught.
func (t *tracer) throwsOf(u *use) (throws, fatal bool) {
	for _, th := range t.thrown {
		if th.use == u {
			isAlwaysWrong := (u.kind == flow.UndefinedName || u.kind == flow.Undeclared) && !th.caught
			throws, fatal = true, fatal || th.sure || isAlwaysWrong && !th.conditional
		}
	}
	return throws, fatal
}

func (u *use) finding() finding {
	f := finding{Fault: flow.Fault{Kind: u.kind, Hook: u.by, Owner: u.owner, Name: u.name}, site: u.site}
	if f.Owner == argument {
		f.Owner = ""
	}
	return f
}

func (t *tracer) judgeLoading() {
	for _, u := range t.uses {
		if u.kind == flow.UndefinedName && !slices.ContainsFunc(t.thrown, func(th throw) bool { return th.use == u && !th.deferred }) {
			continue // loading does not get there, and nothing tells which call does
		}
		f := u.finding()
		throws, fatal := t.throwsOf(u)
		if throws {
			f.Outcome, f.Fatal = flow.Throws, fatal
		}
		if u.used && (throws || !u.defaulted) {
			t.report(f)
		}
	}
}

func (t *tracer) judgeHook() {
	for _, f := range t.faults {
		t.report(f)
	}
	neverWorks := !slices.ContainsFunc(t.exits, func(e exit) bool { return !e.threw && !e.failed })
	for _, u := range t.uses {
		if f, matters := t.judgeUse(u, neverWorks); matters {
			t.report(f)
		}
	}
	t.judgeExits()
	t.judgeEdits()
}

func (t *tracer) judgeUse(u *use, neverWorks bool) (_ finding, matters bool) {
	f, c := u.finding(), t.call
	throws, fatal := t.throwsOf(u)
	if !u.used {
		return f, false
	}
	missed := u.wanted &^ t.touched.params
	if t.summary.AnyParam {
		missed = 0
	}
	t.summary.Misread = append(t.summary.Misread, c.keysOf(missed)...)
	lost := missed &^ c.read &^ c.sentByRuntime()
	isParam := u.owner == t.params.role && u.kind == flow.NotGiven && !isRuntimeName(u.name)
	seeksReply := u.kind == flow.ReplyMisread ||
		t.hookName == flow.PostRequest && u.kind == flow.NotGiven && !isRuntimeName(u.name) && (u.probed || u.name == "status" && !isParam)
	switch {
	case throws:
		f.Outcome, f.Fatal = flow.Throws, fatal || neverWorks || u.fetched && !t.hasFetched && t.hookName == flow.ExecuteRequest
		f.unlessShared = isParam && !f.Fatal // the condition on the way may be what tells the tools apart
	case u.sent:
		f.Outcome, f.Fatal = flow.SendsUndefined, true
		f.unlessShared = isParam && !u.sentByAll
	case lost&c.required() != 0:
		f.Outcome, f.Fatal, f.Lost = flow.LosesValue, true, c.keysOf(lost)
	case u.wanted != 0 && missed == 0:
		return f, false // it also looks in the right place
	case neverWorks && len(t.thrown) == 0:
		f.Outcome, f.Fatal = flow.AlwaysFails, true
	case lost != 0:
		f.Outcome, f.Lost = flow.LosesValue, c.keysOf(lost)
	case seeksReply && t.ignoresReply():
		f.Outcome, f.Fatal = flow.SameResult, true
	case isParam:
		// A test for a parameter that the tool lacks does no harm, unless it is a slip for one that is then lost.
		f.unlessShared = true
		return f, u.stringified || paramBits(len(c.Params))&^c.read&^c.sentByRuntime() != 0
	case seeksReply && !t.anyExit(func(e exit) bool { return e.shapesReply }):
		f.Outcome = flow.RawResponse
	case u.defaulted && !seeksReply:
		return f, false
	default:
		f.unlessShared = u.owner == argument // one function serves as two hooks, and tests which it is
	}
	return f, true
}

func paramBits(count int) uint64 { return paramBit(count) - 1 }

// isRuntimeName reports whether a name is one that FlowMCP, now or in the past, gives to some hook.
func isRuntimeName(name string) bool {
	return isPart(name) || slices.Contains([]string{"userParams", "serverParams", "_allParams", "method"}, name)
}

func (t *tracer) anyExit(has func(exit) bool) bool {
	return slices.ContainsFunc(t.exits, func(e exit) bool { return e.succeeds() && has(e) })
}

func (t *tracer) ignoresReply() bool {
	return !t.touched.reply && t.anyExit(func(exit) bool { return true }) && !t.anyExit(func(e exit) bool { return e.passesReply })
}

func (t *tracer) judgeExits() {
	succeeds := t.anyExit(func(exit) bool { return true })
	for _, e := range t.exits {
		if e.empty && !e.threw && (!succeeds || !e.mayBeUnreachable) {
			t.report(finding{Fault: flow.Fault{Kind: flow.NoResult, Outcome: flow.Throws, Fatal: !succeeds}, site: e.site})
		}
	}
	c := t.call
	if !succeeds {
		return
	}
	first := t.exits[slices.IndexFunc(t.exits, exit.succeeds)]
	if t.hookName == flow.ExecuteRequest && len(t.edits) == 0 && len(t.uses) == 0 && t.givesNoData() {
		// A tool that writes may be there for its effect alone.
		t.report(finding{Fault: flow.Fault{Kind: flow.NoResult, Outcome: flow.NullResult, Fatal: !c.hasPost && c.onlyReads()}, site: first.site})
	}
	if t.module.Hooks[flow.HookID{Tool: c.Name, Hook: flow.PostRequest}] != nil && !t.anyExit(func(e exit) bool { return !e.noStatus }) {
		t.report(finding{Fault: flow.Fault{Kind: flow.IgnoredEdit, Outcome: flow.SkipsPost}, site: first.site})
	}
	if t.hookName != flow.PreRequest || c.executes || c.Method == "" {
		return
	}
	for _, e := range t.exits {
		switch f := (finding{Fault: flow.Fault{Kind: flow.BodyEncoding, Fatal: true}, site: e.bodySite}); {
		case e.bodySite == nil:
		case !c.sendsBody():
			if !slices.ContainsFunc(t.edits, func(other *edit) bool { return other.name == "method" }) && !e.body.isFalsy() && !t.postReadsBody() {
				t.edits = append(t.edits, &edit{site: e.bodySite, owner: flow.Struct, name: "body", outcome: flow.NotSent, from: t.peek(e.body)})
			}
		case e.body.kind == text:
			f.Outcome = flow.SentQuoted
			t.report(f)
		case e.body.kind == object && isForm(e.body.object.class):
			f.Outcome = flow.SentEmpty
			t.report(f)
		}
	}
}

// postReadsBody reports whether a body may be there to take something to the postRequest.
func (t *tracer) postReadsBody() bool {
	post := t.module.Hooks[flow.HookID{Tool: t.call.Name, Hook: flow.PostRequest}]
	return t.call.hasPost && (post == nil || post.Uses&flow.Body != 0)
}

func (t *tracer) givesNoData() bool { return !t.anyExit(func(e exit) bool { return !e.noData }) }

func (t *tracer) judgeEdits() {
	c := t.call
	for _, e := range t.edits {
		f := finding{Fault: flow.Fault{Kind: flow.IgnoredEdit, Owner: e.owner, Name: e.name, Outcome: e.outcome}, site: e.site}
		switch {
		case t.hookName == flow.ExecuteRequest:
			f.Fatal = t.givesNoData() && !c.hasPost
		case t.hookName != flow.PreRequest, c.executes:
		case e.name == "method" && e.owner == flow.Struct:
			f.Fatal = e.sure
		case t.summary.Sets == 0 || e.outcome == flow.NotSent && t.summary.Sets == flow.Body:
			// The hook has no effect at all. That breaks the tool if it was to build a part of the request.
			lost := e.from.params &^ c.sentByRuntime()
			buildsRequest := isPart(e.name) && e.outcome != flow.NotSent || e.owner != flow.Payload && namesRequestPart(e.name)
			f.Fatal, f.Lost = e.sure && buildsRequest || lost&c.required() != 0, c.keysOf(lost)
		}
		t.summary.Misread = append(t.summary.Misread, f.Lost...)
		t.report(f)
	}
}

// requestWord matches a whole word, in snake case, that HTTP clients use for a part of a request.
var requestWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(qs|data|json)$|(^|[^a-z])(base|request)?(query|param|parameter|search|path|route|endpoint|url|body|form_?data|payload|variables)+(s|string|name)?([^a-z]|$)`)
})

var wordStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})`) })

func namesRequestPart(name string) bool {
	return requestWord().MatchString(strings.ToLower(wordStart().ReplaceAllString(name, "$1${3}_$2$4")))
}

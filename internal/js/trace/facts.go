package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules/source"
)

// note records an event at the code that is being followed. It is dropped if the trace gives up on the run.
func (t *tracer) note(kind flow.EventKind, site ast.Node) {
	t.events = append(t.events, t.event(kind, site))
}

func (t *tracer) event(kind flow.EventKind, site ast.Node) flow.Event {
	return flow.Event{Kind: kind, Span: t.spanOf(site), Hook: t.hookName, Tool: t.call.name, Always: t.isSure()}
}

// spanOf is the span to mark for a node: of a block only its end, and of a return or a throw only its keyword.
func (t *tracer) spanOf(node ast.Node) source.Span {
	switch node := node.(type) {
	case *ast.BlockStatement:
		return source.Span{Start: tree.Offset(node.RightBrace), End: tree.Offset(node.RightBrace) + len("}")}
	case *ast.ThrowStatement:
		return source.Span{Start: tree.Offset(node.Throw), End: tree.Offset(node.Throw) + len("throw")}
	case *ast.ReturnStatement:
		return source.Span{Start: tree.Offset(node.Return), End: tree.Offset(node.Return) + len("return")}
	}
	return t.Span(node)
}

// emit adds the facts of the current run to the module's.
func (t *tracer) emit() {
	c := t.call
	facts := &flow.Run{
		Hook: t.hookName, Tool: c.name, Method: c.method, HasExecute: c.executes, HasPost: c.hasPost,
		PlacesKey: c.keyed != 0 || len(t.keyedHeaders) > 0,
		HasKeys:   len(t.keys.Names) > 0, ReadsKey: t.touched.is(fromKey), SetsNothing: t.hookName == flow.PreRequest && t.summary.Sets == 0,
		Fetches: t.hasFetched, ReadsReply: t.touched.is(fromReply), DropsParam: c.unsent()&^c.read != 0,
	}
	t.module.Runs, t.module.Events = append(t.module.Runs, facts), append(t.module.Events, t.events...)
	for _, th := range t.thrown {
		th.use.Throws = append(th.use.Throws, th.Throw)
	}
	for _, u := range t.uses {
		if u.matters() {
			facts.Reads = append(facts.Reads, t.readOf(u))
		}
	}
	facts.Exits = slices.Grow(facts.Exits, len(t.exits))
	for i := range t.exits {
		facts.Exits = append(facts.Exits, t.exits[i].Exit)
	}
	t.emitMistakes()
	t.ignoreUnsentBodies()
	for _, e := range t.edits {
		sets := t.summary.Sets
		e.Alone = t.hookName == flow.PreRequest && !c.executes && (sets == 0 || e.Kind == flow.NotSent && sets == flow.Body)
		if e.Alone {
			e.ForEveryCall = e.Always && e.Owner == flow.Payload && t.isMeantForRequest(e.Name)
			e.Lost = c.lossOf(e.params & c.unsent())
			t.summary.Misread = append(t.summary.Misread, e.Lost.Keys...)
		}
		facts.Edits = append(facts.Edits, e.Edit)
	}
}

// isMeantForRequest reports whether every call has a key that is set in the payload, and no postRequest may look at it.
func (t *tracer) isMeantForRequest(key string) bool {
	c := t.call
	post, isRequired := t.module.Hooks[flow.HookID{Tool: c.name, Hook: flow.PostRequest}], c.bitsOf(key)&c.required() != 0
	if !c.hasPost {
		return isRequired || c.bitsOf(key) == 0
	}
	return isRequired && post != nil && !post.AnyParam && !slices.Contains(post.Params, key)
}

func (t *tracer) readOf(u *use) flow.Read {
	read, c := u.Read, t.call
	read.Kind, read.Span, read.Hook, read.Owner, read.Name = u.kind, t.spanOf(u.site), u.by, u.owner, u.name
	read.Always = u.always
	if u.wanted == 0 || !u.Used {
		return read
	}
	missed := u.wanted &^ t.touched.params
	if t.summary.AnyParam {
		missed = 0
	}
	t.summary.Misread = append(t.summary.Misread, c.keysOf(missed)...)
	read.HasAlternative, read.Lost = missed == 0, c.lossOf(missed&c.unsent()&^c.read)
	return read
}

// ignoreUnsentBodies notes each body that a preRequest sets for a method that has none.
func (t *tracer) ignoreUnsentBodies() {
	c := t.call
	post := t.module.Hooks[flow.HookID{Tool: c.name, Hook: flow.PostRequest}]
	mayBeForPost := c.hasPost && (post == nil || post.Uses&flow.Body != 0)
	setsMethod := slices.ContainsFunc(t.edits, func(e edit) bool { return e.Name == "method" })
	if c.executes || c.method == "" || c.sendsBody() || mayBeForPost || setsMethod {
		return
	}
	for _, e := range t.exits {
		if e.bodySite != nil && !e.body.isFalsy() {
			t.addEdit(flow.Edit{Kind: flow.NotSent, Span: t.spanOf(e.bodySite), Owner: flow.Struct, Name: "body"}, e.body)
		}
	}
}

// markFoundElsewhere marks the reads whose code finds its value in another run.
func (t *tracer) markFoundElsewhere() {
	var found map[source.Span]bool
	for _, r := range t.module.Runs {
		for i := range r.Reads {
			if found == nil { // most modules have no such read
				found = map[source.Span]bool{}
				for _, site := range t.satisfied {
					found[t.spanOf(site)] = true
				}
			}
			r.Reads[i].FoundElsewhere = found[r.Reads[i].Span]
		}
	}
}

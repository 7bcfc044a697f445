package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file is the other half of the contract: what FlowMCP uses of a hook's result.

// exit is one way out of a hook.
type exit struct {
	flow.Exit
	sets, replaces        flow.Part // of a preRequest
	url, headers, body    value
	headersSite, bodySite ast.Node
}

// edit is something that a hook sets, and that FlowMCP does not use.
type edit struct {
	flow.Edit
	params uint64 // the caller's values that are in it
}

// finish follows FlowMCP as it takes a hook's result.
func (t *tracer) finish(result value, site ast.Node) {
	e := exit{Exit: flow.Exit{Span: t.spanOf(site), Threw: t.threw, Empty: result.isNullish()}}
	if body, ok := site.(*ast.BlockStatement); ok {
		e.MayBeUnreachable = mayCoverAllCases(body.List)
	}
	if result.kind == function {
		t.note(flow.FunctionReturned, site)
		e.Threw = true // as nothing more is to be said of it
	}
	if result.missing != nil && result.missing.isGivenWrongly() {
		t.throws(result.missing)
		e.Threw = true
	}
	result = t.bareResult(result)
	if result.kind == unknown {
		t.checkChained(result)
		t.escape(result)
	}
	if r := result.object; result.kind == object && r.class == "Array" && len(r.list) == 0 {
		t.readAll(result)
		result = value{kind: text} // as good as any other value without keys
	}
	switch t.hookName {
	case flow.PreRequest:
		t.finishPre(result, &e)
	case flow.ExecuteRequest:
		t.finishExecute(result, &e)
	default:
		t.finishPost(result, &e)
	}
	t.exits = append(t.exitSlab.Grow(t.exits, 1), e)
	if e.Succeeds() {
		t.endRehearsal()
	}
}

func (t *tracer) finishPre(result value, e *exit) {
	returned := result.own(flow.Struct)
	for _, part := range parts {
		v := returned.own(partName(part))
		if !v.isFalsy() && (!v.raw || v.from.parts != part) {
			e.sets |= part
			t.sends(t.readAll(v))
			if v.kind != unknown {
				e.replaces |= part
			}
		}
	}
	// These two are FlowMCP's own objects, so a change in them counts even if they are not returned.
	for part, r := range [...]*record{flow.Headers: t.headers, flow.Body: t.body} {
		if r != nil && (r.changed || r.escaped) {
			e.sets |= flow.Part(part)
			t.sends(t.readAll(objectValue(r)))
		}
	}
	e.url, e.headers = returned.own("url"), returned.own("headers")
	t.sendsHeaders(e.headers)
	if e.sets&flow.Headers != 0 && returned.kind == object && returned.object.find("headers") != nil {
		e.headersSite = returned.object.find("headers").site
	}
	if !e.Succeeds() {
		return
	}
	t.checkBuiltRequest(returned)
	if e.body = returned.own("body"); e.sets&flow.Body != 0 && returned.kind == object && returned.object.find("body") != nil {
		e.bodySite = returned.object.find("body").site
		t.noteEncoding(e.body, e.bodySite)
	}
	t.ignoreRestOfPre(result, returned)
}

// ignoreRestOfPre notes all else that a preRequest has set, in its result or in the struct that is returned there.
func (t *tracer) ignoreRestOfPre(result, returned value) {
	if returned.kind == object {
		t.ignoreFields(flow.Struct, returned.object, flow.Ignored, func(c *cell) bool {
			return !flow.IsPart(c.name) && (c.name != "method" || c.value.exact && t.call.method != "" && c.value.word != t.call.method)
		})
	} else if returned.kind != unknown {
		t.ignoreFields(flow.Struct, t.given, flow.NotReturned, func(c *cell) bool {
			return flow.IsPart(c.name) && c.value.object != t.headers && c.value.object != t.body
		})
	}
	if returned.object != t.given {
		t.ignoreFields(flow.Struct, t.given, flow.Ignored, func(c *cell) bool { return !flow.IsPart(c.name) && c.name != "method" })
	}
	t.ignoreFields(flow.Payload, t.payload, flow.Ignored, nil)
	if payload := result.own(flow.Payload); payload.kind == object && payload.object != t.payload {
		t.ignoreFields(flow.Payload, payload.object, flow.Ignored, nil)
	}
	if result.kind == object && result.object != t.given {
		t.ignoreFields(flow.Result, result.object, flow.Ignored, func(c *cell) bool {
			return c.name != flow.Struct && c.name != flow.Payload && c.name != "method" && returned.own(c.name) != c.value
		})
	}
}

// noteEncoding notes a body that FlowMCP's JSON.stringify changes. Its site is nil if code did not set it.
func (t *tracer) noteEncoding(body value, site ast.Node) {
	switch {
	case site == nil, t.call.executes, !t.call.sendsBody():
	case body.kind == text:
		t.note(flow.BodyIsString, site)
	case body.kind == object && isForm(body.object.class):
		t.note(flow.BodyIsForm, site)
	}
}

func (t *tracer) finishExecute(result value, e *exit) {
	used := result.own(flow.Struct)
	if used.isFalsy() {
		used = objectValue(t.given)
	}
	response, data, status := result.own(flow.Response), used.own("data"), used.own("status")
	e.Failed = !e.Empty && status.isFalsy() && status.kind != absent
	t.usesPromise(&used)
	if response.kind == absent || response.kind == undefined {
		t.checkReturned(data, e)
	} else {
		t.checkReturned(response, e)
	}
	t.readAll(response)
	t.readAll(used)
	e.NoData = (response.kind == absent || response.kind == undefined) && (data.kind == absent || data.kind == null && data.raw)
	e.NoStatus = used.own("status").kind == absent
	if e.Succeeds() && e.NoData && result.kind == object && result.object != t.given {
		t.ignoreFields(flow.Result, result.object, flow.WrongResult, func(c *cell) bool {
			return c.name != flow.Struct && c.name != flow.Payload && c.name != flow.Response
		})
	}
}

func (t *tracer) finishPost(result value, e *exit) {
	response := result.own(flow.Response)
	isLeftOut := response.kind == absent || response.kind == undefined
	isReply := response.raw && response.from.is(fromReply)
	e.PassesReply = isLeftOut || isReply || response.kind == unknown && result.kind == unknown
	e.ShapesReply = !isLeftOut && !isReply
	t.checkReturned(response, e)
	t.readAll(response)
	if !e.Succeeds() {
		return
	}
	t.ignoreFields(flow.Struct, t.given, flow.Ignored, func(c *cell) bool { return c.value != response })
	if returned := result.own(flow.Struct); returned.kind == object && returned.object != t.given {
		t.ignoreFields(flow.Struct, returned.object, flow.Ignored, func(c *cell) bool { return c.value != response })
	}
	switch {
	case response.kind != absent, result.object == t.given:
	case result.kind == object && result.object.class == "":
		t.ignoreFields(flow.Result, result.object, flow.WrongResult, func(c *cell) bool {
			return c.name != flow.Struct && c.name != flow.Payload && !c.value.raw
		})
	default:
		t.addEdit(flow.Edit{Kind: flow.WrongResult, Span: e.Span, Owner: flow.Result}, value{})
	}
}

// ignoreFields notes the fields that the hook has set in an object, and has not read itself.
func (t *tracer) ignoreFields(owner string, r *record, kind flow.EditKind, isIgnored func(*cell) bool) {
	if r.escaped || r.class == ownInstance {
		return
	}
	t.spend(len(r.list))
	for _, c := range r.list {
		isSet := c.site != nil && (c.value.kind != absent || owner == flow.Payload && t.call.bitsOf(c.name) != 0)
		isAsGiven := c.value.raw && (t.call.bitsOf(c.name)&c.value.from.params != 0 || flow.IsPart(c.name) && c.value.from.parts != 0 && owner != flow.Payload)
		// FlowMCP goes on after these hooks unless they throw, so a status of true says nothing wrong.
		truth, _ := c.value.truth()
		isHarmless := c.name == "status" && truth || c.name == "messages"
		wasUsed := c.read && kind != flow.NotReturned && c.name != "method"
		if !isSet || isAsGiven || isHarmless || wasUsed || isIgnored != nil && !isIgnored(c) {
			continue
		}
		t.addEdit(flow.Edit{Kind: kind, Span: t.spanOf(c.site), Owner: owner, Name: c.name, Always: c.sure}, c.value)
		if owner == flow.Result && kind != flow.Ignored {
			return // the whole result is in the wrong shape, which is one fault
		}
	}
}

// addEdit notes a value that goes nowhere, and so does not count as read.
func (t *tracer) addEdit(e flow.Edit, v value) {
	touched := t.touched
	from := t.readAll(v)
	t.touched = touched
	t.spend(len(t.edits))
	if !slices.ContainsFunc(t.edits, func(other edit) bool { return other.Span == e.Span }) {
		t.edits = append(t.edits, edit{e, from.params})
	}
}

// summarize tells the next hooks, and the rules about declarations, what a hook does.
func (t *tracer) summarize() {
	t.summary = &flow.Hook{}
	h, c := t.summary, t.call
	h.AnyParam = t.readsAnyParam || t.params.escaped
	h.Params, h.Uses = c.keysOf(t.touched.params), t.touched.parts
	h.KeepsURL, h.ReplyMembers = t.keepsURL(), t.replyMembers
	c.read |= t.touched.params
	c.inputChanged = c.inputChanged || t.params.changed || t.params.escaped
	if h.AnyParam {
		c.read = ^uint64(0)
	}
	switch t.hookName {
	case flow.PreRequest:
		if len(t.exits) > 0 {
			h.Replaces = (flow.URL | flow.Headers | flow.Body) &^ h.Uses
		}
		for _, e := range t.exits {
			h.Sets |= e.sets
			h.Replaces &= e.replaces
			c.bodyIsObject = c.bodyIsObject && (e.sets&flow.Body == 0 || e.body.isPlainObject())
			c.headersArePlain = c.headersArePlain && (e.headers.isFalsy() || e.headers.isPlainObject())
		}
		c.urlReplaced = h.Sets&flow.URL != 0
		c.discarded |= h.Replaces
	case flow.ExecuteRequest:
		c.discarded |= ^h.Uses
		c.moreParams = t.params.changed || t.params.escaped
	}
	if c.resource == "" {
		t.module.Hooks[flow.HookID{Tool: c.name, Hook: t.hookName}] = h
	}
}

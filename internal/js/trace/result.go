package trace

import (
	"slices"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file is the other half of the contract: what FlowMCP uses of a hook's result.

// exit is one way out of a hook.
type exit struct {
	site   ast.Node
	threw  bool
	failed bool // an executeRequest's status is false
	empty  bool // it returns undefined or null, at which FlowMCP throws
	// mayBeUnreachable marks an end of a function that is often never reached.
	mayBeUnreachable bool

	sets, replaces flow.Part // of a preRequest
	editsURL       bool      // other than at its end
	headers, body  value
	bodySite       ast.Node
	noData         bool // of an executeRequest
	noStatus       bool // in its struct
	passesReply    bool // of a postRequest: the reply may go on as it is
	shapesReply    bool // or as something else
}

func (e exit) succeeds() bool { return !e.threw && !e.failed && !e.empty }

// edit is something that a hook sets, and that FlowMCP does not use.
type edit struct {
	site        ast.Node
	owner, name string
	outcome     flow.Outcome
	from        origin
	sure        bool
}

// finish follows FlowMCP as it takes a hook's result.
func (t *tracer) finish(result value, site ast.Node) {
	e := exit{site: site, threw: t.threw, empty: result.isNullish()}
	if body, ok := site.(*ast.BlockStatement); ok {
		e.mayBeUnreachable = mayCoverAllCases(body.List)
	}
	if result.missing != nil {
		t.throws(result.missing)
		e.threw = true
	}
	if result.kind == unknown {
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
	t.exits = append(t.exits, e)
}

func (t *tracer) finishPre(result value, e *exit) {
	returned := result.own(flow.Struct)
	for _, part := range parts {
		v := returned.own(partName(part))
		if !v.isFalsy() && (!v.raw || v.from.parts != part) {
			e.sets |= part
			e.editsURL = e.editsURL || part == flow.URL && !v.startsWithURL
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
	e.headers = returned.own("headers")
	t.sendsHeaders(e.headers)
	if !e.succeeds() {
		return
	}
	if e.body = returned.own("body"); e.sets&flow.Body != 0 && returned.kind == object && returned.object.find("body") != nil {
		e.bodySite = returned.object.find("body").site
	}
	if returned.kind == object {
		t.ignoreFields(flow.Struct, returned.object, flow.Ignored, func(c *cell) bool {
			return !isPart(c.name) && (c.name != "method" || c.value.exact && t.call.Method != "" && c.value.word != t.call.Method)
		})
	} else if returned.kind != unknown {
		t.ignoreFields(flow.Struct, t.given, flow.NotReturned, func(c *cell) bool {
			return isPart(c.name) && c.value.object != t.headers && c.value.object != t.body
		})
	}
	if returned.object != t.given {
		t.ignoreFields(flow.Struct, t.given, flow.Ignored, func(c *cell) bool { return !isPart(c.name) && c.name != "method" })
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

func (t *tracer) finishExecute(result value, e *exit) {
	used := result.own(flow.Struct)
	if used.isFalsy() {
		used = objectValue(t.given)
	}
	response, data := result.own(flow.Response), used.own("data")
	e.failed = !e.empty && used.own("status").isFalsy() && used.own("status").kind != absent
	t.readAll(response)
	t.readAll(used)
	e.noData = (response.kind == absent || response.kind == undefined) && (data.kind == absent || data.kind == null && data.raw)
	e.noStatus = used.own("status").kind == absent
	if e.succeeds() && e.noData && result.kind == object && result.object != t.given {
		t.ignoreFields(flow.Result, result.object, flow.NullResult, func(c *cell) bool {
			return c.name != flow.Struct && c.name != flow.Payload && c.name != flow.Response
		})
	}
}

func (t *tracer) finishPost(result value, e *exit) {
	response := result.own(flow.Response)
	isLeftOut := response.kind == absent || response.kind == undefined
	isReply := response.raw && response.from.reply
	e.passesReply = isLeftOut || isReply || response.kind == unknown && result.kind == unknown
	e.shapesReply = !isLeftOut && !isReply
	t.readAll(response)
	if !e.succeeds() {
		return
	}
	t.ignoreFields(flow.Struct, t.given, flow.Ignored, func(c *cell) bool { return c.value != response })
	if returned := result.own(flow.Struct); returned.kind == object && returned.object != t.given {
		t.ignoreFields(flow.Struct, returned.object, flow.Ignored, func(c *cell) bool { return c.value != response })
	}
	switch {
	case response.kind != absent, result.object == t.given:
	case result.kind == object && result.object.class == "":
		t.ignoreFields(flow.Result, result.object, flow.RawResponse, func(c *cell) bool {
			return c.name != flow.Struct && c.name != flow.Payload && !c.value.raw
		})
	default:
		t.addEdit(&edit{site: e.site, owner: flow.Result, outcome: flow.RawResponse})
	}
}

// ignoreFields notes the fields that the hook has set in an object, and has not read itself.
func (t *tracer) ignoreFields(owner string, r *record, outcome flow.Outcome, isIgnored func(*cell) bool) {
	if r.escaped || r.class == ownInstance {
		return
	}
	t.spend(len(r.list))
	for _, c := range r.list {
		isSet := c.site != nil && (c.value.kind != absent || owner == flow.Payload && t.call.bitsOf(c.name) != 0)
		isAsGiven := c.value.raw && (t.call.bitsOf(c.name)&c.value.from.params != 0 || isPart(c.name) && c.value.from.parts != 0 && owner != flow.Payload)
		// FlowMCP goes on after these hooks unless they throw, so a status of true says nothing wrong.
		truth, _ := c.value.truth()
		isHarmless := c.name == "status" && truth || c.name == "messages"
		wasUsed := c.read && outcome != flow.NotReturned && c.name != "method"
		if !isSet || isAsGiven || isHarmless || wasUsed || isIgnored != nil && !isIgnored(c) {
			continue
		}
		t.addEdit(&edit{site: c.site, owner: owner, name: c.name, outcome: outcome, from: t.peek(c.value), sure: c.sure})
		if owner == flow.Result && outcome != flow.Ignored {
			return // the whole result is in the wrong shape, which is one fault
		}
	}
}

// peek is readAll for what goes nowhere.
func (t *tracer) peek(v value) origin {
	touched := t.touched
	from := t.readAll(v)
	t.touched = touched
	return from
}

func (t *tracer) addEdit(e *edit) {
	t.spend(len(t.edits))
	if !slices.ContainsFunc(t.edits, func(other *edit) bool { return other.site == e.site }) {
		t.edits = append(t.edits, e)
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
	if c.Resource == "" {
		t.module.Hooks[flow.HookID{Tool: c.Name, Hook: t.hookName}] = h
	}
}

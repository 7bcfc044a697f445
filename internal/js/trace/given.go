package trace

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file is FlowMCP's side of the contract: what Fetch.mjs, ResourceExecutor.mjs and
// HandlerFactory.mjs in flowmcp-core hand to code.

// argument is the role of the one object that a hook or the factory is called with.
const argument = "argument"

// toolCall is what the hooks of one tool pass on to each other.
type toolCall struct {
	*Tool
	executes        bool // it may have an executeRequest
	hasPost         bool
	bodyIsObject    bool // no preRequest has replaced it
	headersArePlain bool // nor them, with a Headers object or the like
	urlReplaced     bool // so it may be a URL object
	moreParams      bool // an executeRequest may have added to the caller's values
	read            uint64
	discarded       flow.Part
}

func (c *toolCall) passUnfollowed(hook string) {
	c.read = ^uint64(0)
	c.bodyIsObject = c.bodyIsObject && hook != flow.PreRequest
	c.headersArePlain = c.headersArePlain && hook != flow.PreRequest
	c.urlReplaced = c.urlReplaced || hook == flow.PreRequest
	c.moreParams = c.moreParams || hook == flow.ExecuteRequest
}

func (c *toolCall) required() (bits uint64) {
	for i, p := range c.Params {
		if p.Required {
			bits |= paramBit(i)
		}
	}
	return bits
}

// sentByRuntime are the parameters that need no hook: FlowMCP itself sends the caller's value, or there is none.
func (c *toolCall) sentByRuntime() (bits uint64) {
	for i, p := range c.Params {
		if !p.IsCallers || p.SentIn&^c.discarded != 0 {
			bits |= paramBit(i)
		}
	}
	return bits
}

func (c *toolCall) keysOf(bits uint64) (keys []string) {
	for i, p := range c.Params {
		if bits&paramBit(i) != 0 && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

func (c *toolCall) bitsOf(key string) (bits uint64) {
	for i, p := range c.Params {
		if p.Key == key {
			bits |= paramBit(i)
		}
	}
	return bits
}

func (c *toolCall) onlyReads() bool { return strings.EqualFold(c.Method, "GET") }

func (c *toolCall) sendsBody() bool { return slices.Contains([]string{"POST", "PUT"}, c.Method) }

func (t *tracer) give(r *record, name string, v value) {
	v.raw = true
	t.setField(r, key{name: name}, v, true)
}

func (t *tracer) giveNames(role string, names Names, each value) value {
	r := t.recordSlab.new(record{role: role, open: names.Open})
	t.spend(len(names.Known))
	for _, name := range names.Known {
		t.setField(r, key{name: name}, each, true)
	}
	return objectValue(r)
}

func (t *tracer) factoryArgument() value {
	r := t.recordSlab.new(record{role: argument})
	t.setField(r, key{name: flow.Libraries}, t.giveNames(flow.Libraries, t.Libraries, value{raw: true}), true)
	t.setField(r, key{name: flow.Lists}, t.giveNames(flow.Lists, t.Lists, value{raw: true, frozen: true}), true)
	return objectValue(r)
}

// declaresList allows for a list being handed over under its own name, while its ref only has to
// lead to its file, whose name is in kebab case.
func (t *tracer) declaresList(name string) bool {
	t.spend(len(t.Lists.Known))
	return slices.ContainsFunc(t.Lists.Known, func(ref string) bool {
		return strings.Contains(ref, "-") && strings.EqualFold(strings.ReplaceAll(ref, "-", ""), name)
	})
}

func (t *tracer) hookArgument() value {
	t.firstCell = t.created
	r := t.recordSlab.new(record{role: argument})
	t.given, t.params = t.recordSlab.new(record{role: flow.Struct}), t.recordSlab.new(record{role: flow.Payload, open: t.call.OpenParams || t.call.moreParams})
	t.spend(len(t.call.Params) + len(t.call.KeyedHeaders))
	for i, p := range t.call.Params {
		t.give(t.params, p.Key, value{from: origin{params: paramBit(i) | objectValue(t.params).own(p.Key).from.params}})
	}
	t.payload = t.params
	switch {
	case t.call.Resource != "":
		t.give(t.given, "queryName", value{kind: text})
		t.give(t.given, "sql", value{})
	case t.hookName == flow.ExecuteRequest:
		t.give(t.given, "status", exactBool(true))
		t.give(t.given, "messages", objectValue(t.recordSlab.new(record{class: "Array", open: true})))
		t.give(t.given, "data", value{kind: null})
		t.give(t.given, "dataAsString", value{kind: null})
		t.payload, t.params.role = t.recordSlab.new(record{role: flow.Payload}), flow.UserParams
		t.giveRequest(t.payload)
		t.setField(t.payload, key{name: "userParams"}, objectValue(t.params), true)
		t.setField(t.payload, key{name: "serverParams"}, t.giveNames(flow.ServerParams, t.Keys, value{from: origin{key: true}}), true)
	default:
		t.giveRequest(t.given)
	}
	if t.hookName == flow.PostRequest {
		t.give(r, flow.Response, value{from: origin{reply: true}, mayBeReply: true})
	}
	t.setField(r, key{name: flow.Struct}, objectValue(t.given), true)
	t.setField(r, key{name: flow.Payload}, objectValue(t.payload), true)
	return objectValue(r)
}

func (t *tracer) giveRequest(r *record) {
	c := t.call
	from := func(part flow.Part) origin { return origin{parts: part, key: c.Keyed&part != 0} }
	url, body := value{kind: text, from: from(flow.URL), startsWithURL: true}, value{from: from(flow.Body)}
	if c.urlReplaced {
		url.kind = unknown
	}
	t.headers, t.body = t.recordSlab.new(record{open: true}), t.recordSlab.new(record{open: true})
	for _, name := range c.KeyedHeaders {
		t.give(t.headers, name, value{from: origin{parts: flow.Headers, key: true}})
	}
	if c.bodyIsObject {
		body.kind, body.object = object, t.body
	}
	headers := value{from: origin{parts: flow.Headers}}
	if c.headersArePlain {
		headers.kind, headers.object = object, t.headers
	}
	t.give(r, "url", url)
	t.give(r, "method", value{kind: text, exact: c.Method != "", word: c.Method})
	t.give(r, "headers", headers)
	t.give(r, "body", body)
}

func (t *tracer) requestOwner() string {
	if t.hookName == flow.ExecuteRequest {
		return flow.Payload
	}
	return flow.Struct
}

// holdsParams reports whether an object is the caller's values, or a copy of them.
func (t *tracer) holdsParams(r *record) bool { return t.params != nil && r.role == t.params.role }

var parts = [...]flow.Part{flow.URL, flow.Headers, flow.Body}

func partName(part flow.Part) string {
	switch part {
	case flow.URL:
		return "url"
	case flow.Headers:
		return "headers"
	}
	return "body"
}

func isPart(name string) bool { return name == "url" || name == "headers" || name == "body" }

// kindOfMiss tells what code was looking for in a place that FlowMCP does not fill.
func (t *tracer) kindOfMiss(owner, name string) flow.Kind {
	switch {
	case owner == flow.Libraries, owner == flow.Lists, owner == flow.ServerParams:
		return flow.Undeclared
	case owner == flow.Response:
		return flow.ReplyMisread
	case t.hookName == flow.PostRequest && slices.Contains([]string{"data", "dataAsString", "response", "result"}, name):
		return flow.ReplyMisread
	}
	return flow.NotGiven
}

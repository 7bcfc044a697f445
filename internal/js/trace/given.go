package trace

import (
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// This file is FlowMCP's side of the contract: what Fetch.mjs, ResourceExecutor.mjs and
// HandlerFactory.mjs in flowmcp-core hand to code.

func (t *tracer) give(r *record, name string, v value) {
	v.raw = true
	t.setField(r, key{name: name}, v, true)
}

// giveNames makes an object with a field for each name in one of main's lists. A name is an item, or lies at some keys in one.
func (t *tracer) giveNames(role string, each value, list string, keys ...string) value {
	r := t.recordSlab.New(record{role: role, open: !notation.IsListed(t.main, list)})
	items := t.main.Get(list).Elements()
	t.spend(len(items))
	for _, item := range items {
		if name := item.Get(keys...); name.Is(source.String) {
			t.setField(r, key{name: name.Str}, each, true)
		} else {
			r.open = true
		}
	}
	return objectValue(r)
}

func (t *tracer) factoryArgument() value {
	r := t.recordSlab.New(record{role: flow.Argument})
	t.setField(r, key{name: flow.Libraries}, t.giveNames(flow.Libraries, value{raw: true}, "requiredLibraries"), true)
	t.setField(r, key{name: flow.Lists}, t.giveNames(flow.Lists, value{raw: true, frozen: true}, "sharedLists", "ref"), true)
	return objectValue(r)
}

// declaresList allows for a list being handed over under its own name, while its ref only has to
// lead to its file, whose name is in kebab case.
func (t *tracer) declaresList(lists *record, name string) bool {
	t.spend(len(lists.list))
	return slices.ContainsFunc(lists.list, func(ref *cell) bool {
		return strings.Contains(ref.name, "-") && strings.EqualFold(strings.ReplaceAll(ref.name, "-", ""), name)
	})
}

func (t *tracer) hookArgument() value {
	t.firstCell = t.created
	r := t.recordSlab.New(record{role: flow.Argument})
	t.given, t.params = t.recordSlab.New(record{role: flow.Struct}), t.recordSlab.New(record{role: flow.Payload, open: t.call.openParams || t.call.moreParams})
	t.spend(len(t.call.params) + len(t.keyedHeaders))
	for i := range t.call.params {
		p := &t.call.params[i]
		v := value{from: origin{params: paramBit(i) | t.params.own(p.Key).from.params}, typ: t.parameterType(p)}
		if t.isRehearsing() {
			v = t.givenByTest(p, v)
		}
		t.give(t.params, p.Key, v)
	}
	t.payload = t.params
	switch {
	case t.call.resource != "":
		t.give(t.given, "queryName", value{kind: text})
		t.give(t.given, "sql", value{})
	case t.hookName == flow.ExecuteRequest:
		t.give(t.given, "status", exactBool(true))
		t.give(t.given, "messages", objectValue(t.recordSlab.New(record{class: "Array", open: true})))
		t.give(t.given, "data", value{kind: null})
		t.give(t.given, "dataAsString", value{kind: null})
		t.payload, t.params.role = t.recordSlab.New(record{role: flow.Payload}), flow.UserParams
		t.giveRequest(t.payload)
		t.setField(t.payload, key{name: "userParams"}, objectValue(t.params), true)
		t.setField(t.payload, key{name: "serverParams"}, t.giveNames(flow.ServerParams, value{from: origin{sources: fromKey}}, "requiredServerParams"), true)
	default:
		t.giveRequest(t.given)
	}
	if t.hookName == flow.PostRequest {
		t.give(r, flow.Response, value{from: origin{sources: fromReply}, mayBeReply: true, typ: t.replyType()})
	}
	t.setField(r, key{name: flow.Struct}, objectValue(t.given), true)
	t.setField(r, key{name: flow.Payload}, objectValue(t.payload), true)
	return objectValue(r)
}

func (t *tracer) giveRequest(r *record) {
	c := t.call
	from := func(part flow.Part) origin { return origin{parts: part, sources: fromKey.onlyIf(c.keyed&part != 0)} }
	url, body := value{kind: text, from: from(flow.URL), startsWithURL: true}, value{from: from(flow.Body)}
	if c.urlReplaced {
		url.kind = unknown
	}
	t.headers, t.body = t.recordSlab.New(record{open: true}), t.recordSlab.New(record{open: true})
	for _, name := range t.keyedHeaders {
		t.give(t.headers, name, value{from: origin{parts: flow.Headers, sources: fromKey}})
	}
	if c.bodyIsObject {
		body.kind, body.object = object, t.body
	}
	headers := value{from: origin{parts: flow.Headers}}
	if c.headersArePlain {
		headers.kind, headers.object = object, t.headers
	}
	t.give(r, "url", url)
	t.give(r, "method", value{kind: text, exact: c.method != "", word: c.method})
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

// kindOfRead tells what code was looking for in a place that FlowMCP does not fill.
func (t *tracer) kindOfRead(owner, name string) flow.ReadKind {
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

// Given names the members at a path in a hook's argument, or in the factory's if the hook is empty.
// It leaves out those that depend on the schema, and reports whether the caller's values lie there.
func Given(hook string, path []string) (names []string, holdsParams bool) {
	t := newTracer(source.Parse(source.Module, "export const handlers = () => ( {} )"), changing{})
	defer t.recycle()
	t.begin(hook, &toolCall{})
	v := t.factoryArgument()
	if hook != "" {
		v = t.hookArgument()
	}
	for _, name := range path {
		member := v.object.find(name)
		if member == nil || member.value.kind != object {
			return nil, false
		}
		v = member.value
	}
	for _, member := range v.object.list {
		names = append(names, member.name)
	}
	return names, t.holdsParams(v.object)
}

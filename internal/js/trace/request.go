package trace

import (
	"net/url"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// This file checks the values of which code builds a request.

func (t *tracer) checkFetch(c *callSite) {
	if len(c.arguments) == 0 {
		return
	}
	address := c.arguments[0]
	t.checkAbsolute(address)
	t.sends(t.checkString(address))
	if len(c.arguments) < 2 || t.usesPromise(&c.arguments[1]) || !c.arguments[1].isPlainObject() {
		return
	}
	options := c.arguments[1]
	t.checkOptions(options.object, c.ArgumentList[len(c.ArgumentList)-1])
	t.checkHeaders(options.own("headers"))
	body, method := options.own("body"), options.own("method")
	if t.usesPromise(&body) || body.kind != text && body.kind != object || body.typ != nil && body.typ.mayBeAbsent {
		return
	}
	if body.typ != nil && body.typ.twice {
		t.mistake(flow.StringifiedTwice, body.typ.site, "", "")
	}
	name := strings.ToUpper(method.word)
	if method.kind == absent || method.kind == undefined && method.missing == nil {
		name = "GET"
	} else if !method.exact {
		return
	}
	isRequest := address.kind == unknown && address.typ == nil && !address.startsWithURL // which has a method of its own
	// A test that is not followed may keep the tools without a body from a branch.
	mayBeForOthers := method.exact && t.uncertain && t.loops == 0 && (method.raw || t.depth > 1)
	if (name == "GET" || name == "HEAD") && (method.exact || !isRequest) && !mayBeForOthers {
		t.mistake(flow.BodyWithGet, c.Callee, "", name)
	}
}

// otherClientsOptions carry a part of the request in axios, got or ky.
var otherClientsOptions = []string{"header", "params", "query", "qs", "searchParams", "data", "json", "form", "auth"}

// checkOptions reports what fetch is given to send, and ignores.
func (t *tracer) checkOptions(options *record, site ast.Node) {
	if options == t.headers {
		t.mistake(flow.OptionIgnored, site, "", "")
	}
	_, isLiteral := site.(*ast.ObjectLiteral)
	for _, c := range options.list {
		if c.name == "signal" && c.value.typ.name() == "AbortController" {
			t.mistake(flow.NotASignal, c.site, "", "")
		}
		isMeantForFetch := isLiteral && isWrittenIn(site, c) || !isLiteral && !c.read && c.site != nil && !options.fixed && !options.shared
		if isMeantForFetch && !c.value.isNullish() && c.value.kind != boolean && slices.Contains(otherClientsOptions, c.name) {
			t.mistake(flow.OptionIgnored, c.site, "", c.name)
		}
	}
}

func (t *tracer) checkHeaders(headers value) {
	if t.usesPromise(&headers) || !headers.isPlainObject() || headers.object.escaped {
		return
	}
	for _, c := range headers.object.list {
		if c.site != nil {
			t.site, _ = c.site.(ast.Expression)
			t.sends(t.checkString(c.value))
		}
	}
}

// checkBuiltRequest checks the struct that a preRequest returns.
func (t *tracer) checkBuiltRequest(request value) {
	if t.usesPromise(&request) || t.call.executes {
		return
	}
	if address := request.own("url"); !t.usesPromise(&address) && address.typ.name() == nothing && address.typ.misread == nil {
		t.loses(address.typ)
	}
	if request.kind == object && request.object.find("url") != nil {
		t.site, _ = request.object.find("url").site.(ast.Expression)
		if address := request.own("url"); address.missing != nil && address.missing.isGivenWrongly() && t.isSure() {
			t.use(&address).IsURL = true
		}
		t.checkAbsolute(request.own("url"))
	}
	headers, body := request.own("headers"), request.own("body")
	t.checkHeaders(headers)
	if !t.call.sendsBody() {
		return
	}
	if class := headers.typ.name(); class == "Headers" || class == "Map" {
		t.mistake(flow.HeadersSpread, headers.typ.site, class, "")
	}
	if body.kind != object || !isForm(body.object.class) {
		t.loses(t.notJSON(body))
		t.sends(t.checkGraphQL(body))
	}
}

// startOf gives what a string is known to start with.
func startOf(v *value) string {
	if v.kind == text && v.exact {
		return v.word
	}
	if v.typ != nil {
		return v.typ.start
	}
	return ""
}

// startingWith gives the type of a string that may be a path or a query.
func (t *tracer) startingWith(start string) *valueType {
	if !strings.ContainsAny(start, "/=") {
		return nil
	}
	path := t.newType("String", nil)
	path.start = start
	return path
}

func (t *tracer) checkAbsolute(address value) {
	if address.typ.name() == "String" && address.typ.encoding == "encodeURIComponent" {
		t.mistake(flow.URLEncoded, address.typ.site, "", "")
	}
	// A scheme ends at a colon, and has none of these before that.
	scheme, _, _ := strings.Cut(startOf(&address), ":")
	if strings.ContainsAny(scheme, "/%?=") && t.isSure() {
		t.mistake(flow.RelativeURL, t.site, "", "")
	}
}

func (t *tracer) checkNewURL(e *ast.NewExpression, arguments []value) origin {
	switch len(arguments) {
	case 0:
		return origin{}
	case 1:
		if t.tries == 0 {
			t.checkAbsolute(arguments[0])
		}
		return t.checkString(arguments[0])
	}
	t.usesPromise(&arguments[1])
	if t.site = e.ArgumentList[len(e.ArgumentList)-1]; t.tries == 0 {
		t.checkAbsolute(arguments[1])
	}
	if dropped := t.droppedPath(startOf(&arguments[0]), arguments[1].word); dropped != "" && arguments[1].exact {
		t.mistake(flow.BasePathDropped, e, "", dropped)
	}
	return origin{}
}

// orRoot gives main.root its text, which is forgotten with the rest of main.
func (t *tracer) orRoot(e ast.Expression, v value) value {
	dot, ok := e.(*ast.DotExpression)
	if !ok || dot.Identifier.Name != "root" || v.kind != unknown || !v.from.is(fromSetting) {
		return v
	}
	if owner, ok := dot.Left.(*ast.Identifier); ok && owner.Name == "main" && t.main.Get("root").Text() != "" {
		return value{kind: text, exact: true, word: t.main.Get("root").Text(), from: v.from}
	}
	return v
}

// droppedPath gives the part of a base's path that resolving a reference loses. Another place on the
// same host may be meant, so it counts only if the tool's own URL starts with both together.
func (t *tracer) droppedPath(reference, base string) string {
	if reference == "" || strings.Contains(reference, "//") {
		return ""
	}
	parsed, err := url.Parse(base)
	if err != nil || strings.Trim(parsed.Path, "/") == "" {
		return ""
	}
	dropped := strings.TrimSuffix(parsed.Path, "/")
	if !strings.HasPrefix(reference, "/") {
		dropped = parsed.Path[strings.LastIndex(parsed.Path, "/"):]
	}
	segment, _, _ := strings.Cut(strings.TrimPrefix(reference, "/"), "/")
	segment, _, _ = strings.Cut(segment, "?")
	if dropped == "/" || segment == "" || strings.HasPrefix(dropped+"/", "/"+segment+"/") {
		return ""
	}
	meant, root := strings.TrimSuffix(base, "/")+"/"+segment+"/", strings.TrimSuffix(t.main.Get("root").Text(), "/")
	if path, _, _ := strings.Cut(t.call.path, "?"); strings.HasPrefix(root+path+"/", meant) {
		return dropped
	}
	return ""
}

// checkNewForm checks the fields of which a URLSearchParams or a Headers is made.
func (t *tracer) checkNewForm(class string, fields value) (flaws origin) {
	if t.usesPromise(&fields) || class != "URLSearchParams" {
		return flaws
	}
	for _, v := range t.valuesOfPairs(fields) {
		flaws = flaws.with(t.checkEncodedOnce(v)).with(t.checkString(v))
	}
	if !fields.isPlainObject() || fields.object.escaped {
		return flaws
	}
	for _, c := range fields.object.list {
		if c.site != nil { // else it is a caller's value, whose key is there only if it is given
			t.site, _ = c.site.(ast.Expression)
			flaws = flaws.with(t.checkEncodedOnce(c.value)).with(t.checkString(c.value))
		}
	}
	return flaws
}

// checkEncodedOnce checks a value that is about to be percent-encoded. The mistake is sure if it spoils one of the tool's own tests.
func (t *tracer) checkEncodedOnce(v value) origin {
	if v.typ.name() != "String" || v.typ.encoding != "encodeURIComponent" || v.from.params == 0 {
		return origin{}
	}
	keys := t.call.keysOf(v.from.params)
	spoilsTest := slices.ContainsFunc(t.call.tests.Elements(), func(test *source.Value) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return needsEncoding(test.Get(key).Text()) })
	})
	m, flaws := t.flaw(flow.EncodedTwice, v.typ.site, "", "")
	m.Sometimes = m.Sometimes || !spoilsTest
	return flaws
}

func needsEncoding(text string) bool {
	const unreserved = "-_.!~*'()"
	return slices.ContainsFunc([]byte(text), func(c byte) bool { return !notation.IsAlphanumeric(c) && strings.IndexByte(unreserved, c) < 0 })
}

// checkReturned checks the data that a hook hands on.
func (t *tracer) checkReturned(data value, e *exit) {
	if !e.Succeeds() {
		return
	}
	if t.hookName == flow.ExecuteRequest && t.call.hasPost {
		// postRequest may still await it or convert it. With several ways out, it may test which it has.
		t.call.replies = append(t.call.replies, data.typ)
		return
	}
	t.loses(t.notJSON(data))
	if data.kind == function {
		t.mistake(flow.FunctionAsResult, data.object.closure.node, "", "")
	}
	if data.typ.name() == "Number" && data.typ.method == "push" {
		t.mistake(flow.CollectionReplaced, data.typ.site, "", "")
	}
	t.noteReturnedShared(data)
	touched := t.touched
	t.returnedFlaws |= t.readAll(data).flaws
	t.touched = touched
}

// checkChained checks the result of a hook that returns what a callback of then has made.
func (t *tracer) checkChained(result value) {
	if result.typ.name() == "Object" && (t.hookName == flow.PostRequest || t.hookName == flow.ExecuteRequest && !t.call.hasPost) {
		t.loses(result.typ.notJSON)
	}
}

// replyType gives the type of what an executeRequest hands to postRequest.
func (t *tracer) replyType() *valueType {
	if replies := t.call.replies; len(replies) == 1 && replies[0].inJSON() != nil && replies[0].class != "Response" {
		return replies[0]
	}
	return nil
}

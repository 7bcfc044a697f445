package trace

import (
	"slices"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// schema is what the tools of a main share.
type schema struct {
	main         *source.Value
	keys         notation.Keys
	keyedRoot    bool     // it holds a server parameter
	keyedHeaders []string // those that do
}

func schemaOf(main *source.Value) schema {
	s := schema{main: main, keys: notation.KeysOf(main)}
	s.keyedRoot = s.keys.InURL(main.Get("root").Text())
	for _, header := range main.Get("headers").Properties() {
		if s.keys.InValue(header.Value.Text()) {
			s.keyedHeaders = append(s.keyedHeaders, header.Key)
		}
	}
	return s
}

// toolCall is one call of a tool, with what its hooks pass on to each other.
type toolCall struct {
	resource, name string
	method, path   string // empty if they are not known
	params         []notation.Parameter
	tests          *source.Value
	test           *source.Value // the one whose values a rehearsal has
	replies        []*valueType  // of each result of its executeRequest
	openParams     bool          // it may have more
	keyed          flow.Part     // the parts of its request, other than headers, that hold a server parameter

	executes        bool // it may have an executeRequest
	hasPost         bool
	bodyIsObject    bool // no preRequest has replaced it
	headersArePlain bool // nor them, with a Headers object or the like
	urlReplaced     bool // so it may be a URL object
	moreParams      bool // an executeRequest may have added to the caller's values
	inputChanged    bool // any hook may have changed them
	read            uint64
	discarded       flow.Part
}

func (t *tracer) newCall(resource string, tool source.Field) *toolCall {
	c := t.callSlab.New(toolCall{
		resource: resource, name: tool.Key, method: tool.Value.Get("method").Text(), path: tool.Value.Get("path").Text(),
		tests: tool.Value.Get("tests"), bodyIsObject: true, headersArePlain: true,
	})
	params, isComplete := t.keys.Parameters(t.main.Get("root"), tool.Value)
	c.params, c.openParams = params[:min(len(params), maxParams)], !isComplete || len(params) > maxParams
	if t.keyedRoot || t.keys.InURL(c.path) {
		c.keyed = flow.URL
	}
	for _, p := range params {
		if p.HoldsKey {
			c.keyed |= partOf(p)
		}
	}
	return c
}

func partOf(p notation.Parameter) flow.Part {
	if p.Location == "body" {
		return flow.Body
	}
	return flow.URL
}

func (c *toolCall) passUnfollowed(hook string) {
	c.read, c.inputChanged = ^uint64(0), true
	c.bodyIsObject = c.bodyIsObject && hook != flow.PreRequest
	c.headersArePlain = c.headersArePlain && hook != flow.PreRequest
	c.urlReplaced = c.urlReplaced || hook == flow.PreRequest
	c.moreParams = c.moreParams || hook == flow.ExecuteRequest
}

func (c *toolCall) bitsWhere(is func(*notation.Parameter) bool) (bits uint64) {
	for i := range c.params {
		if is(&c.params[i]) {
			bits |= paramBit(i)
		}
	}
	return bits
}

func (c *toolCall) bitsOf(key string) uint64 {
	return c.bitsWhere(func(p *notation.Parameter) bool { return p.Key == key })
}

func (c *toolCall) required() uint64 {
	return c.bitsWhere(func(p *notation.Parameter) bool { return p.Required })
}

// unsent are the caller's values that FlowMCP itself does not send, so that only a hook can.
func (c *toolCall) unsent() uint64 {
	return c.bitsWhere(func(p *notation.Parameter) bool {
		isSent := p.By == notation.Caller && p.Placed && partOf(*p)&c.discarded == 0
		return p.IsInput() && !isSent
	})
}

func (c *toolCall) keysOf(bits uint64) (keys []string) {
	for i, p := range c.params {
		if bits&paramBit(i) != 0 && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

func (c *toolCall) lossOf(bits uint64) flow.Loss {
	return flow.Loss{Keys: c.keysOf(bits), Required: bits&c.required() != 0}
}

func (c *toolCall) sendsBody() bool { return c.method == "POST" || c.method == "PUT" }

package request

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flowvet/flowvet/checks/view"
	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules/source"
)

// fillsHeader reports whether a header takes the caller's value of a key, which is the header's own name.
func (c *checker) fillsHeader(key string) bool {
	return notation.IsFromCaller(c.Main.Get("headers", key))
}

// headers checks main.headers, for the tools that send them as they are declared.
func (c *checker) headers(tools []tool) {
	isSent := slices.ContainsFunc(tools, func(t tool) bool { return t.sendsHeaders() })
	for _, header := range c.Main.Get("headers").Properties() {
		unfilled := c.unfilled(header.Value)
		if !isSent {
			continue
		}
		for _, found := range unfilled {
			if found.isLeft {
				c.Reportf(leftPlaceholder, c.spanOf(found), "%s", c.describeLeft(found))
			} else {
				advice, fix := c.expectedFor(found)
				c.Fixf(keyNotFilled, c.spanOf(found), fix, "nothing fills %s, so every call sends the header without it; %s", source.Quote(found.text()), advice)
			}
		}
		c.headerSyntax(header)
		if c.fillsHeader(header.Key) {
			c.headerInput(header, tools)
		}
		if strings.EqualFold(header.Key, "Content-Type") {
			c.contentType(header.Value, tools)
		}
	}
}

// Node's fetch manages the connection itself, and throws on these.
var reservedHeaders = []string{"expect", "keep-alive", "transfer-encoding", "upgrade"}

func (c *checker) headerSyntax(header source.Field) {
	const consequence = "so fetch throws on every call"
	isBadInName := func(r rune) bool {
		return r > unicode.MaxASCII || !notation.IsAlphanumeric(byte(r)) && !strings.ContainsRune("!#$%&'*+-.^_`|~", r)
	}
	switch {
	case header.Key == "" || strings.ContainsFunc(header.Key, isBadInName):
		c.Reportf(badHeader, header.KeySpan, "%s cannot be a header's name, %s", source.Quote(header.Key), consequence)
		return
	case slices.ContainsFunc(reservedHeaders, func(name string) bool { return strings.EqualFold(name, header.Key) }):
		c.Reportf(badHeader, header.KeySpan, "Node does not let a request set the header %s, %s", source.Quote(header.Key), consequence)
		return
	}
	for _, r := range strings.Trim(header.Value.Text(), " \t\r\n") {
		if r > unicode.MaxLatin1 || r < ' ' && r != '\t' || r == '\x7f' {
			c.Reportf(badHeader, header.Value.Span, "a header cannot contain the character %#U, %s", r, consequence)
			return
		}
	}
}

// headerInput reports a {{USER_PARAM}} header for which some tool has no parameter.
func (c *checker) headerInput(header source.Field, tools []tool) {
	for i := range tools {
		t := &tools[i]
		list := t.Value.Get("parameters")
		if t.SendsAsBuilt(flow.Headers) && list.Is(source.Array) && !list.Open && c.withinBudget(t) && !t.hasParameter(header.Key) && !t.hasParameter("") {
			at := c.keys.Fill(header.Value.Str).At
			c.Reportf(undeclaredName, c.Within(header.Value, at.Start, at.End), "tool %s has no parameter %s to fill this, so it sends %s",
				source.Quote(t.Name), source.Quote(header.Key), source.Quote(header.Key+": undefined"))
			return
		}
	}
}

// otherEncodings end the media types that a body in JSON cannot have.
var otherEncodings = []string{"/x-www-form-urlencoded", "/form-data", "/xml", "+xml"}

func (c *checker) contentType(v *source.Value, tools []tool) {
	kind, _, _ := strings.Cut(strings.ToLower(v.Text()), ";")
	if !slices.ContainsFunc(otherEncodings, func(ending string) bool { return strings.HasSuffix(strings.TrimSpace(kind), ending) }) {
		return
	}
	for _, t := range tools {
		hasBody := slices.ContainsFunc(t.Parameters, func(p view.Parameter) bool { return p.Location.Text() == "body" })
		if method := t.Method.Text(); (method == "POST" || method == "PUT") && t.SendsAsBuilt(flow.Headers) && (hasBody || t.Pre != nil && t.Pre.Replaces&flow.Body != 0) {
			c.Reportf(wrongContentType, t.Method.Span, "FlowMCP always encodes the body as JSON, but main.headers declares it as %s; expected an executeRequest handler that encodes it", v)
		}
	}
}

package request

import (
	"iter"
	"strings"

	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// unsentKeys reports a server parameter that has no place in any request.
func (c *checker) unsentKeys(tools []tool) {
	if len(c.ServerParams) == 0 || len(tools) == 0 || c.hasUndeclared || !c.Main.Lacks("resources") {
		return
	}
	placed := map[string]bool{}
	for v := range c.requestTexts(tools) {
		for p := range notation.Placeholders(v.Text()) {
			placed[p.Name] = true
		}
	}
	isKnown := c.Main.IsPlain()
	for _, t := range tools {
		isKnown = isKnown && t.Execute == nil // only this hook is given the keys
	}
	for _, key := range c.ServerParams {
		if !placed[key.Str] && !c.keyInWrongBraces(tools, key.Str) && isKnown {
			c.Reportf(unsentKey, key.Span, "every user must set %s, but no header, path or parameter sends it", key)
		}
	}
}

// requestTexts yields each value of main that FlowMCP puts into a request, and whether it surely goes out as it is built.
func (c *checker) requestTexts(tools []tool) iter.Seq2[*source.Value, bool] {
	return func(yield func(*source.Value, bool) bool) {
		sendsRoot, sendsHeaders := false, false
		for i := range tools {
			t := &tools[i]
			sendsRoot, sendsHeaders = sendsRoot || t.keepsURL, sendsHeaders || t.sendsHeaders()
			if !yield(t.Path, t.keepsURL) {
				return
			}
			for _, p := range t.Parameters {
				if !yield(p.Value, t.sendsAsBuilt(p)) {
					return
				}
			}
		}
		for _, header := range c.Main.Get("headers").Properties() {
			if !yield(header.Value, sendsHeaders) {
				return
			}
		}
		yield(c.root, sendsRoot)
	}
}

// keyInWrongBraces reports {KEY} and ${KEY} in a header or a parameter. In a root or a path, that is an unfilled slot.
func (c *checker) keyInWrongBraces(tools []tool, key string) (found bool) {
	if !c.withinBudget(&tools[0]) {
		return false
	}
	for v, isSent := range c.requestTexts(tools) {
		text := v.Text()
		start := strings.Index(text, "{"+key+"}")
		if start < 0 || !isSent || v == c.root || strings.HasPrefix(text, "/") {
			continue
		}
		end := start + len("{"+key+"}")
		start = len(strings.TrimSuffix(text[:start], "$"))
		c.Reportf(keyNotFilled, c.Within(v, start, end), "FlowMCP does not fill %s, and sends it as it is written; expected %s",
			source.Quote(text[start:end]), source.Quote("{{"+key+"}}"))
		found = true
	}
	return found
}

var keyNotFilled = &rules.Rule{
	Code: "RUN046", Name: "key-not-filled", Severity: rules.Error, Spec: chapter, Formerly: []string{"RUN004", "RUN016"}, UnsafeFixable: true,
	Summary: "The place for a key is written so that FlowMCP does not fill it.",
	Help:    "Write {{KEY}}, and declare the name in `requiredServerParams`.",
	Why:     "In a header, a name that is not declared becomes an empty string. A declared one in single braces is sent as it is written. Either way, no call has the key.",
	Bad:     withKey.Edit(rootLine, rootLine+"\nheaders: { Authorization: 'Bearer «{{TIDEWATCH_TOKEN}}»' },"),
	Good:    withKey.Edit(rootLine, rootLine+"\nheaders: { Authorization: 'Bearer {{TIDEWATCH_KEY}}' },"),
}

package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/flow"
	"github.com/flowvet/flowvet/internal/notation"
)

// This file finds strings that are put together wrongly.

// stringLiteral gives a string in ordinary quotes, which is flawed if it has a ${ … } of a variable that is in scope.
func (t *tracer) stringLiteral(e *ast.StringLiteral) value {
	word := e.Value.String()
	if t.loading || !mayHaveSlot(word) {
		return exactString(word)
	}
	v := exactString(word)
	v.from = t.checkSlots(v.word, e)
	if strings.Contains(v.word, "{{") && t.keys.InValue(v.word) {
		_, v.from = t.flaw(flow.PlaceholderInHook, e, "", "")
	}
	return v
}

func mayHaveSlot(text string) bool { return strings.IndexByte(text, '{') >= 0 }

// checkSlots reports a variable in a slot that nothing fills: `${ a }` in quotes, and the `#{a}` and `/{a}` of other languages.
func (t *tracer) checkSlots(text string, site ast.Node) (flaws origin) {
	isVariable := func(name string) bool { return t.lookup(name) != nil }
	for {
		before, rest, opens := strings.Cut(text, "{")
		slot, _, closes := strings.Cut(rest, "}")
		if !opens || !closes {
			return flaws
		}
		t.spend(1 + len(slot)/stepsPerByte)
		_, isInQuotes := site.(*ast.StringLiteral)
		variable, _, _ := strings.Cut(slot, ".")
		switch {
		case isInQuotes && strings.HasSuffix(before, "$") && slices.ContainsFunc(strings.FieldsFunc(slot, endsName), isVariable):
			_, flaws = t.flaw(flow.SlotInQuotes, site, "", "")
			return flaws
		case (strings.HasSuffix(before, "/") || strings.HasSuffix(before, "#")) && isVariable(variable):
			_, flaws = t.flaw(flow.ForeignSlot, site, "", slot)
			return flaws
		}
		text = rest
	}
}

// isFilledSlot reports whether a string is a slot of the tool's path that FlowMCP fills with a required value.
func (t *tracer) isFilledSlot(v value) bool {
	return v.exact && strings.Count(t.call.path, v.word) == 1 && slices.ContainsFunc(t.call.params, func(p notation.Parameter) bool {
		return p.Location == "insert" && p.Required && p.By == notation.Caller && (v.word == ":"+p.Key || v.word == "{{"+p.Key+"}}")
	})
}

func endsName(r rune) bool { return r != '_' && r < 0x80 && !notation.IsAlphanumeric(byte(r)) }

// isQuery reports whether a value is a query's text, as in "a=1&b=2".
func isQuery(v value) bool {
	name, _, found := strings.Cut(startOf(&v), "=")
	return v.typ.name() == "URLSearchParams" || v.typ != nil && v.typ.isQuery || found && name != "" && !strings.ContainsFunc(name, endsName)
}

// checkJoint checks a value that is put right after some text of a URL.
func (t *tracer) checkJoint(before string, part *value) (flaws origin) {
	if typ := part.typ; typ != nil && typ.isQuery && typ.encoding == "encodeURIComponent" && (strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")) {
		_, flaws = t.flaw(flow.QueryEncoded, typ.site, "", "")
	}
	return flaws
}

// endOf gives the literal text at the end of a sum of strings.
func endOf(e ast.Expression) string {
	switch e := e.(type) {
	case *ast.StringLiteral:
		return e.Value.String()
	case *ast.BinaryExpression:
		return endOf(e.Right)
	}
	return ""
}

// checkAppended checks text that is put right after the URL which FlowMCP has built.
func (t *tracer) checkAppended(url *value, text string, site ast.Node) (flaws origin) {
	if !url.raw || !url.startsWithURL || t.call.urlReplaced || t.call.openParams || t.call.path == "" || !t.isSure() {
		return flaws
	}
	inQuery := func(p notation.Parameter) bool { return p.Location == "query" }
	isAlwaysSent := func(p notation.Parameter) bool { return inQuery(p) && p.Required && p.By == notation.Caller }
	mayHaveQuery := slices.ContainsFunc(t.call.params, inQuery) || strings.ContainsAny(t.main.Get("root").Text()+t.call.path, "?&") || t.main.Get("root").Text() == ""
	switch {
	case !strings.Contains(text, "="):
	case text[0] == '?' && slices.ContainsFunc(t.call.params, isAlwaysSent):
		_, flaws = t.flaw(flow.WrongSeparator, site, "", "?")
	case text[0] == '&' && !mayHaveQuery:
		_, flaws = t.flaw(flow.WrongSeparator, site, "", "&")
	}
	return flaws
}

// datePartCall gives the type of a month or a weekday and of its text, and reports one that is padded as a part of a date is.
func (t *tracer) datePartCall(c *callSite) *valueType {
	switch c.method.name {
	case "getMonth", "getUTCMonth", "getDay", "getUTCDay":
		if c.receiver.typ.name() == "Date" {
			part := t.ofMethod("Number", c.method)
			part.isDatePart = true
			return part
		}
	case "toString":
		return cmp.Or(t.textOfDatePart(c.receiver), t.textOfURL(c.receiver))
	case "padStart":
		if part := c.receiver.typ; part != nil && part.isDatePart && itemAt(c.arguments, 1).word == "0" {
			m := t.mistake(flow.WrongDatePart, part.site, "", part.method)
			m.Sometimes = m.Sometimes || strings.HasSuffix(part.method, "Month") // an API may count from 0 too
		}
	}
	return nil
}

func (t *tracer) textOfDatePart(v value) *valueType {
	if v.typ == nil || !v.typ.isDatePart {
		return nil
	}
	written := t.typeSlab.New(*v.typ)
	written.class = "String"
	return written
}

// checkBase64 reports a template for atob that has a character which Base64 lacks.
func (t *tracer) checkBase64(argument ast.Node) {
	template, ok := argument.(*ast.TemplateLiteral)
	isForeign := func(r rune) bool { return endsName(r) && !strings.ContainsRune("+/= \t\r\n", r) }
	if ok && template.Tag == nil && slices.ContainsFunc(template.Elements, func(e *ast.TemplateElement) bool { return strings.ContainsFunc(e.Parsed.String(), isForeign) }) {
		t.mistake(flow.NotBase64, template, "", "")
	}
}

package trace

import (
	"strings"

	"github.com/grafana/sobek/ast"

	"github.com/flowvet/flowvet/internal/js/builtin"
	"github.com/flowvet/flowvet/internal/js/flow"
)

// This file follows regular expressions, and what they match.

func (t *tracer) patternType(pattern, flags string, site ast.Node) *valueType {
	made := t.newType("RegExp", site)
	made.pattern, made.flags = pattern, flags
	return made
}

// newPattern gives the type of new RegExp( … ), if its flags are known.
func (t *tracer) newPattern(e *ast.NewExpression, arguments []value) *valueType {
	pattern, flags := itemAt(arguments, 0), itemAt(arguments, 1)
	if pattern.kind != text || len(arguments) > 1 && !flags.isName() || strings.Trim(flags.word, "dgimsuvy") != "" {
		return nil
	}
	// Only such a text can stand between slashes as it is.
	if !pattern.exact || strings.ContainsAny(pattern.word, "/\n\r") || strings.HasPrefix(pattern.word, "*") {
		return t.patternType("", flags.word, e)
	}
	return t.patternType(pattern.word, flags.word, e)
}

// matchType gives the type of what match or exec returns.
func (t *tracer) matchType(c *callSite) *valueType {
	pattern, searched := itemAt(c.arguments, 0), c.receiver
	if c.method.name == "exec" {
		pattern, searched = searched, pattern
	}
	if pattern.typ.name() != "RegExp" {
		return nil
	}
	t.noteInputWork(searched.from)
	match := t.newType("Array", c.CallExpression)
	match.isMatch, match.declared = true, true // it may be null
	if c.method.name == "match" && strings.Contains(pattern.typ.flags, "g") {
		match.flags = "g"
	}
	return match
}

// readsMatch checks a property of a match, whose named groups are not its own.
func (t *tracer) readsMatch(match *valueType, k key) *valueType {
	isOfOneMatch := k.name == "groups" || k.name == "index" || k.name == "input" || k.name == "indices"
	if isOfOneMatch && match.flags == "" || isIndex(k.name) || !builtin.Lacks("Array", k.name) {
		return nil
	}
	missing := t.alwaysUndefined(flow.NoSuchProperty, match, "match", k)
	missing.misread.spoilsAll = true // the way round it is that of no match
	return missing
}

// checkPattern checks what a method of strings is to search for.
func (t *tracer) checkPattern(c *callSite) {
	name := c.method.name
	if len(c.arguments) == 0 || name != "replace" && name != "replaceAll" && name != "matchAll" {
		return
	}
	if pattern := c.arguments[0].typ; pattern.name() == "RegExp" && name != "replace" && !strings.Contains(pattern.flags, "g") {
		t.mistake(flow.NotGlobal, pattern.site, "", name)
	}
	if len(c.arguments) == 2 && c.receiver.raw && c.receiver.startsWithURL && !t.call.urlReplaced && t.isFilledSlot(c.arguments[0]) {
		// To put the caller's own value there changes nothing either way.
		if put := c.arguments[1]; !put.raw && (put.typ == nil || put.typ.encoding == "") {
			t.mistake(flow.SlotAlreadyFilled, c.ArgumentList[0], "", c.arguments[0].word)
		}
	}
}

// checkEscapes reports a class such as \d in a pattern in quotes, where the string takes the backslash for itself.
func (t *tracer) checkEscapes(pattern ast.Node) {
	literal, ok := pattern.(*ast.StringLiteral)
	if !ok {
		return
	}
	for _, class := range []string{`\d`, `\w`, `\s`} {
		if strings.Contains(strings.ReplaceAll(literal.Literal, `\\`, ""), class) {
			t.mistake(flow.BackslashLost, literal, "", class)
		}
	}
}

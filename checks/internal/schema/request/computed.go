package request

import (
	"strings"

	"github.com/flowvet/flowvet/checks/internal/code"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/js/tree"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// computedTexts reports a part of a request into which the module's code has put a value that has no text of its own.
func (c *checker) computedTexts(tools []tool) {
	if c.Main.IsPlain() {
		return
	}
	for _, stray := range [...]struct{ word, value string }{{"undefined", "undefined"}, {"[object Object]", "an object"}} {
		var spoiled []*source.Value
		for v, isSent := range c.requestTexts(tools) {
			if isSent && strings.Contains(v.Text(), stray.word) && !c.isLiteral(v) {
				spoiled = append(spoiled, v)
			}
		}
		if len(spoiled) == 0 || c.writes(stray.word) {
			continue
		}
		for _, v := range spoiled {
			c.Reportf(undefinedInRequest, v.Span, "this comes out as %s, as a value that goes into it is %s", v, stray.value)
		}
	}
}

func (c *checker) isLiteral(v *source.Value) bool { return c.Within(v, 0, len(v.Str)) != v.Span }

// writes reports whether a string that code can get at has a word, which may then be meant.
func (c *checker) writes(word string) bool {
	for _, literal := range c.Code.Strings {
		if strings.Contains(literal.Text, word) && !code.Marked(c.File.File, tree.Compared, literal.Span) { // as with typeof
			return true
		}
	}
	seen := map[*source.Value]bool{}
	for _, name := range c.Code.Names {
		if seen[name.Value] {
			continue
		}
		seen[name.Value] = true
		for part := range name.Value.All() {
			if strings.Contains(part.Text(), word) && c.isLiteral(part) {
				return true
			}
		}
	}
	return false
}

var undefinedInRequest = &rules.Rule{
	Code: "RUN047", Name: "undefined-in-request", Severity: rules.Error, Spec: chapter,
	Summary: "A computed root, path, header or value has `undefined` or `[object Object]` in it.",
	Help:    "Correct the name of the property, or pass the argument that is missing.",
	Why:     "A template turns a missing value into the word `undefined`, and FlowMCP sends that on every call." + hooks,
	Bad:     withSettings.Edit(pathLine, "path: «`/${ API.release }/ports/{{port}}/tides`»,"),
	Good:    withSettings.Edit(pathLine, "path: `/${ API.version }/ports/{{port}}/tides`,"),
}

var withSettings = sample.Schema.Changed("export const main", "const API = { version: 'v2' }\n\nexport const main")

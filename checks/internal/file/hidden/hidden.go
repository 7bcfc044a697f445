// Package hidden reports characters that make an agent read another text than a person sees.
package hidden

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/expect"
	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports hidden text in whatever goes to an agent.
var Check = expect.Check("hidden", "finds text that a person does not see", run, []*rules.Rule{hiddenText},
	catalog.Schema, catalog.Skill, catalog.ModuleSelection, catalog.Definition, catalog.About,
	catalog.List, catalog.Registry, catalog.Agent, catalog.Prompt, catalog.Script)

const description = "description: 'High and low water at one port.',"

var hiddenText = &rules.Rule{
	Code: "SEC910", Name: "hidden-text", Severity: rules.Error, Spec: spec.Schemas + "05-security.md", Fixable: true,
	Summary: "A text that goes to an agent has Unicode tag characters or a direction override.",
	Help:    "Remove the characters, and find out who put them there.",
	Why: "A model reads tag characters (U+E0000 to U+E007F) as letters, and no editor shows them, so they can carry instructions past a review. " +
		"An override (U+202D, U+202E) shows a text in another order, and so do embeddings and isolates, which are accepted in a text with right-to-left letters. " +
		"This looks at every exported string and key, written out or as escapes, at Abouts and Markdown resources, and at characters that are written out in a handler's strings. " +
		"Joiners, direction marks and regional flags are fine. The fix removes the characters, except from a handler.",
	Bad:  sample.Schema.Edit(description, `description: 'High and low water.«\u{E0048}\u{E0069}»',`),
	Good: sample.Schema.Edit(description, `description: 'High and low water in \u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}.',`),
}

type checker struct {
	*expect.Checker
	seen     map[*source.Value]bool
	reported map[int]bool // the start of each run
}

func run(base *expect.Checker) {
	c := checker{Checker: base, seen: map[*source.Value]bool{}, reported: map[int]bool{}}
	isMarkdown := filepath.Ext(c.Path) == ".md"
	switch {
	case isMarkdown && (c.Kind == catalog.About || c.Resolver.IsRoot(c.Root)):
		c.markdown()
	case c.Kind != catalog.Script:
		c.value(c.Document)
		c.exports()
		c.code()
	}
}

// markdown reports each line once.
func (c checker) markdown() {
	runs := find(c.Text)
	for len(runs) > 0 {
		n := 1
		for n < len(runs) && !strings.Contains(c.Text[runs[n-1].End:runs[n].Start], "\n") {
			n++
		}
		c.report(c.Slice(runs[0]), runs[:n])
		runs = runs[n:]
	}
}

// exports skips plain data where the source shows that there is nothing to find, as it does in nearly every file.
func (c checker) exports() {
	// The first search is many times faster, as its first character is rare.
	mayNameFile := c.Kind == catalog.Agent || strings.Contains(c.Text, "File") && strings.Contains(c.Text, "contentFile")
	mayHide := hasTagOrDirectional(c.Text) || strings.Contains(c.Text, `\u`)
	for _, export := range c.Exports.Properties() {
		if mayNameFile || mayHide || !export.Value.IsPlain() {
			c.value(export.Value)
		}
	}
}

func (c checker) value(top *source.Value) {
	for v := range top.All() {
		for i := range v.Fields {
			field := &v.Fields[i]
			if find(field.Key) != nil && !c.written(field.KeySpan, nil) {
				c.Reportf(hiddenText, field.KeySpan, "this text has %s", describe(field.Key))
			}
			if field.Key == "contentFile" || field.Key == "file" && c.Kind == catalog.Agent {
				c.namedFile(field.Value)
			}
		}
		if v.Kind == source.Unknown {
			c.unknown(v)
		} else if find(v.Str) != nil && !c.written(v.Span, v) {
			c.Reportf(hiddenText, v.Span, "this text has %s", describe(v.Str))
		}
	}
}

// written reports the hidden characters in the source of a value or a key, and in the constants that it is built from.
// It returns false if it finds none there.
func (c checker) written(at source.Span, v *source.Value) (found bool) {
	if wasFound, isSeen := c.seen[v]; isSeen && v != nil {
		return wasFound
	}
	c.seen[v] = false
	text, offsets := unescape(c.Slice(at))
	runs := find(text)
	for i, run := range runs {
		runs[i] = source.Span{Start: at.Start + offsets[run.Start], End: at.Start + offsets[run.End]}
	}
	if found = runs != nil; found {
		c.report(text, runs)
	}
	for _, name := range c.Code.In(at).Names {
		if constant := name.Value; find(constant.Text()) != nil && c.written(constant.Span, constant) {
			found = true
		}
	}
	c.seen[v] = found
	return found
}

// unknown reports the strings and constants in code that gives a value.
func (c checker) unknown(v *source.Value) {
	code := c.Code.In(v.Span)
	for _, literal := range code.Strings {
		if find(literal.Text) != nil {
			c.written(literal.Span, nil)
		}
	}
	for _, name := range code.Names {
		for part := range name.Value.All() {
			if find(part.Str) != nil {
				c.written(part.Span, part)
			}
		}
	}
}

// code reports what is written out in the other strings, which a handler may return. It may as well be
// what the handler removes, so an escape is accepted, and there is no fix.
func (c checker) code() {
	for _, literal := range c.Code.Strings {
		if find(literal.Text) == nil {
			continue
		}
		raw := c.Slice(literal.Span)
		if runs := find(raw); runs != nil && !c.reported[literal.Span.Start+runs[0].Start] {
			at := source.Span{Start: literal.Span.Start + runs[0].Start, End: literal.Span.Start + runs[0].End}
			c.Reportf(hiddenText, at, "this string has %s; if the code needs that, write it as an escape", describe(raw))
		}
	}
}

// namedFile reports the content of a module that lies where it is not checked as a file of its own.
func (c checker) namedFile(name *source.Value) {
	if c.History || !strings.HasSuffix(name.Text(), ".mjs") {
		return
	}
	if path, exists := inventory.FileAt(c.Resolver, filepath.Dir(c.Path), name.Str); exists {
		kind, file := inventory.Module(c.Resolver, path)
		if content := file.Exports.Get("content").Text(); kind == catalog.Script && find(content) != nil {
			c.Reportf(hiddenText, name.Span, "the content of %s has %s", name, describe(content))
		}
	}
}

// report makes one finding of the runs of a text, whose fix removes them all.
func (c checker) report(text string, runs []source.Span) {
	runs = slices.DeleteFunc(runs, func(run source.Span) bool { return c.reported[run.Start] })
	if len(runs) == 0 {
		return
	}
	fix := analysis.SuggestedFix{Message: "remove the hidden characters"}
	for _, run := range runs {
		c.reported[run.Start] = true
		edit := analysis.TextEdit{Pos: c.Pos(run.Start), End: c.Pos(run.End)}
		if c.Exports != nil && strings.HasSuffix(c.Text[:run.Start], "$") && strings.HasPrefix(c.Text[run.End:], "{") {
			edit.NewText = []byte(`\`) // or the two would start code in a template
		}
		fix.TextEdits = append(fix.TextEdits, edit)
	}
	c.Fixf(hiddenText, runs[0], []analysis.SuggestedFix{fix}, "this text has %s", describe(text))
}

// Package placeholder finds the text that `flowvet new` leaves for an author to replace.
package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports SEL903.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "placeholder", Doc: "finds what is left of a scaffold", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{leftOver},
	Kinds:    []catalog.Kind{catalog.Definition, catalog.About, catalog.Skill, catalog.Schema},
}

var leftOver = &rules.Rule{
	Code: "SEL903", Name: "scaffold-text", Severity: rules.Warning, Spec: spec.Grading + "05-phases-selection.md",
	Summary: "A schema, or a selection's definition, About or skill, still has text that `flowvet new` put there as a placeholder.",
	Help:    "Replace it with your own text.",
	Why:     "An agent would read it as the author's own words, and an evaluator gives it the lowest score. Text in a comment, or in a snapshot, is not reported.",
	Bad:     sample.About.Edit("Times are in UTC, and heights in metres.", "«State the naming, casing, units and ordering that every member must follow.»"),
	Good:    sample.About.Show("Times are in UTC, and heights in metres."),
}

// sentences are those of cmd/internal/grade/workbench/scaffold. One that is reworded there stays here, as users' files have it.
var sentences = []string{
	"Say what this selection covers.",
	"(name the request that should lead an agent here)",
	"Say in one paragraph what it covers, and where it stops.",
	"Name the shared lists that every member must use in place of a provider's own names, or say that there are none.",
	"State the naming, casing, units and ordering that every member must follow.",
	"List the providers' own conventions that no member may pass on.",
	"Describe the tasks that the group serves, one a paragraph.",
	"Say who that is, and what they need from the group.",
	"Say whom this skill is for:",
	"Name each L2 skill of this selection, and say when to follow it.",
	"Say what the members cannot answer.",
	"Say which tools serve this topic, and when to call each.",
	"Number the steps, each with its tool, its arguments, and what to keep from its answer.",
	schemaHost,
	schemaLead + " what the API offers, in one sentence.",
	schemaLead + " what the tool returns, and when an agent should call it.",
	schemaLead + " what the field holds, and its unit.",
	schemaLead + " the words that an agent would search for.",
}

// A schema with neither of these is not searched, which keeps the rule cheap on a large catalog.
const schemaHost, schemaLead = "replace-me.example", "Replace this with"

// A search is many times faster for a text whose first character is rare.
var rarePartOfHost = strings.TrimPrefix(schemaHost, "replace")

// pattern takes a sentence however it is wrapped. It matches a Markdown comment too, so as to pass over it.
var pattern = sync.OnceValue(func() *regexp.Regexp {
	alternatives := []string{`<!--(?s:.*?)(?:-->|$)`}
	for _, sentence := range sentences {
		alternatives = append(alternatives, strings.ReplaceAll(regexp.QuoteMeta(sentence), " ", `\s+`))
	}
	return regexp.MustCompile(strings.Join(alternatives, "|"))
})

func run(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	isScaffoldedSchema := file.Kind == catalog.Schema && (strings.Contains(file.Text, rarePartOfHost) || strings.Contains(file.Text, schemaLead))
	if file.Selection == "" && !isScaffoldedSchema || file.History {
		return nil, nil
	}
	search := func(text string, span func(start, end int) source.Span) {
		for _, match := range pattern().FindAllStringIndex(text, -1) {
			if found := text[match[0]:match[1]]; !strings.HasPrefix(found, "<!--") {
				leftOver.Reportf(pass, span(match[0], match[1]), "%s is a placeholder of flowvet new; expected your own text", source.Quote(strings.Join(strings.Fields(found), " ")))
			}
		}
	}
	if file.Kind == catalog.About {
		search(file.Text, func(start, end int) source.Span { return source.Span{Start: start, End: end} })
		return nil, nil
	}
	values := []*source.Value{file.Document.Get("description"), file.Document.Get("whenToUse"), file.Exports.Get("skill", "content"), file.Exports.Get("skill", "whenToUse")}
	if isScaffoldedSchema {
		values = slices.Collect(file.Exports.Get("main").All())
	}
	for _, v := range values {
		search(v.Text(), func(start, end int) source.Span { return file.Within(v, start, end) })
	}
	return nil, nil
}

// Package about checks that a selection's About has its seven sections.
package about

import (
	"golang.org/x/tools/go/analysis"

	"github.com/flowvet/flowvet/checks/internal/sample"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/internal/spec"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Check reports ABT002 and ABT003. That there is an About at all is checked on the definition.
var Check = &rules.Check{
	Analyzer: &analysis.Analyzer{Name: "about", Doc: "checks an About's sections", Requires: []*analysis.Analyzer{rules.Input}, Run: run},
	Rules:    []*rules.Rule{missingSection, mergeConflict},
	Kinds:    []catalog.Kind{catalog.About},
}

var missingSection = &rules.Rule{
	Code: "ABT002", Name: "missing-about-section", Severity: rules.Error, Spec: spec.Grading + "10-domain-knowledge.md",
	Summary: "One of an About's seven sections is missing or empty.",
	Help:    "Give the About each of: Identity, Shared Lists, Conventions, Forbidden Conventions, Use Cases, Personas Reference and Lens, Aging Rule.",
	Why: "With a section missing, domain conformance is not scored and the grade is capped at B. A heading counts at any level, in any case " +
		"and with any numbering, but not inside code or as the document's title. A section that holds only comments is empty.",
	Bad:  sample.About.Edit("## Aging Rule\nReview after 90 days.", "## «Aging Rule»\n<!-- to be decided -->"),
	Good: sample.About.Show("## Aging Rule\nReview after 90 days."),
}

var mergeConflict = &rules.Rule{
	Code: "ABT003", Name: "merge-conflict-in-about", Severity: rules.Error, Spec: spec.Grading + "10-domain-knowledge.md",
	Summary: "An About has the markers of an unresolved merge conflict.",
	Help:    "Keep the text that you want, and delete the markers.",
	Why:     "Agents and evaluators would read both versions. Markdown takes the middle marker for a heading's underline, so the sections are checked only once the conflict is resolved.",
	Bad:     sample.About.Edit("Review after 90 days.", "«<<<<<<< HEAD»\nReview after 90 days.\n=======\nReview after 30 days.\n>>>>>>> sooner"),
	Good:    sample.About.Show("Review after 90 days."),
}

func run(pass *analysis.Pass) (any, error) {
	file := rules.FileOf(pass)
	if file.Selection == "" {
		return nil, nil
	}
	if conflicts := selection.Conflicts(file.File); conflicts != nil {
		for _, conflict := range conflicts {
			mergeConflict.Reportf(pass, conflict, "a merge conflict starts here; expected one version of the text, without the markers")
		}
		return nil, nil
	}
	var top source.Span
	if len(file.Headings) > 0 {
		top = file.Headings[0].Span
	}
	for _, section := range selection.Sections(file.File) {
		if section.Heading == nil {
			missingSection.Reportf(pass, top, "the About has no section %q; expected a heading with that title", section.Title)
		} else if section.Heading.Empty {
			missingSection.Reportf(pass, section.Heading.Span, "the section %s is empty; expected some text under it", source.Quote(section.Heading.Text))
		}
	}
	return nil, nil
}

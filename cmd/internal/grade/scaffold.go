package grade

import (
	"fmt"
	"maps"
	"slices"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// scaffoldText is the rule that finds the placeholders of `flowvet new`.
const scaffoldText = "SEL903"

// scaffoldWarner speaks up before an evaluator is asked about text that nobody has written yet.
type scaffoldWarner struct {
	files  *catalog.Resolver
	checks []*rules.Check
	warn   func(message string)
}

// warnOfFiles warns once of the files of a schema or a selection.
func (w scaffoldWarner) warnOfFiles(name string, paths ...string) {
	gate := lint.Gate{Resolver: w.files, Checks: w.checks, Wanted: func(rule *rules.Rule) bool { return rule.Code == scaffoldText }}
	placeholders := 0
	for _, path := range paths {
		findings, _ := gate.Configured(path) // a bad config is reported where it decides something
		placeholders += len(findings)
	}
	if placeholders > 0 {
		w.warn(fmt.Sprintf("%s still has %s from flowvet new, which the evaluator will take for your text; flowvet check --select %s shows where",
			name, report.Count(placeholders, "placeholder"), scaffoldText))
	}
}

// warnOfSelection reads the selection's files in a catalog, as the rule passes over snapshots.
func (w scaffoldWarner) warnOfSelection(root, id string) {
	s, err := island.View{Resolver: w.files}.Draft(root, id)
	if err != nil {
		return // the catalog does not have it
	}
	w.warnOfFiles(id, slices.Collect(maps.Values(pathsOf(s)))...)
}

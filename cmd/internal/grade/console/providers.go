package console

import (
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
)

func (c *Grade) finishProviders(o *grade.Outcome) {
	if !c.DryRun {
		Line(c.Out, "")
	}
	Line(c.Out, "%s", schemasHeadline(o))
	var rows, notes [][]string
	for _, s := range o.Schemas {
		rows = append(rows, []string{s.ID, StateOf(s.Node), schemaNote(s)})
		for _, note := range s.Notes {
			notes = append(notes, []string{s.ID, note})
		}
	}
	Table(c.Out, defused(rows))
	const mostInFull = 10
	Section(c.Out, "Namespaces", defused(namespaceRows(o.Namespaces, c.All || len(o.Namespaces) <= mostInFull)))
	c.showRemarks(o, defused(notes))
	Line(c.Out, "")
	c.showKeptAndOpen(o, "test and ask")
	c.showCost(o)
	switch {
	case o.MembersOf == nil:
	case !o.SelectionMustWait():
		Line(c.Out, "")
	case c.DryRun:
		c.showSelectionCost(o.MembersOf)
	}
}

// showRemarks cuts each long list of a run over several namespaces, and starts with the schemas that are not stable.
func (c *Grade) showRemarks(o *grade.Outcome, notes [][]string) {
	const shown = 10
	stable, namespaces := map[string]bool{}, map[string]bool{}
	for _, s := range o.Schemas {
		stable[s.Path] = s.Status == grading.Stable
		namespaces[s.Unit().Namespace] = true
	}
	first, later := map[string][][]string{}, map[string][][]string{}
	for _, r := range o.Remarks() {
		if stable[r.Path] {
			later[r.Code] = append(later[r.Code], []string{r.Message})
		} else {
			first[r.Code] = append(first[r.Code], []string{r.Message})
		}
	}
	section := func(title string, rows [][]string) {
		if !c.All && len(namespaces) > 1 && len(rows) > shown {
			Section(c.Out, title, rows[:shown])
			Line(c.Out, "  and %d more; a --dry-run with --all, or of one namespace, lists them", len(rows)-shown)
			return
		}
		Section(c.Out, title, rows)
	}
	rowsOf := func(code string) [][]string { return slices.Concat(first[code], later[code]) }
	section("Notes", notes)
	section("Cap", rowsOf(grade.Capped))
	section("Not scored", rowsOf(grade.Unscored))
	if !c.Brief {
		section("Low scores", rowsOf(grade.LowScore))
		section("Hints", rowsOf(grade.Hint))
	}
}

// showCost says what the run has cost, or would.
func (c *Grade) showCost(o *grade.Outcome) {
	counted := evaluator.Stored
	if c.DryRun {
		counted = evaluator.Due
	}
	var calls, requests, size, entries int
	for _, step := range o.In(counted) {
		entries += len(step.Entries)
		calls += step.Calls
		if step.Work == nil {
			requests++
			size += len(step.Request.Prompt)
		}
	}
	if !c.DryRun {
		Line(c.Out, "Made %s and had %s answered. Stored %s in %s.", report.Count(calls, "call"), report.Count(requests, "request"), report.Count(entries, "new grading"), c.Shown(c.Island))
		return
	}
	condition := "If every gate opens"
	if calls > 0 && !c.Calls {
		condition = "With --live, and if every gate opens"
	}
	Line(c.Out, "A dry run, so nothing was run or written. %s, it would make %s and %s, with %s of prompts before the responses are added.",
		condition, report.Count(calls, "call"), report.Count(requests, "request"), kilobytes(size))
}

// showSelectionCost says, in a dry run, what a selection would ask once its members are stable.
func (c *Grade) showSelectionCost(s *island.Selection) {
	requests := 0
	for _, part := range s.Parts() {
		if part.Path != "" && !part.GradedFor(s.Rollup.Summary.Namespaces) {
			requests++
		}
	}
	if grading.Threshold(s.Rollup.Summary.Namespaces) == grading.NotGradable {
		Line(c.Out, "The selection itself would get no grade: that needs %d namespaces.", grading.SoftThreshold)
		return
	}
	Line(c.Out, "Once its members are stable, the selection would make %s more.", report.Count(requests, "request"))
}

package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// Providers is what a person, or an agent's transcript, sees of the grading of schemas and namespaces.
type Providers struct {
	Grade
	Terminal         bool // Live is one, so a single line is redrawn
	Calls            bool // the flags allow live tests
	Files            bool // the evaluator is an exchange of files, which takes no time
	SelectionFollows bool
	All              bool // no list is cut, however many namespaces there are

	drawn bool
}

// Warn implements [grade.ProviderObserver].
func (c *Providers) Warn(message string) {
	c.ClearStatus()
	c.Grade.Warn(message)
}

// Starting implements [grade.ProviderObserver].
func (c *Providers) Starting(step *grade.ProviderStep, progress evaluator.Progress) {
	_, subject, _ := strings.Cut(step.Name, "/")
	doing := "Asking about " + step.Name
	if step.Kind == grade.LiveTests {
		doing = "Making " + report.Count(step.Calls, "call") + " for " + subject
	} else if step.Work != nil || c.Files {
		return
	}
	if !c.Terminal {
		Line(c.Live, "%s ...", doing)
		return
	}
	const width = 78 // a line that wraps cannot be redrawn
	c.ClearStatus()
	fmt.Fprintf(c.Live, "%.*s", width, report.Safe(fmt.Sprintf("[%d/%d] %s ...", progress.Answered, progress.Total, doing)))
	c.drawn = true
}

// ClearStatus removes the line that says what is being done just now.
func (c *Providers) ClearStatus() {
	if c.drawn {
		fmt.Fprint(c.Live, "\r\x1b[K")
		c.drawn = false
	}
}

// Settled implements [grade.ProviderObserver].
func (c *Providers) Settled(step *grade.ProviderStep, progress evaluator.Progress) {
	if step.State != evaluator.Failed && len(step.Stored) == 0 {
		return
	}
	c.ClearStatus()
	if step.State == evaluator.Failed {
		Line(c.Out, "%s area=%s schema-valid=✗ status=%s written=✗", evaluator.Marker, step.Name, grading.Pending)
		return
	}
	for _, entry := range step.Stored {
		Line(c.Out, "%s area=%s schema-valid=✓ status=%s written=✓", evaluator.Marker, entry.Name, entry.Status)
	}
	progressLine(c.Out, progress)
}

// Conclude writes the last progress lines and the summary. root is the island's path, as it is to be shown.
func (c *Providers) Conclude(o *grade.ProviderOutcome, root string) {
	if !c.DryRun {
		progressLine(c.Out, o.Tasks().Progress())
		if o.Done() && !c.SelectionFollows {
			Line(c.Out, "%s DONE", evaluator.Marker)
		}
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
	c.account(o, root)
}

// showRemarks cuts each long list of a run over several namespaces, and starts with the schemas that are not stable.
func (c *Providers) showRemarks(o *grade.ProviderOutcome, notes [][]string) {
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

// account says what the run has cost, or would.
func (c *Providers) account(o *grade.ProviderOutcome, root string) {
	counted := evaluator.Stored
	if c.DryRun {
		counted = evaluator.Due
	}
	var calls, requests, size, entries, kept int
	var open []string
	for _, step := range o.Steps {
		entries += len(step.Stored)
		switch {
		case step.State == evaluator.Emitted:
			open = append(open, step.File)
		case step.State == evaluator.Current && step.Kind == grade.Grading:
			kept++
		case step.State != counted:
		case step.Work != nil:
			calls += step.Calls
		default:
			requests++
			size += len(step.Request.Prompt)
		}
	}
	if kept > 0 && !c.Consumes {
		Line(c.Out, "Kept %s from earlier runs. To test and ask again, such as with another evaluator, add --force.", report.Count(kept, "grade"))
	}
	if !c.DryRun {
		c.showOpen(open)
		Line(c.Out, "Made %s and had %s answered. Stored %s in %s.", report.Count(calls, "call"), report.Count(requests, "request"), report.Count(entries, "new grading"), root)
		return
	}
	condition := "If every gate opens"
	if calls > 0 && !c.Calls {
		condition = "With --live, and if every gate opens"
	}
	Line(c.Out, "A dry run, so nothing was run or written. %s, it would make %s and %s, with %s of prompts before the responses are added.",
		condition, report.Count(calls, "call"), report.Count(requests, "request"), kilobytes(size))
}

// Foresee says, in a dry run, what a selection would ask once its members are stable.
func (c Grade) Foresee(s *island.Selection) {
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

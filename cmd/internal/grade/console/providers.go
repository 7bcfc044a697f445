package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	shown := c.toShow(o)
	for _, s := range shown.Schemas {
		rows = append(rows, []string{s.ID, StateOf(s.Node), schemaNote(s)})
		for _, note := range s.Notes {
			notes = append(notes, []string{s.ID, note})
		}
	}
	Table(c.Out, defused(rows))
	const mostInFull = 10
	Section(c.Out, "Namespaces", defused(namespaceRows(shown.Namespaces, c.All || len(shown.Namespaces) <= mostInFull)))
	c.showRemarks(shown, defused(notes))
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
			size += step.PromptSize
		}
	}
	if !c.DryRun {
		Line(c.Out, "Made %s and had %s answered. Stored %s in %s.%s", report.Count(calls, "call"), report.Count(requests, "request"), report.Count(entries, "new grading"), c.Shown(c.Island),
			TokensUsed(c.Evaluator))
		return
	}
	condition := "If nothing stops a schema"
	if calls > 0 && !c.Calls {
		condition = "With --live, and if nothing stops a schema"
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
	Line(c.Out, "Once its members are stable, the selection would make at most %s more.", report.Count(requests, "request"))
}

func defused(rows [][]string) [][]string {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = evaluator.DefuseMarker(cell)
		}
	}
	return rows
}

func schemasHeadline(o *grade.Outcome) string {
	counts := map[string]int{}
	for _, s := range o.Schemas {
		if s.Status == grading.Blocked {
			counts[s.Reason]++
		} else {
			counts[string(s.Status)]++
		}
	}
	line := fmt.Sprintf("%d of %s stable", counts[string(grading.Stable)], report.Count(len(o.Schemas), "schema"))
	for _, status := range []grading.Status{grading.Graded, grading.Pending, grading.Rejected} {
		if n := counts[string(status)]; n > 0 {
			line += fmt.Sprintf(", %d %s", n, status)
		}
	}
	for _, reason := range []string{grading.ReasonValidationFailed, grading.ReasonTooFewTests, grading.ReasonAPIDown} {
		if n := counts[reason]; n > 0 {
			line += fmt.Sprintf(", %d blocked as %s", n, reason)
		}
	}
	return fmt.Sprintf("%s (a provider's highest grade is %s)", line, grading.Autonomous.MaxGrade())
}

func schemaNote(s *grade.Schema) string {
	switch {
	case s.Stop.Stopped():
		return s.Stop.Detail
	case s.Steps() == nil:
		return "graded by another tool"
	}
	for _, step := range s.Steps() {
		if !step.Answered() {
			return stepNote(step)
		}
	}
	if step := s.Steps()[2]; step.Entry() != nil {
		return entryNote(step.Entry(), step)
	}
	return "unchanged"
}

func stepNote(step *grade.Step) string {
	what := string(step.Kind)
	switch step.State {
	case evaluator.Due:
		return "would start with its " + what
	case evaluator.Emitted:
		return "the request for its " + what + " is open"
	case evaluator.Failed:
		if step.NeedsEvaluator() {
			return "its " + what + " needs an evaluator"
		}
		return "its " + what + " failed, so its result was not stored"
	case evaluator.NotTried:
		return "its " + what + " was not tried"
	}
	return "its " + what + " waits for the steps before it"
}

func namespaceRows(namespaces []*grade.Namespace, withParts bool) [][]string {
	var rows [][]string
	for _, n := range namespaces {
		notes := n.Notes
		if len(notes) == 0 && !n.Step.Answered() {
			notes = []string{stepNote(n.Step)}
			if n.Step.State == evaluator.Waiting {
				notes = []string{"its Areas wait for its schemas"}
			}
		}
		rows = append(rows, []string{n.Name, namespaceState(n), strings.Join(notes, "; ")})
		if withParts {
			rows = append(rows, partRows(n)...)
		}
	}
	return rows
}

func partRows(n *grade.Namespace) [][]string {
	var rows [][]string
	for _, part := range n.Parts() {
		name := "  " + strings.TrimSpace(string(part.Area)+" "+part.SkillID)
		if entry := part.Stored.Entry; part.Status.HasGrade() && entry.Record != nil {
			rows = append(rows, []string{name, StateOf(part.Node), entryNote(entry, n.Step)})
		} else if n.Step.Answered() || part.Status == grading.Blocked && part.SkillID != "" {
			state, reason := stateAndReason(part.Area, part.Node)
			rows = append(rows, []string{name, state, reason})
		}
	}
	return rows
}

func namespaceState(n *grade.Namespace) string {
	if n.State() == grading.RollupPending {
		return "no grade yet"
	}
	return fmt.Sprintf("%s, grade %s", n.State(), n.Grade())
}

// stateAndReason describes the node of an Area. The specification calls an About that a namespace lacks blocked,
// though that stops nothing.
func stateAndReason(area grading.Area, node grading.Node) (state, reason string) {
	if area == grading.AboutNamespace && node.Reason == grading.ReasonNoAbout {
		return "missing", cmp.Or(node.Detail, "no schema declares an About")
	}
	return StateOf(node), node.Why()
}

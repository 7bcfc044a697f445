package console

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/provider"
	"github.com/flowvet/flowvet/internal/grading/remark"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// Providers is what a person, or an agent's transcript, sees of the grading of schemas and namespaces.
type Providers struct {
	Grade
	Terminal         bool // Live is one, so a single line is redrawn
	Calls            bool // the flags allow live tests
	Files            bool // the evaluator is an exchange of files, which takes no time
	SelectionFollows bool

	drawn bool
}

// Warn implements [provider.Observer].
func (c *Providers) Warn(message string) {
	c.ClearStatus()
	c.Grade.Warn(message)
}

// Starting implements [provider.Observer].
func (c *Providers) Starting(step *provider.Step, progress evaluator.Progress) {
	_, subject, _ := strings.Cut(step.Name, "/")
	doing := "Asking about " + step.Name
	if step.Kind == provider.LiveTests {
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

// Settled implements [provider.Observer].
func (c *Providers) Settled(step *provider.Step, progress evaluator.Progress) {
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
func (c *Providers) Conclude(o *provider.Outcome, root string) {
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
	Section(c.Out, "Namespaces", defused(namespaceRows(o.Namespaces)))
	Section(c.Out, "Notes", defused(notes))
	byCode := map[string][][]string{}
	for _, r := range o.Remarks() {
		byCode[r.Code] = append(byCode[r.Code], []string{r.Message})
	}
	Section(c.Out, "Cap", byCode[remark.Capped])
	Section(c.Out, "Not scored", byCode[remark.Unscored])
	if !c.Brief {
		Section(c.Out, "Low scores", byCode[remark.LowScore])
		Section(c.Out, "Hints", byCode[remark.Hint])
	}
	Line(c.Out, "")
	c.account(o, root)
}

func defused(rows [][]string) [][]string {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = evaluator.DefuseMarker(cell)
		}
	}
	return rows
}

func schemasHeadline(o *provider.Outcome) string {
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

func schemaNote(s *provider.Schema) string {
	switch {
	case s.Stop != "":
		return s.Stop
	case s.Steps() == nil:
		return "graded by another tool"
	}
	for _, step := range s.Steps() {
		if !step.Answered() {
			return stepNote(step)
		}
	}
	if len(s.Entries) == 0 {
		return "unchanged"
	}
	return entryNote(s.Entries[len(s.Entries)-1].Entry, s.Steps()[2])
}

func entryNote(entry *grading.Entry, step *provider.Step) string {
	age := "unchanged"
	for _, stored := range step.Stored {
		if stored.Area == entry.Area && stored.SkillID == entry.SkillID {
			age = "new"
		}
	}
	if age == "new" && step.Work != nil {
		age = "same answers"
	}
	return fmt.Sprintf("%.2f, %s, iteration %d of %d, by %s", entry.NormalizedScore, age, entry.Record.Iteration, grading.MaxIteration, entry.GraderName())
}

func stepNote(step *provider.Step) string {
	what := map[provider.Kind]string{provider.Eligibility: "eligibility review", provider.LiveTests: "test run", provider.Grading: "grading"}[step.Kind]
	switch step.State {
	case evaluator.Due:
		return "would start with its " + what
	case evaluator.Emitted:
		return "the request for its " + what + " is open"
	case evaluator.Failed:
		return "its " + what + " failed, and nothing of that was stored"
	case evaluator.NotTried:
		return "its " + what + " was not tried"
	}
	return "its " + what + " waits for the steps before it"
}

func namespaceRows(namespaces []*provider.Namespace) [][]string {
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
		for _, part := range n.Parts() {
			if entry := part.Stored.Entry; part.Status.HasGrade() && entry.Record != nil {
				rows = append(rows, []string{"  " + strings.TrimSpace(string(part.Area)+" "+part.SkillID), StateOf(part.Node), entryNote(entry, n.Step)})
			} else if n.Step.Answered() || part.Status == grading.Blocked && part.SkillID != "" {
				rows = append(rows, []string{"  " + strings.TrimSpace(string(part.Area)+" "+part.SkillID), StateOf(part.Node), part.Why()})
			}
		}
	}
	return rows
}

// namespaceState does not call a namespace blocked that only lacks an About, as that stops nothing.
func namespaceState(n *provider.Namespace) string {
	if blockers := n.Blockers(); n.Status() == grading.RollupBlocked && len(blockers) == 1 && blockers[0].Reason == grading.ReasonNoAbout {
		return "no grade yet"
	}
	return fmt.Sprintf("%s, grade %s", n.Status(), n.Grade())
}

// account says what the run has cost, or would.
func (c *Providers) account(o *provider.Outcome, root string) {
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
		case step.State == evaluator.Current && step.Kind == provider.Grading:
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

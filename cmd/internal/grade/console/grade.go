package console

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// Grade is the [grade.Observer] that shows a grading to a person, or in an agent's transcript.
type Grade struct {
	Out      io.Writer
	Live     io.Writer // for what is being done just now
	Terminal bool      // Live is one, so a single line is redrawn
	Warning  func(message string)
	Island   string
	Shown    func(path string) string // gives a path as the user would type it

	Evaluator evaluator.Evaluator // for the tokens that it has used

	DryRun   bool
	Calls    bool // the flags allow live tests
	Files    bool // the evaluator is an exchange of files, which takes no time
	Consumes bool // the run goes on from an --emit
	Brief    bool // a report of findings has the low scores and the hints
	All      bool // no list is cut, however many namespaces there are

	drawn    bool
	glossary Glossary
}

// Warn implements [grade.Observer].
func (c *Grade) Warn(message string) {
	c.ClearStatus()
	c.Warning(evaluator.DefuseMarker(message))
}

// Starting implements [grade.Observer].
func (c *Grade) Starting(step *grade.Step, progress evaluator.Progress) {
	_, subject, _ := strings.Cut(step.Name, "/")
	doing := "Asking about " + step.Name
	if step.Kind == grade.Rewrite {
		doing = "Asking for a new text of " + subject
	}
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
func (c *Grade) ClearStatus() {
	if c.drawn {
		fmt.Fprint(c.Live, "\r\x1b[K")
		c.drawn = false
	}
}

// Settled implements [grade.Observer].
func (c *Grade) Settled(step *grade.Step, progress evaluator.Progress) {
	if step.State == evaluator.Failed && !step.NeedsEvaluator() {
		c.ClearStatus()
		Line(c.Out, "%s area=%s schema-valid=✗ status=%s written=✗", evaluator.Marker, step.Name, cmp.Or(step.Status, grading.Pending))
	} else if len(step.Entries) > 0 {
		c.ClearStatus()
		for _, entry := range step.Entries {
			Line(c.Out, "%s area=%s schema-valid=✓ status=%s written=✓", evaluator.Marker, entry.Name, entry.Status)
		}
		progressLine(c.Out, progress)
	}
}

func progressLine(out io.Writer, progress evaluator.Progress) {
	Line(out, "%s PROGRESS %d/%d", evaluator.Marker, progress.Answered, progress.Total)
}

// Finished implements [grade.Observer]. It writes the last progress lines and the summary.
func (c *Grade) Finished(o *grade.Outcome) {
	c.ClearStatus()
	if o.Improvement != nil && len(o.Improvement.Turns) > 0 {
		c.pauseImprovement(o)
		return
	}
	if !c.DryRun && !o.Stop.Stopped() {
		if o.Selection == nil || len(o.In(evaluator.Stored)) == 0 { // else the last step has just said it
			progressLine(c.Out, o.Tasks().Progress())
		}
		if o.Done() {
			Line(c.Out, "%s DONE", evaluator.Marker)
		}
	}
	c.finish(o)
	if o.Unimported != "" {
		Line(c.Out, "This is of the island's snapshots, and the catalog has been edited since. To grade the edits, run flowvet grade %s with the same flags.",
			workbench.ShellWords(filepath.ToSlash(c.Shown(o.Unimported))))
	}
}

// finish writes the summary, and explains its terms unless the selection's summary is still to come.
func (c *Grade) finish(o *grade.Outcome) {
	c.glossary.Out, c.Out = c.Out, &c.glossary
	switch {
	case o.Selection == nil:
		c.finishProviders(o)
	case o.Improvement != nil && o.Improvement.Ended:
		c.finishImprovement(o)
	default:
		c.finishSelection(o)
	}
	c.Out = c.glossary.Out
	if o.Selection != nil || o.MembersOf == nil || o.SelectionMustWait() {
		c.glossary.Explain()
	}
}

// toShow leaves out, in a --consume, what the commands before it have shown.
func (c *Grade) toShow(o *grade.Outcome) *grade.Outcome {
	if c.Consumes && !c.All {
		return o.News()
	}
	return o
}

// showKeptAndOpen counts the grades of earlier runs, and lists the requests that wait for an answer.
func (c *Grade) showKeptAndOpen(o *grade.Outcome, redo string) {
	kept := slices.DeleteFunc(o.In(evaluator.Current), func(step *grade.Step) bool { return step.Kind != grade.Grading })
	if len(kept) > 0 && !c.Consumes {
		Line(c.Out, "Kept %s from earlier runs. To %s again, such as with another evaluator, add --force.", report.Count(len(kept), "grade"), redo)
	}
	open := o.In(evaluator.Emitted)
	if len(open) == 0 {
		return
	}
	Line(c.Out, "Open requests. Answer each in its .answer.json, then run this with --consume %s:", workbench.ShellWords(filepath.ToSlash(filepath.Dir(open[0].File))))
	for _, step := range open {
		Line(c.Out, "  %s", filepath.ToSlash(step.File))
	}
	Line(c.Out, "")
}

// entryNote gives an entry's score, and says whether the step has just stored it.
func entryNote(entry *grading.Entry, step *grade.Step) string {
	age := "unchanged"
	if step.State == evaluator.Stored && slices.ContainsFunc(step.Entries, func(e grade.NamedEntry) bool { return e.Area == entry.Area && e.SkillID == entry.SkillID }) {
		age = "new"
		if step.Work != nil || step.CarriesOver(entry.Area, entry.SkillID) {
			age = "same answers"
		}
	}
	note := fmt.Sprintf("%s, %s, iteration %d of %d", grading.FormatMean(entry.NormalizedScore), age, entry.Record.Iteration, grading.MaxIteration)
	if name := entry.GraderName(); name != "" {
		note += ", by " + name
	}
	return note
}

func kilobytes(size int) string { return fmt.Sprintf("%d KB", (size+999)/1000) }

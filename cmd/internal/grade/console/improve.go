package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// pauseImprovement is the summary of a --consume that ends in the middle of a round.
func (c *Grade) pauseImprovement(o *grade.Outcome) {
	var names []string
	for _, turn := range o.Improvement.Turns {
		names = append(names, turn.Name)
	}
	Line(c.Out, "")
	Line(c.Out, "%s", evaluator.DefuseMarker(fmt.Sprintf("%s: improving, in round %d. Still to do: %s.", o.Selection.ID, o.Improvement.Round, strings.Join(names, ", "))))
	c.showKeptAndOpen(&grade.Outcome{Steps: o.In(evaluator.Emitted)}, "ask")
	if c.DryRun {
		Line(c.Out, "A dry run, so no answer was read and nothing was written.")
	}
}

// finishImprovement is the summary once the loop has ended. It is of the whole loop, also in a --consume.
func (c *Grade) finishImprovement(o *grade.Outcome) {
	whole := *c
	whole.Consumes = false
	hints := whole.summarize(o)
	Line(c.Out, "")
	c.showStored(o)

	edited := 0
	for _, part := range o.Improvement.Parts {
		if part.Kept > 0 {
			edited++
			name := filepath.ToSlash(c.Shown(part.Path))
			diff := udiff.Unified("a/"+name, "b/"+name, part.Original, part.Written)
			fmt.Fprint(c.Out, "\n"+evaluator.DefuseMarker(report.SafeLines(diff)))
		}
	}
	Section(c.Out, "Before and after", scoreRows(o))
	Section(c.Out, "Hints that need a person", hints)
	Line(c.Out, "")
	if edited == 0 {
		Line(c.Out, "No file was changed.")
	} else {
		Line(c.Out, "Rewrote %s. An evaluator wrote and judged the new text, so read the diff before you commit it.", report.Count(edited, "file"))
	}
}

func scoreRows(o *grade.Outcome) (rows [][]string) {
	const none = "no grade"
	for _, step := range o.Steps {
		part := o.Improvement.Part(step.Name)
		if part == nil {
			continue
		}
		after := none
		if entry := step.Entry(); entry != nil {
			after = grade.MarkOf(entry).String()
		}
		note := cmp.Or(part.Stop, part.Rest)
		if part.Kept > 0 {
			note = strings.TrimSuffix("kept "+report.Count(part.Kept, "new text")+"; then "+note, "; then ")
		}
		rows = append(rows, []string{step.Name, part.Before.String(), "->", after, evaluator.DefuseMarker(note)})
	}
	after := none
	if o.Done() {
		after = string(o.Selection.Rollup.Grade)
	}
	return append(rows, []string{"the selection", string(o.Improvement.GradeBefore), "->", after})
}

func (c *Grade) previewImprovement(improvement *grade.Improvement, gradesFirst bool) {
	for _, p := range improvement.Previews {
		Line(c.Out, "--improve would ask for a new text of %s, with %s, in a prompt of %s.", p.Name, report.Count(p.Hints, "hint"), kilobytes(p.PromptSize))
	}
	if gradesFirst {
		Line(c.Out, "--improve would ask for a new text of each part that those requests leave with hints.")
	}
	if !gradesFirst && len(improvement.Previews) == 0 {
		Line(c.Out, "--improve would ask nothing, as no text has hints and can still gain.")
		return
	}
	Line(c.Out, "Each new text takes one more request to judge, and what depends on one that is kept is graded again.")
}

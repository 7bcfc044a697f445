package console

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// ReviewProgress is the [evaluator.Observer] of a review.
type ReviewProgress struct {
	Live    io.Writer
	Warning func(message string)
}

// Warn implements [evaluator.Observer].
func (c ReviewProgress) Warn(message string) { c.Warning(evaluator.DefuseMarker(message)) }

// Asking implements [evaluator.Observer].
func (ReviewProgress) Asking(*evaluator.Task) {}

// Settled implements [evaluator.Observer].
func (c ReviewProgress) Settled(_ *evaluator.Task, progress evaluator.Progress) {
	progressLine(c.Live, progress)
}

// ReviewPlan lists the requests of a dry run.
func ReviewPlan(out io.Writer, tasks evaluator.Tasks) {
	due, size := tasks.In(evaluator.Due), 0
	for _, task := range due {
		size += task.PromptSize
		Line(out, "would ask %s about %s", report.Count(len(task.Request.Questions), "question"), task.Name)
	}
	Line(out, "%s with %s of prompts; %d cached.", report.Count(len(due), "request"), kilobytes(size), len(tasks)-len(due))
}

// ReviewRequests lists the files that --emit wrote to dir on out, and says on notes how to go on.
func ReviewRequests(out, notes io.Writer, tasks evaluator.Tasks, dir string) {
	open := tasks.In(evaluator.Emitted)
	for _, task := range open {
		Line(out, "%s", filepath.ToSlash(task.File))
	}
	consume := "--consume " + workbench.ShellWords(filepath.ToSlash(dir))
	if len(open) > 0 {
		Line(notes, "Wrote %s. Answer each in its .answer.json, then run this again with %s.", report.Count(len(open), "request"), consume)
	} else if len(tasks) > 0 {
		Line(notes, "Every request has been answered. Run this again with %s for the findings, or with --force to ask again.", consume)
	}
}

// ReviewTally names what was not checked, and counts the verdicts. shown gives a path as the user would type it.
func ReviewTally(out io.Writer, schemas []*review.Schema, judge evaluator.Evaluator, all bool, shown func(string) string) {
	const listed = 20
	cached, undecided := 0, 0
	for _, s := range schemas {
		if s.Cached {
			cached++
		}
		codes := s.Undecided()
		if len(codes) == 0 {
			continue
		}
		undecided++
		if all || undecided <= listed {
			Line(out, "%s: not checked: %s", shown(s.Path), strings.Join(codes, ", "))
		}
	}
	if !all && undecided > listed {
		Line(out, "and %s; --all lists them", report.Count(undecided-listed, "more schema"))
	}
	tally := review.Count(schemas)
	Line(out, "Questions on %s (%d cached): %d passed, %d failed, %d not checked.%s",
		report.Count(len(schemas), "schema"), cached, tally.Passed, tally.Failed, tally.NotChecked, TokensUsed(judge))
}

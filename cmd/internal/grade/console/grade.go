package console

import (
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

// Grade is what a person, or an agent's transcript, sees of a selection's grading.
type Grade struct {
	Out          io.Writer
	Live         io.Writer // for what is being asked just now
	Warning      func(message string)
	DryRun       bool
	Consumes     bool // the run goes on from an --emit
	AfterMembers bool // their summary stands above
	Unfinished   bool // the members' part of the run is, so the whole is not done
	Brief        bool // a report of findings has the low scores and the hints
}

// Warn implements [grade.Observer].
func (c Grade) Warn(message string) { c.Warning(evaluator.DefuseMarker(message)) }

// Asking implements [grade.Observer].
func (c Grade) Asking(step *grade.Step) { Line(c.Live, "Asking about %s ...", step.Name) }

// Settled implements [grade.Observer].
func (c Grade) Settled(step *grade.Step, progress evaluator.Progress) {
	if step.State == evaluator.Failed {
		Line(c.Out, "%s area=%s schema-valid=✗ status=%s written=✗", evaluator.Marker, step.Name, step.Status)
		return
	}
	Line(c.Out, "%s area=%s schema-valid=✓ status=%s written=✓", evaluator.Marker, step.Name, step.Entry.Status)
	progressLine(c.Out, progress)
}

func progressLine(out io.Writer, progress evaluator.Progress) {
	Line(out, "%s PROGRESS %d/%d", evaluator.Marker, progress.Answered, progress.Total)
}

// Conclude writes the last progress lines and the summary. index is the index's path, as it is to be shown.
func (c Grade) Conclude(o *grade.Outcome, index string) {
	stored := o.In(evaluator.Stored)
	if progress := o.Tasks().Progress(); o.Stop == grade.NotStopped && !c.DryRun {
		if len(stored) == 0 {
			progressLine(c.Out, progress)
		}
		if o.Done() && !c.Unfinished {
			Line(c.Out, "%s DONE", evaluator.Marker)
		}
	}
	if c.AfterMembers && o.Stop == grade.GateClosed {
		Line(c.Out, "%s", evaluator.DefuseMarker(headline(o)))
		Line(c.Out, "It opens once every member is stable. flowvet status says what to do next.")
		return
	}
	c.summarize(o)
	Line(c.Out, "")
	if o.Stop != grade.NotStopped {
		Line(c.Out, "Nothing was asked. flowvet status says what to do next.")
	}
	if kept := len(o.In(evaluator.Current)); kept > 0 && !c.Consumes {
		Line(c.Out, "Kept %s from earlier runs. To ask again, such as with another evaluator, add --force.", report.Count(kept, "grade"))
	}
	if c.DryRun {
		c.showPlan(o.In(evaluator.Due))
		return
	}
	var open []string
	for _, step := range o.In(evaluator.Emitted) {
		open = append(open, step.File)
	}
	c.showOpen(open)
	Line(c.Out, "Stored %s; the index is %s.", report.Count(len(stored), "new grading"), index)
}

// showOpen lists the files of the requests that wait for an answer.
func (c Grade) showOpen(files []string) {
	if len(files) == 0 {
		return
	}
	Line(c.Out, "Open requests. Answer each in its .answer.json, then run this with --consume %s:", workbench.ShellWords(filepath.ToSlash(filepath.Dir(files[0]))))
	for _, file := range files {
		Line(c.Out, "  %s", filepath.ToSlash(file))
	}
	Line(c.Out, "")
}

func (c Grade) summarize(o *grade.Outcome) {
	byCode := map[string][][]string{}
	for _, r := range o.Remarks() {
		if !c.Brief || r.Code != grade.LowScore && r.Code != grade.Hint {
			byCode[r.Code] = append(byCode[r.Code], []string{r.Message})
		}
	}
	Section(c.Out, "Low scores", byCode[grade.LowScore])
	if !c.DryRun && o.Stop == grade.NotStopped || byCode[grade.LowScore] != nil {
		Line(c.Out, "")
	}
	Line(c.Out, "%s", evaluator.DefuseMarker(headline(o)))
	var rows [][]string
	for _, step := range o.Steps {
		row := stepRow(step)
		if slices.Contains(o.Changed, step.Name) {
			row = []string{step.Name, string(grading.Pending), "changed during the run"}
		}
		rows = append(rows, row)
	}
	Table(c.Out, rows)
	Section(c.Out, "Stopped", byCode[grade.Stopped])
	Section(c.Out, "Cap", byCode[grade.Capped])
	Section(c.Out, "Not scored", byCode[grade.Unscored])
	Section(c.Out, "Hints", byCode[grade.Hint])
}

func headline(o *grade.Outcome) string {
	s := o.Selection
	size := fmt.Sprintf("%s from %s", report.Count(len(s.Lock.Members), "member"), report.Count(s.Lock.Namespaces(), "namespace"))
	if len(s.Lock.Members) != len(s.Members) || s.Lock.Namespaces() != s.Rollup.Summary.Namespaces {
		size += fmt.Sprintf(" in the lock; %d from %d today", len(s.Members), s.Rollup.Summary.Namespaces)
	}
	switch {
	case o.Stop == grade.GateClosed:
		return fmt.Sprintf("%s: not graded, as the gate is closed (%s)", s.ID, size)
	case o.Stop == grade.TooFewNamespaces:
		return fmt.Sprintf("%s: grade %s (%s)", s.ID, grading.GradeNone, size)
	case s.Rollup.Status == grading.RollupRejected:
		return fmt.Sprintf("%s: rejected by a veto, so it has no grade (%s)", s.ID, size)
	case !s.Rollup.Grade.IsLetter():
		return fmt.Sprintf("%s: no grade yet (%s)", s.ID, size)
	case o.Steps[len(o.Steps)-1].Entry == nil:
		return fmt.Sprintf("%s: grade %s from an earlier run (%s)", s.ID, s.Rollup.Grade, size)
	}
	return fmt.Sprintf("%s: grade %s (%s)", s.ID, s.Rollup.Grade, size)
}

func stepRow(step *grade.Step) []string {
	switch step.State {
	case evaluator.Current, evaluator.Stored:
		node, note := step.Node, "unchanged"
		if step.State == evaluator.Stored {
			node, note = grading.Node{Status: step.Entry.Status, Grade: step.Entry.Grade, NormalizedScore: step.Entry.NormalizedScore}, "new"
		}
		note = fmt.Sprintf("%.2f, %s, iteration %d of %d", node.NormalizedScore, note, step.Entry.Record.Iteration, grading.MaxIteration)
		if name := step.Entry.GraderName(); name != "" {
			note += ", by " + evaluator.DefuseMarker(name)
		}
		return []string{step.Name, StateOf(node), note}
	case evaluator.Due:
		return []string{step.Name, StateOf(step.Node), "would be asked"}
	case evaluator.Emitted:
		return []string{step.Name, StateOf(step.Node), "its request is open"}
	case evaluator.Failed:
		return []string{step.Name, StateOf(step.Node), "failed; nothing was stored"}
	case evaluator.NotTried:
		return []string{step.Name, StateOf(step.Node), "not tried"}
	case evaluator.Waiting:
		var names []string
		for _, need := range step.Unmet() {
			names = append(names, need.Name)
		}
		return []string{step.Name, StateOf(step.Node), "waiting for " + strings.Join(names, ", ")}
	}
	return []string{step.Name, StateOf(step.Node), evaluator.DefuseMarker(step.Why())}
}

func (c Grade) showPlan(due []*grade.Step) {
	size := 0
	for _, step := range due {
		request := step.Request
		size += len(request.Prompt)
		Line(c.Out, "Would ask about %s, as %s, in iteration %d:", step.Name, request.Persona, request.Iteration)
		var rows [][]string
		for _, asked := range request.Questions {
			question, _ := step.Area.Question(asked.ID)
			rows = append(rows, []string{asked.ID, question.Topic})
		}
		Table(c.Out, rows)
	}
	Line(c.Out, "A dry run, so nothing was written. It would make %s, with %s of prompts.", report.Count(len(due), "request"), kilobytes(size))
}

func kilobytes(size int) string { return fmt.Sprintf("%d KB", (size+999)/1000) }

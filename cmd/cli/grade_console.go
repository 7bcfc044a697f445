package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/grader"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// gradeConsole is what a person, or an agent's transcript, sees of a grading.
type gradeConsole struct {
	app
	flags *gradeFlags
}

func (c *gradeConsole) Warn(message string) { c.warn(evaluator.DefuseMarker(message)) }

func (c *gradeConsole) Asking(step *grader.Step) {
	if c.flags.emit == "" && c.flags.consume == "" {
		fmt.Fprintf(c.stderr, "Asking about %s ...\n", report.Safe(step.Name()))
	}
}

func (c *gradeConsole) Settled(step *grader.Step, graded, total int) {
	if step.State == grader.Failed {
		c.say("%s area=%s schema-valid=✗ status=%s written=✗", evaluator.Marker, step.Name(), step.Status)
		return
	}
	c.say("%s area=%s schema-valid=✓ status=%s written=✓", evaluator.Marker, step.Name(), step.Entry.Status)
	c.say("%s PROGRESS %d/%d", evaluator.Marker, graded, total)
}

// conclude writes the last progress lines and the summary.
func (c *gradeConsole) conclude(o *grader.Outcome, w workbench.Workspace) {
	if graded, total := o.Progress(); o.Stop == grader.NotStopped && !c.flags.dryRun {
		if len(o.In(grader.Stored)) == 0 {
			c.say("%s PROGRESS %d/%d", evaluator.Marker, graded, total)
		}
		if graded == total {
			c.say("%s DONE", evaluator.Marker)
		}
	}
	byCode := map[string][][]string{}
	for _, remark := range o.Remarks() {
		// Where there is a report of findings, the long lists are in that.
		if !c.flags.wantsFindings() || remark.Code == grader.Stopped || remark.Code == grader.Capped {
			byCode[remark.Code] = append(byCode[remark.Code], []string{remark.Message})
		}
	}
	c.section("Low scores", byCode[grader.LowScore])
	if !c.flags.dryRun && o.Stop == grader.NotStopped || byCode[grader.LowScore] != nil {
		c.say("")
	}
	c.say("%s", evaluator.DefuseMarker(headline(o)))
	var rows [][]string
	for _, step := range o.Steps {
		rows = append(rows, stepRow(step))
	}
	c.table(rows)
	c.section("Stopped", byCode[grader.Stopped])
	c.section("Cap", byCode[grader.Capped])
	c.section("Hints", byCode[grader.Hint])

	c.say("")
	if o.Stop != grader.NotStopped {
		c.say("Nothing was asked. flowvet status says what to do next.")
	}
	if c.flags.dryRun {
		c.showPlan(o.In(grader.Due))
		return
	}
	if open := o.In(grader.Emitted); len(open) > 0 {
		c.say("Open requests. Answer each in its .answer.json, then run this with --consume %s:", workbench.ShellWords(filepath.ToSlash(filepath.Dir(open[0].File))))
		for _, step := range open {
			c.say("  %s", filepath.ToSlash(step.File))
		}
		c.say("")
	}
	c.say("Stored %s; the index is %s.", report.Count(len(o.In(grader.Stored)), "new grading"),
		c.shown(island.IndexPath(w.Island, o.Selection.ID)))
}

func headline(o *grader.Outcome) string {
	s := o.Selection
	size := fmt.Sprintf("%s from %s", report.Count(len(s.Lock.Members), "member"), report.Count(s.Lock.Namespaces(), "namespace"))
	if len(s.Lock.Members) != len(s.Members) || s.Lock.Namespaces() != s.Rollup.Summary.Namespaces {
		size += fmt.Sprintf(" in the lock; %d from %d today", len(s.Members), s.Rollup.Summary.Namespaces)
	}
	switch {
	case o.Stop == grader.GateClosed:
		return fmt.Sprintf("%s: not graded, as the gate is closed (%s)", s.ID, size)
	case o.Stop == grader.TooFewNamespaces:
		return fmt.Sprintf("%s: grade %s (%s)", s.ID, grading.GradeNone, size)
	case !s.Rollup.Grade.IsLetter():
		return fmt.Sprintf("%s: no grade yet (%s)", s.ID, size)
	case o.Steps[len(o.Steps)-1].Entry == nil:
		return fmt.Sprintf("%s: grade %s from an earlier run (%s)", s.ID, s.Rollup.Grade, size)
	}
	return fmt.Sprintf("%s: grade %s (%s)", s.ID, s.Rollup.Grade, size)
}

func stepRow(step *grader.Step) []string {
	switch step.State {
	case grader.Current, grader.Stored:
		node, note := step.Node, "unchanged"
		if step.State == grader.Stored {
			node, note = grading.Node{Status: step.Entry.Status, Grade: step.Entry.Grade, NormalizedScore: step.Entry.NormalizedScore}, "new"
		}
		note = fmt.Sprintf("%.2f, %s, iteration %d of %d", node.NormalizedScore, note, step.Entry.Record.Iteration, grading.MaxIteration)
		return []string{step.Name(), stateOf(node), note}
	case grader.Due:
		return []string{step.Name(), stateOf(step.Node), "would be asked"}
	case grader.Emitted:
		return []string{step.Name(), stateOf(step.Node), "its request is open"}
	case grader.Failed:
		return []string{step.Name(), stateOf(step.Node), "failed; nothing was stored"}
	case grader.Waiting:
		var names []string
		for _, need := range step.Unmet() {
			names = append(names, need.Name())
		}
		return []string{step.Name(), stateOf(step.Node), "waiting for " + strings.Join(names, ", ")}
	}
	return []string{step.Name(), stateOf(step.Node), evaluator.DefuseMarker(step.Why())}
}

func (c *gradeConsole) showPlan(due []*grader.Step) {
	size := 0
	for _, step := range due {
		request := step.Request
		size += len(request.Prompt)
		c.say("Would ask about %s, as %s, in iteration %d:", step.Name(), request.Persona, request.Iteration)
		var rows [][]string
		for _, asked := range request.Questions {
			question, _ := step.Area.Question(asked.ID)
			rows = append(rows, []string{asked.ID, question.Topic})
		}
		c.table(rows)
	}
	c.say("A dry run, so nothing was written. It would make %s, with %s of prompts.", report.Count(len(due), "request"), kilobytes(size))
}

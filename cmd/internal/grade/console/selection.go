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

func (c *Grade) finishSelection(o *grade.Outcome) {
	if o.Members != nil && o.Stop.Reason == grade.GateClosed { // the members' summary above says why
		Line(c.Out, "%s", evaluator.DefuseMarker(headline(o)))
		Line(c.Out, "It opens once every member is stable. flowvet status says what to do next.")
		return
	}
	Section(c.Out, "Hints", c.summarize(o))
	Line(c.Out, "")
	if o.Stop.Stopped() {
		Line(c.Out, "Nothing was asked. flowvet status says what to do next.")
	}
	c.showKeptAndOpen(o, "ask")
	if c.DryRun {
		c.showPlan(o)
		return
	}
	c.showStored(o)
}

func (c *Grade) showStored(o *grade.Outcome) {
	Line(c.Out, "Stored %s; the index is %s.%s", report.Count(o.NewEntries(), "new grading"), c.Shown(island.IndexPath(c.Island, o.Selection.ID)),
		TokensUsed(c.Evaluator))
}

// summarize writes all but the hints, which it returns.
func (c *Grade) summarize(o *grade.Outcome) (hints [][]string) {
	byCode := map[string][][]string{}
	shown := c.toShow(o)
	for _, r := range shown.Remarks() {
		if !c.Brief || r.Code != grade.LowScore && r.Code != grade.Hint {
			byCode[r.Code] = append(byCode[r.Code], []string{r.Message})
		}
	}
	Section(c.Out, "Low scores", byCode[grade.LowScore])
	if !c.DryRun && !o.Stop.Stopped() || byCode[grade.LowScore] != nil {
		Line(c.Out, "")
	}
	Line(c.Out, "%s", evaluator.DefuseMarker(headline(o)))
	var rows [][]string
	for _, step := range shown.Steps {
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
	return slices.CompactFunc(byCode[grade.Hint], slices.Equal) // a merged hint is a remark on each of its places
}

func headline(o *grade.Outcome) string {
	s := o.Selection
	size := fmt.Sprintf("%s from %s", report.Count(len(s.Lock.Members), "member"), report.Count(s.Lock.Namespaces(), "namespace"))
	if len(s.Lock.Members) != len(s.Members) || s.Lock.Namespaces() != s.Rollup.Summary.Namespaces {
		size += fmt.Sprintf(" in the lock; %d from %d today", len(s.Members), s.Rollup.Summary.Namespaces)
	}
	switch {
	case o.Stop.Reason == grade.GateClosed:
		return fmt.Sprintf("%s: not graded, as the gate is closed (%s)", s.ID, size)
	case o.Stop.Reason == grade.TooFewNamespaces:
		return fmt.Sprintf("%s: grade %s (%s)", s.ID, grading.GradeNone, size)
	case s.Rollup.Status == grading.RollupRejected:
		return fmt.Sprintf("%s: rejected by a veto, so it has no grade (%s)", s.ID, size)
	case !s.Rollup.Grade.IsLetter():
		return fmt.Sprintf("%s: no grade yet (%s)", s.ID, size)
	case o.Steps[len(o.Steps)-1].Entry() == nil:
		return fmt.Sprintf("%s: grade %s from an earlier run (%s)", s.ID, s.Rollup.Grade, size)
	}
	return fmt.Sprintf("%s: grade %s (%s)", s.ID, s.Rollup.Grade, size)
}

func stepRow(step *grade.Step) []string {
	var note string
	node := step.Node
	switch entry := step.Entry(); step.State {
	case evaluator.Stored:
		node, note = grading.Node{Status: entry.Status, Grade: entry.Grade}, entryNote(entry, step)
	case evaluator.Current:
		note = entryNote(entry, step)
	case evaluator.Due:
		note = "would be asked"
		if step.Work != nil {
			note = "its answers would carry over"
		}
	case evaluator.Emitted:
		note = "its request is open"
	case evaluator.Failed:
		note = "failed; nothing was stored"
		if step.NeedsEvaluator() {
			note = "needs an evaluator"
		}
	case evaluator.NotTried:
		note = "not tried"
	case evaluator.Waiting:
		var names []string
		for _, need := range step.Unmet() {
			names = append(names, need.Name)
		}
		note = "waiting for " + strings.Join(names, ", ")
	default:
		note = step.Why()
	}
	return []string{step.Name, StateOf(node), evaluator.DefuseMarker(note)}
}

func (c *Grade) showPlan(o *grade.Outcome) {
	due := slices.DeleteFunc(o.In(evaluator.Due), func(step *grade.Step) bool { return step.Work != nil })
	size := 0
	for _, step := range due {
		request := step.Request
		size += step.PromptSize
		Line(c.Out, "Would ask about %s, as %s, in iteration %d:", step.Name, request.Persona, request.Iteration)
		var rows [][]string
		for _, asked := range request.Questions {
			question, _ := step.Area.Question(asked.ID)
			rows = append(rows, []string{asked.ID, question.Topic})
		}
		Table(c.Out, rows)
	}
	Line(c.Out, "A dry run, so nothing was written. It would make %s, with %s of prompts.", report.Count(len(due), "request"), kilobytes(size))
	if o.Improvement != nil && !o.Stop.Stopped() {
		c.previewImprovement(o.Improvement, len(due) > 0)
	}
}

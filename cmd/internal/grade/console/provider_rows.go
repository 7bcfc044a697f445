package console

import (
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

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
		return "its " + what + " failed, and nothing of that was stored"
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
			rows = append(rows, []string{name, StateOf(part.Node), part.Why()})
		}
	}
	return rows
}

// namespaceState does not call a namespace blocked that only lacks an About, as that stops nothing.
func namespaceState(n *grade.Namespace) string {
	if blockers := n.Blockers(); n.Status() == grading.RollupBlocked && len(blockers) == 1 && blockers[0].Reason == grading.ReasonNoAbout {
		return "no grade yet"
	}
	return fmt.Sprintf("%s, grade %s", n.Status(), n.Grade())
}

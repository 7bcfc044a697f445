package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
)

// Brief is a few words of a status, and the lines that they stand for. Text from files is not escaped in it.
type Brief struct {
	Title   string
	Details []string
}

// StatusBriefs sums up a selection for one line of an editor: its grade, its blockers if it has any, and its next step.
func StatusBriefs(s workbench.Status) []Brief {
	briefs := []Brief{gradeBrief(s)}
	if blockers := blockersOf(s); len(blockers) > 0 {
		briefs = append(briefs, blockersBrief(blockers))
	}
	return append(briefs, nextBrief(s.Next))
}

func gradeBrief(s workbench.Status) Brief {
	grade, details := "No grade yet", []string{"The highest reachable grade is " + string(s.HighestReachable) + "."}
	if s.Grade.IsLetter() {
		grade = "Grade " + string(s.Grade)
	}
	if s.Stale != "" {
		grade += " (stale)"
		details = append(details, "The grade is stale, as "+s.Stale+".")
	}
	if s.Status == grading.RollupRejected {
		grade = "Rejected"
	}
	return Brief{grade + ", " + MembersStable(s.Summary), slices.Concat(details, s.ShortOfA, s.Warnings)}
}

type blocker struct{ name, why string }

// blockersOf puts faults before the members that only wait for a grading, and the gate, which follows from those, last.
func blockersOf(s workbench.Status) []blocker {
	var faults, waiting, gate []blocker
	add := func(name string, node grading.Node) {
		b := blocker{fmt.Sprintf("%s (%s)", name, StateOf(node)), node.Why()}
		if node.Status == grading.Pending {
			waiting = append(waiting, b)
		} else {
			faults = append(faults, b)
		}
	}
	for _, fault := range s.Errors {
		faults = append(faults, blocker{"an error in grade.json", fault})
	}
	for _, m := range s.Members {
		if m.Status != grading.Stable {
			add(m.SchemaID, m.Node)
		}
	}
	for _, area := range s.Areas {
		if area.Status == grading.Blocked || area.Status == grading.Rejected {
			add(areaName(area), area.Node)
		}
	}
	for _, b := range s.Blockers {
		switch {
		case b.Reason == grading.BlockerBelowSoftThreshold:
			faults = append(faults, blocker{"too few namespaces", b.Detail})
		case b.Node == grading.NodeDomainConformance:
			faults = append(faults, blocker{"a fault in the About", b.Detail})
		case b.Reason == grading.BlockerGateClosed:
			gate = append(gate, blocker{"the closed gate", b.Detail})
		}
	}
	return slices.Concat(faults, waiting, gate)
}

func blockersBrief(blockers []blocker) Brief {
	brief := Brief{Title: "Blocked by " + blockers[0].name}
	if more := len(blockers) - 1; more > 0 {
		brief.Title += fmt.Sprintf(" and %d more", more)
	}
	for _, b := range blockers {
		brief.Details = append(brief.Details, strings.TrimSuffix(b.name+": "+b.why, ": "))
	}
	return brief
}

func nextBrief(actions []workbench.NextAction) Brief {
	if len(actions) == 0 {
		return Brief{Title: "Nothing to do"}
	}
	brief := Brief{Title: "Next: " + cmp.Or(actions[0].Command, actions[0].Why)}
	for _, action := range actions {
		brief.Details = append(brief.Details, strings.TrimSuffix(action.Why+": "+action.Command, ": "))
	}
	return brief
}

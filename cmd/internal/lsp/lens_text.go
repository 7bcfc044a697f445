package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// lensText is a few words of a status, and the lines that they stand for. Text from files is not escaped in it.
type lensText struct {
	title   string
	details []string
}

// lensTexts sums up a selection for one line of an editor: its grade, its blockers if it has any, and its next step.
func lensTexts(s workbench.Status) []lensText {
	texts := []lensText{gradeText(s)}
	if blockers := blockersOf(s); len(blockers) > 0 {
		texts = append(texts, blockersText(blockers))
	}
	return append(texts, nextText(s.Next))
}

func gradeText(s workbench.Status) lensText {
	grade, details := "No current grade", []string{"The highest reachable grade is " + string(s.HighestReachable) + "."}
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
	title := fmt.Sprintf("%s, %d of %s stable", grade, s.Summary.MembersStable, report.Count(s.Summary.Members, "member"))
	return lensText{title, slices.Concat(details, s.ShortOfA, s.Warnings)}
}

type blocker struct{ name, why string }

// blockersOf puts faults before the members that only wait for a grading, and the gate, which follows from those, last.
func blockersOf(s workbench.Status) []blocker {
	var faults, waiting, gate []blocker
	add := func(name string, node grading.Node) {
		state := string(node.Status)
		if node.Grade.IsLetter() {
			state += " " + string(node.Grade)
		}
		b := blocker{fmt.Sprintf("%s (%s)", name, state), node.Why()}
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
		switch {
		case m.Status == grading.Stable:
		case m.Source == "":
			faults = append(faults, blocker{name: m.SchemaID + " (no such schema)"})
		default:
			add(m.SchemaID, m.Node)
		}
	}
	for _, area := range s.Areas {
		if area.Status == grading.Blocked || area.Status == grading.Rejected {
			add(cmp.Or(area.SkillID, string(area.Area)), area.Node)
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

func blockersText(blockers []blocker) lensText {
	text := lensText{title: "Blocked by " + blockers[0].name}
	if more := len(blockers) - 1; more > 0 {
		text.title += fmt.Sprintf(" and %d more", more)
	}
	for _, b := range blockers {
		text.details = append(text.details, strings.TrimSuffix(b.name+": "+b.why, ": "))
	}
	return text
}

func nextText(actions []workbench.NextAction) lensText {
	if len(actions) == 0 {
		return lensText{title: "Nothing to do"}
	}
	text := lensText{title: "Next: " + cmp.Or(actions[0].Command, actions[0].Why)}
	for _, action := range actions {
		text.details = append(text.details, strings.TrimSuffix(action.Why+": "+action.Command, ": "))
	}
	return text
}

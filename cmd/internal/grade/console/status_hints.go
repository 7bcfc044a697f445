package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
)

// selectionHintRows leaves out the hints of stable members, which cannot raise the selection's grade.
func selectionHintRows(s workbench.Status) [][]string {
	isStable := func(m workbench.MemberStatus) bool { return m.Status == grading.Stable }
	return hintRows(slices.DeleteFunc(slices.Clone(s.Members), isStable), s.Areas)
}

// hintRows merges the open hints, lists the first from high priority to low, and counts the others.
func hintRows(members []workbench.MemberStatus, areas []workbench.AreaStatus) [][]string {
	const shown = 5
	type named struct {
		grading.Hint
		name string
	}
	var all []named
	add := func(name string, hints []grading.Hint) {
		for _, hint := range hints {
			all = append(all, named{hint, name})
		}
	}
	for _, m := range members {
		add(memberName(m.SchemaID), m.Hints)
	}
	for _, area := range areas {
		add(areaName(area), area.Hints)
	}
	hintOf := func(n named) grading.Hint { return n.Hint }
	var rows [][]string
	for _, group := range grading.GroupHints(all, hintOf) {
		hint := grading.JoinHints(group, hintOf)
		names := []string{group[0].name}
		for _, n := range group {
			if !slices.Contains(names, n.name) {
				names = append(names, n.name)
			}
		}
		text := fmt.Sprintf("%s priority, %s: %s", hint.Priority, evaluator.OneLine(hint.TargetField), evaluator.OneLine(hint.Suggestion))
		if len(names) > 1 {
			text = strings.TrimSuffix(text, ".") + ". Also for " + evaluator.OneLine(strings.Join(names[1:], ", ")) + "."
		}
		rows = append(rows, []string{names[0], evaluator.DefuseMarker(text)})
	}
	if more := len(rows) - shown; more > 0 {
		return append(rows[:shown], []string{fmt.Sprintf("and %d more", more), "--format json lists them all"})
	}
	return rows
}

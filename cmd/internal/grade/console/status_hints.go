package console

import (
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
)

// selectionHintRows leaves out the hints of stable members, which cannot raise the selection's grade.
func selectionHintRows(s workbench.Status) [][]string {
	isStable := func(m workbench.MemberStatus) bool { return m.Status == grading.Stable }
	return hintRows(slices.DeleteFunc(slices.Clone(s.Members), isStable), s.Areas)
}

// hintRows lists the first open hints, from high priority to low, and counts the others.
func hintRows(members []workbench.MemberStatus, areas []workbench.AreaStatus) [][]string {
	const shown = 5
	byPriority := map[string][][]string{}
	add := func(name string, hints []grading.Hint) {
		for _, hint := range hints {
			text := fmt.Sprintf("%s priority, %s: %s", hint.Priority, evaluator.OneLine(hint.TargetField), evaluator.OneLine(hint.Suggestion))
			byPriority[hint.Priority] = append(byPriority[hint.Priority], []string{name, evaluator.DefuseMarker(text)})
		}
	}
	for _, m := range members {
		add(memberName(m.SchemaID), m.Hints)
	}
	for _, area := range areas {
		add(areaName(area), area.Hints)
	}
	rows := slices.Concat(byPriority["high"], byPriority["medium"], byPriority["low"])
	if more := len(rows) - shown; more > 0 {
		return append(rows[:shown], []string{fmt.Sprintf("and %d more", more), "--format json lists them all"})
	}
	return rows
}

package workbench

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// memberWarning says of a member whose grade counts that it may no longer be true.
type memberWarning struct{ id, text string }

func (w Workspace) warningsOfEach(view island.View, members []island.MemberState) (warnings []memberWarning) {
	for _, m := range members {
		for _, text := range w.warningsOf(view, m) {
			warnings = append(warnings, memberWarning{m.ID, text})
		}
	}
	return warnings
}

func (w Workspace) warningsOf(view island.View, m island.MemberState) []string {
	switch {
	case !m.Status.HasGrade():
		return nil
	case m.Own.Stored.Entry.RestsOn(m.Digest):
		return w.ownGradeWarnings(view, m)
	}
	return w.foreignGradeWarnings(view, m)
}

// groupWarnings gives members with the same warning one line.
func groupWarnings(warnings []memberWarning) (lines []string) {
	affected := map[string][]string{}
	for _, warning := range warnings {
		if affected[warning.text] == nil {
			lines = append(lines, warning.text)
		}
		affected[warning.text] = append(affected[warning.text], warning.id)
	}
	for i, text := range lines {
		lines[i] = text + ": " + shortList(affected[text])
	}
	return lines
}

func shortList(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func (w Workspace) olderThan(at time.Time, age time.Duration) bool { return w.Now().Sub(at) > age }

func days(age time.Duration) int { return int(age.Hours() / 24) }

func (w Workspace) ownGradeWarnings(view island.View, m island.MemberState) []string {
	var warnings []string
	entry := m.Own.Stored.Entry
	if entry.FromOlderRubric() {
		warnings = append(warnings, "graded by an older rubric, and kept until grade --members asks again")
	}
	if newest, found := view.Tests(m); found && newest.Name != entry.Record.Pretest {
		warnings = append(warnings, "the newest live tests ran into an outage or were never graded, so the grade is based on earlier ones")
	}
	if w.hasStaleTests(view, m) {
		warnings = append(warnings, fmt.Sprintf("stale live tests, older than %d days, which grade --members --live repeats", days(grading.TestsStayFresh)))
	}
	for verdicts := range view.Evidence(m, island.Verdicts) {
		if w.olderThan(verdicts.CheckedAt, grading.TermsStayFresh) {
			warnings = append(warnings, fmt.Sprintf("a stale review of eligibility and terms, older than %d days, which grade --members --force repeats", days(grading.TermsStayFresh)))
		}
		break
	}
	return warnings
}

// hasStaleTests reports whether a member has its grade from flowvet, and the tests that it rests on are old.
func (w Workspace) hasStaleTests(view island.View, m island.MemberState) bool {
	entry := m.Own.Stored.Entry
	if !entry.RestsOn(m.Digest) {
		return false
	}
	for tests := range view.Evidence(m, island.Pretests) {
		if tests.Name == entry.Record.Pretest {
			return w.olderThan(tests.CheckedAt, grading.TestsStayFresh)
		}
	}
	return false
}

func (w Workspace) foreignGradeWarnings(view island.View, m island.MemberState) []string {
	const remedy = ", so run grade --members --live --force"
	var warnings []string
	if view.EditedSinceGraded(m) {
		warnings = append(warnings, "the file has changed since another tool graded it, and that entry covers no handlers"+remedy)
	}
	if m.Own.Stored.Entry.Shape == grading.JSShape && !passedPretest(view, m) {
		warnings = append(warnings, "graded by another tool with no passing summary.json to show that the live tests work"+remedy)
	}
	if at, err := time.Parse(grading.StampLayout, m.Own.Stored.Stamp); err == nil && w.olderThan(at, grading.TestsStayFresh) {
		warnings = append(warnings, fmt.Sprintf("stale, as another tool graded it more than %d days ago", days(grading.TestsStayFresh)))
	}
	return warnings
}

// passedPretest reads what FlowMCP's CLI keeps of its live tests.
func passedPretest(view island.View, m island.MemberState) bool {
	var summary struct {
		OK bool `json:"ok"`
	}
	text, err := view.Resolver.Read(filepath.Join(m.Dir, "summary.json"))
	return err == nil && grading.DecodeJSON([]byte(text), &summary) == nil && summary.OK
}

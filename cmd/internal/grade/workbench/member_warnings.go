package workbench

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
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
	tests := w.liveTestsOf(view, m)
	if tests.newest != "" && tests.newest != entry.Record.Pretest {
		warnings = append(warnings, "the newest live tests ran into an outage or were never graded, so the grade is based on earlier ones")
	}
	warnings = append(warnings, tests.stale...)
	for verdicts := range view.Evidence(m, island.Verdicts) {
		if w.olderThan(verdicts.CheckedAt, grading.TermsStayFresh) {
			warnings = append(warnings, fmt.Sprintf("a stale review of eligibility and terms, older than %d days, which grade --members --force repeats", days(grading.TermsStayFresh)))
		}
		break
	}
	return warnings
}

// liveTests sums up the evidence of a member that has its grade from flowvet.
type liveTests struct {
	newest string   // the name of the newest evidence on today's file
	stale  []string // why the tests that the grade rests on must be repeated
}

func (w Workspace) liveTestsOf(view island.View, m island.MemberState) liveTests {
	type key string
	return catalog.Memo(view.Resolver, key(m.Path), func(*catalog.Resolver) (tests liveTests) {
		entry := m.Own.Stored.Entry
		if !entry.RestsOn(m.Digest) {
			return tests
		}
		for evidence := range view.Evidence(m, island.Pretests) {
			if tests.newest == "" && evidence.Digest == m.Digest {
				tests.newest = evidence.Name
			}
			if evidence.Name == entry.Record.Pretest {
				tests.stale = w.whyStale(evidence, m.Path)
				break
			}
		}
		return tests
	})
}

func (w Workspace) whyStale(stored island.Evidence, schemaPath string) (reasons []string) {
	const remedy = ", which grade --members --live repeats"
	if w.olderThan(stored.CheckedAt, grading.TestsStayFresh) {
		reasons = append(reasons, fmt.Sprintf("stale live tests, older than %d days%s", days(grading.TestsStayFresh), remedy))
	}
	var evidence live.Evidence
	if stored.Decode(&evidence) == nil {
		for _, list := range evidence.ChangedLists(schemaPath) {
			reasons = append(reasons, "the shared list "+list+" has changed since the live tests"+remedy)
		}
	}
	return reasons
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

package workbench

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// doubtfulMembers names the members whose grade counts, though it may no longer be true. Members with
// the same doubt share a line.
func (w Workspace) doubtfulMembers(view island.View, members []island.MemberState) []string {
	var doubts []string
	affected := map[string][]string{}
	for _, m := range members {
		if !m.Status.HasGrade() {
			continue
		}
		found := w.doubtsOnForeign
		if m.Own.Stored.Entry.RestsOn(m.Digest) {
			found = w.doubtsOnOwn
		}
		for _, doubt := range found(view, m) {
			if affected[doubt] == nil {
				doubts = append(doubts, doubt)
			}
			affected[doubt] = append(affected[doubt], m.ID)
		}
	}
	for i, doubt := range doubts {
		doubts[i] = doubt + ": " + someOf(affected[doubt])
	}
	return doubts
}

func someOf(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func (w Workspace) olderThan(at time.Time, age time.Duration) bool { return w.Now().Sub(at) > age }

func days(age time.Duration) int { return int(age.Hours() / 24) }

func (w Workspace) doubtsOnOwn(view island.View, m island.MemberState) []string {
	var doubts []string
	entry := m.Own.Stored.Entry
	if entry.FromOlderRubric() {
		doubts = append(doubts, "graded by an older rubric, and kept until grade --members asks again")
	}
	if newest, found := view.NewestEvidence(m, island.Pretests, m.Digest); found && newest.Name != entry.Record.Pretest {
		doubts = append(doubts, "the newest live tests ran into an outage or were never graded, so the grade is based on earlier ones")
	}
	doubts = append(doubts, w.staleTests(view, m)...)
	for verdicts := range view.Evidence(m, island.Verdicts) {
		if w.olderThan(verdicts.CheckedAt, grading.TermsStayFresh) {
			doubts = append(doubts, fmt.Sprintf("a stale review of eligibility and terms, older than %d days, which grade --members --force repeats", days(grading.TermsStayFresh)))
		}
		break
	}
	return doubts
}

// staleTests says why the live tests on which a member has its grade from flowvet are to be repeated.
func (w Workspace) staleTests(view island.View, m island.MemberState) []string {
	const remedy = ", which grade --members --live repeats"
	entry := m.Own.Stored.Entry
	if !entry.RestsOn(m.Digest) {
		return nil
	}
	var reasons []string
	for tests := range view.Evidence(m, island.Pretests) {
		if tests.Name != entry.Record.Pretest {
			continue
		}
		if w.olderThan(tests.CheckedAt, grading.TestsStayFresh) {
			reasons = append(reasons, fmt.Sprintf("stale live tests, older than %d days%s", days(grading.TestsStayFresh), remedy))
		}
		var evidence live.Evidence
		if tests.Decode(&evidence) == nil {
			for _, list := range evidence.ChangedLists(m.Path) {
				reasons = append(reasons, "the shared list "+list+" has changed since the live tests"+remedy)
			}
		}
		break
	}
	return reasons
}

func (w Workspace) doubtsOnForeign(view island.View, m island.MemberState) []string {
	const remedy = ", so run grade --members --live --force"
	var doubts []string
	if view.EditedSinceGraded(m) {
		doubts = append(doubts, "the file has changed since another tool graded it, and that entry covers no handlers"+remedy)
	}
	if m.Own.Stored.Entry.Shape == grading.JSShape && !passedPretest(view, m) {
		doubts = append(doubts, "graded by another tool with no passing summary.json to show that the live tests work"+remedy)
	}
	if at, err := time.Parse(grading.StampLayout, m.Own.Stored.Stamp); err == nil && w.olderThan(at, grading.TestsStayFresh) {
		doubts = append(doubts, fmt.Sprintf("stale, as another tool graded it more than %d days ago", days(grading.TestsStayFresh)))
	}
	return doubts
}

// passedPretest reads what FlowMCP's CLI keeps of its live tests.
func passedPretest(view island.View, m island.MemberState) bool {
	var summary struct {
		OK bool `json:"ok"`
	}
	text, err := view.Resolver.Read(filepath.Join(m.Dir, "summary.json"))
	return err == nil && grading.DecodeJSON([]byte(text), &summary) == nil && summary.OK
}

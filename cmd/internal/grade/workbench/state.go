package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

// GradeWithState gives a letter with what it rests on, such as "A, operational". With no letter, it gives the status.
func GradeWithState(grade grading.Grade, status grading.RollupStatus, whyStale string) string {
	switch {
	case !grade.IsLetter():
		return string(status)
	case whyStale != "":
		return fmt.Sprintf("%s but stale, as %s", grade, whyStale)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s, %s", grade, status), ", ")
}

// whyGradeIsStale says why a selection's letter no longer describes it, or is "". The aggregate was judged
// with every member stable and every part graded.
func (w Workspace) whyGradeIsStale(r *catalog.Resolver, s *island.Selection) string {
	if !s.Rollup.Grade.IsLetter() {
		return ""
	}
	if why := unstableMembers(s); why != "" {
		return why
	}
	if w.lostAbout(r, s) {
		return "its About is not in the catalog"
	}
	for _, part := range append([]island.Part{s.About}, s.Skills...) {
		if !part.Status.HasGrade() && part.Reason != grading.ReasonNoAbout {
			return fmt.Sprintf("%s is %s", grading.PartName(part.SkillID), part.Status)
		}
	}
	return ""
}

// lostAbout reports whether the island keeps an About that the catalog's selection no longer has.
func (w Workspace) lostAbout(r *catalog.Resolver, s *island.Selection) bool {
	if s.About.Path == "" || !island.HasSelection(r, w.Catalog, s.ID) {
		return false
	}
	_, found := selection.AboutPath(r, island.SelectionDir(w.Catalog, s.ID))
	return !found
}

// unstableMembers names the members that are not stable, in a clause, or is "".
func unstableMembers(s *island.Selection) string {
	var ids []string
	for _, m := range s.Members {
		if m.Status != grading.Stable {
			ids = append(ids, m.ID)
		}
	}
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return ids[0] + " is not stable"
	}
	return fmt.Sprintf("%d of %d members are not stable", len(ids), len(s.Members))
}

// shortOfA lists all that keeps a graded selection below A.
func shortOfA(s *island.Selection) []string {
	if !s.Rollup.Grade.IsLetter() || s.Rollup.Grade == grading.A {
		return nil
	}
	entry := s.Aggregate.Stored.Entry
	limits := slices.Concat(grading.SelectionLimits(grading.SelectionAggregate, s.Rollup.Summary.Namespaces, s.Stops), entry.Limits())
	if s.Rollup.Limit != nil {
		limits = append(limits, *s.Rollup.Limit)
	}
	var reasons []string
	for _, limit := range limits {
		if !slices.Contains(reasons, limit.Detail) {
			reasons = append(reasons, limit.Detail)
		}
	}
	if score := s.Aggregate.NormalizedScore; score > 0 && score < grading.LowestMeanOfA {
		reasons = append(reasons, fmt.Sprintf("the aggregate scores %s, and A needs %.2f", grading.FormatMean(score), grading.LowestMeanOfA))
		for _, answer := range entry.Gradings {
			if points, counts := answer.Score.Points(); counts && points < grading.LowestMeanOfA {
				reasons = append(reasons, fmt.Sprintf("it scores %s on %s", answer.Score, entry.Area.Describe(answer.QuestionID)))
			}
		}
	}
	return reasons
}

// MemberInWords is what `status` says of one member: its status and grade, why it is not stable, and the warnings about it.
func (w Workspace) MemberInWords(id string) (string, error) {
	view := w.View()
	m := view.Member(id)
	words := string(m.Status)
	if m.Status == grading.Stable {
		words += " (grade " + string(m.Grade) + ")"
	} else if why := m.Why(); why != "" {
		words += " (" + why + ")"
	}
	if result := w.uncounted(view.Resolver, m, nil); result != nil {
		words += "; " + result.String()
	}
	return strings.Join(slices.Concat([]string{words}, w.warningsOf(view, m), w.entryWarnings(m)), "; "), m.Err
}

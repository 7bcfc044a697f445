package entry

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/source"
)

// gradeKeys are the two keys under which an entry stores its grade.
var gradeKeys = []string{"aggregateGrade", "grade"}

func (c *checker) storedGrade(key string) grading.Grade {
	if c.faulty[key] {
		return ""
	}
	return grading.Grade(c.Document.Get(key).Text())
}

// grade reports the first thing that is wrong with the grade, as the rest follows from it.
func (c *checker) grade() {
	e := c.entry
	if c.forbidden() || e.Blocked || c.answers == nil || c.faulty[c.answers.Key] || c.faulty["flowvet"] || c.faulty["categoricalVeto"] {
		return
	}
	// A partial grading repeats the last full grade, whatever its own scores.
	if e.Mode == grading.ModePartial && e.Veto == nil {
		return
	}
	want, err := e.Compute()
	if err != nil {
		malformed.Reportf(c.pass, c.answers.KeySpan, "%v", err)
		return
	}
	for _, key := range gradeKeys {
		stored := c.storedGrade(key)
		unrecordedCap := e.Record == nil && e.Area.IsSelection() && stored == grading.B && want.Grade == grading.A
		if stored != "" && stored != cmp.Or(want.Grade, grading.GradeNone) && !unrecordedCap {
			wrongGrade.Reportf(c.pass, c.at(key), "%s is %q; %s", key, stored, explain(want))
			return
		}
	}
	const rounding = 0.051
	if mean := c.Document.Get("normalizedScore"); mean.Is(source.Number) && want.Raw != "" && math.Abs(mean.Num-want.Score) > rounding {
		wrongGrade.Reportf(c.pass, mean.Span, "normalizedScore is %s; the weighted mean of the scores is %.4g", mean, want.Score)
	} else if e.Status == grading.Stable && want.Grade.Status() != grading.Stable {
		wrongGrade.Reportf(c.pass, c.at("status"), `status is "stable", which needs an A or a B; %s`, explain(want))
	}
}

func explain(want grading.Result) string {
	switch want.Grade {
	case grading.GradeRejected:
		return "a veto gives REJECTED"
	case "":
		return "nothing is scored, so there is no grade"
	case want.Raw:
		return fmt.Sprintf("the weighted mean of %.4g gives %s", want.Score, want.Grade)
	}
	return fmt.Sprintf("the weighted mean of %.4g gives %s, capped at %s", want.Score, want.Raw, want.Grade)
}

// forbidden reports THR003, and whether it did.
func (c *checker) forbidden() bool {
	e := c.entry
	for _, key := range append(slices.Clip(gradeKeys), "maxAttainableGrade") {
		if c.storedGrade(key) == grading.A && e.EffectiveTier() == grading.Autonomous {
			ForbiddenGrade.Reportf(c.pass, c.at(key), `%s is "A"; an autonomous grading reaches B at most`, key)
			return true
		}
	}
	if e.Record == nil || c.Document.Get("flowvet", "namespaces") == nil || c.faulty["flowvet"] {
		return false
	}
	for _, key := range gradeKeys {
		if why := Forbids(e.Record.Namespaces, c.storedGrade(key)); why != "" {
			ForbiddenGrade.Reportf(c.pass, c.at(key), "%s is %q, but the entry records %s", key, c.storedGrade(key), why)
			return true
		}
	}
	return false
}

// Forbids says why a count of namespaces rules out a grade, or gives "".
func Forbids(namespaces int, grade grading.Grade) string {
	reach, count := grading.Threshold(namespaces), fmt.Sprintf("%d namespaces", namespaces)
	if namespaces == 1 {
		count = "1 namespace"
	}
	switch {
	case reach == grading.NotGradable && grade.IsLetter():
		return fmt.Sprintf(`%s; expected "n/a" under %d`, count, grading.SoftThreshold)
	case grade.AtMost(reach.MaxGrade()) != grade:
		return fmt.Sprintf("%s; an A needs %d", count, grading.HardThreshold)
	}
	return ""
}

func (c *checker) cascade() {
	record := c.entry.Record
	if record == nil || c.faulty["flowvet"] {
		return
	}
	for _, member := range c.Document.Get("flowvet", "pins", "members").Elements() {
		if status := member.Get("gradingStatus"); status != nil && status.Text() != string(grading.Stable) {
			pastStop.Reportf(c.pass, status.Span, "the entry was graded while %s was frozen as %s; the gate needs every member stable", member.Get("schemaId"), status)
			break
		}
	}
	isAboutStop := func(kind string) bool { return kind == grading.StopNoAbout || kind == grading.StopInvalidAbout }
	if !slices.ContainsFunc(record.CascadeStops, func(stop grading.CascadeStop) bool { return isAboutStop(stop.Kind) }) &&
		(record.Cap == nil || !slices.ContainsFunc(record.Cap.Reasons, isAboutStop)) {
		return
	}
	for i, g := range c.entry.Gradings {
		if _, counts := g.Score.Points(); counts && g.QuestionID == grading.QuestionDomainConformance && !c.faulty[c.answers.Key] {
			score := c.answers.Value.Items[i].Get("score")
			pastStop.Reportf(c.pass, score.Span, `domainConformance is scored %s, though the About was missing or invalid; expected "n/a"`, score)
		}
	}
}

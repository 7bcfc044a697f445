package console

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/lint/report"
)

const statusFormatVersion = 1

// StatusJSON writes the document of `status --format json`. Its paths are relative to dir.
func StatusJSON(out io.Writer, dir string, w workbench.Workspace, r workbench.Report) error {
	document := struct {
		FormatVersion int    `json:"formatVersion"`
		Island        string `json:"island"`
		Catalog       string `json:"catalog,omitzero"`
		workbench.Report
	}{FormatVersion: statusFormatVersion, Island: report.Relative(dir, w.Island), Report: r}
	if w.Catalog != "" {
		document.Catalog = report.Relative(dir, w.Catalog)
	}
	data, err := grading.EncodeJSON(document)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return err
}

// StatusText writes a report for a person to read.
func StatusText(out io.Writer, r workbench.Report) {
	glossary := &Glossary{Out: out}
	statusText(glossary, r)
	glossary.Explain()
}

func statusText(out io.Writer, r workbench.Report) {
	if r.Requirement != nil {
		requirementText(out, r.Requirement)
		return
	}
	if r.Providers != nil {
		providersText(out, r.Providers)
	}
	for i, s := range r.Selections {
		if i > 0 {
			fmt.Fprintln(out)
		}
		Line(out, "%s: %s, %s", quoteCommandWord(s.SelectionID), MembersStable(s.Summary), report.Count(s.Summary.Namespaces, "namespace"))
		Line(out, "Status %s, grade %s, highest reachable grade %s", s.Status, quoteForShell(gradeOf(s)), s.HighestReachable)
		if e := s.Exported; e != nil {
			Line(out, "Exported to grade.json: %s", quoteForShell(e.String()))
		}
		Section(out, "Errors", quoteCells(textRows(s.Errors)))
		Section(out, "Members", quoteCells(memberRows(s.Members)))
		Section(out, "Areas", quoteCells(areaRows(s.Areas)))
		Section(out, "Caps", quoteCells(capRows(s)))
		Section(out, "Short of A", quoteCells(textRows(s.ShortOfA)))
		Section(out, "Hints", quoteCells(selectionHintRows(s)))
		Section(out, "Lock", lockRows(s, quoteForShell))
		Section(out, "Blocked by", quoteCells(blockerRows(s.Blockers)))
		Section(out, "Warnings", quoteCells(textRows(s.Warnings)))
		Section(out, "Next", nextRows(s.Next))
	}
}

// gradeOf is the selection's grade, marked if it does not describe today's files.
func gradeOf(s workbench.Status) string {
	if s.Stale != "" {
		return workbench.GradeWithState(s.Grade, s.Status, s.Stale)
	}
	return string(s.Grade)
}

// MembersStable returns a phrase such as "4 of 5 members stable".
func MembersStable(summary grading.Summary) string {
	return fmt.Sprintf("%d of %s stable", summary.MembersStable, report.Count(summary.Members, "member"))
}

// StateOf returns a node's status, followed by its grade if it has one.
func StateOf(node grading.Node) string {
	if node.Grade.IsLetter() {
		return string(node.Status) + " " + string(node.Grade)
	}
	return string(node.Status)
}

func memberRows(members []workbench.MemberStatus) [][]string {
	var rows [][]string
	for _, m := range members {
		why := m.Why()
		if m.Reason == grading.ReasonNotImported { // the specification's words would send the reader to import
			why = "no grading yet"
		}
		if m.Proof != nil {
			why += ", and " + m.Proof.String()
		}
		if m.Status == grading.Pending && len(m.Keys) > 0 {
			why += ", and its tests need " + live.KeyFlags(m.Keys)
		}
		rows = append(rows, []string{memberName(m.SchemaID), StateOf(m.Node), why})
	}
	return rows
}

func areaRows(areas []workbench.AreaStatus) [][]string {
	var rows [][]string
	for _, area := range areas {
		state, reason := stateAndReason(area.Area, area.Node)
		notes := []string{reason}
		if area.Grader != "" {
			notes = append(notes, "by "+area.Grader)
		}
		if len(area.Unscored) > 0 {
			notes = append(notes, "not scored: "+strings.Join(area.Unscored, ", "))
		}
		if area.OpenHints > 0 {
			notes = append(notes, report.Count(area.OpenHints, "open hint"))
		}
		rows = append(rows, []string{areaName(area), state, strings.TrimPrefix(strings.Join(notes, ", "), ", ")})
	}
	return rows
}

func areaName(area workbench.AreaStatus) string {
	return strings.TrimSpace(cmp.Or(string(area.Area), "skill") + " " + area.SkillID)
}

func capRows(s workbench.Status) [][]string {
	var rows [][]string
	for _, area := range s.Areas {
		for _, limit := range area.Limits {
			if limit.Reason != grading.CapBelowHardThreshold || area.Area == grading.SelectionAggregate {
				rows = append(rows, []string{areaName(area), limit.String()})
			}
		}
	}
	if s.Limit != nil {
		rows = append(rows, []string{"selection " + s.SelectionID, s.Limit.String()})
	}
	return rows
}

// lockRows passes the text that comes from files through quote.
func lockRows(s workbench.Status, quote func(string) string) [][]string {
	lock := s.Lock
	if s.NeedsNoIsland() {
		return nil
	} else if lock == nil {
		return [][]string{{"none yet, so the gate is closed until grade writes one"}}
	}
	gate := "closed"
	if lock.GateOpen {
		gate = "open"
	}
	rows := [][]string{{"frozen at " + quote(lock.GeneratedAt) + "; the gate is " + gate}}
	for _, held := range lock.Held {
		rows = append(rows, []string{quote(fmt.Sprintf("%s was frozen as %s: %s", memberName(held.ID), held.Status, held.Why))})
	}
	unpinned := 0
	for _, drift := range lock.Drift {
		if drift.Unpinned {
			unpinned++
		} else {
			rows = append(rows, []string{"drift: " + quote(drift.Message)})
		}
	}
	if unpinned > 0 {
		rows = append(rows, []string{"drift: " + report.Count(unpinned, "pin") + " cannot be compared: the locked or the current value is unknown"})
	}
	return rows
}

// blockerRows leaves out the blockers that the rows of members and Areas already show.
func blockerRows(blockers []grading.Blocker) [][]string {
	var rows [][]string
	for _, b := range blockers {
		if b.Reason == grading.BlockerGateClosed || b.Reason == grading.BlockerBelowSoftThreshold || b.Node == grading.NodeDomainConformance {
			rows = append(rows, []string{b.Reason, b.Detail})
		}
	}
	return rows
}

func textRows(lines []string) [][]string {
	var rows [][]string
	for _, line := range lines {
		rows = append(rows, []string{line})
	}
	return rows
}

func nextRows(actions []workbench.NextAction) [][]string {
	if len(actions) == 0 {
		return [][]string{{"Nothing to do."}}
	}
	var rows [][]string
	for _, action := range actions {
		rows = append(rows, []string{"# " + quoteForShell(action.Why)})
		if action.Command != "" {
			rows = append(rows, []string{action.Command})
		}
	}
	return rows
}

package console

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// StatusMarkdown writes a page with a row for each selection, and then each one's tables.
func StatusMarkdown(out io.Writer, statuses []workbench.Status) {
	if len(statuses) == 0 {
		fmt.Fprintln(out, "There is no selection.")
		return
	}
	var page strings.Builder
	page.WriteString(report.MarkdownHeader("Selection", "Status", "Grade", "Highest reachable", "Stable members:", "Namespaces:", "Committed"))
	for _, s := range statuses {
		committed := "–"
		if e := s.Exported; e != nil {
			committed = report.MarkdownText(fmt.Sprintf("%s, grade %s, at %s", e.Status, e.Grade, e.GeneratedAt))
		}
		page.WriteString(report.MarkdownRow(
			report.MarkdownCode(s.SelectionID), report.MarkdownText(string(s.Status)), report.MarkdownText(string(s.Grade)), string(s.HighestReachable),
			fmt.Sprintf("%d of %d", s.Summary.MembersStable, s.Summary.Members), strconv.Itoa(s.Summary.Namespaces), committed,
		))
	}
	for _, s := range statuses {
		fmt.Fprintf(&page, "\n### %s\n", report.MarkdownCode(s.SelectionID))
		markdownTable(&page, memberRows(s.Members), "Member", "Status", "Details")
		markdownTable(&page, areaRows(s.Areas), "Area", "Status", "Details")
		markdownTable(&page, capRows(s), "Capped", "Why")
		markdownTable(&page, lockRows(s.Lock, func(text string) string { return text }), "Lock")
		markdownTable(&page, blockerRows(s.Blockers), "Blocked by", "Details")
		markdownTable(&page, warningRows(s.Warnings), "Warning")
		if len(s.Next) > 0 {
			page.WriteString(report.MarkdownHeader("Next", "Command"))
		}
		for _, action := range s.Next {
			page.WriteString(report.MarkdownRow(report.MarkdownText(action.Why), report.MarkdownCode(action.Command)))
		}
	}
	fmt.Fprint(out, report.FitMarkdown(page.String(), report.MarkdownLimit))
}

// markdownTable writes nothing if there are no rows.
func markdownTable(page *strings.Builder, rows [][]string, titles ...string) {
	if len(rows) > 0 {
		page.WriteString(report.MarkdownHeader(titles...))
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.MarkdownText(cell)
		}
		page.WriteString(report.MarkdownRow(row...))
	}
}

package console

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// StatusMarkdown writes a report as a page.
func StatusMarkdown(out io.Writer, r workbench.Report) {
	var page strings.Builder
	switch {
	case r.Requirement != nil:
		requirementMarkdown(&page, r.Requirement)
	case r.Providers != nil:
		providersMarkdown(&page, r.Providers)
	case len(r.Selections) == 0:
		page.WriteString("There is no selection.\n")
	default:
		selectionsMarkdown(&page, r.Selections)
	}
	fmt.Fprint(out, report.FitMarkdown(page.String(), report.MarkdownLimit))
}

// selectionsMarkdown writes a row for each selection, and then each one's tables.
func selectionsMarkdown(page *strings.Builder, statuses []workbench.Status) {
	page.WriteString(report.MarkdownHeader("Selection", "Status", "Grade", "Highest reachable", "Stable members:", "Namespaces:", "Committed"))
	for _, s := range statuses {
		committed := "–"
		if e := s.Exported; e != nil {
			committed = report.MarkdownText(e.String())
		}
		page.WriteString(report.MarkdownRow(
			report.MarkdownCode(s.SelectionID), report.MarkdownText(string(s.Status)), report.MarkdownText(gradeOf(s)), string(s.HighestReachable),
			fmt.Sprintf("%d of %d", s.Summary.MembersStable, s.Summary.Members), strconv.Itoa(s.Summary.Namespaces), committed,
		))
	}
	for _, s := range statuses {
		fmt.Fprintf(page, "\n### %s\n", report.MarkdownCode(s.SelectionID))
		markdownTable(page, textRows(s.Errors), "Error")
		markdownTable(page, memberRows(s.Members), "Member", "Status", "Details")
		markdownTable(page, areaRows(s.Areas), "Area", "Status", "Details")
		markdownTable(page, capRows(s), "Capped", "Why")
		markdownTable(page, textRows(s.ShortOfA), "Short of A")
		markdownTable(page, selectionHintRows(s), "For", "Hint")
		markdownTable(page, lockRows(s, func(text string) string { return text }), "Lock")
		markdownTable(page, blockerRows(s.Blockers), "Blocked by", "Details")
		markdownTable(page, textRows(s.Warnings), "Warning")
		nextMarkdown(page, s.Next)
	}
}

func nextMarkdown(page *strings.Builder, actions []workbench.NextAction) {
	if len(actions) > 0 {
		page.WriteString(report.MarkdownHeader("Next", "Command"))
	}
	for _, action := range actions {
		page.WriteString(report.MarkdownRow(report.MarkdownText(action.Why), report.MarkdownCode(action.Command)))
	}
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

package console

import (
	"fmt"
	"io"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// verdict says what was required, of how much, and whether that holds.
func verdict(r *workbench.Requirement) string {
	var held []string
	if r.Selections > 0 {
		held = append(held, fmt.Sprintf("%s for %s", r.Grade, report.Count(r.Selections, "selection")))
	}
	if r.Schemas > 0 {
		held = append(held, fmt.Sprintf("%s for %s", r.SchemaGrade(), report.Count(r.Schemas, "schema")))
	}
	switch required := "Required a current grade of at least " + strings.Join(held, ", and "); {
	case len(held) == 0:
		return "Nothing was checked: there is no selection, and no schema with a committed result."
	case r.Met:
		return required + ": passed."
	default:
		return fmt.Sprintf("%s: %d failed.", required, len(r.Shortfalls))
	}
}

func shortfallRows(r *workbench.Requirement) [][]string {
	var rows [][]string
	for _, s := range r.Shortfalls {
		rows = append(rows, []string{s.Kind + " " + s.ID, s.Why})
	}
	return rows
}

func requirementText(out io.Writer, r *workbench.Requirement) {
	Line(out, "%s", verdict(r))
	Section(out, "Failed", quoteCells(shortfallRows(r)))
	Section(out, "Warnings", quoteCells(textRows(r.Warnings)))
	if !r.Met {
		Section(out, "Next", nextRows(r.Next))
	}
}

func requirementMarkdown(page *strings.Builder, r *workbench.Requirement) {
	fmt.Fprintf(page, "**%s**\n", verdict(r))
	markdownTable(page, shortfallRows(r), "Failed", "Why")
	markdownTable(page, textRows(r.Warnings), "Warning")
	nextMarkdown(page, r.Next)
}

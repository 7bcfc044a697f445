package console

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/flowvet/flowvet/internal/lint/report"
)

// Line writes one line, which may hold text from a user's file.
func Line(out io.Writer, format string, args ...any) {
	fmt.Fprintln(out, report.Safe(fmt.Sprintf(format, args...)))
}

// Section writes a table under a title, or nothing if there are no rows.
func Section(out io.Writer, title string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(out, "\n%s\n", title)
		Table(out, rows)
	}
}

// Table writes rows indented, with their cells in columns.
func Table(out io.Writer, rows [][]string) {
	const maxWidth = 48 // so that one long name does not widen every row
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.Safe(cell)
			widths[i] = min(maxWidth, max(widths[i], utf8.RuneCountInString(row[i])))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += fmt.Sprintf("  %-*s", widths[i], cell)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprint(out, text.String())
}

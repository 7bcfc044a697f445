package console

import (
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/catalog"
)

// quoteForShell quotes text that a shell would act on. People paste whole blocks around a suggested command,
// and an interactive zsh does not even take "#" for a comment.
func quoteForShell(text string) string {
	text = report.Safe(text)
	switch {
	case strings.ContainsAny(text, "$`\\!"), strings.Count(text, `"`)%2 == 1:
	case !strings.ContainsAny(text, "';&|<>()"):
		return text
	case !strings.Contains(text, `"`):
		return `"` + text + `"`
	}
	return workbench.ShellWords(text)
}

// quoteCommandWord is for a name at the start of a line, where a shell looks for a command.
func quoteCommandWord(name string) string {
	if strings.ContainsAny(name, " =^*?[{~") {
		return workbench.ShellWords(report.Safe(name))
	}
	return quoteForShell(name)
}

// memberName keeps an id that could be a program's name or path from starting a line.
func memberName(id string) string {
	if _, _, wellFormed := catalog.SplitMemberID(id); !wellFormed || strings.ContainsAny(id, " =*?[{~") {
		return "member " + id
	}
	return id
}

// quoteCells applies quoteForShell to each cell.
func quoteCells(rows [][]string) [][]string {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = quoteForShell(cell)
		}
	}
	return rows
}

package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/paths"
)

// groupsOf gives the rows of a run's Markdown overview.
func (a *app) groupsOf(result *lint.Result) []report.Group {
	return workbench.Overview(result, a.dir, func(root string) workbench.Workspace {
		where := workbench.Where{Dir: a.dir, Given: root, Catalog: root, Island: a.absolute(os.Getenv("FLOWMCP_GRADING_DATA"))}
		if !paths.Within(a.dir, root) {
			where.Dir = root
		}
		where.Home, _ = os.UserHomeDir() // without one, FlowMCP's own island is not looked for
		w, err := workbench.Locate(where, a.checks)
		if err != nil { // as the root is an island itself, or its island is unusable, which status explains
			return workbench.Workspace{Catalog: root, Checks: a.checks}
		}
		return w
	})
}

// reportOfTrials is the report of flowvet test. Its page has the namespaces, and what was not called.
func (a *app) reportOfTrials(result *lint.Result, trials []*live.Trial) *report.Report {
	r := reportOf(result)
	r.Files = countReported(trials, result)
	r.Groups = func() (namespaces []report.Group) {
		tested := map[string]bool{}
		for _, trial := range trials {
			tested[trial.Schema.Path] = trial.Evidence != nil && len(trial.Calls) > 0 && trial.Evidence.Outcome() != live.Unreachable
		}
		for _, group := range a.groupsOf(result) {
			if group.Kind == "" {
				group.Untested = !slices.ContainsFunc(group.Paths, func(path string) bool { return tested[path] })
				namespaces = append(namespaces, group)
			}
		}
		return namespaces
	}
	r.Appendix = func(w io.Writer, format string) {
		if format != "markdown" {
			return
		}
		fmt.Fprintf(w, "\n%s\n", tallyTrials(trials))
		header := report.MarkdownHeader("Left out", "Why")
		for _, trial := range trials {
			for _, omission := range trial.Omissions() {
				fmt.Fprint(w, header, report.MarkdownRow(report.MarkdownCode(a.shown(trial.Schema.Path)), report.MarkdownText(omission)))
				header = ""
			}
		}
	}
	return r
}

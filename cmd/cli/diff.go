package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/diff"
	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/paths"
)

func (a *app) diffCommand() *cobra.Command {
	var options lint.Options
	var output *outputFlags
	cmd := &cobra.Command{
		Use:   "diff REF [PATH...]",
		Short: "Report what has changed for callers since a git revision",
		Long: `Compare the schemas in the working tree with those of a git revision, and report as check does.
What breaks a caller is an error, what may change an answer is a warning, and an addition is a note.
It compares values, so reformatting or moving a file is no change. It runs none of the catalog's code.

Exit codes: 0 success; 1 findings at or above --fail-on; 2 usage, config, I/O or an unknown revision.`,
		Example: `  flowvet diff HEAD
  flowvet diff "$(git merge-base origin/main HEAD)" providers/tidewatch
  flowvet diff v1.4.0 --format sarif -o changes.sarif`,
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(options, output, args) },
	}
	output = addOutputFlags(cmd)
	a.addRuleFlags(cmd, &options)
	return cmd
}

func (a *app) diff(o lint.Options, output *outputFlags, args []string) error {
	if len(args) == 0 {
		return errors.New("diff needs a revision to compare with, such as HEAD or origin/main")
	} else if args[0] == "" {
		return errors.New("the revision is empty; git merge-base gives none if the clone lacks the other branch, or is too shallow (git fetch --unshallow)")
	}
	a.dir = paths.Real(a.dir) // as git and the findings spell it
	o = a.runOptions(o, output, args[1:])
	result, err := diff.Run(o, args[0])
	if err != nil {
		return err
	}
	a.warnAboutRun(result.Result)
	r := reportOf(result.Result)
	r.All = len(o.Select) == 1
	hasAppended := false
	r.Appendix = func(w io.Writer, format string) {
		hasAppended = true
		if result.Files == 0 && len(result.Errors) == 0 {
			writeSameAs(w, format, a.describeScope(args[1:]), args[0])
		}
		writeRegrades(w, format, result.Regrade, output.all || output.file != "")
	}
	err = a.report(output, r)
	if !hasAppended { // the format has no place for it
		r.Appendix(a.stderr, "text")
	}
	return err
}

// describeScope says where diff has looked, unless that is the whole repository.
func (a *app) describeScope(named []string) string {
	switch {
	case len(named) > 0:
		return " in the named paths"
	case git.Top(a.dir) != a.dir:
		return " below the working directory"
	}
	return ""
}

func writeSameAs(w io.Writer, format, scope, ref string) {
	if format == "markdown" {
		fmt.Fprintf(w, "\nNo schema%s differs from %s.\n", scope, report.MarkdownCode(ref))
	} else {
		fmt.Fprintf(w, "No schema%s differs from %s.\n", scope, report.Safe(ref))
	}
}

func writeRegrades(w io.Writer, format string, regrades []diff.Regrade, all bool) {
	const mostSchemas = 20
	if len(regrades) == 0 {
		return
	}
	if format == "markdown" {
		fmt.Fprint(w, report.MarkdownHeader("To grade again, if it had a grade", "Why"))
		for _, r := range regrades {
			fmt.Fprint(w, report.MarkdownRow(r.Noun+" "+report.MarkdownCode(r.Name), report.MarkdownText(describeReasons(r.Reasons))))
		}
		return
	}
	fmt.Fprintln(w, "\nTo grade again, if it had a grade:")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	hidden := 0
	for i, r := range regrades { // the schemas come first
		if r.Noun == "schema" && i >= mostSchemas && !all {
			hidden++
			continue
		}
		fmt.Fprintf(table, "  %s %s\t%s\n", r.Noun, report.Safe(r.Name), report.Safe(describeReasons(r.Reasons)))
	}
	_ = table.Flush() // the caller's writer keeps the error
	if hidden > 0 {
		fmt.Fprintf(w, "With --all, this lists %s.\n", report.Count(hidden, "more schema"))
	}
}

func describeReasons(reasons []string) string {
	const most = 3
	if len(reasons) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:most], "; "), len(reasons)-most)
	}
	return strings.Join(reasons, "; ")
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/diff"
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

Exit codes: 0 fine; 1 findings at or above --fail-on; 2 usage, config, I/O or an unknown revision.`,
		Example: `  flowvet diff HEAD
  flowvet diff "$(git merge-base origin/main HEAD)" providers/tidewatch
  flowvet diff v1.4.0 --format sarif -o changes.sarif`,
		RunE: func(_ *cobra.Command, args []string) error { return a.diff(options, output, args) },
	}
	output = addOutputFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&options.Select, "select", nil, "report only these `RULES`: codes, names or prefixes")
	flags.StringSliceVar(&options.Ignore, "ignore", nil, "leave out these `RULES`")
	flags.StringVar(&options.Config, "config", "", "use `FILE` instead of the nearest .flowvet.yml")
	for _, name := range []string{"select", "ignore"} {
		_ = cmd.RegisterFlagCompletionFunc(name, a.completeRules) // the flags exist
	}
	return cmd
}

func (a *app) diff(o lint.Options, output *outputFlags, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("diff needs a revision to compare with, such as HEAD or origin/main")
	}
	a.dir = paths.Real(a.dir) // as git and the findings spell it
	o.Checks = a.checks
	o.Paths = a.paths(args[1:])
	o.Config = a.absolute(o.Config)
	o.Anchors = output.format.value == "sarif"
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
			writeSameAs(w, format, args[0])
		}
		writeRegrades(w, format, result.Regrade, output.all || output.file != "")
	}
	err = a.report(output, r)
	if !hasAppended { // the format has no place for it
		r.Appendix(a.stderr, "text")
	}
	return err
}

func writeSameAs(w io.Writer, format, ref string) {
	if format == "markdown" {
		fmt.Fprintf(w, "\nNo schema differs from %s.\n", report.MarkdownCode(ref))
	} else {
		fmt.Fprintf(w, "No schema differs from %s.\n", report.Safe(ref))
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
	for i, r := range regrades {
		if r.Noun == "schema" && i >= mostSchemas && !all {
			hidden++
			continue
		}
		fmt.Fprintf(table, "  %s %s\t%s\n", r.Noun, report.Safe(r.Name), report.Safe(describeReasons(r.Reasons)))
	}
	_ = table.Flush() // the caller's writer keeps the error
	if hidden > 0 {
		fmt.Fprintf(w, "  and %s, which --all shows\n", report.Count(hidden, "more schema"))
	}
}

func describeReasons(reasons []string) string {
	const most = 3
	if len(reasons) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:most], "; "), len(reasons)-most)
	}
	return strings.Join(reasons, "; ")
}

package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules/source"
)

type checkFlags struct {
	*outputFlags
	options       lint.Options
	fix, diff     bool
	writeBaseline string
	stdinName     string
}

func (a *app) checkCommand() *cobra.Command {
	var c checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Run the rules on files and folders",
		Long: `Run the rules on files and folders, by default the working directory.

Exit codes: 0 success; 1 findings at or above --fail-on; 2 usage, config or I/O.`,
		Example: `  flowvet check
  flowvet check providers/tidewatch --select ELG,SEC
  flowvet check --format markdown >> "$GITHUB_STEP_SUMMARY"
  flowvet check --format sarif --output flowvet.sarif`,
		RunE: func(_ *cobra.Command, args []string) error { return a.check(&c, args) },
	}
	c.outputFlags = addOutputFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&c.options.Select, "select", nil, "run only these `RULES`: codes, names or prefixes")
	flags.StringSliceVar(&c.options.Ignore, "ignore", nil, "skip these `RULES`")
	flags.BoolVar(&c.fix, "fix", false, "apply the automatic fixes")
	flags.BoolVar(&c.diff, "diff", false, "show what --fix would change, and change nothing")
	flags.StringVar(&c.options.Baseline, "baseline", "", "ignore the known findings in `FILE`")
	flags.BoolVar(&c.options.NoBaseline, "no-baseline", false, "report the known findings too")
	flags.StringVar(&c.writeBaseline, "write-baseline", "", "record the current findings in `FILE`")
	flags.StringVar(&c.options.Config, "config", "", "use `FILE` instead of the nearest .flowvet.yml")
	flags.StringVar(&c.stdinName, "stdin-filename", "", "check standard input as if it were the file at `PATH`")
	flags.BoolVar(&c.options.Tracked, "tracked", false, "consider only the files that git tracks")
	for _, name := range []string{"select", "ignore"} {
		_ = cmd.RegisterFlagCompletionFunc(name, a.completeRules) // the flags exist
	}
	cmd.MarkFlagsMutuallyExclusive("diff", "write-baseline")
	cmd.MarkFlagsMutuallyExclusive("stdin-filename", "write-baseline")
	cmd.MarkFlagsMutuallyExclusive("stdin-filename", "tracked")
	return cmd
}

func (a *app) check(c *checkFlags, args []string) error {
	tuneCollector()
	o, err := a.checkOptions(c, args)
	if err != nil {
		return err
	}
	result, err := lint.Run(o)
	if err != nil {
		return err
	}
	a.warnAboutRun(result)
	const nothing = "nothing to check: no FlowMCP schema, shared list, registry, agent, prompt, skill, selection or grading file was found"
	if result.Files == 0 && o.Tracked {
		a.warn(nothing + " among the files that git tracks")
	} else if result.Files == 0 {
		a.warn(nothing)
	}
	switch {
	case c.diff:
		return a.showDiff(o, result)
	case c.fix:
		result, err = a.applyFixes(o, result, c.stdinName != "")
		if err != nil {
			return err
		}
	}
	if c.writeBaseline != "" {
		return a.writeBaseline(a.absolute(c.writeBaseline), result)
	}
	r := reportOf(result)
	r.All = len(o.Select) == 1
	r.Groups = func() []report.Group { return a.groupsOf(result) }
	return a.report(c.outputFlags, r)
}

// warnAboutRun names the links that were not followed, and the configs that do not apply.
func (a *app) warnAboutRun(result *lint.Result) {
	for _, link := range result.Links {
		a.warn(link + " was skipped: it is a symbolic link that is broken, or points outside the repository or to an ignored folder")
	}
	for _, note := range result.Notes {
		a.warn(note)
	}
}

func leftOut(result *lint.Result) (groups []report.LeftOut) {
	for _, group := range result.Outside {
		groups = append(groups, report.LeftOut(group))
	}
	return groups
}

func (a *app) checkOptions(c *checkFlags, args []string) (lint.Options, error) {
	o := c.options
	o.Checks = a.checks
	o.Paths = a.paths(args)
	o.Config = a.absolute(o.Config)
	o.Baseline = a.absolute(o.Baseline)
	o.NoBaseline = o.NoBaseline || c.writeBaseline != ""
	o.Anchors = c.writeBaseline != "" || c.format.value == "sarif"
	if c.stdinName == "" {
		return o, nil
	}
	if len(args) > 1 || len(args) == 1 && args[0] != "-" {
		return o, errors.New("--stdin-filename checks standard input, and takes no other path")
	}
	text, err := io.ReadAll(io.LimitReader(a.stdin, source.MaxFileSize+1))
	if err != nil {
		return o, fmt.Errorf("cannot read standard input: %w", err)
	}
	if c.fix && len(text) > source.MaxFileSize {
		return o, fmt.Errorf("standard input is larger than the limit of %d MiB", source.MaxFileSize>>20)
	}
	path := filepath.Clean(a.absolute(c.stdinName))
	o.Paths = []string{path}
	o.Overlay = map[string]string{path: string(text)}
	return o, nil
}

func (a *app) writeBaseline(path string, result *lint.Result) error {
	if len(result.Errors) > 0 {
		return errors.Join(append(result.Errors, errors.New("no baseline was written, as it would be incomplete"))...)
	}
	if err := result.WriteBaseline(path); err != nil {
		return err
	}
	fmt.Fprintf(a.stderr, "Recorded %s in %s.\n", report.Count(len(result.Findings), "finding"), a.shown(path))
	return nil
}

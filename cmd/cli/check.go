package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

type checkFlags struct {
	*outputFlags
	lintFlags
	fix, diff, unsafe bool
	stdinName         string
}

func (a *app) checkCommand() *cobra.Command {
	var c checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find the faults in a catalog, without running its code",
		Long: `Run the rules on files and folders, by default the working directory. "flowvet explain CODE" says
what a finding means.

Exit codes: 0 success; 1 findings at or above --fail-on; 2 usage, config or I/O.`,
		Example: `  flowvet check
  flowvet check providers/tidewatch --select ELG,SEC
  flowvet check --format markdown >> "$GITHUB_STEP_SUMMARY"
  flowvet check --format sarif --output flowvet.sarif`,
		RunE: func(_ *cobra.Command, args []string) error { return a.check(&c, args) },
	}
	c.outputFlags = addOutputFlags(cmd)
	a.addLintFlags(cmd, &c.lintFlags)
	flags := cmd.Flags()
	flags.BoolVar(&c.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&c.unsafe, "unsafe", false, "with --fix or --diff, also the fixes that you should review")
	flags.BoolVar(&c.diff, "diff", false, "show what --fix would change, and change nothing")
	flags.StringVar(&c.stdinName, "stdin-filename", "", "check standard input as if it were the file at `PATH`")
	allowOneOf(cmd, "diff", "write-baseline")
	allowOneOf(cmd, "stdin-filename", "write-baseline")
	allowOneOf(cmd, "stdin-filename", "tracked")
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
	a.warnAboutFlags(c)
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

// warnAboutFlags names what was asked for and will not happen.
func (a *app) warnAboutFlags(c *checkFlags) {
	if c.file != "" && (c.diff || c.writeBaseline != "") {
		a.warn(c.file + " is not written, as --diff and --write-baseline make no report")
	}
	for _, word := range c.options.Select {
		selector, _ := config.Select(strings.TrimSpace(word), rules.Of(a.checks)) // the run has accepted it
		if !slices.ContainsFunc(selector.Rules, a.isChecked) {
			a.warn("--select: check does not report " + word + "; diff, test, review or grade does")
		}
	}
}

// isChecked is false for a rule that waits for another command's analyzer. Those of the driver have no kinds.
func (a *app) isChecked(rule *rules.Rule) bool {
	return slices.ContainsFunc(a.checks, func(check *rules.Check) bool {
		return (check.Analyzer != nil || len(check.Kinds) == 0) && slices.Contains(check.Rules, rule)
	})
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
	o := a.lintOptions(&c.lintFlags, c.outputFlags, args)
	if c.unsafe && !c.fix && !c.diff {
		return o, errors.New("--unsafe needs --fix or --diff")
	}
	o.UnsafeFixes = c.unsafe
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

package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// addRuleFlags adds the flags that choose a run's rules.
func (a *app) addRuleFlags(cmd *cobra.Command, o *lint.Options) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Select, "select", nil, "report only these `RULES`: codes, names or prefixes")
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "leave out these `RULES`")
	flags.StringVar(&o.Config, "config", "", "use `FILE` instead of the nearest .flowvet.yml")
	for _, name := range []string{"select", "ignore"} {
		_ = cmd.RegisterFlagCompletionFunc(name, a.completeRules) // the flags exist
	}
}

// lintFlags are the flags that check and test share.
type lintFlags struct {
	options       lint.Options
	writeBaseline string
}

func (a *app) addLintFlags(cmd *cobra.Command, l *lintFlags) {
	a.addRuleFlags(cmd, &l.options)
	flags := cmd.Flags()
	flags.StringVar(&l.options.Baseline, "baseline", "", "ignore the known findings in `FILE`")
	flags.BoolVar(&l.options.NoBaseline, "no-baseline", false, "report the known findings too, whichever baseline is named")
	flags.StringVar(&l.writeBaseline, "write-baseline", "", "record the current findings in `FILE`")
	flags.BoolVar(&l.options.Tracked, "tracked", false, "consider only the files that git tracks")
}

// runOptions completes the options that flags have set, for a run on the paths in args.
func (a *app) runOptions(o lint.Options, output *outputFlags, args []string) lint.Options {
	o.Checks = a.checks
	o.Paths = a.paths(args)
	o.Config = a.absolute(o.Config)
	o.Baseline = a.absolute(o.Baseline)
	o.Anchors = report.NeedsAnchors(output.format.value)
	return o
}

// lintOptions is runOptions for a command that can write a baseline.
func (a *app) lintOptions(l *lintFlags, output *outputFlags, args []string) lint.Options {
	o := a.runOptions(l.options, output, args)
	if l.writeBaseline != "" {
		o.NoBaseline, o.Anchors = true, true
	}
	return o
}

// allowOneOf refuses two of the flags together, in plainer words than cobra's.
func allowOneOf(cmd *cobra.Command, names ...string) {
	cmd.MarkFlagsMutuallyExclusive(names...) // for completion
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !cmd.Flags().Changed(name) })
		if len(given) > 1 {
			return fmt.Errorf("--%s and --%s cannot be used together", given[0], given[1])
		}
		if earlier != nil {
			return earlier(cmd, args)
		}
		return nil
	}
}

// one is the argument rule of a command that needs one such thing.
func one(noun string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return usageError(cmd, "one "+noun)
		}
		return nil
	}
}

// atMostOne is the argument rule of a command that can do without it.
func atMostOne(noun string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			return usageError(cmd, "at most one "+noun)
		}
		return nil
	}
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, "no argument")
	}
	return nil
}

func usageError(cmd *cobra.Command, expected string) error {
	return fmt.Errorf("expected %s; usage: %s", expected, cmd.UseLine())
}

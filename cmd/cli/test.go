package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
)

type testFlags struct {
	lintFlags
	runner    *runnerFlags
	output    *outputFlags
	jobs      int
	dryRun    bool
	tools     []string
	verbose   bool
	fix, diff bool
}

func (a *app) testCommand() *cobra.Command {
	var t testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Call each tool's tests on the real API",
		Long: `Call each tool's tests on the real API, and report as check does. A test works if it gets HTTP 200
and a response that is not empty, is not just an error, and has some of the declared output. A tool
needs two such tests, or one if it has no required parameter.

A selection's folder stands for its members.

This runs the schemas' code, which can use the network. It calls no tool that may change data, runs no
file with a security error, and lists what it left out. Without --runner it needs Node 22.13 or later
and FlowMCP's runtime.

Exit codes: 0 success; 1 findings at or above --fail-on; 2 usage, config or I/O, or no test was called;
3 the runner failed, or an API is down (LIV010) and nothing else gives 1.`,
		Example: `  flowvet test providers/tidewatch --key TIDEWATCH_API_KEY
  flowvet test providers/tidewatch --tool getTides --verbose
  flowvet test selections/coast --mock http://127.0.0.1:4010
  flowvet test --dry-run
  flowvet test --runner ./run-in-container --format sarif -o live.sarif`,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.interruptibly(func(ctx context.Context) error { return a.test(ctx, &t, args) })
		},
	}
	t.runner = addRunnerFlags(cmd)
	t.output = addOutputFlags(cmd)
	a.addLintFlags(cmd, &t.lintFlags)
	flags := cmd.Flags()
	flags.DurationVar(&t.runner.timeout, "timeout", live.DefaultTimeout, "the same as --call-timeout")
	flags.IntVarP(&t.jobs, "jobs", "j", 4, "test at most `N` schemas at a time")
	flags.StringSliceVar(&t.tools, "tool", nil, "test only the tools of this `NAME`; may be repeated")
	flags.BoolVar(&t.verbose, "verbose", false, "show each request and the start of its response, with keys redacted")
	flags.StringVar(&t.runner.mock, "mock", "", "send every request to `URL`, with its host in X-Forwarded-Host and dummy keys")
	allowOneOf(cmd, "tool", "write-baseline") // it would drop the other tools' findings
	flags.BoolVar(&t.dryRun, "dry-run", false, "count the calls and list what would be left out, and run nothing")
	flags.BoolVar(&t.fix, "fix", false, "write or correct each tool's output from its responses")
	flags.BoolVar(&t.diff, "diff", false, "show what --fix would change, and change nothing")
	allowOneOf(cmd, "fix", "diff", "dry-run")
	allowOneOf(cmd, "diff", "write-baseline")
	return cmd
}

func (a *app) test(ctx context.Context, t *testFlags, args []string) error {
	if t.jobs < 1 {
		return fmt.Errorf("--jobs is %d; expected at least 1", t.jobs)
	}
	o := a.lintOptions(&t.lintFlags, t.output, args)
	paths, err := live.WithMembers(o)
	if err != nil {
		return err
	}
	o.Paths = paths
	trials, err := a.planTrials(t, o)
	if err != nil {
		return err
	}
	if t.dryRun {
		return a.reportPlan(t, o, trials)
	}
	runner, err := a.openRunner(t.runner)
	if err != nil {
		return err
	}
	if t.fix || t.diff {
		for _, trial := range trials {
			trial.Schema.KeepResponses()
		}
	}
	if err := runner.RunAll(ctx, trials, t.jobs, a.showTestProgress); ctx.Err() != nil {
		a.warn("interrupted")
		return exitStatus(exitInterrupted)
	} else if err != nil {
		return err
	}
	if t.verbose {
		a.showCalls(a.summaryWriter(t.output), trials)
	}
	if t.diff {
		return a.showOutputDiff(t, o, runner, trials)
	}
	if t.fix {
		if err := a.fixOutputs(ctx, o, trials); err != nil {
			return err
		}
	}
	return a.reportTrials(t, o, runner, trials)
}

func (a *app) planTrials(t *testFlags, o lint.Options) ([]*live.Trial, error) {
	if err := t.runner.checkMock(); err != nil {
		return nil, err
	}
	keys, err := t.runner.keys()
	if err != nil {
		return nil, err
	}
	// A typo in --select or a faulty baseline must show before any call is made.
	preflight, err := live.Findings(o, nil)
	if err != nil {
		return nil, err
	}
	a.warnAboutRun(preflight)
	found, err := live.Gather(o)
	if err != nil {
		return nil, err
	}
	schemas, err := live.OnlyTools(live.WithoutSnapshots(found), t.tools)
	if err != nil {
		return nil, err
	}
	if t.runner.mock != "" {
		keys = live.DummyKeys(schemas)
	}
	if len(schemas) == 0 {
		a.warn("nothing to test: no FlowMCP schema that parses was found")
	}
	return live.NewTrials(schemas, keys), nil
}

func (a *app) showTestProgress(done, total int) {
	if !isTerminal(a.stderr) {
		return
	}
	line := fmt.Sprintf("Tested %d of %s", done, report.Count(total, "schema"))
	if done == total {
		line = fmt.Sprintf("%*s", len(line), "")
	}
	fmt.Fprint(a.stderr, line+"\r")
}

// reportPlan ends a dry run. A format that programs read has what would be left out, which fails nothing yet.
func (a *app) reportPlan(t *testFlags, o lint.Options, trials []*live.Trial) error {
	a.listCalls(a.summaryWriter(t.output), trials)
	if t.output.isScreen() {
		return nil
	}
	result, err := live.Findings(o, trials)
	if err != nil {
		return err
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f rules.Finding) bool { return !live.IsOmission(f) })
	live.HideKeys(result.Findings, t.runner.values)
	output := *t.output
	output.failOn = newChoice("never")
	return a.report(&output, &report.Report{Findings: result.Findings, Files: countReported(trials, result)})
}

func (a *app) showCalls(w io.Writer, trials []*live.Trial) {
	for _, trial := range trials {
		if lines := trial.Transcript(); len(lines) > 0 {
			fmt.Fprintln(w, a.shown(trial.Schema.Path))
			for _, line := range lines {
				fmt.Fprintln(w, "  "+report.Safe(line))
			}
			fmt.Fprintln(w)
		}
	}
}

func (a *app) listCalls(w io.Writer, trials []*live.Trial) {
	calls, schemas := 0, 0
	for _, trial := range trials {
		if len(trial.Calls) > 0 {
			fmt.Fprintf(w, "%s: %s\n", a.shown(trial.Schema.Path), report.Count(len(trial.Calls), "call"))
			calls += len(trial.Calls)
			schemas++
		}
	}
	a.listOmissions(w, trials)
	fmt.Fprintf(w, "Would make %s for %s.\n", report.Count(calls, "call"), report.Count(schemas, "schema"))
}

func (a *app) listOmissions(w io.Writer, trials []*live.Trial) {
	heading := "Left out:\n"
	for _, trial := range trials {
		for _, omission := range trial.Omissions() {
			fmt.Fprintf(w, "%s  %s: %s\n", heading, a.shown(trial.Schema.Path), report.Safe(omission))
			heading = ""
		}
	}
}

func (a *app) reportTrials(t *testFlags, o lint.Options, runner *live.Runner, trials []*live.Trial) error {
	result, err := live.Findings(o, trials)
	if err != nil {
		return err
	}
	live.HideKeys(result.Findings, t.runner.values)
	failures, runnerFailed := a.failuresOf(trials, runner)
	result.Errors = append(result.Errors, failures...)
	if t.writeBaseline != "" {
		err = a.writeBaseline(a.absolute(t.writeBaseline), result)
	} else {
		r := a.reportOfTrials(result, trials)
		r.All = len(o.Select) == 1
		err = a.report(t.output, r)
	}
	summary := a.summaryWriter(t.output)
	a.listOmissions(summary, trials)
	fmt.Fprintln(summary, tallyTrials(trials))
	if runnerFailed && errors.Is(err, failures[0]) { // else the report could not be written
		a.warn(err.Error())
		return exitStatus(exitEvaluator)
	}
	reported := err == nil || errors.Is(err, exitStatus(exitFindings))
	if reported && t.failsOnOutageAlone(result) {
		a.warn("an API seems to be down (LIV010), so its tools were not tested")
		return exitStatus(exitEvaluator)
	}
	if err == nil && !slices.ContainsFunc(trials, func(trial *live.Trial) bool { return len(trial.Calls) > 0 }) {
		return errors.New("no test was called")
	}
	return err
}

// failsOnOutageAlone lets a broken schema outrank an outage, so that a job which tolerates outages still fails on it.
func (t *testFlags) failsOnOutageAlone(result *lint.Result) bool {
	if t.writeBaseline != "" || t.output.failOn.value == "never" {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(result.Findings), live.IsOutage)
	return len(others) < len(result.Findings) && !t.output.fails(others)
}

// countReported leaves out the files that were not tested, of which "no findings" would say too much.
func countReported(trials []*live.Trial, result *lint.Result) int {
	files := map[string]bool{}
	for _, trial := range trials {
		if trial.Evidence != nil {
			files[trial.Schema.Path] = true
		}
	}
	for _, finding := range result.Findings {
		files[finding.Path] = true
	}
	return len(files)
}

func (a *app) failuresOf(trials []*live.Trial, runner *live.Runner) (failures []error, runnerFailed bool) {
	online := slices.ContainsFunc(trials, (*live.Trial).ReachedHost)
	for _, trial := range trials {
		err := trial.Err
		if !online && trial.Evidence != nil && trial.Evidence.Outcome() == live.Unreachable {
			err = &live.Failure{Detail: "it reached neither the API nor the docs link; " + cmp.Or(runner.Caveat, "this machine may be offline")}
		}
		if err != nil {
			_, isRunners := errors.AsType[*live.Failure](err)
			runnerFailed = runnerFailed || isRunners
			failures = append(failures, fmt.Errorf("%s: %w", a.shown(trial.Schema.Path), err))
		}
	}
	return failures, runnerFailed
}

func tallyTrials(trials []*live.Trial) string {
	called, working, schemas := 0, 0, 0
	for _, trial := range trials {
		if trial.Evidence == nil || len(trial.Calls) == 0 {
			continue
		}
		schemas++
		called += len(trial.Calls)
		for _, tool := range trial.Evidence.Tools {
			working += tool.Working
		}
	}
	return fmt.Sprintf("Called %s in %d of %s: %d worked.", report.Count(called, "test"), schemas, report.Count(len(trials), "schema"), working)
}

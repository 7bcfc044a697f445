package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/reuse"
)

type gradeFlags struct {
	*evaluatorFlags
	places  *placeFlags
	output  *outputFlags
	runner  *runnerFlags
	persona string

	keepLock, members, improve, liveTests, retest bool
}

// calls reports whether the user has allowed a catalog's code to run.
func (g *gradeFlags) calls() bool { return g.liveTests || g.runner.named() }

// wantsFindings is false where the summary says it all.
func (g *gradeFlags) wantsFindings() bool { return !g.output.isScreen() || g.output.statistics }

func (a *app) gradeCommand() *cobra.Command {
	var g gradeFlags
	cmd := &cobra.Command{
		Use:   "grade SEL | providers/[NS] | FILE.mjs...",
		Short: "Grade a selection or a provider through an evaluator, and store the result",
		Long: `Grade a selection's About, each of its skills, and the whole. SEL is an id in the island, or a
selection's folder in a catalog, which is imported first. With --members, its members are graded first.
With --improve, the evaluator then rewrites the About and the skills in the catalog, while they score higher.

Given providers/, a namespace's folder or a schema's file, grade those schemas, their tools and their
namespaces. A schema is checked, reviewed for eligibility, tested against its API, and then judged.
Only --live and --runner allow the tests, which run the schema's code and call its hosts.

Only what has changed is asked again, so a run that was interrupted goes on where it stopped.
--retest repeats the live tests whatever their age, and needs no evaluator for what has been judged.

Exit codes: 0 graded, or requests were written; 1 a gate or a threshold stopped it, or findings at or
above --fail-on; 2 usage, config, I/O, or --retest lacked every key; 3 the evaluator or the runner failed, or --retest met an outage.`,
		Example: `  flowvet grade selections/coast --members --live --dry-run
  flowvet grade selections/coast --members --live --harness claude-code
  flowvet grade selections/coast --improve --harness claude-code
  flowvet grade providers/tidewatch --live --key TIDEWATCH_API_KEY --harness claude-code
  flowvet grade coast --evaluator './judge --fast' --format sarif -o grade.sarif
  flowvet grade providers/ --live --retest
  flowvet grade coast --emit work`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 && !slices.ContainsFunc(args, func(arg string) bool { return !a.namesProviders(g.places, arg) }) {
				return nil
			}
			return one("selection, or paths of providers")(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			return a.interruptibly(func(ctx context.Context) error { return a.grade(ctx, &g, args) })
		},
	}
	g.evaluatorFlags, g.places, g.output, g.runner = addEvaluatorFlags(cmd), addPlaceFlags(cmd), addOutputFlags(cmd), addRunnerFlags(cmd)
	cmd.Flags().StringVar(&g.persona, "persona", "", "judge as `BASE--LENS`, in place of the first of personaIds")
	cmd.Flags().BoolVar(&g.keepLock, "keep-lock", false, "go on with the frozen lock, even if the members have changed since")
	cmd.Flags().BoolVar(&g.members, "members", false, "first grade the selection's members that are not stable")
	cmd.Flags().BoolVar(&g.improve, "improve", false, "have the evaluator rewrite the About and the skills by their hints, and keep each text that scores higher")
	cmd.Flags().BoolVar(&g.liveTests, "live", false, "run the schemas' code and call their APIs, with flowvet's own runner")
	cmd.Flags().BoolVar(&g.retest, "retest", false, "repeat the live tests whatever their age, and ask nothing that has been answered")
	allowOneOf(cmd, "retest", "force")
	allowOneOf(cmd, "retest", "improve")
	selections := a.completeSelections(g.places)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "/") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return selections(cmd, args, typed)
	}
	return cmd
}

func (a *app) grade(ctx context.Context, g *gradeFlags, args []string) error {
	tuneCollector()
	defer reuse.ShareTrees()()
	o, err := a.gradeOptions(g, args)
	if err != nil {
		return err
	}
	screen := &console.Grade{
		Out: a.stdout, Live: a.stderr, Terminal: isTerminal(a.stderr) && os.Getenv("TERM") != "dumb", Warning: a.warn, Island: o.Workspace.Island, Shown: a.shown,
		DryRun: g.dryRun, Calls: g.calls(), Files: g.usesFiles(), Consumes: g.consume != "", Brief: g.wantsFindings(), All: g.output.all,
	}
	if g.wantsFindings() { // they take standard output
		screen.Out = a.stderr
	}
	o.Observer, screen.Evaluator = screen, o.Evaluator
	noteNewIsland := a.noteNewIsland(o.Workspace.Island)
	outcome, err := grade.Grade(ctx, o)
	screen.ClearStatus()
	noteNewIsland()

	if refused, ok := errors.AsType[*workbench.RefusedError](err); ok {
		live.HideKeys(refused.Findings, o.Keys)
		err := a.report(g.output, &report.Report{Findings: refused.Findings, Files: refused.Files, All: true})
		a.warn(refused.Error())
		return cmp.Or(err, error(exitStatus(exitFindings)))
	} else if errors.Is(err, island.ErrUnknownSelection) {
		return cmp.Or(a.mistakenForSelection(g.places, args[0]), err)
	} else if err != nil {
		return err
	}
	return a.reportGrading(g, o, outcome)
}

func (a *app) gradeOptions(g *gradeFlags, args []string) (o grade.Options, err error) {
	o = grade.Options{
		Members: g.members, Persona: g.persona, Model: g.model, Jobs: g.jobs, Version: versionString(), Force: g.force, KeepLock: g.keepLock, DryRun: g.dryRun,
		Retest: g.retest, Improve: g.improve,
	}
	if g.retest && !g.calls() && !g.dryRun {
		return o, errors.New("--retest runs the schemas' code and calls their hosts, so it needs --live or --runner")
	}
	o.Evaluator, err = g.open()
	if g.retest && errors.Is(err, errNoEvaluator) {
		err = nil // a step that needs one says so
	}
	if err != nil {
		return o, err
	}
	switch providers := a.namesProviders(g.places, args[0]); {
	case providers && (g.members || g.keepLock):
		err = fmt.Errorf("--members and --keep-lock are for a selection, and %s belongs to a provider", args[0])
	case providers && g.improve:
		err = fmt.Errorf("--improve is for a selection, and %s belongs to a provider", args[0])
	case providers:
		o.Workspace, o.Targets, err = a.providerArgs(g.places, "grade", args)
	default:
		err = a.chooseSelection(g, &o, args[0])
	}
	if err == nil {
		o.Keys, err = a.readKeys(g, o)
	}
	if err == nil && g.calls() && !g.dryRun {
		o.Runner, err = a.openRunner(g.runner)
	}
	return o, err
}

// chooseSelection sets the selection, and whether its members come first. A --consume takes that from its --emit.
func (a *app) chooseSelection(g *gradeFlags, o *grade.Options, arg string) (err error) {
	if o.Workspace, o.ID, o.Folder, err = a.selectionArg(g.places, arg); err != nil {
		return err
	}
	o.Members = g.members || g.retest || o.EmittedWithMembers() // only members have tests
	if !o.Members && (g.calls() || g.runner.namesKeys()) {
		return errors.New("--live, --runner and --key are for the tests of schemas; add --members to grade the selection's members first")
	}
	return nil
}

// reportGrading writes the findings if they are wanted, and returns the failures or the exit status.
func (a *app) reportGrading(g *gradeFlags, o grade.Options, outcome *grade.Outcome) error {
	failures, status := gradeStatus(g, outcome)
	findings := outcome.Report(o.Workspace, report.NeedsAnchors(g.output.format.value))
	live.HideKeys(findings.Findings, o.Keys)
	findings.Errors = slices.Concat(failures, findings.Errors)
	reported := errors.Join(findings.Errors...)
	if limit, canFail := config.ParseSeverity(g.output.failOn.value); g.wantsFindings() {
		reported = a.report(g.output, findings)
	} else if reported == nil && canFail && lint.Worst(findings.Findings) >= limit {
		reported = exitStatus(exitFindings)
	}
	if len(failures) > 0 {
		a.warn(evaluator.DefuseMarker(reported.Error()))
		return status
	}
	if _, isStatus := errors.AsType[exitStatus](reported); status == exitOK || reported != nil && !isStatus {
		return reported
	}
	return status
}

// gradeStatus gives the errors of a run, and the exit status that it calls for whatever --fail-on says.
func gradeStatus(g *gradeFlags, outcome *grade.Outcome) (failures []error, status exitStatus) {
	tasks := outcome.Improvement.EarlierTasks()
	for _, stage := range outcome.Stages() {
		tasks = append(tasks, stage.Tasks()...)
		if stage.Stopped() {
			status = exitFindings
		}
	}
	failures, fault := tasks.Failures()
	advanced := len(tasks.In(evaluator.Stored)) > 0 || outcome.Improvement.Advanced()
	if open := tasks.In(evaluator.Emitted); g.consume != "" && len(open) > 0 && !advanced && failures == nil {
		return []error{fmt.Errorf("%s has no answer to the %s", g.consume, report.Count(len(open), "open request"))}, exitEvaluator
	}
	if g.retest && !g.dryRun && outcome.KeptAllTests() {
		return append(failures, errors.New("nothing was retested, as each schema lacks a key; set it in the environment, and name it with --key or --keys")), exitUsage
	}
	if down, alone := outcome.Outages(); g.retest && down != nil {
		failures = append(failures, fmt.Errorf("an outage kept %s from being retested; try again later", strings.Join(down, ", ")))
		if alone { // as in `test`, so that a job which tolerates outages still fails on a broken schema
			status = exitEvaluator
		}
	}
	return failures, max(status, exitOnFault[fault])
}

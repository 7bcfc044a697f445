package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

type gradeFlags struct {
	*evaluatorFlags
	places  *placeFlags
	output  *outputFlags
	runner  *runnerFlags
	persona string

	keepLock, members, liveTests bool
}

// calls reports whether the user has allowed a catalog's code to run.
func (g *gradeFlags) calls() bool { return g.liveTests || g.runner.named() }

// wantsFindings is false where the summary says it all.
func (g *gradeFlags) wantsFindings() bool { return !g.output.isScreen() || g.output.statistics }

func (a *app) gradingCommands() []*cobra.Command {
	return []*cobra.Command{a.gradeCommand(), a.exportCommand(), a.reviewCommand(), a.skillsCommand()}
}

func (a *app) gradeCommand() *cobra.Command {
	var g gradeFlags
	cmd := &cobra.Command{
		Use:   "grade SEL | providers/[NS] | FILE.mjs...",
		Short: "Grade a selection or a provider through an evaluator, and store the result",
		Long: `Grade a selection's About, each of its skills, and the whole. SEL is an id in the island, or a
selection's folder in a catalog, which is imported first. With --members, its members are graded first.

Given providers/, a namespace's folder or a schema's file, grade those schemas, their tools and their
namespaces. A schema is checked, reviewed for eligibility, tested against its API, and then judged.
Only --live and --runner allow the tests, which run the schema's code and call its hosts.

Only what has changed is asked again, so a run that was interrupted goes on where it stopped.

Exit codes: 0 graded, or requests were written; 1 a gate or a threshold stopped it, or findings at or
above --fail-on; 2 usage, config or I/O; 3 the evaluator or the runner failed.`,
		Example: `  flowvet grade selections/coast --members --live --dry-run
  flowvet grade selections/coast --members --live --harness claude-code
  flowvet grade providers/tidewatch --live --key TIDEWATCH_API_KEY --harness claude-code
  flowvet grade coast --evaluator './judge --fast' --format sarif -o grade.sarif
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
	cmd.Flags().BoolVar(&g.liveTests, "live", false, "run the schemas' code and call their APIs, with flowvet's own runner")
	selections := a.completeSelections(g.places)
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "/") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return selections(cmd, args, typed)
	}
	return cmd
}

// gradeResult is what the members' and the selection's parts of a run have come to.
type gradeResult struct {
	report.Report
	tasks   evaluator.Tasks
	stopped bool // by a gate or a threshold
}

func (r *gradeResult) add(findings *lint.Result, err error) {
	if err != nil {
		r.Errors = append(r.Errors, err)
		return
	}
	r.Findings, r.Errors = append(r.Findings, findings.Findings...), append(r.Errors, findings.Errors...)
	r.Files += findings.Files
	r.Suppressed += findings.Suppressed
}

func (a *app) grade(ctx context.Context, g *gradeFlags, args []string) error {
	judge, err := g.open()
	if err != nil {
		return err
	}
	result := &gradeResult{Report: report.Report{All: true}}
	if a.namesProviders(g.places, args[0]) {
		err = a.gradeTargets(ctx, g, judge, args, result)
	} else {
		err = a.gradeSelection(ctx, g, judge, args[0], result)
	}
	if errors.Is(err, island.ErrUnknownSelection) {
		return cmp.Or(a.mistakenForSelection(g.places, args[0]), err)
	}
	if refused, ok := errors.AsType[*workbench.RefusedError](err); ok {
		err := a.report(g.output, &report.Report{Findings: refused.Findings, Files: refused.Files, All: true})
		a.warn(refused.Error())
		if err == nil {
			err = exitStatus(exitFindings)
		}
		return err
	} else if err != nil {
		return err
	}

	failures, status := gradeStatus(g, result)
	result.Errors = append(failures, result.Errors...)
	reported := a.reportGrading(g, result)
	if _, isStatus := errors.AsType[exitStatus](reported); status == exitOK || reported != nil && !isStatus && len(failures) == 0 {
		return reported
	} else if len(failures) > 0 {
		a.warn(evaluator.DefuseMarker(reported.Error()))
	}
	return status
}

// gradeScreen sends the summary to standard error where a report of findings takes standard output.
func (a *app) gradeScreen(g *gradeFlags) console.Grade {
	screen := console.Grade{Out: a.stdout, Live: g.live(a.stderr), Warning: a.warn, DryRun: g.dryRun, Consumes: g.consume != "", Brief: g.wantsFindings()}
	if g.wantsFindings() {
		screen.Out = a.stderr
	}
	return screen
}

func (a *app) gradeSelection(ctx context.Context, g *gradeFlags, judge evaluator.Evaluator, arg string, result *gradeResult) error {
	if !g.members && (g.calls() || len(g.runner.keyNames) > 0) {
		return errors.New("--live, --runner and --key are for the tests of schemas; add --members to grade the selection's members first")
	}
	w, id, folder, err := a.selectionArg(g.places, arg)
	if err != nil {
		return err
	}
	defer a.noteNewIsland(w.Island)()
	if r := catalog.NewResolver(nil); g.members && folder == "" && island.HasSelection(r, w.Catalog, id) {
		folder = island.SelectionDir(w.Catalog, id) // its members are the catalog's, so the rest is too
	}
	if g.members {
		if proceed, err := a.gradeMembers(ctx, g, judge, w, id, folder, result); err != nil || !proceed {
			return err
		}
	}
	screen := a.gradeScreen(g)
	failures, _ := result.tasks.Failures()
	screen.AfterMembers = g.members
	screen.Unfinished = len(failures) > 0 || len(result.tasks.In(evaluator.Emitted)) > 0
	outcome, err := grade.Grade(ctx, grade.Options{
		Workspace: w, ID: id, Folder: folder, Evaluator: judge, Persona: g.persona, Model: g.model, Jobs: g.jobs,
		Version: versionString(), Force: g.force, KeepLock: g.keepLock, DryRun: g.dryRun, AfterMembers: g.members, Observer: screen,
	})
	if err != nil {
		return errors.Join(append(failures, err)...)
	}
	a.warnAbout(w, outcome.Selection)
	screen.Conclude(outcome, a.shown(island.IndexPath(w.Island, id)))
	result.tasks = append(result.tasks, outcome.Tasks()...)
	result.stopped = result.stopped || outcome.Stop != grade.NotStopped || len(outcome.In(evaluator.Excluded)) > 0
	result.add(outcome.Findings(w, g.output.format.value == "sarif"))
	return nil
}

// gradeStatus gives the errors of a run, and the exit status that it calls for whatever --fail-on says.
func gradeStatus(g *gradeFlags, result *gradeResult) (failures []error, status exitStatus) {
	failures, fault := result.tasks.Failures()
	status = exitOnFault[fault]
	if result.stopped {
		status = max(status, exitFindings)
	}
	if open := result.tasks.In(evaluator.Emitted); g.consume != "" && len(open) > 0 && len(result.tasks.In(evaluator.Stored)) == 0 && failures == nil {
		return []error{fmt.Errorf("%s holds no answer to the %s", g.consume, report.Count(len(open), "open request"))}, exitEvaluator
	}
	return failures, status
}

// reportGrading writes the findings if they are wanted. Like [app.report], it returns the failures or what --fail-on calls for.
func (a *app) reportGrading(g *gradeFlags, result *gradeResult) error {
	if g.wantsFindings() {
		rules.Sort(result.Findings)
		return a.report(g.output, &result.Report)
	}
	if limit, ok := config.ParseSeverity(g.output.failOn.value); ok && len(result.Errors) == 0 && lint.Worst(result.Findings) >= limit {
		return exitStatus(exitFindings)
	}
	return errors.Join(result.Errors...)
}

package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading/console"
	"github.com/flowvet/flowvet/internal/grading/grader"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/grading/workbench"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/config"
	"github.com/flowvet/flowvet/internal/lint/report"
)

type gradeFlags struct {
	*evaluatorFlags
	places   *placeFlags
	output   *outputFlags
	persona  string
	keepLock bool
}

// wantsFindings is false where the summary says it all.
func (g *gradeFlags) wantsFindings() bool {
	return g.output.format.value != "text" || g.output.file != "" || g.output.statistics
}

func (a *app) gradingCommands() []*cobra.Command {
	return []*cobra.Command{a.gradeCommand(), a.reviewCommand(), a.skillsCommand()}
}

func (a *app) gradeCommand() *cobra.Command {
	var g gradeFlags
	cmd := &cobra.Command{
		Use:   "grade SEL",
		Short: "Grade a selection through an evaluator, and store the result",
		Long: `Grade a selection's About, each of its skills, and the whole. SEL is an id in the island, or a
selection's folder in a catalog, which is imported first. Only what has changed is asked again.

Exit codes: 0 graded, or requests were written; 1 the gate or a threshold stopped it, or findings at or
above --fail-on; 2 usage, config or I/O; 3 the evaluator failed.`,
		Example: `  flowvet grade selections/coast --dry-run
  flowvet grade selections/coast --harness claude-code
  flowvet grade coast --evaluator './judge --fast' --format sarif -o grade.sarif
  flowvet grade coast --emit work`,
		Args: oneSelection,
		RunE: func(_ *cobra.Command, args []string) error {
			return a.interruptibly(func(ctx context.Context) error { return a.grade(ctx, &g, args[0]) })
		},
	}
	g.evaluatorFlags, g.places, g.output = addEvaluatorFlags(cmd), addPlaceFlags(cmd), addOutputFlags(cmd)
	cmd.Flags().StringVar(&g.persona, "persona", "", "judge as `BASE--LENS`, in place of the first of personaIds")
	cmd.Flags().BoolVar(&g.keepLock, "keep-lock", false, "go on with the frozen lock, even if the members have changed since")
	cmd.ValidArgsFunction = a.completeSelections(g.places)
	return cmd
}

func (a *app) grade(ctx context.Context, g *gradeFlags, arg string) error {
	judge, err := g.open()
	if err != nil {
		return err
	} else if judge == nil && !g.dryRun {
		return errNoEvaluator
	}
	w, id, folder, err := a.selectionArg(g.places, arg)
	if err != nil {
		return err
	}
	// Beside a report of findings, the rest goes to standard error.
	screen := console.Grade{Out: a.stdout, Live: g.live(a.stderr), Warning: a.warn, DryRun: g.dryRun, Consumes: g.consume != "", Brief: g.wantsFindings()}
	if g.wantsFindings() {
		screen.Out = a.stderr
	}
	outcome, err := grader.Grade(ctx, grader.Options{
		Workspace: w, ID: id, Folder: folder, Evaluator: judge, Persona: g.persona, Model: g.model, Jobs: g.jobs,
		Version: versionString(), Force: g.force, KeepLock: g.keepLock, DryRun: g.dryRun, Observer: screen,
	})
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
	a.warnAbout(w, outcome.Selection)
	screen.Conclude(outcome, a.shown(island.IndexPath(w.Island, id)))

	failures, status := gradeStatus(g, outcome)
	reported := a.reportGrading(g, w, outcome, failures)
	if _, isStatus := errors.AsType[exitStatus](reported); status == exitOK || reported != nil && !isStatus && len(failures) == 0 {
		return reported
	} else if len(failures) > 0 {
		a.warn(evaluator.DefuseMarker(reported.Error()))
	}
	return status
}

// gradeStatus gives the errors of a run, and the exit status that it calls for whatever --fail-on says.
func gradeStatus(g *gradeFlags, outcome *grader.Outcome) (failures []error, status exitStatus) {
	failures, fault := outcome.Tasks().Failures()
	status = exitOnFault[fault]
	if outcome.Stop != grader.NotStopped || len(outcome.In(evaluator.Excluded)) > 0 {
		status = max(status, exitFindings)
	}
	if open := outcome.In(evaluator.Emitted); g.consume != "" && len(open) > 0 && len(outcome.In(evaluator.Stored)) == 0 && failures == nil {
		return []error{fmt.Errorf("%s holds no answer to the %s", g.consume, report.Count(len(open), "open request"))}, exitEvaluator
	}
	return failures, status
}

// reportGrading writes the findings if they are wanted. Like [app.report], it returns the failures or what --fail-on calls for.
func (a *app) reportGrading(g *gradeFlags, w workbench.Workspace, outcome *grader.Outcome, failures []error) error {
	result, err := outcome.Findings(w, g.output.format.value == "sarif")
	if err != nil {
		return errors.Join(append(failures, err)...)
	}
	failures = append(failures, result.Errors...)
	if g.wantsFindings() {
		return a.report(g.output, &report.Report{Findings: result.Findings, Files: result.Files, Suppressed: result.Suppressed, Errors: failures, All: true})
	}
	if limit, ok := config.ParseSeverity(g.output.failOn.value); ok && len(failures) == 0 && lint.Worst(result.Findings) >= limit {
		return exitStatus(exitFindings)
	}
	return errors.Join(failures...)
}

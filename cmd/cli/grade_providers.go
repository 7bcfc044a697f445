package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/cmd/internal/grade/console"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
)

func (a *app) gradeTargets(ctx context.Context, g *gradeFlags, judge evaluator.Evaluator, args []string, result *gradeResult) error {
	if g.members || g.keepLock {
		return fmt.Errorf("--members and --keep-lock are for a selection, and %s is a provider's", args[0])
	}
	w, targets, err := a.providerArgs(g.places, args)
	if err != nil {
		return err
	}
	defer a.noteNewIsland(w.Island)()
	_, err = a.gradeProviders(ctx, g, grade.ProviderOptions{Workspace: w, Targets: targets, Evaluator: judge}, result)
	return err
}

// gradeProviders runs the provider Areas, prints how they went, and adds their findings and failures to result.
func (a *app) gradeProviders(ctx context.Context, g *gradeFlags, o grade.ProviderOptions, result *gradeResult) (*grade.ProviderOutcome, error) {
	o.Persona, o.Model, o.Jobs, o.Version, o.Force, o.DryRun = g.persona, g.model, g.jobs, versionString(), g.force, g.dryRun
	var err error
	if o.Keys, err = g.runner.keys(); err == nil && g.calls() && !g.dryRun {
		o.Runner, err = a.openRunner(g.runner)
	}
	if err != nil {
		return nil, err
	}
	screen := &console.Providers{Grade: a.gradeScreen(g), Terminal: isTerminal(a.stderr) && os.Getenv("TERM") != "dumb", Calls: g.calls(), SelectionFollows: g.members}
	screen.Live, o.Observer = a.stderr, screen
	screen.All = g.output.all
	screen.Files = g.emit != "" || g.consume != ""
	outcome, err := grade.GradeProviders(ctx, o)
	screen.ClearStatus()
	if err != nil {
		return nil, err
	}
	screen.Conclude(outcome, a.shown(o.Workspace.Island))
	result.tasks = append(result.tasks, outcome.Tasks()...)
	result.stopped = result.stopped || outcome.Stopped()
	result.add(outcome.Findings(a.checks, g.output.format.value == "sarif"))
	return outcome, nil
}

// gradeMembers makes a selection's members stable, and reports whether the selection's turn has come.
func (a *app) gradeMembers(ctx context.Context, g *gradeFlags, judge evaluator.Evaluator, w workbench.Workspace, id, folder string, result *gradeResult) (bool, error) {
	o := grade.ProviderOptions{Workspace: w, Evaluator: judge}
	s, err := w.ImportOrPreview(id, folder, g.dryRun)
	if err != nil {
		return false, err
	}
	for _, m := range s.Members {
		o.Members = append(o.Members, m.ID)
	}
	outcome, err := a.gradeProviders(ctx, g, o, result)
	if err != nil {
		return false, err
	}
	g.persona, g.model = outcome.Persona, outcome.Model
	closed := slices.ContainsFunc(outcome.Schemas, func(s *grade.Schema) bool { return s.Status != grading.Stable })
	tasks := outcome.Tasks()
	switch {
	case closed && len(tasks.In(evaluator.Emitted)) > 0:
		return false, nil
	case closed && len(tasks.In(evaluator.Due)) > 0:
		a.gradeScreen(g).Foresee(s)
		return false, nil
	}
	fmt.Fprintln(a.gradeScreen(g).Out)
	return true, nil
}

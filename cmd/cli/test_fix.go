package cli

import (
	"context"
	"errors"

	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/lint/fix"
	"github.com/flowvet/flowvet/internal/lint/report"
)

// outputChanges gives what test --fix would change, and names the outputs that it leaves alone.
func (a *app) outputChanges(o lint.Options, trials []*live.Trial) ([]fix.Change, error) {
	result, err := live.Findings(o, trials)
	if err != nil {
		return nil, err
	}
	var changes []fix.Change
	for _, trial := range trials {
		change, unfixed := trial.FixOutputs(result.Findings)
		for _, reason := range unfixed {
			a.warn(a.shown(change.Path) + ": " + report.Safe(reason))
		}
		if change.After != change.Before {
			changes = append(changes, change)
		}
	}
	return a.withoutLinks(o, changes), nil
}

// fixOutputs is test --fix. It leaves in the trials what is still to be reported.
func (a *app) fixOutputs(ctx context.Context, o lint.Options, trials []*live.Trial) error {
	changes, err := a.outputChanges(o, trials)
	if err != nil {
		return err
	}
	failed := a.writeChanges(ctx, changes)
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
	}
	for _, trial := range trials {
		if changed[trial.Schema.Path] {
			failed = errors.Join(failed, trial.Rejudge(o))
		}
	}
	return failed
}

// showOutputDiff is test --diff. With nothing to fix it reports as test does, so that a failed run does not pass.
func (a *app) showOutputDiff(t *testFlags, o lint.Options, runner *live.Runner, trials []*live.Trial) error {
	changes, err := a.outputChanges(o, trials)
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		return a.printDiff("--fix", changes, t.runner.values, nil)
	}
	a.stdout = a.stderr // standard output is for the patch
	return a.reportTrials(t, o, runner, trials)
}

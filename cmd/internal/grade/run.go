package grade

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// run holds what the steps of one grading share, and hands them to the scheduler.
type run struct {
	Options
	outcome  *Outcome
	start    *island.Selection // what the whole run judges, whatever is edited meanwhile
	chosen   *grading.Persona  // by --persona, or nil
	persona  grading.Persona
	material material
	round    *evaluator.Round
}

// schedule runs the steps, and rebuilds the index once if an entry was stored, even after an interruption.
func (r *run) schedule(ctx context.Context) error {
	observer := stepObserver{Observer: r.Observer, steps: map[*evaluator.Task]*Step{}}
	for _, step := range r.outcome.Steps {
		observer.steps[&step.Task] = step
		step.Build = func() (*evaluator.Request, error) { return r.request(step) }
		step.Call = evaluator.NewCall(evaluator.Judge, func(judgment evaluator.Judgment) error { return r.store(step, judgment) })
	}
	scheduler := evaluator.Scheduler{Evaluator: r.Evaluator, Jobs: r.Jobs, DryRun: r.DryRun, Observer: observer}
	interrupted := scheduler.Run(ctx, r.outcome.Tasks())
	if len(r.outcome.In(evaluator.Stored)) == 0 {
		return interrupted
	}
	rebuilt, err := r.Workspace.Index(r.ID)
	if err != nil {
		return errors.Join(interrupted, fmt.Errorf("the gradings are stored, but the index was not rebuilt: %w", err))
	}
	r.outcome.Selection = rebuilt.Selection
	r.noteChanges()
	return interrupted
}

// noteChanges finds what another command has imported or stored since the run began, by planning again.
func (r *run) noteChanges() {
	if r.outcome.Selection.Lock == nil {
		r.outcome.Selection.SetLock(r.start.Lock) // the index was removed meanwhile
	}
	open := map[string]bool{}
	for _, step := range r.outcome.Steps {
		open[step.Name] = !step.Answered() && step.State != evaluator.Absent
	}
	for _, step := range plan(r.outcome.Selection, r.chosen, func(*Step) bool { return false }) {
		if !open[step.Name] && !step.Answered() && step.State != evaluator.Absent {
			r.outcome.Changed = append(r.outcome.Changed, step.Name)
		}
	}
	if len(r.outcome.Changed) > 0 {
		r.Observer.Warn("the island changed during the run, so grade again; there is no current grade for " + strings.Join(r.outcome.Changed, ", "))
	}
}

func (r *run) store(step *Step, judgment evaluator.Judgment) error {
	entry, err := r.entry(step, judgment)
	if err != nil {
		return err
	}
	if _, err := r.Workspace.Store(entry); err != nil {
		return err
	}
	step.Entry = entry
	if err := r.round.NoteStored(step.Name); err != nil {
		r.Observer.Warn(err.Error())
	}
	return nil
}

// stepObserver tells an [Observer] of the steps behind the scheduler's tasks.
type stepObserver struct {
	Observer
	steps map[*evaluator.Task]*Step
}

func (o stepObserver) Asking(task *evaluator.Task) { o.Observer.Asking(o.steps[task]) }

func (o stepObserver) Settled(task *evaluator.Task, progress evaluator.Progress) {
	o.Observer.Settled(o.steps[task], progress)
}

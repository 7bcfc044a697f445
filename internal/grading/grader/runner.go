package grader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
)

// runner takes the due steps through the evaluator. Only the calls run in parallel.
type runner struct {
	Options
	outcome  *Outcome
	start    *island.Selection // what the whole run judges, whatever is edited meanwhile
	persona  grading.Persona
	material material
	round    *round
	indexErr error // of the last rebuild

	reported, graded int // how many steps the observer has been told of, and how many of those have a grade
}

type reply struct {
	step     *Step
	judgment evaluator.Judgment
	err      error
}

func (r *runner) run(ctx context.Context) error {
	replies, running := make(chan reply), 0
	for _, step := range r.outcome.In(Current) {
		r.graded++
		if err := r.round.withdraw(step); err != nil {
			r.Observer.Warn(step.Name() + " has today's grade already: " + err.Error())
		}
	}
	for {
		for _, step := range r.outcome.In(Due) {
			if ctx.Err() == nil && r.advance(step, running < r.Jobs) {
				running++
				go func() {
					judgment, err := evaluator.Judge(ctx, r.Evaluator, step.Request)
					replies <- reply{step, judgment, err}
				}()
			}
		}
		r.report(running == 0)
		if running == 0 {
			return cmp.Or(ctx.Err(), r.indexErr)
		}
		r.settle(<-replies)
		running--
	}
}

// advance moves a due step on as far as it can, and reports whether it is to be asked now.
func (r *runner) advance(step *Step, slotFree bool) bool {
	unmet := step.Unmet()
	if slices.ContainsFunc(unmet, func(need *Step) bool { return need.State != Due && need.State != Running }) {
		step.State = Waiting
		if err := r.round.withdraw(step); err != nil {
			step.State, step.Err = Failed, err
		}
		return false
	}
	if len(unmet) > 0 || !slotFree {
		return false
	}
	if step.Request, step.Err = r.request(step); step.Err != nil {
		step.State = Failed
		return false
	}
	step.State = Running
	r.Observer.Asking(step)
	return true
}

func (r *runner) settle(got reply) {
	step, err := got.step, got.err
	if waiting, ok := errors.AsType[*evaluator.Waiting](err); ok {
		step.State, step.File = Emitted, waiting.Request
		return
	} else if errors.Is(err, context.Canceled) {
		step.State = Due
		return
	} else if err == nil {
		err = r.store(step, got.judgment)
	}
	if err != nil {
		step.State, step.Err = Failed, err
	}
}

func (r *runner) store(step *Step, judgment evaluator.Judgment) error {
	entry, err := r.entry(step, judgment)
	if err != nil {
		return err
	}
	path, rebuilt, err := r.Workspace.Store(entry)
	switch {
	case path == "":
		return err
	case err != nil:
		r.indexErr = fmt.Errorf("the gradings are stored, but the index was not rebuilt: %w", err)
	default:
		r.outcome.Selection, r.indexErr = rebuilt.Selection, nil
	}
	step.State, step.Entry, step.File = Stored, entry, path
	if err := r.round.close(step); err != nil {
		r.Observer.Warn(err.Error())
	}
	return nil
}

// report keeps to the steps' order, so that the output does not depend on which call ends first.
func (r *runner) report(last bool) {
	_, total := r.outcome.Progress()
	for ; r.reported < len(r.outcome.Steps); r.reported++ {
		switch step := r.outcome.Steps[r.reported]; step.State {
		case Due, Running:
			if !last {
				return
			}
		case Stored:
			r.graded++
			r.Observer.Settled(step, r.graded, total)
		case Failed:
			r.Observer.Settled(step, r.graded, total)
		}
	}
}

// word writes the requests of a dry run. They lack only the grades that are yet to be given.
func (r *runner) word() (err error) {
	for _, step := range r.outcome.In(Due) {
		if slices.ContainsFunc(step.Needs, func(need *Step) bool { return need.State == Blocked || need.State == Waiting }) {
			step.State = Waiting
		} else if step.Request, err = r.request(step); err != nil {
			return err
		}
	}
	return nil
}

package grade

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/island"
)

var errNeedsEvaluator = errors.New("it has no answer on today's files and rubric, so it needs --harness, --evaluator or --emit")

// NeedsEvaluator reports whether the step was not done only because the run has no evaluator.
func (s *Step) NeedsEvaluator() bool { return errors.Is(s.Err, errNeedsEvaluator) }

// unwritableError ends a run before its first call or request, whose result could not be stored.
type unwritableError struct{ error }

func (e unwritableError) Unwrap() error { return e.error }

// guardSpending lets a task start only if it can be answered and stored. The island is probed when the first
// one is due, so that a run with nothing to do needs no more rights than it uses.
func (r *run) guardSpending(tasks evaluator.Tasks, abort context.CancelCauseFunc) {
	writable := sync.OnceValue(func() bool {
		err := r.Workspace.Probe(r.foldersToWrite())
		if err != nil {
			abort(unwritableError{err})
		}
		return err == nil
	})
	for _, task := range tasks {
		decide := task.Decide
		task.Decide = func() (state evaluator.State, err error) {
			if decide != nil {
				if state, err = decide(); err != nil || state != evaluator.Due {
					return state, err
				}
			}
			if r.Evaluator == nil && task.Work == nil {
				return evaluator.Failed, errNeedsEvaluator
			}
			if !writable() {
				return evaluator.Excluded, nil
			}
			return evaluator.Due, nil
		}
	}
}

// foldersToWrite lists, relative to the island, where this stage and the next one store their results.
func (r *run) foldersToWrite() []string {
	var folders []string
	if r.outcome.MembersOf != nil {
		folders = append(folders, island.SelectionDir("", r.outcome.MembersOf.ID))
	} else if r.outcome.Selection != nil {
		folders = append(folders, island.SelectionDir("", r.ID))
	}
	for _, s := range r.outcome.Schemas {
		if s.grading != nil {
			folders = append(folders, island.NamespaceDir("", s.Unit().Namespace))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

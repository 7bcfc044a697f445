package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
)

// Trial is one schema's part in `flowvet test`, which asks no evaluator and so clears no suspected write.
type Trial struct {
	*Plan
	Skipped  string    // why the file is not run, if it is not
	Evidence *Evidence // nil unless it was tested
	Err      error     // see [Runner.Run]
}

// NewTrials plans each schema, given the values of the keys that the user named.
func NewTrials(schemas []*Schema, keys map[string]string) []*Trial {
	trials := make([]*Trial, len(schemas))
	for i, s := range schemas {
		trial := &Trial{Plan: s.Plan(NotCleared), Skipped: cmp.Or(s.Barred, s.noTools)}
		if missing := s.MissingKeys(keys); len(missing) > 0 && len(trial.Calls) > 0 {
			trial.Skipped = "it needs " + KeyFlags(missing)
		}
		if trial.Skipped != "" {
			trial.Plan = &Plan{Schema: s}
		}
		trials[i] = trial
	}
	return trials
}

// RunAll runs up to jobs trials at a time, and calls progress, never twice at once, after each.
// It starts nothing unless the runner is ready for them all.
func (r *Runner) RunAll(ctx context.Context, trials []*Trial, jobs int, progress func(done, total int)) error {
	queue := make(chan *Trial, len(trials))
	for _, trial := range trials {
		if len(trial.Calls) > 0 {
			if err := r.Ready([]*Schema{trial.Schema}); err != nil {
				return err
			}
			queue <- trial
		} else if trial.Skipped == "" {
			trial.Evidence = &Evidence{Runner: r.name, Tools: judgeTools(trial.Plan, nil, r.secrets)}
		}
	}
	close(queue)
	var workers sync.WaitGroup
	var mutex sync.Mutex
	done, total := 0, len(queue)
	for range min(jobs, total) {
		workers.Go(func() {
			for trial := range queue {
				if ctx.Err() != nil {
					return
				}
				trial.Evidence, trial.Err = r.Run(ctx, trial.Plan)
				if errors.Is(trial.Err, errOwnConnection) {
					*trial = Trial{Plan: &Plan{Schema: trial.Schema}, Skipped: trial.Err.Error()}
				}
				mutex.Lock()
				done++
				progress(done, total)
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// WithoutSnapshots drops an island's copies, unless there is nothing else to test.
func WithoutSnapshots(schemas []*Schema) []*Schema {
	if editable := slices.DeleteFunc(slices.Clone(schemas), func(s *Schema) bool { return s.Snapshot }); len(editable) > 0 {
		return editable
	}
	return schemas
}

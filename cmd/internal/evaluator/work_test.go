package evaluator

import (
	"context"
	"errors"
	"testing"
)

type silentObserver struct{}

func (silentObserver) Warn(string)             {}
func (silentObserver) Asking(*Task)            {}
func (silentObserver) Settled(*Task, Progress) {}

func work(err error) func(context.Context) (func() error, error) {
	return func(context.Context) (func() error, error) { return func() error { return nil }, err }
}

func TestFailedWorkDoesNotGiveTheEvaluatorUp(t *testing.T) {
	var tasks Tasks
	for range 2 * MaxFailuresInARow {
		tasks = append(tasks, &Task{Work: work(&OutsideError{errors.New("down")})})
	}
	last := &Task{Work: work(nil)}
	tasks = append(tasks, last)
	if err := (Scheduler{Jobs: 1, Observer: silentObserver{}}).Run(t.Context(), tasks); err != nil {
		t.Fatal(err)
	}
	if failures, fault := tasks.Failures(); last.State != Stored || fault != EvaluatorFault || len(failures) != len(tasks)-1 {
		t.Errorf("the last task is in state %v, with fault %v and %d failures", last.State, fault, len(failures))
	}
}

func TestALateDecisionOpensOrClosesTheWay(t *testing.T) {
	for decided, want := range map[State]State{Due: Stored, Current: Stored, Excluded: Waiting} {
		for _, dryRun := range []bool{false, true} {
			first := &Task{Work: work(nil), Decide: func() (State, error) { return decided, nil }}
			second := &Task{Work: work(nil), Needs: []*Task{first}}
			if err := (Scheduler{Jobs: 2, DryRun: dryRun, Observer: silentObserver{}}).Run(t.Context(), Tasks{first, second}); err != nil {
				t.Fatal(err)
			}
			if dryRun && want == Stored {
				want = Due
			}
			if second.State != want {
				t.Errorf("after %v, in a dry run %v: state %v, want %v", decided, dryRun, second.State, want)
			}
		}
	}
}

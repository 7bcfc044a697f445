package evaluator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

type recorder struct{ asked, settled []string }

func (*recorder) Warn(string)         {}
func (r *recorder) Asking(task *Task) { r.asked = append(r.asked, task.Name) }
func (r *recorder) Settled(task *Task, progress Progress) {
	r.settled = append(r.settled, fmt.Sprintf("%s %d/%d", task.Name, progress.Answered, progress.Total))
}

// taskThat is a due task whose call ends as told.
func taskThat(name string, call func() error, needs ...*Task) *Task {
	return &Task{
		Name: name, Subject: name, Needs: needs,
		Build: func() (*Request, error) { return &Request{Prompt: name}, nil },
		Call: func(context.Context, Evaluator, *Request) (func() error, error) {
			return func() error { return nil }, call()
		},
	}
}

func succeeds() error { return nil }
func crashes() error  { return fail(Crashed, "exit status 1") }

func schedule(t *testing.T, s Scheduler, tasks ...*Task) *recorder {
	t.Helper()
	seen := &recorder{}
	s.Observer = seen
	if err := s.Run(t.Context(), tasks); err != nil {
		t.Fatal(err)
	}
	return seen
}

func statesOf(tasks ...*Task) (states []State) {
	for _, task := range tasks {
		states = append(states, task.State)
	}
	return states
}

func TestTasksAreBuiltLateAndReportedInOrder(t *testing.T) {
	secondEnded := make(chan struct{})
	first := taskThat("first", func() error { <-secondEnded; return nil })
	second := taskThat("second", func() error { close(secondEnded); return nil })
	last := taskThat("last", succeeds, first, second, &Task{State: Absent})
	last.Build = func() (*Request, error) {
		return &Request{Prompt: fmt.Sprint(first.Answered(), second.Answered())}, nil
	}
	seen := schedule(t, Scheduler{Jobs: 4}, &Task{State: Current}, first, second, last)
	if want := []string{"first 2/4", "second 3/4", "last 4/4"}; !slices.Equal(seen.settled, want) || last.PromptSize != len("true true") {
		t.Errorf("settled %v; the last request has %d bytes", seen.settled, last.PromptSize)
	}
}

func TestWhatNeedsATaskWithoutAnAnswerWaits(t *testing.T) {
	failed, excluded := taskThat("failed", crashes), &Task{State: Excluded}
	child := taskThat("child", succeeds, failed)
	tasks := Tasks{failed, excluded, child, taskThat("grandchild", succeeds, child), taskThat("held", succeeds, excluded), taskThat("free", succeeds)}
	schedule(t, Scheduler{Jobs: 1}, tasks...)
	if got, want := statesOf(tasks...), []State{Failed, Excluded, Waiting, Waiting, Waiting, Stored}; !slices.Equal(got, want) {
		t.Errorf("states %v, want %v", got, want)
	}
	if failures, fault := tasks.Failures(); len(failures) != 1 || fault != EvaluatorFault {
		t.Errorf("failures %v, fault %v", failures, fault)
	}
}

func TestNoMoreCallsRunThanThereAreJobs(t *testing.T) {
	var running atomic.Int32
	var tasks Tasks
	for i := range 200 {
		tasks = append(tasks, taskThat(fmt.Sprint(i), func() error {
			defer running.Add(-1)
			if running.Add(1) > 3 {
				return errors.New("too many calls")
			}
			return nil
		}))
	}
	if schedule(t, Scheduler{Jobs: 3}, tasks...); len(tasks.In(Stored)) != len(tasks) {
		t.Error(tasks.Failures())
	}
}

func TestADeadEvaluatorIsGivenUpEvenIfItOnceAnswered(t *testing.T) {
	var tasks Tasks
	for i := range 30 {
		call := crashes
		if i == MaxFailuresInARow-1 {
			call = succeeds
		}
		tasks = append(tasks, taskThat(fmt.Sprint(i), call))
	}
	seen := schedule(t, Scheduler{Jobs: 1}, tasks...)
	failures, fault := tasks.Failures()
	if last := failures[len(failures)-1].Error(); len(seen.asked) != 2*MaxFailuresInARow || fault != EvaluatorFault || !strings.HasPrefix(last, "16 and 13 more: not tried") {
		t.Errorf("%d calls, fault %v, last failure %q", len(seen.asked), fault, last)
	}
}

func TestAnAnswerThatCannotBeStoredIsNotTheEvaluatorsFault(t *testing.T) {
	task := taskThat("full disk", nil)
	task.Call = func(context.Context, Evaluator, *Request) (func() error, error) {
		return func() error { return errors.New("no space left") }, nil
	}
	schedule(t, Scheduler{Jobs: 1}, task)
	if _, fault := (Tasks{task}).Failures(); fault != LocalFault {
		t.Errorf("fault %v", fault)
	}
}

func TestADryRunBuildsAndNeverCalls(t *testing.T) {
	first := taskThat("first", nil)
	second, held := taskThat("second", nil, first), taskThat("held", nil, &Task{State: Excluded})
	schedule(t, Scheduler{DryRun: true}, first, second, held)
	if got := statesOf(first, second, held); !slices.Equal(got, []State{Due, Due, Waiting}) || second.Request == nil {
		t.Errorf("states %v", got)
	}
}

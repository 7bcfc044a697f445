package evaluator

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// State is how far a task has got.
type State int

// The states of a task. After a run that was neither dry nor interrupted, none is Due or Running.
const (
	Due      State = iota
	Running        // its request is with the evaluator
	Current        // its stored answer still holds, so nothing was asked
	Stored         // answered in this run
	Emitted        // its request waits in a file for an answer
	Waiting        // a task that it needs has no answer
	Failed         // see its Err
	NotTried       // the evaluator was given up before its turn
	Excluded       // it cannot be asked about as it stands
	Absent         // there is nothing to ask about, and what needs it goes on without
)

// Task is one request to an evaluator, or one piece of work between requests, as a planner describes it
// to the [Scheduler].
type Task struct {
	Name    string  // for messages
	Subject string  // names its files in an exchange
	Needs   []*Task // each comes before it in the list of tasks
	State   State   // a planner sets Due, Current, Excluded or Absent

	// Decide is optional. It is called once the needed tasks have their answers, and gives Due, Current or
	// Excluded. It may set Work.
	Decide func() (State, error)
	// Work, if set, takes the place of Build and Call: the task asks no evaluator.
	Work func(context.Context) (store func() error, err error)
	// Build writes the request. It is called once the needed tasks have their answers, so that it sees them.
	Build func() (*Request, error)
	Call  Call

	Request    *Request // once it is built; without its long texts once the task has ended
	PromptSize int
	File       string // the request's file, when Emitted
	Err        error  // when Failed
}

// Call gets the answer to a request, and returns the function that stores it. Calls run in parallel;
// everything else of a task runs one at a time.
type Call func(context.Context, Evaluator, *Request) (store func() error, err error)

// NewCall joins a way to ask, such as [Judge], with a way to store its reply.
func NewCall[R any](ask func(context.Context, Evaluator, *Request) (R, error), store func(R) error) Call {
	return func(ctx context.Context, evaluator Evaluator, request *Request) (func() error, error) {
		reply, err := ask(ctx, evaluator, request)
		return func() error { return store(reply) }, err
	}
}

// decide settles a due task whose needs are met.
func (t *Task) decide() (State, error) {
	if t.Decide == nil {
		return Due, nil
	}
	return t.Decide()
}

func (t *Task) build() (err error) {
	if t.Request, err = t.Build(); err == nil {
		t.PromptSize = len(t.Request.Prompt)
	}
	return err
}

// dropTexts keeps a run's memory from growing with each prompt.
func (t *Task) dropTexts() {
	if t.Request == nil {
		return
	}
	short := *t.Request
	short.Prompt, short.ResponseSchema, short.Questions = "", nil, nil
	for _, question := range t.Request.Questions {
		short.Questions = append(short.Questions, Question{ID: question.ID})
	}
	t.Request = &short
}

// Answered reports whether the task has an answer that holds today.
func (t *Task) Answered() bool { return t.State == Current || t.State == Stored }

func (t *Task) satisfiesNeed() bool { return t.Answered() || t.State == Absent }

// Unmet lists the tasks that this one still waits for.
func (t *Task) Unmet() []*Task {
	return slices.DeleteFunc(slices.Clone(t.Needs), (*Task).satisfiesNeed)
}

// Tasks is the plan of a run, and afterwards its result.
type Tasks []*Task

// In lists the tasks that are in a state.
func (tasks Tasks) In(state State) Tasks {
	return slices.DeleteFunc(slices.Clone(tasks), func(t *Task) bool { return t.State != state })
}

// Progress counts the tasks that have an answer, and those that should.
type Progress struct{ Answered, Total int }

// Progress says how much of the plan is done.
func (tasks Tasks) Progress() Progress {
	return Progress{Answered: len(tasks.In(Current)) + len(tasks.In(Stored)), Total: len(tasks) - len(tasks.In(Absent))}
}

// Fault says who is to blame for a run's failures, which decides the exit code. The greater one counts.
type Fault int

// The faults.
const (
	NoFault        Fault = iota
	LocalFault           // such as a file that could not be written
	EvaluatorFault       // it or another outside program failed, or an answer that was to be read is missing
)

// OutsideError marks the failure of an outside program that a task's Work relies on.
type OutsideError struct{ Err error }

func (e *OutsideError) Error() string { return DefuseMarker(e.Err.Error()) }
func (e *OutsideError) Unwrap() error { return e.Err }

// Failures lists what went wrong in a run, each error under its task's name.
func (tasks Tasks) Failures() (failures []error, fault Fault) {
	for _, task := range tasks.In(Failed) {
		failures = append(failures, fmt.Errorf("%s: %w", task.Name, task.Err))
		fault = max(fault, LocalFault)
		_, unanswered := errors.AsType[*Unanswered](task.Err)
		_, outside := errors.AsType[*OutsideError](task.Err)
		if unanswered || outside || IsFailure(task.Err) {
			fault = EvaluatorFault
		}
	}
	if left := tasks.In(NotTried); len(left) > 0 {
		names := left[0].Name
		if len(left) > 1 {
			names += fmt.Sprintf(" and %d more", len(left)-1)
		}
		failures = append(failures, fmt.Errorf("%s: not tried, as the evaluator failed %d times in a row", names, MaxFailuresInARow))
		fault = EvaluatorFault
	}
	return failures, fault
}

package evaluator

import (
	"context"
	"errors"
	"slices"
)

// MaxFailuresInARow is how many calls may fail one after another before the evaluator is taken for dead.
const MaxFailuresInARow = 8

// Scheduler takes tasks through an evaluator. It is the only code that does, so every command that asks
// has the same order, limit on parallel calls, exchange of files, dry run and progress.
type Scheduler struct {
	Evaluator Evaluator // unused in a dry run
	Jobs      int
	DryRun    bool // build the requests, and ask and store nothing
	Observer  Observer

	// NeedsEveryAnswer fails a task whose answer file is missing under --consume. Without it the task stays open.
	NeedsEveryAnswer bool
}

// Observer follows a run. Its methods are called one at a time.
type Observer interface {
	// Warn passes on what does not stop the run.
	Warn(message string)
	// Asking says that a request is on its way, or that a task's Work has begun.
	Asking(task *Task)
	// Settled is called for each task that was stored or has failed, in the tasks' order.
	Settled(task *Task, progress Progress)
}

// Run asks about each task that is due. A task that fails is no error: see its State. When interrupted,
// Run returns the context's error once every call has ended.
func (s Scheduler) Run(ctx context.Context, tasks Tasks) error {
	if s.DryRun {
		return preview(tasks)
	}
	r := newRun(s, tasks)
	replies := make(chan callResult)
	running := 0
	for {
		for running < s.Jobs && len(r.ready) > 0 && ctx.Err() == nil && !r.givenUp() {
			task := tasks[r.ready[0]]
			r.ready = r.ready[1:]
			if !r.start(task) {
				continue
			}
			running++
			go func() { replies <- s.call(ctx, task) }()
		}
		if running == 0 {
			break
		}
		r.report(false)
		result := <-replies
		s.passOnNotes()
		r.settle(result)
		running--
	}
	if ctx.Err() == nil {
		for _, task := range tasks.In(Due) {
			task.State = NotTried
		}
	}
	r.report(true)
	return ctx.Err()
}

func (s Scheduler) call(ctx context.Context, task *Task) callResult {
	result := callResult{task: task}
	if task.Work != nil {
		result.store, result.err = task.Work(ctx)
	} else {
		result.store, result.err = task.Call(ctx, s.Evaluator, task.Request)
	}
	return result
}

// preview builds the requests of a dry run. They lack only the answers that are yet to be given.
func preview(tasks Tasks) (err error) {
	for _, task := range tasks.In(Due) {
		if slices.ContainsFunc(task.Unmet(), func(need *Task) bool { return need.State != Due }) {
			task.State = Waiting
			continue
		}
		if task.State, err = task.decide(); err == nil && task.State == Due && task.Work == nil {
			err = task.build()
			task.dropTexts()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type callResult struct {
	task  *Task
	store func() error
	err   error
}

// run is the state of one [Scheduler.Run]. It looks at a task only when one that it needs has ended.
type run struct {
	Scheduler
	tasks      Tasks
	exchange   *Exchange       // nil unless the evaluator is one
	dependents map[*Task][]int // the due tasks that wait for each, by position
	ready      []int           // the due tasks whose needs are met, by position, in order

	failuresInARow int
	reported       int // how many tasks the observer is past
	progress       Progress
}

func newRun(s Scheduler, tasks Tasks) *run {
	r := &run{Scheduler: s, tasks: tasks, dependents: map[*Task][]int{}, progress: tasks.Progress()}
	r.exchange, _ = s.Evaluator.(*Exchange)
	for _, task := range tasks.In(Current) {
		r.withdrawAnswered(task)
	}
	for i, task := range tasks {
		if task.State != Due {
			continue
		}
		unmet := task.Unmet()
		if len(unmet) == 0 {
			r.ready = append(r.ready, i)
		}
		for _, need := range unmet {
			r.dependents[need] = append(r.dependents[need], i)
		}
	}
	for _, task := range tasks.In(Excluded) {
		r.end(task, Excluded, nil)
	}
	return r
}

func (r *run) givenUp() bool { return r.failuresInARow >= MaxFailuresInARow }

// start builds a task's request, and reports whether there is anything to call.
func (r *run) start(task *Task) bool {
	state, err := task.decide()
	if err == nil && state == Due && task.Work == nil {
		err = task.build()
	}
	switch {
	case err != nil:
		r.end(task, Failed, err)
		return false
	case state == Current:
		r.progress.Answered++
		r.withdrawAnswered(task)
		fallthrough
	case state != Due:
		r.end(task, state, nil)
		return false
	case task.Work == nil:
		task.Request.Subject = task.Subject
	default:
		r.withdrawAnswered(task)
	}
	task.State = Running
	r.Observer.Asking(task)
	return true
}

func (r *run) settle(result callResult) {
	task := result.task
	unanswered, isOpen := errors.AsType[*Unanswered](result.err)
	overdue := isOpen && r.NeedsEveryAnswer && r.exchange.Consumes()
	switch {
	case isOpen && !overdue:
		task.File = unanswered.Request
		r.end(task, Emitted, nil)
	case errors.Is(result.err, context.Canceled):
		task.State = Due
	case result.err != nil:
		// One bad answer file says nothing about the next, and failed work nothing about the evaluator.
		if r.exchange == nil && task.Work == nil {
			r.failuresInARow++
		}
		r.end(task, Failed, result.err)
	default:
		if task.Work == nil {
			r.failuresInARow = 0
		}
		r.store(task, result.store)
	}
}

func (r *run) store(task *Task, store func() error) {
	if err := store(); err != nil {
		r.end(task, Failed, err)
		return
	}
	if r.exchange != nil && task.Work == nil {
		if err := r.exchange.Close(task.Request); err != nil {
			r.Observer.Warn(err.Error())
		}
	}
	r.end(task, Stored, nil)
}

// end gives a task its last state. What needs it is then ready to be asked, or cannot be in this run.
func (r *run) end(task *Task, state State, err error) {
	task.State, task.Err = state, err
	task.dropTexts()
	for _, i := range r.dependents[task] {
		dependent := r.tasks[i]
		switch {
		case dependent.State != Due:
		case !task.satisfiesNeed():
			r.postpone(dependent)
		case len(dependent.Unmet()) == 0:
			if at, queued := slices.BinarySearch(r.ready, i); !queued {
				r.ready = slices.Insert(r.ready, at, i)
			}
		}
	}
}

func (r *run) postpone(task *Task) {
	if err := r.withdraw(task); err != nil {
		r.end(task, Failed, err)
		return
	}
	r.end(task, Waiting, nil)
}

func (r *run) withdrawAnswered(task *Task) {
	if err := r.withdraw(task); err != nil {
		r.Observer.Warn(task.Name + " already has a current answer: " + err.Error())
	}
}

func (r *run) withdraw(task *Task) error {
	if r.exchange == nil || task.Subject == "" {
		return nil
	}
	return r.exchange.Withdraw(task.Subject)
}

// report keeps to the tasks' order, so that the output does not depend on which call ends first.
func (r *run) report(last bool) {
	for ; r.reported < len(r.tasks); r.reported++ {
		switch task := r.tasks[r.reported]; task.State {
		case Due, Running:
			if !last {
				return
			}
		case Stored:
			r.progress.Answered++
			r.Observer.Settled(task, r.progress)
		case Failed:
			r.Observer.Settled(task, r.progress)
		}
	}
}

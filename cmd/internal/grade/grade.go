// Package grade grades selections and providers, and reviews them without a grade.
//
// A grading has one stage, or two for a selection with its members. Each stage plans its steps, hands them
// to the scheduler, and rebuilds the indexes. A step stores its entries as soon as it has its answer.
// selection.go plans a selection's steps, and providers.go those of schemas and namespaces.
package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// providersRound names the state file of an exchange about providers. It cannot be a selection's id.
const providersRound = ".providers"

// Options describe a grading.
type Options struct {
	Workspace workbench.Workspace
	Targets   []Target // the schemas to grade, with their namespaces
	ID        string   // or else the selection to grade
	Folder    string   // its folder in a catalog, to import first; or ""
	Members   bool     // first grade its members that are not stable
	Improve   bool     // then rewrite its About and skills by their hints

	Evaluator      evaluator.Evaluator // unused in a dry run; a retest may have none
	Runner         *live.Runner        // nil if nothing may be called
	Keys           map[string]string   // those that the user named
	Persona, Model string
	Jobs           int
	Version        string // flowvet's

	Force, KeepLock, DryRun bool
	Retest                  bool // repeat the live tests whatever their age

	Observer Observer
}

// Target is a namespace, or those of its schemas that are at or below a path.
type Target = workbench.Target

// Observer follows a grading. Its methods are called one at a time.
type Observer interface {
	Warn(message string)
	Starting(step *Step, progress evaluator.Progress)
	// Settled is called for each step that was stored or has failed.
	Settled(step *Step, progress evaluator.Progress)
	// Finished is called for each stage that ends with no error.
	Finished(stage *Outcome)
}

// Grade takes everything as far as its gates allow, and returns the outcome of the last stage. A step
// that fails is not an error: see its State. When interrupted, Grade returns the context's error once
// every evaluator and runner has ended.
func Grade(ctx context.Context, o Options) (*Outcome, error) {
	improvement, err := o.openImprovement()
	if err != nil {
		return nil, err
	}
	if improvement != nil {
		return o.improve(ctx, improvement)
	}
	return o.grade(ctx)
}

func (o Options) grade(ctx context.Context) (*Outcome, error) {
	switch {
	case o.Targets != nil:
		return o.gradeProviders(ctx, nil)
	case !o.Members:
		o.Folder = cmp.Or(o.Folder, o.committedFolder())
		return o.gradeSelection(ctx, nil)
	}
	w := o.Workspace
	if o.Folder == "" && island.HasSelection(catalog.NewResolver(nil), w.Catalog, o.ID) {
		o.Folder = island.SelectionDir(w.Catalog, o.ID) // its members are the catalog's, so the rest is too
	}
	s, err := w.ImportOrPreview(o.ID, o.Folder, o.DryRun)
	if err != nil {
		return nil, err
	}
	if err := o.noteMembers(); err != nil {
		return nil, err
	}
	members, err := o.gradeProviders(ctx, s)
	if err != nil || members.SelectionMustWait() {
		return members, err
	}
	outcome, err := o.gradeSelection(ctx, members)
	if err != nil {
		failures, _ := members.Tasks().Failures()
		err = errors.Join(append(failures, err)...)
	}
	return outcome, err
}

// noteMembers begins the selection's round of an --emit, whose own stage may only start in a later --consume.
func (o Options) noteMembers() error {
	round, err := evaluator.OpenRound(o.Evaluator, o.ID)
	if err != nil || o.DryRun {
		return err
	}
	return round.Begin(o.Persona, o.Model, true, nil)
}

// EmittedWithMembers reports whether this is a --consume of a selection whose --emit had --members.
func (o Options) EmittedWithMembers() bool {
	if island.CheckName("selection id", o.ID) != nil {
		return false
	}
	round, err := evaluator.OpenRound(o.Evaluator, o.ID) // the grading reports an error
	return err == nil && round.Continues() && round.Members
}

// run is one stage of a grading, with what its steps share.
type run struct {
	Options
	outcome *Outcome
	round   *evaluator.Round
	chosen  *grading.Persona // by --persona, or nil
	persona grading.Persona  // the chosen one, or else the default

	// In a selection's stage:
	start   *island.Selection // what the whole stage judges, whatever is edited meanwhile
	sources promptSources
	draft   bool // it is only reviewed

	// In the providers' stage:
	view island.View // of the files at the start
}

// newRun starts a stage. A --consume takes the persona and the model from its --emit, for later stages too.
func (o *Options) newRun(roundName string, outcome *Outcome) (*run, error) {
	round, err := evaluator.OpenRound(o.Evaluator, roundName)
	if err != nil {
		return nil, err
	}
	if round.Continues() {
		o.Retest = false // new responses would outdate the requests that are being answered
		o.Force, o.Persona, o.Model = false, cmp.Or(o.Persona, round.Persona), cmp.Or(o.Model, round.Model)
	}
	chosen, err := grading.ChosenPersona(o.Persona)
	return &run{Options: *o, outcome: outcome, round: round, chosen: chosen}, err
}

// forces reports whether the step of this name is to be done again, even if it is current.
func (r *run) forces(name string) bool { return r.Force || r.round.Forces(name) }

// schedule runs the planned steps, and then calls reindex, even after an interruption.
func (r *run) schedule(ctx context.Context, reindex func() error) error {
	tasks := r.outcome.Tasks()
	observer := &taskObserver{run: r, steps: map[*evaluator.Task]*Step{}, progress: tasks.Progress()}
	for _, step := range r.outcome.Steps {
		observer.steps[&step.Task] = step
	}
	scheduler := evaluator.Scheduler{Evaluator: r.Evaluator, Jobs: r.Jobs, DryRun: r.DryRun, Observer: observer}
	if r.DryRun {
		return scheduler.Run(ctx, tasks)
	}
	var forced evaluator.Tasks
	if r.Force {
		forced = tasks.In(evaluator.Due)
	}
	if err := r.round.Begin(r.Persona, r.Model, r.Members, forced); err != nil {
		return err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r.guardSpending(tasks, abort)
	interrupted := scheduler.Run(ctx, tasks)
	if unwritable, ok := errors.AsType[unwritableError](context.Cause(ctx)); ok {
		return fmt.Errorf("%w; no call or request was made for it", unwritable)
	}
	if err := reindex(); err != nil {
		return errors.Join(interrupted, fmt.Errorf("the gradings are stored, but an index was not rebuilt: %w", err))
	}
	return interrupted
}

// taskObserver follows the scheduler, and tells the [Observer] of the step behind each task.
type taskObserver struct {
	*run
	steps    map[*evaluator.Task]*Step
	progress evaluator.Progress
}

func (o *taskObserver) Warn(message string) { o.Observer.Warn(message) }

func (o *taskObserver) Asking(task *evaluator.Task) { o.Observer.Starting(o.steps[task], o.progress) }

func (o *taskObserver) Settled(task *evaluator.Task, progress evaluator.Progress) {
	if task.State == evaluator.Stored { // so a later --consume must not force it again
		if err := o.round.NoteStored(task.Name); err != nil {
			o.Warn(err.Error())
		}
	}
	o.progress = progress
	o.Observer.Settled(o.steps[task], progress)
}

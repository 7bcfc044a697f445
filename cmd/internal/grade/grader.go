// Package grade is one grading of a selection: lock, gate, thresholds, the Areas in their order, and the
// storing of each entry as it completes.
package grade

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// Options describe a run.
type Options struct {
	Workspace workbench.Workspace
	ID        string
	Folder    string // the selection's folder in a catalog, to import first; or ""

	Evaluator      evaluator.Evaluator // unused in a dry run
	Persona, Model string
	Jobs           int
	Version        string // flowvet's

	Force, KeepLock, DryRun bool
	AfterMembers            bool // they may just have become stable, so a --consume too freezes them

	Observer Observer
}

// Observer is an [evaluator.Observer] that is told of steps.
type Observer interface {
	Warn(message string)
	Asking(step *Step)
	Settled(step *Step, progress evaluator.Progress)
}

// Stop is why a run asked nothing.
type Stop int

// The stops, in the order in which they are tested.
const (
	NotStopped Stop = iota
	GateClosed
	TooFewNamespaces
)

// Outcome is how a run ended.
type Outcome struct {
	Selection *island.Selection // as it stands afterwards
	Stop      Stop
	Steps     []*Step  // none after a stop
	Changed   []string // the names of the steps whose inputs were changed while the run was asking
}

// Namespaces is the count that the thresholds are held against: the lock's, unless the selection has shrunk since.
func (o *Outcome) Namespaces() int {
	return min(o.Selection.Lock.Namespaces(), o.Selection.Rollup.Summary.Namespaces)
}

// In lists the steps that are in a state.
func (o *Outcome) In(state evaluator.State) []*Step {
	var steps []*Step
	for _, step := range o.Steps {
		if step.State == state {
			steps = append(steps, step)
		}
	}
	return steps
}

// Tasks gives the steps as the scheduler sees them.
func (o *Outcome) Tasks() evaluator.Tasks {
	tasks := make(evaluator.Tasks, len(o.Steps))
	for i, step := range o.Steps {
		tasks[i] = &step.Task
	}
	return tasks
}

// Done reports whether every Area has a grade of what the island holds now.
func (o *Outcome) Done() bool {
	progress := o.Tasks().Progress()
	return o.Stop == NotStopped && progress.Answered == progress.Total && len(o.Changed) == 0
}

// Grade runs the selection Areas. A step that fails is no error: see its State. When interrupted, it
// returns the context's error once every evaluator has ended.
func Grade(ctx context.Context, o Options) (*Outcome, error) {
	round, err := o.openRound()
	if err != nil {
		return nil, err
	}
	chosen, err := grading.ChosenPersona(o.Persona)
	if err != nil {
		return nil, err
	}
	s, err := o.lock()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Selection: s}
	switch {
	case !s.Lock.GateOpen():
		outcome.Stop = GateClosed
	case grading.Threshold(outcome.Namespaces()) == grading.NotGradable:
		outcome.Stop = TooFewNamespaces
	}
	if outcome.Stop != NotStopped {
		return outcome, nil
	}

	outcome.Steps = plan(s, chosen, func(step *Step) bool { return o.Force || round.Forces(step.Name) })
	r := &run{Options: o, outcome: outcome, start: s, round: round, chosen: chosen}
	if due := outcome.In(evaluator.Due); len(due) > 0 {
		if r.persona, err = personaOf(s, chosen); err != nil {
			return nil, err
		}
		r.material = readMaterial(o.Workspace.View().Resolver, s)
	}
	if !o.DryRun {
		if err := round.Begin(o.Persona, o.Model, o.Force, outcome.Tasks().In(evaluator.Due)); err != nil {
			return nil, err
		}
	}
	return outcome, r.schedule(ctx)
}

// openRound makes a --consume go on where the --emit left off.
func (o *Options) openRound() (*evaluator.Round, error) {
	if err := island.CheckName("selection id", o.ID); err != nil {
		return nil, err
	}
	round, err := evaluator.OpenRound(o.Evaluator, o.ID)
	if round.Continues() {
		o.KeepLock, o.Force = o.KeepLock || !o.AfterMembers, false
		o.Persona, o.Model = cmp.Or(o.Persona, round.Persona), cmp.Or(o.Model, round.Model)
	}
	return round, err
}

// lock imports the folder if there is one, and gives the selection with the lock that the run goes by.
func (o Options) lock() (*island.Selection, error) {
	s, err := o.read()
	switch {
	case err != nil:
		return nil, err
	case s.LockErr != nil:
		return nil, fmt.Errorf("the lock of %s cannot be read: %w; freeze it anew with flowvet lock", o.ID, s.LockErr)
	case s.Lock == nil:
		return nil, fmt.Errorf("%s has no lock to go on with; run flowvet lock, or grade without --keep-lock and --consume; a --consume needs --members if its --emit had it", o.ID)
	}
	if o.KeepLock {
		for _, drift := range s.Drift() {
			o.Observer.Warn("the lock is kept, though " + drift.Message)
		}
	}
	if w := o.Workspace; o.Folder == "" && w.Unimported(w.View().Resolver, o.ID) {
		o.Observer.Warn("the catalog has changes that are not imported; to grade those, name the folder " + workbench.ShellWords(filepath.ToSlash(island.SelectionDir(w.Catalog, o.ID))))
	}
	return s, nil
}

func (o Options) read() (*island.Selection, error) {
	if o.DryRun {
		return o.preview()
	}
	if o.Folder != "" {
		imported, err := o.Workspace.Import(o.Folder)
		if err != nil {
			return nil, err
		}
		for _, note := range imported.Notes {
			o.Observer.Warn(note)
		}
	}
	freeze := workbench.FreezeIfChanged
	if o.KeepLock {
		freeze = workbench.KeepLock
	}
	rebuilt, err := o.Workspace.Lock(o.ID, freeze)
	if err != nil {
		return nil, err
	}
	return rebuilt.Selection, nil
}

// preview is what read would give, with nothing written.
func (o Options) preview() (s *island.Selection, err error) {
	if o.Folder == "" {
		s, err = o.Workspace.Read(o.ID)
	} else {
		s, err = o.Workspace.Preview(o.ID, o.Folder)
	}
	if err != nil {
		return nil, err
	}
	if !o.KeepLock {
		s.LockErr = nil
		s.SetLock(new(s.Freeze(o.Workspace.Now())))
	}
	return s, s.IndexErr
}

func personaOf(s *island.Selection, chosen *grading.Persona) (grading.Persona, error) {
	if chosen != nil {
		return *chosen, nil
	}
	return s.Persona()
}

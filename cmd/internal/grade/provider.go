package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/workbench"
	"github.com/flowvet/flowvet/cmd/internal/live"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// roundName is no selection's id, so its state file is no selection's.
const roundName = ".providers"

// ProviderOptions describe a run.
type ProviderOptions struct {
	Workspace workbench.Workspace
	Targets   []Target // the schemas to grade, with their namespaces
	Members   []string // or else the ids of a selection's members, which only need to become stable

	Evaluator      evaluator.Evaluator // unused in a dry run
	Runner         *live.Runner        // nil if nothing may be called
	Keys           map[string]string   // those that the user named
	Persona, Model string
	Jobs           int
	Version        string // flowvet's
	Force, DryRun  bool

	Observer ProviderObserver
}

// Target is a namespace, or those of its schemas that are at or below a path.
type Target struct{ Namespace, Within string }

// Observer follows a run. Its methods are called one at a time.
type ProviderObserver interface {
	Warn(message string)
	Starting(step *ProviderStep, progress evaluator.Progress)
	// Settled is called for each step that was stored or has failed.
	Settled(step *ProviderStep, progress evaluator.Progress)
}

// Step is one task of a run.
type ProviderStep struct {
	evaluator.Task
	Kind   Kind
	Calls  int          // that it makes, or would
	Stored []NamedEntry // the entries that it wrote
}

// Kind says what a step does.
type Kind int

// The kinds of step.
const (
	Eligibility Kind = iota
	LiveTests
	Grading
)

// NamedEntry is an entry with the name by which output calls it, such as single-test/getTides.
type NamedEntry struct {
	Name string
	*grading.Entry
}

// Outcome is how a run ended.
type ProviderOutcome struct {
	Schemas    []*Schema
	Namespaces []*Namespace // none for a selection's members
	Steps      []*ProviderStep
	// Persona and Model are those of the run, which a --consume takes from its --emit.
	Persona, Model string
}

// Tasks gives the steps as the scheduler sees them.
func (o *ProviderOutcome) Tasks() evaluator.Tasks {
	tasks := make(evaluator.Tasks, len(o.Steps))
	for i, step := range o.Steps {
		tasks[i] = &step.Task
	}
	return tasks
}

// Stopped reports whether a gate has kept something from a grade.
func (o *ProviderOutcome) Stopped() bool {
	return slices.ContainsFunc(o.Schemas, func(s *Schema) bool { return s.Stop != "" }) ||
		slices.ContainsFunc(o.Namespaces, func(n *Namespace) bool { return n.stops != nil })
}

// Done reports whether all that could be graded has a grade of today's files.
func (o *ProviderOutcome) Done() bool {
	progress := o.Tasks().Progress()
	return progress.Answered == progress.Total && !o.Stopped() &&
		!slices.ContainsFunc(o.Namespaces, func(n *Namespace) bool { return n.changed })
}

// run is what the steps of one grading share.
type providerRun struct {
	ProviderOptions
	Outcome ProviderOutcome
	view    island.View // of the files at the start
	round   *evaluator.Round
	persona *grading.Persona // by --persona, or nil
}

// Grade takes each schema as far as its gates allow. A step that fails is no error: see its State. When
// interrupted, it returns the context's error once every evaluator and runner has ended.
func GradeProviders(ctx context.Context, o ProviderOptions) (*ProviderOutcome, error) {
	r := &providerRun{ProviderOptions: o, view: o.Workspace.View()}
	if err := r.openRound(); err != nil {
		return nil, err
	}
	if err := r.plan(); err != nil {
		return nil, err
	}
	tasks := r.Outcome.Tasks()
	if !o.DryRun {
		if err := r.round.Begin(r.Persona, r.Model, r.Force, tasks.In(evaluator.Due)); err != nil {
			return nil, err
		}
	}
	observer := &providerStepObserver{run: r, steps: map[*evaluator.Task]*ProviderStep{}, progress: tasks.Progress()}
	for _, step := range r.Outcome.Steps {
		observer.steps[&step.Task] = step
	}
	err := evaluator.Scheduler{Evaluator: o.Evaluator, Jobs: o.Jobs, DryRun: o.DryRun, Observer: observer}.Run(ctx, tasks)
	if !o.DryRun {
		err = errors.Join(err, r.conclude())
	}
	return &r.Outcome, err
}

func (r *providerRun) openRound() (err error) {
	if r.round, err = evaluator.OpenRound(r.Evaluator, roundName); err != nil {
		return err
	}
	if r.round.Continues() {
		r.Force = false
		r.Persona, r.Model = cmp.Or(r.Persona, r.round.Persona), cmp.Or(r.Model, r.round.Model)
	}
	r.Outcome.Persona, r.Outcome.Model = r.Persona, r.Model
	r.persona, err = grading.ChosenPersona(r.Persona)
	return err
}

func (r *providerRun) forces(step *ProviderStep) bool { return r.Force || r.round.Forces(step.Name) }

// conclude rebuilds each index once, even after an interruption, and takes the final statuses from that.
func (r *providerRun) conclude() error {
	var names []string
	for _, s := range r.Outcome.Schemas {
		names = append(names, s.Unit().Namespace)
	}
	slices.Sort(names)
	rebuilt, err := r.Workspace.IndexNamespaces(slices.Compact(names))
	members := map[string]island.MemberState{}
	for _, n := range rebuilt {
		for _, m := range n.Schemas {
			members[m.ID] = m
		}
	}
	for _, s := range r.Outcome.Schemas {
		if m, found := members[s.ID]; found && s.grading != nil {
			s.Node = m.Node
			if m.Digest != s.Digest {
				s.Stop = "its file changed during the run, so grade it again"
			}
		}
	}
	for _, n := range r.Outcome.Namespaces {
		if today := rebuilt[n.Name]; today != nil {
			n.changed = !slices.EqualFunc(n.Parts(), today.Parts(), func(a, b *island.NamespacePart) bool { return a.Digest == b.Digest })
			n.Namespace = today
		}
	}
	if err != nil {
		return fmt.Errorf("the gradings are stored, but an index was not rebuilt: %w", err)
	}
	return nil
}

// providerStepObserver tells an [Observer] of the steps behind the scheduler's tasks.
type providerStepObserver struct {
	run      *providerRun
	steps    map[*evaluator.Task]*ProviderStep
	progress evaluator.Progress
}

func (o *providerStepObserver) Warn(message string) { o.run.Observer.Warn(message) }

func (o *providerStepObserver) Asking(task *evaluator.Task) {
	o.run.Observer.Starting(o.steps[task], o.progress)
}

func (o *providerStepObserver) Settled(task *evaluator.Task, progress evaluator.Progress) {
	o.progress = progress
	o.run.Observer.Settled(o.steps[task], progress)
}

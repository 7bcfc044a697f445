package grade

import (
	"slices"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// Step is one request to the evaluator, or one run of a schema's live tests.
type Step struct {
	evaluator.Task
	island.Part // in a selection's stage: the About, a skill or the aggregate, as it stood before
	Kind        Kind
	Calls       int          // that it makes, or would
	Entries     []NamedEntry // those that it stored, or found to be current; a whole comes after its parts

	builtOn []*Step      // in a selection's stage, the steps behind its Needs
	shown   string       // in a selection's stage, the digest of its prompt
	carried []NamedEntry // the new entries that have the answers of earlier ones
}

// Kind says what a step does, in the words that messages use.
type Kind string

// The kinds of step.
const (
	Eligibility Kind = "eligibility review"
	LiveTests   Kind = "test run"
	Grading     Kind = "grading"
	Rewrite     Kind = "rewrite"
)

// NamedEntry is an entry with its name in the output, such as single-test/getTides.
type NamedEntry struct {
	Name string
	*grading.Entry
	unit island.Unit // what a provider's entry is about
}

// Entry is the step's last entry, or nil.
func (s *Step) Entry() *grading.Entry {
	if len(s.Entries) == 0 {
		return nil
	}
	return s.Entries[len(s.Entries)-1].Entry
}

// earned is the step's node as the steps that build on it see it, also in a dry run.
func (s *Step) earned() grading.Node {
	switch {
	case s.carried != nil:
		return grading.Node{Status: s.carried[0].Status, Grade: s.carried[0].Grade}
	case s.State == evaluator.Stored:
		return grading.Node{Status: s.Entry().Status, Grade: s.Entry().Grade}
	}
	return s.Node
}

// Stop says why a selection or a schema was not graded.
type Stop struct {
	Reason Reason
	Detail string
}

// Reason is the kind of a [Stop].
type Reason int

// The reasons.
const (
	NotStopped       Reason = iota
	GateClosed              // a member of the selection is not stable
	TooFewNamespaces        // among the selection's members
	Unusable                // the schema's file cannot be read, or must not be sent
	Blocked                 // by errors, a verdict or live tests, as a status record says
	Vetoed
	NeedsFlags // for its live tests
	Edited     // during the run
)

// Stopped is false for the zero Stop.
func (s Stop) Stopped() bool { return s.Reason != NotStopped }

// Outcome is how a stage ended.
type Outcome struct {
	Steps   []*Step
	Changed []string // the selection's steps, or the namespaces, whose inputs changed during the run

	// Of a selection's stage:
	Selection  *island.Selection // as it stands afterwards
	Stop       Stop              // after which there are no steps
	Members    *Outcome          // the stage before, or nil
	Unimported string            // its folder in the catalog, if that has edits which the stage did not grade

	Improvement *Improvement // nil without --improve

	// Of the providers' stage:
	Schemas    []*Schema
	Namespaces []*Namespace      // none for a selection's members
	MembersOf  *island.Selection // the selection whose members the schemas are, or nil
}

// Stages lists the stages up to this one.
func (o *Outcome) Stages() []*Outcome {
	if o.Members == nil {
		return []*Outcome{o}
	}
	return []*Outcome{o.Members, o}
}

// News is the outcome without what earlier commands have settled: it has a selection's steps that were not
// current, and the schemas and namespaces that were stopped, or had a step stored or fail.
func (o *Outcome) News() *Outcome {
	isNews := func(step *Step) bool { return step.State == evaluator.Stored || step.State == evaluator.Failed }
	news := *o
	news.Steps = slices.DeleteFunc(slices.Clone(o.Steps), func(step *Step) bool {
		return step.State == evaluator.Current && !slices.Contains(o.Changed, step.Name)
	})
	news.Schemas = slices.DeleteFunc(slices.Clone(o.Schemas), func(s *Schema) bool {
		return !s.Stop.Stopped() && !slices.ContainsFunc(s.Steps(), isNews)
	})
	news.Namespaces = slices.DeleteFunc(slices.Clone(o.Namespaces), func(n *Namespace) bool {
		return !isNews(n.Step) && n.blocked == nil && n.Step.State != evaluator.Excluded
	})
	return &news
}

// In lists the steps that are in a state.
func (o *Outcome) In(state evaluator.State) []*Step {
	return slices.DeleteFunc(slices.Clone(o.Steps), func(step *Step) bool { return step.State != state })
}

// Tasks gives the steps as the scheduler sees them.
func (o *Outcome) Tasks() evaluator.Tasks {
	tasks := make(evaluator.Tasks, len(o.Steps))
	for i, step := range o.Steps {
		tasks[i] = &step.Task
	}
	return tasks
}

// Stopped reports whether a gate or a threshold has kept something from a grade.
func (o *Outcome) Stopped() bool { return len(o.stops()) > 0 }

// Outages lists the schemas whose API was down in this run, and reports whether no other schema was stopped.
func (o *Outcome) Outages() (ids []string, alone bool) {
	alone = true
	for _, stage := range o.Stages() {
		for _, s := range stage.Schemas {
			if s.Outage {
				ids = append(ids, s.ID)
			} else if s.Stop.Stopped() {
				alone = false
			}
		}
	}
	return ids, alone
}

// KeptAllTests reports whether live tests were due, and none could run for want of a flag.
func (o *Outcome) KeptAllTests() (kept bool) {
	for _, stage := range o.Stages() {
		for _, s := range stage.Schemas {
			if s.testing != nil && s.testing.Calls > 0 {
				return false
			}
			kept = kept || s.KeptOldTests
		}
	}
	return kept
}

// Done reports whether the whole grading is over, and all that could be graded has a grade of today's files.
func (o *Outcome) Done() bool {
	if o.Members != nil {
		if failures, _ := o.Members.Tasks().Failures(); failures != nil || len(o.Members.In(evaluator.Emitted)) > 0 {
			return false
		}
	}
	progress := o.Tasks().Progress()
	return o.MembersOf == nil && progress.Answered == progress.Total && !o.Stopped() && len(o.Changed) == 0
}

// SelectionMustWait reports whether members that are not stable still have requests to be answered.
func (o *Outcome) SelectionMustWait() bool {
	unstable := slices.ContainsFunc(o.Schemas, func(s *Schema) bool { return s.Status != grading.Stable })
	return unstable && len(o.In(evaluator.Emitted))+len(o.In(evaluator.Due)) > 0
}

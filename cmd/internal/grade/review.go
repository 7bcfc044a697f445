package grade

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/review"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// ReviewOptions describe a review, which asks the evaluator but gives no grade and needs no island.
type ReviewOptions struct {
	Lint  lint.Options // finds the schemas, and reports the findings
	Draft *Draft       // if set, it is reviewed in place of the schemas

	Evaluator     evaluator.Evaluator // may be nil in a dry run
	Cache         *review.Cache       // may be nil
	Model         string
	Jobs          int
	Force, DryRun bool
	OnlyAsks      bool // a dry run or an --emit, after which there are no answers to report

	Observer evaluator.Observer
	Shown    func(path string) string // gives a path as messages show it
}

// Draft names a selection in a catalog.
type Draft struct {
	Root, ID string // the root that holds the selection's folder
	Catalog  string // the root that holds its members
	Persona  string
}

// Reviewed is how a review ended.
type Reviewed struct {
	Tasks    evaluator.Tasks
	Findings *lint.Result     // with OnlyAsks, just those on schemas that cannot be read
	Schemas  []*review.Schema // none for a draft
	Unjudged []Remark         // why parts of a draft got no request
}

// Review asks the eligibility questions about schemas, or for feedback on a draft.
func Review(ctx context.Context, o ReviewOptions) (*Reviewed, error) {
	if o.Draft != nil {
		return o.reviewDraft(ctx)
	}
	found, unreadable, err := review.Gather(o.Lint, o.Model)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 && len(unreadable.Findings) == 0 {
		o.Observer.Warn("nothing to review: no FlowMCP schema was found; for a selection, pass --selection NAME")
	}
	r := &Reviewed{Tasks: review.Plan(found, o.Cache, o.earlierReply, o.Shown), Findings: unreadable, Schemas: found}
	scaffold := o.scaffoldWarner()
	for _, s := range found {
		if !s.Cached {
			scaffold.warnOfFiles(o.Shown(s.Path), s.Path)
		}
	}
	if err := o.ask(ctx, r.Tasks); err != nil || o.OnlyAsks {
		return r, err
	}
	r.Findings, err = review.Findings(o.Lint, found)
	return r, err
}

func (o ReviewOptions) scaffoldWarner() scaffoldWarner {
	return scaffoldWarner{catalog.NewResolver(nil), o.Lint.Checks, o.Observer.Warn}
}

func (o ReviewOptions) earlierReply(request *evaluator.Request) ([]byte, bool) {
	if o.Force {
		return nil, false
	}
	if exchange, ok := o.Evaluator.(*evaluator.Exchange); ok {
		return exchange.ClosedAnswer(request)
	}
	return o.Cache.Reply(request)
}

func (o ReviewOptions) ask(ctx context.Context, tasks evaluator.Tasks) error {
	err := evaluator.Scheduler{Evaluator: o.Evaluator, Jobs: o.Jobs, DryRun: o.DryRun, NeedsEveryAnswer: true, Observer: o.Observer}.Run(ctx, tasks)
	if err == nil && o.Cache.Err() != nil {
		o.Observer.Warn("verdicts were not cached: " + o.Cache.Err().Error())
	}
	return err
}

// reviewDraft asks what a grading would about the About and the skills, with no gate and in no order.
func (o ReviewOptions) reviewDraft(ctx context.Context) (*Reviewed, error) {
	outcome, err := o.planDraft()
	if err != nil {
		return nil, err
	}
	s := outcome.Selection
	r := &Reviewed{Unjudged: outcome.stops()}
	if !s.Inputs.HasAbout {
		r.Unjudged = append(r.Unjudged, Remark{Code: Stopped, Message: "the selection has no About to judge"})
	}
	findings := func() (*lint.Result, error) {
		return reportOnParts(defused(slices.Concat(r.Unjudged, remarksOn(outcome.gradedParts()...))), pathsOf(s), o.Lint)
	}
	// A typo in --select or in the config must show before any call is paid for.
	if _, err := findings(); err != nil {
		return nil, err
	}
	for _, member := range s.Members {
		if member.Path == "" {
			o.Observer.Warn(fmt.Sprintf("the member %q is not in the catalog, so claims about it cannot be checked", member.ID))
		}
	}
	r.Tasks = slices.DeleteFunc(outcome.Tasks(), func(task *evaluator.Task) bool { return task.Request == nil })
	if len(r.Tasks.In(evaluator.Due)) > 0 {
		o.scaffoldWarner().warnOfSelection(o.Draft.Root, o.Draft.ID)
	}
	if err := o.ask(ctx, r.Tasks); err != nil || o.OnlyAsks {
		r.Findings = &lint.Result{Result: &rules.Result{}}
		return r, err
	}
	r.Findings, err = findings()
	return r, err
}

// planDraft writes a request for the About and for each skill that can be read.
func (o ReviewOptions) planDraft() (*Outcome, error) {
	d, r := o.Draft, catalog.NewResolver(nil)
	if !island.HasSelection(r, d.Root, d.ID) {
		return nil, fmt.Errorf("the catalog %s has no selection %q%s", d.Root, d.ID, suggest.Hint(d.ID, island.Selections(r, d.Root)))
	}
	s, err := island.View{Resolver: r, Root: d.Root, Catalog: d.Catalog}.Draft(d.Root, d.ID)
	if err != nil {
		return nil, err
	}
	s.SetLock(new(s.Freeze(time.Time{})))
	plan := &run{Options: Options{ID: d.ID, Model: o.Model, Force: true}, outcome: &Outcome{Selection: s}, start: s, draft: true}
	plan.Workspace.Checks = o.Lint.Checks
	if plan.chosen, err = grading.ChosenPersona(d.Persona); err != nil {
		return nil, err
	}
	if err := plan.planSelection(); err != nil {
		return nil, err
	}
	outcome := plan.outcome
	outcome.Steps = outcome.Steps[:len(outcome.Steps)-1] // without the aggregate
	for _, step := range outcome.In(evaluator.Due) {
		if step.Request, err = step.Build(); err != nil {
			return nil, err
		}
		o.planFeedback(step)
	}
	return outcome, nil
}

// planFeedback gives a step its earlier answer, or else the way to ask. A damaged earlier reply counts as absent.
func (o ReviewOptions) planFeedback(step *Step) {
	// A skill's prompt shows the skills that lead to it without their grades, so it need not wait for them.
	step.Subject, step.Needs = "review--"+step.Subject, nil
	request := step.Request
	request.Subject, request.Binding = step.Subject, "" // an exchange keeps its answers by the subject

	keep := func(judgment evaluator.Judgment) { // in an entry that only serves the remarks
		answers := grading.Builder{Area: step.Area}.Judged(judgment.Answers...)
		step.Entries = []NamedEntry{{Entry: &grading.Entry{Area: step.Area, Gradings: answers, Record: &grading.Record{ImprovementHints: judgment.Hints}}}}
	}
	step.Build = func() (*evaluator.Request, error) { return request, nil }
	step.Call = evaluator.NewCall(evaluator.Judge, func(judgment evaluator.Judgment) error {
		judgment.Hints = append([]grading.Hint{}, judgment.Hints...) // null would not be a valid reply
		keep(judgment)
		o.Cache.Store(request, judgment)
		return nil
	})
	if text, found := o.earlierReply(request); found {
		if judgment, valid := evaluator.ParseJudgment(text, request); valid {
			step.State = evaluator.Current
			keep(judgment)
		}
	}
}

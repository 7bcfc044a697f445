package grade

import (
	"fmt"
	"slices"
	"time"

	"github.com/flowvet/flowvet/cmd/internal/evaluator"
	"github.com/flowvet/flowvet/cmd/internal/grade/prompt"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Draft names a selection in a catalog, and how to judge it.
type Draft struct {
	Root, ID       string // the root that holds the selection's folder
	Catalog        string // the root that holds its members
	Persona, Model string

	Kept func(*evaluator.Request) ([]byte, bool) // the reply of an earlier run
	Keep func(request *evaluator.Request, reply any)
}

// Feedback is the judging of a draft's About and skills. It asks what a grading would, but it has no
// gate, no order and no grade, and it neither reads nor writes an island.
type Feedback struct {
	Tasks    evaluator.Tasks
	Warnings []string

	outcome Outcome // its entries only carry the answers
}

// PlanFeedback writes a request for the About and for each skill that can be read.
func PlanFeedback(d Draft) (*Feedback, error) {
	r := catalog.NewResolver(nil)
	if !island.HasSelection(r, d.Root, d.ID) {
		return nil, fmt.Errorf("the catalog %s has no selection %q%s", d.Root, d.ID, suggest.Hint(d.ID, island.Selections(r, d.Root)))
	}
	s, err := island.View{Resolver: r, Root: d.Root, Catalog: d.Catalog}.Draft(d.Root, d.ID)
	if err != nil {
		return nil, err
	}
	s.SetLock(new(s.Freeze(time.Time{})))
	chosen, err := grading.ChosenPersona(d.Persona)
	if err != nil {
		return nil, err
	}
	persona, err := personaOf(s, chosen)
	if err != nil {
		return nil, err
	}
	f := &Feedback{outcome: Outcome{Selection: s}}
	for _, member := range s.Members {
		if member.Path == "" {
			f.Warnings = append(f.Warnings, fmt.Sprintf("the member %q is not in the catalog, so what is said of it cannot be checked", member.ID))
		}
	}
	material := readMaterial(r, s)
	for _, step := range plan(s, nil, func(*Step) bool { return true }) {
		if step.Area == grading.SelectionAggregate {
			continue
		}
		f.outcome.Steps = append(f.outcome.Steps, step)
		// A skill's prompt shows the skills that lead to it without their grades, so it need not wait for them.
		step.Subject, step.Needs = "review--"+step.Subject, nil
		if step.State != evaluator.Due {
			continue
		}
		asked := prompt.Grading{
			Area: step.Area, SelectionID: d.ID, Persona: persona, Iteration: 1, Draft: true,
			Selection: material.selection, Skill: material.skills[step.SkillID],
		}
		for _, predecessor := range step.builtOn {
			asked.Predecessors = append(asked.Predecessors, material.skills[predecessor.SkillID])
		}
		if step.Request, err = newRequest(asked, step.SkillID, d.Model); err != nil {
			return nil, err
		}
		d.prepare(step)
		f.Tasks = append(f.Tasks, &step.Task)
	}
	return f, nil
}

// prepare gives a step its kept answer, or else the way to ask. A kept reply that is damaged counts as absent.
func (d Draft) prepare(step *Step) {
	request := step.Request
	request.Subject = step.Subject // an exchange keeps its answers by it
	step.Build = func() (*evaluator.Request, error) { return request, nil }
	step.Call = evaluator.NewCall(evaluator.Judge, func(judgment evaluator.Judgment) error {
		judgment.Hints = append([]grading.Hint{}, judgment.Hints...) // null would not be a valid reply
		step.Entry = carry(step.Area, judgment)
		d.Keep(request, judgment)
		return nil
	})
	if text, found := d.Kept(request); found {
		if judgment, valid := evaluator.ParseJudgment(text, request); valid {
			step.State, step.Entry = evaluator.Current, carry(step.Area, judgment)
		}
	}
}

// carry puts a judgment into the shape that remarks are made from.
func carry(area grading.Area, judgment evaluator.Judgment) *grading.Entry {
	entry := &grading.Entry{Area: area, Record: &grading.Record{ImprovementHints: judgment.Hints}}
	for _, answer := range judgment.Answers {
		entry.Gradings = append(entry.Gradings, grading.Grading{Answer: answer, Weight: 1, Determinism: grading.NonDeterministic})
	}
	return entry
}

// Unjudged says which parts got no request, and why.
func (f *Feedback) Unjudged() []Remark {
	remarks := f.outcome.stops()
	if !f.outcome.Selection.Inputs.HasAbout {
		remarks = append(remarks, Remark{Code: Stopped, Message: "the selection has no About to judge"})
	}
	return remarks
}

// Findings reports what was not judged, the unscored questions, the low scores and the hints.
func (f *Feedback) Findings(o lint.Options) (*lint.Result, error) {
	remarks := slices.Concat(f.Unjudged(), f.outcome.unscored(), f.outcome.lowScores(), f.outcome.hints())
	return place(Defused(remarks), pathsOf(f.outcome.Selection), o)
}

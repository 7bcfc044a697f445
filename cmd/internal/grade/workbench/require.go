package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
)

// Requirement is the outcome of `status --require`.
type Requirement struct {
	Grade      grading.Grade `json:"grade"`
	Met        bool          `json:"met"`
	Selections int           `json:"selections"` // how many were held to it, like Schemas
	Schemas    int           `json:"schemas"`
	Shortfalls []Shortfall   `json:"shortfalls"`
	Warnings   []string      `json:"warnings"`
	Next       []NextAction  `json:"next"`
}

// Shortfall is a selection or a schema that lacks the required grade.
type Shortfall struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Why  string `json:"why"`
}

// SchemaGrade is what is required of a schema, which cannot have more than B.
func (r Requirement) SchemaGrade() grading.Grade {
	return r.Grade.AtMost(grading.Autonomous.MaxGrade())
}

func reaches(grade, required grading.Grade) bool {
	return grade.IsLetter() && required.AtMost(grade) == required
}

// Require holds what is in scope to a grade. Everything means each selection, and each schema with a committed result.
func (w Workspace) Require(grade grading.Grade, scope Scope, terminal Terminal) (r Report, err error) {
	required := &Requirement{Grade: grade}
	if scope.Targets == nil {
		if r.Selections, err = w.Status(scope.Selection, terminal); err != nil {
			return Report{}, err
		}
	}
	for _, s := range r.Selections {
		if scope.Selection != "" || w.Catalog == "" || s.inCatalog { // an island may be shared with other catalogs
			required.holdSelection(s, planner{Workspace: w, terminal: terminal})
		}
	}
	switch {
	case scope.Targets != nil:
		err = w.holdSchemas(required, scope.Targets, false, terminal)
	case scope.Selection != "":
	case w.Catalog != "":
		err = w.holdSchemas(required, w.allNamespaces(), true, terminal)
	case len(r.Selections) == 0:
		err = errors.New("there is no catalog here; run this in one, or name it with --catalog")
	}
	if err != nil {
		return Report{}, err
	}
	required.Met = len(required.Shortfalls) == 0
	r.Requirement = required
	return r, nil
}

func (r *Requirement) holdSelection(s Status, next planner) {
	r.Selections++
	var why string
	switch {
	case s.Stale != "":
		why = "grade " + GradeWithState(s.Grade, s.Status, s.Stale)
	case !s.Grade.IsLetter():
		why = "no current grade, as " + s.whyNoGrade()
	case !reaches(s.Grade, r.Grade):
		why = "grade " + GradeWithState(s.Grade, s.Status, "")
	default:
		return
	}
	r.Shortfalls = append(r.Shortfalls, Shortfall{selectionKind, s.SelectionID, why})
	r.Next = append(r.Next, s.Next...)
	if s.inCatalog {
		next.flowvet("then commit the new grades", "export", next.path(next.Catalog))
		r.Next = append(r.Next, next.actions...)
	}
}

func (s Status) whyNoGrade() string {
	if i := slices.IndexFunc(s.Members, func(m MemberStatus) bool { return m.Status != grading.Stable }); i >= 0 {
		first := s.Members[i]
		why := fmt.Sprintf("%s is %s: %s", first.SchemaID, first.Status, first.Why())
		if others := s.Summary.Members - s.Summary.MembersStable - 1; others > 0 {
			why += fmt.Sprintf(", and %d more are not stable", others)
		}
		return why
	}
	for _, area := range s.Areas {
		if !area.Status.HasGrade() && area.Reason != grading.ReasonNoAbout {
			return fmt.Sprintf("%s is %s: %s", cmp.Or(area.SkillID, string(area.Area)), area.Status, area.Why())
		}
	}
	return "it is " + string(s.Status)
}

func (w Workspace) holdSchemas(r *Requirement, targets []Target, onlyCommitted bool, terminal Terminal) error {
	type outcome struct {
		schemas    int
		shortfalls []Shortfall
		warnings   []memberWarning
		next       []NextAction
	}
	outcomes, err := eachTarget(w, targets, func(view island.View, target Target) (o outcome, err error) {
		schemas, err := target.schemasIn(view.Namespace(target.Namespace))
		if onlyCommitted {
			schemas = nil
		}
		var short []island.MemberState
		for _, m := range schemas {
			if !m.Status.HasGrade() || !reaches(m.Grade, r.SchemaGrade()) || m.Status != m.Grade.Status() {
				short = append(short, m)
				o.shortfalls = append(o.shortfalls, Shortfall{"schema", m.ID, fmt.Sprintf("%s: %s", m.Status, m.Why())})
			}
		}
		if len(short) > 0 {
			next := planner{Workspace: w, terminal: terminal, resolver: view.Resolver}
			next.namespace(target, short, nil)
			next.flowvet("then commit the new grades", "export", next.path(next.namespaceDir(target.Namespace)))
			o.next = next.actions
		}
		o.schemas, o.warnings = len(schemas), w.warningsOfEach(view, schemas)
		return o, err
	})
	var warnings []memberWarning
	var plans [][]NextAction
	for _, o := range outcomes {
		r.Schemas += o.schemas
		r.Shortfalls = append(r.Shortfalls, o.shortfalls...)
		warnings, plans = append(warnings, o.warnings...), append(plans, o.next)
	}
	r.Warnings, r.Next = append(r.Warnings, groupWarnings(warnings)...), append(r.Next, firstPlans(plans)...)
	return err
}

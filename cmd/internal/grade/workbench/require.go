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

const schemaKind = "schema"

// SchemaGrade is what is required of a schema, which cannot have more than B.
func (r Requirement) SchemaGrade() grading.Grade {
	return r.Grade.AtMost(grading.Autonomous.MaxGrade())
}

func reaches(grade, required grading.Grade) bool {
	return grade.IsLetter() && required.AtMost(grade) == required
}

// Require holds what is in scope to a grade. Everything means each selection, and each schema with a committed result.
func (w Workspace) Require(grade grading.Grade, scope Scope, terminal Terminal) (r Report, err error) {
	h := holder{Workspace: w, terminal: terminal, Requirement: &Requirement{Grade: grade}, planned: map[string]bool{}}
	if scope.Targets == nil {
		if r.Selections, err = w.Status(scope.Selection, terminal); err != nil {
			return Report{}, err
		}
	}
	for _, s := range r.Selections {
		if scope.Selection != "" || w.Catalog == "" || s.inCatalog { // an island may be shared with other catalogs
			h.holdSelection(s)
		}
	}
	exportDir := w.Catalog
	switch {
	case scope.Targets != nil:
		err = h.holdSchemas(scope.Targets, false)
		if len(scope.Targets) == 1 {
			exportDir = island.NamespaceDir(w.Catalog, scope.Targets[0].Namespace)
		}
	case scope.Selection != "":
		h.Requirement.Warnings = r.Selections[0].Warnings
	case w.Catalog != "":
		err = h.holdSchemas(w.allNamespaces(), true)
	case len(r.Selections) == 0:
		err = errors.New("there is no catalog here; run this in one, or name it with --catalog")
	}
	if err != nil {
		return Report{}, err
	}
	h.Met, h.Requirement.Warnings = len(h.Shortfalls) == 0, slices.Concat(groupWarnings(h.warnings), h.Requirement.Warnings)
	if !h.Met && w.Catalog != "" {
		// These come before any grading is paid for, as they may be all that is needed.
		first := slices.DeleteFunc(slices.Clone(h.Next), func(a NextAction) bool { return !a.unblocksExport() })
		h.Next = slices.Concat(first, slices.DeleteFunc(h.Next, NextAction.unblocksExport))
		last := planner{Workspace: w, terminal: terminal}
		last.flowvet("then write the new grades, to commit them", "export", last.path(exportDir))
		h.Next = append(h.Next, last.actions...)
	}
	r.Requirement = h.Requirement
	return r, nil
}

// holder fills in a requirement.
type holder struct {
	Workspace
	*Requirement
	terminal Terminal
	warnings []memberWarning
	planned  map[string]bool // the schemas that a selection's next actions cover
}

const uncommitted = "not exported to grade.json, so a clone lacks the grade"

func (h *holder) holdSelection(s Status) {
	h.Selections++
	var why string
	switch {
	case s.Errors != nil:
		why = s.Errors[0]
	case !s.Grade.IsLetter():
		why = s.Exported.Beside("no current grade, as " + s.whyNoGrade())
	case s.Stale != "" || !reaches(s.Grade, h.Grade):
		why = "grade " + GradeWithState(s.Grade, s.Status, s.Stale)
	default:
		if s.inCatalog && !s.isCommitted() {
			h.warnings = append(h.warnings, memberWarning{s.SelectionID, uncommitted})
		}
		return
	}
	h.Shortfalls, h.Next = append(h.Shortfalls, Shortfall{selectionKind, s.SelectionID, why}), append(h.Next, s.Next...)
	for _, m := range s.Members {
		h.planned[m.SchemaID] = true
	}
}

func (s Status) whyNoGrade() string {
	if i := slices.IndexFunc(s.Members, func(m MemberStatus) bool { return m.Status != grading.Stable }); i >= 0 {
		why := s.Members[i].SchemaID + " is " + s.Members[i].inWords()
		if others := s.Summary.Members - s.Summary.MembersStable - 1; others > 0 {
			why += fmt.Sprintf(", and %d more not stable", others)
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

// inWords gives the state of a schema that is not stable.
func (m MemberStatus) inWords() string {
	words := fmt.Sprintf("%s: %s", m.Status, m.Why())
	if m.Proof != nil {
		words += ", and " + m.Proof.String()
	}
	return words
}

// heldNamespace is how one namespace's schemas meet a requirement.
type heldNamespace struct {
	schemas    int
	shortfalls []Shortfall
	warnings   []memberWarning
	next       []NextAction
}

func (h *holder) holdSchemas(targets []Target, onlyCommitted bool) error {
	namespaces, err := eachTarget(h.Workspace, targets, func(view island.View, target Target) (heldNamespace, error) {
		if onlyCommitted && !view.Resolver.IsFile(island.ProofPath(island.NamespaceDir(h.Catalog, target.Namespace))) {
			return heldNamespace{}, nil
		}
		schemas, err := target.schemasIn(view.Namespace(target.Namespace))
		if onlyCommitted {
			schemas = slices.DeleteFunc(schemas, func(m island.MemberState) bool {
				// A rollup also lists a schema that was blocked before any grading, which is no result.
				committed := island.CommittedSchema(view.Resolver, h.Catalog, m.ID)
				return committed.State == "" || committed.State == island.Unverified && committed.Status == grading.Blocked
			})
		}
		return h.holdNamespace(view, target, schemas), err
	})
	var plans [][]NextAction
	for _, n := range namespaces {
		h.Schemas += n.schemas
		h.Shortfalls, h.warnings, plans = append(h.Shortfalls, n.shortfalls...), append(h.warnings, n.warnings...), append(plans, n.next)
	}
	h.Next = append(h.Next, firstPlans(plans)...)
	if err == nil && h.Schemas == 0 && !onlyCommitted {
		return errors.New("there is no schema at that path")
	}
	return err
}

func (h *holder) holdNamespace(view island.View, target Target, schemas []island.MemberState) heldNamespace {
	held := heldNamespace{schemas: len(schemas), warnings: h.warningsOfEach(view, schemas)}
	next := planner{Workspace: h.Workspace, terminal: h.terminal, resolver: view.Resolver}
	var unplanned []island.MemberState
	for _, m := range schemas {
		committed := island.CommittedSchema(view.Resolver, h.Catalog, m.ID)
		switch {
		case committed.State == island.Invalid:
			held.shortfalls = append(held.shortfalls, Shortfall{schemaKind, m.ID, "its grade.json is invalid: " + committed.Why})
			next.repairProof(next.namespaceDir(target.Namespace))
		case !reaches(m.Grade, h.SchemaGrade()) || m.Status != m.Grade.Status():
			state := MemberStatus{Node: m.Node, Proof: h.uncounted(view.Resolver, m, nil)}
			held.shortfalls = append(held.shortfalls, Shortfall{schemaKind, m.ID, state.inWords()})
			if !h.planned[m.ID] {
				unplanned = append(unplanned, m)
			}
		case h.Catalog != "" && (committed.State != island.Current || committed.Grade != m.Grade):
			held.warnings = append(held.warnings, memberWarning{m.ID, uncommitted})
		}
	}
	if held.shortfalls != nil {
		next.upgradeFor(island.NamespaceDir(h.Catalog, target.Namespace))
	}
	next.namespace(target, unplanned, nil)
	held.next = next.actions
	return held
}

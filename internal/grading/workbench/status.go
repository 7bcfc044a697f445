package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/grading/island"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Status is a selection's state, as `status --format json` prints it.
type Status struct {
	SelectionID      string               `json:"selectionId"`
	Imported         bool                 `json:"imported"`   // else it was read from the catalog
	Unimported       bool                 `json:"unimported"` // the catalog has edits that the island lacks
	Status           grading.RollupStatus `json:"status"`
	Grade            grading.Grade        `json:"grade"`
	Limit            *grading.Limit       `json:"limit,omitzero"` // why the grade is below the aggregate's
	HighestReachable grading.Grade        `json:"highestReachable"`
	Summary          grading.Summary      `json:"summary"`
	Members          []MemberStatus       `json:"members"`
	Areas            []AreaStatus         `json:"areas"`
	Lock             *LockStatus          `json:"lock"`
	Blockers         []grading.Blocker    `json:"blockers"`
	Warnings         []string             `json:"warnings"`
	Next             []NextAction         `json:"next"`
}

// MemberStatus is one member's state today.
type MemberStatus struct {
	SchemaID string `json:"schemaId"`
	grading.Node
	Source string `json:"source,omitzero"`
	// Proof is what the catalog's grade.json says of a member that the island lacks. It cannot prove stable.
	Proof *grading.Node `json:"proof,omitzero"`
}

// AreaStatus is the state of the About, a skill or the aggregate.
type AreaStatus struct {
	Area    grading.Area `json:"area,omitzero"`
	SkillID string       `json:"skillId,omitzero"`
	grading.Node
	OpenHints int             `json:"openHints,omitzero"`
	Grader    string          `json:"grader,omitzero"`
	Limits    []grading.Limit `json:"limits,omitempty"`
	Unscored  []string        `json:"unscored,omitempty"` // question ids
}

// LockStatus is what the lock says, and how it differs from today.
type LockStatus struct {
	GeneratedAt string          `json:"generatedAt"`
	GateOpen    bool            `json:"gateOpen"`
	Held        []island.Held   `json:"held"`
	Drift       []grading.Drift `json:"drift"`
}

// Terminal says how to format paths and commands for the user.
type Terminal struct {
	Path  func(absolute string) string
	Flags []string // that each flowvet command needs, to find the same island and catalog
}

// Status reads one selection, or with an empty id all of the island's and the catalog's. It writes
// nothing. One that cannot be read is in the error, and does not hide the others.
func (w Workspace) Status(id string, terminal Terminal) ([]Status, error) {
	view := w.View()
	ids := slices.Concat(island.Selections(view.Resolver, w.Island), island.Selections(view.Resolver, w.Catalog))
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if id != "" {
		if err := island.CheckName("selection id", id); err != nil {
			return nil, err
		} else if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("%w %q in %s%s", island.ErrUnknownSelection, id, w.Places(), suggest.Hint(id, ids))
		}
		ids = []string{id}
	}
	var statuses []Status
	var failures []error
	for _, id := range ids {
		if status, err := w.status(view, id, terminal); err != nil {
			failures = append(failures, err)
		} else {
			statuses = append(statuses, status)
		}
	}
	return statuses, errors.Join(failures...)
}

// Places names the island and the catalog, for a message.
func (w Workspace) Places() string {
	if w.Catalog == "" {
		return "the island " + w.Island
	}
	return "the island " + w.Island + " or the catalog " + w.Catalog
}

func (w Workspace) status(view island.View, id string, terminal Terminal) (Status, error) {
	s, err := view.Selection(id)
	imported := !errors.Is(err, island.ErrUnknownSelection)
	if !imported {
		s, err = view.Draft(w.Catalog, id)
	}
	if err != nil {
		return Status{}, err
	} else if s.IndexErr != nil {
		return Status{}, s.IndexErr
	}
	rollup := s.Rollup
	status := Status{
		SelectionID: id, Imported: imported, Unimported: !imported || w.Unimported(view.Resolver, id),
		Status: rollup.Status, Grade: rollup.Grade, Summary: rollup.Summary, Blockers: rollup.Blockers,
		HighestReachable: grading.HighestReachable(rollup.Summary.Namespaces, s.Stops),
		Areas:            areaStatuses(s), Warnings: slices.Concat(w.Warnings(s), doubtfulGrades(s)), Limit: rollup.Limit,
	}
	for _, m := range s.Members {
		member := MemberStatus{SchemaID: m.ID, Node: m.Node}
		if m.Path != "" {
			member.Source = terminal.Path(m.Path)
		}
		if m.Status == grading.Pending && m.Reason != grading.ReasonChanged {
			member.Proof = w.proofOf(view.Resolver, m.ID)
		}
		status.Members = append(status.Members, member)
	}
	if s.Lock != nil {
		status.Lock = &LockStatus{GeneratedAt: s.Lock.GeneratedAt, GateOpen: s.Lock.GateOpen(), Held: s.HeldAtGate(), Drift: s.Drift()}
	}
	next := planner{Workspace: w, terminal: terminal, selection: s, status: &status, resolver: view.Resolver}
	status.Next = next.plan()
	return status, nil
}

func areaStatuses(s *island.Selection) []AreaStatus {
	// The rollup's nodes have the cap of the thresholds, which the parts' lack.
	nodes := []grading.Node{s.Rollup.About}
	for _, skill := range s.Rollup.Skills {
		nodes = append(nodes, skill.Node)
	}
	nodes = append(nodes, s.Rollup.Aggregate)
	var areas []AreaStatus
	for i, part := range s.Parts() {
		area := AreaStatus{Area: part.Area, SkillID: part.SkillID, Node: nodes[i]}
		if entry := part.Stored.Entry; area.Status.HasGrade() {
			area.Grader, area.Limits = entry.GraderName(), entry.Limits()
			for _, answer := range entry.Unscored() {
				area.Unscored = append(area.Unscored, answer.QuestionID)
			}
			if entry.Record != nil {
				area.OpenHints = len(entry.Record.ImprovementHints)
			}
		}
		areas = append(areas, area)
	}
	return areas
}

func (w Workspace) proofOf(r *catalog.Resolver, id string) *grading.Node {
	if _, ok := island.Resolve(r, w.Catalog, id); !ok {
		return nil
	}
	namespace, schema, _ := catalog.SplitMemberID(id)
	type key string
	path := filepath.Join(w.Catalog, "providers", namespace, "grade.json")
	schemas := catalog.Memo(r, key(path), func(r *catalog.Resolver) map[string]grading.Node {
		var proof struct {
			Schemas map[string]grading.Node `json:"schemas"`
		}
		if !r.IsFile(path) {
			return nil
		}
		// An invalid grade.json is ignored here, and check reports it.
		if text, err := r.Read(path); err != nil || grading.DecodeJSON([]byte(text), &proof) != nil {
			return nil
		}
		return proof.Schemas
	})
	if node := schemas[schema]; cmp.Or(node.Status, grading.Pending) != grading.Pending {
		return &node
	}
	return nil
}

package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/suggest"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Report is what `status` shows.
type Report struct {
	Selections  []Status     `json:"selections"`
	Providers   *Providers   `json:"providers,omitzero"`
	Requirement *Requirement `json:"requirement,omitzero"`
}

// Status is a selection's state, as `status --format json` prints it.
type Status struct {
	SelectionID      string               `json:"selectionId"`
	Imported         bool                 `json:"imported"`   // else it was read from the catalog
	Unimported       bool                 `json:"unimported"` // the catalog has changes that are not imported
	Status           grading.RollupStatus `json:"status"`
	Grade            grading.Grade        `json:"grade"`
	Limit            *grading.Limit       `json:"limit,omitzero"` // why the grade is below the aggregate's
	Stale            string               `json:"stale,omitzero"` // why the grade does not describe today's files
	ShortOfA         []string             `json:"shortOfA,omitempty"`
	HighestReachable grading.Grade        `json:"highestReachable"`
	Exported         *ExportedGrade       `json:"exported,omitzero"`
	Summary          grading.Summary      `json:"summary"`
	Members          []MemberStatus       `json:"members"`
	Areas            []AreaStatus         `json:"areas"`
	Lock             *LockStatus          `json:"lock"`
	Blockers         []grading.Blocker    `json:"blockers"`
	Warnings         []string             `json:"warnings"`
	Next             []NextAction         `json:"next"`

	inCatalog bool
}

// ExportedGrade is what the selection's grade.json in the catalog says. It may be of older files.
type ExportedGrade struct {
	Status      grading.RollupStatus `json:"status"`
	Grade       grading.Grade        `json:"grade"`
	GeneratedAt string               `json:"generatedAt"`
}

// MemberStatus is one member's state today.
type MemberStatus struct {
	SchemaID string `json:"schemaId"`
	grading.Node
	Source string         `json:"source,omitzero"`
	Keys   []string       `json:"keys,omitempty"` // that its live tests need
	Hints  []grading.Hint `json:"hints,omitempty"`
	// Proof is what the catalog's grade.json says of a member that the island lacks. It cannot prove stable.
	Proof *grading.Node `json:"proof,omitzero"`
}

// AreaStatus is the state of the About, a skill or the aggregate.
type AreaStatus struct {
	Area    grading.Area `json:"area,omitzero"`
	SkillID string       `json:"skillId,omitzero"`
	grading.Node
	OpenHints int             `json:"openHints,omitzero"`
	Hints     []grading.Hint  `json:"hints,omitempty"`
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

// Scope is what `status` is asked about: a selection, some providers, or with neither everything.
type Scope struct {
	Selection string
	Targets   []Target
}

// Report reads what is in scope. Everything means the selections or, where there is none, the namespaces.
func (w Workspace) Report(scope Scope, terminal Terminal) (r Report, err error) {
	if scope.Targets == nil {
		r.Selections, err = w.Status(scope.Selection, terminal)
		if len(r.Selections) > 0 || err != nil {
			return r, err
		}
		scope.Targets = w.allNamespaces()
	}
	if scope.Targets != nil {
		r.Providers, err = w.providers(scope.Targets, terminal)
	}
	return r, err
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
		Areas:            areaStatuses(s), Warnings: slices.Concat(w.Warnings(s), groupWarnings(w.warningsOfEach(view, s.Members)), gradeWarnings(s)), Limit: rollup.Limit,
	}
	status.Stale, status.ShortOfA = whyStale(s), shortOfA(s)
	if imported && status.Unimported && rollup.Grade.IsLetter() {
		if draft, err := view.Draft(w.Catalog, id); err != nil || !draft.Rollup.Grade.IsLetter() {
			status.Stale = "its files have changed since it was graded"
		}
	}
	var proof *island.Proof
	status.inCatalog = island.HasSelection(view.Resolver, w.Catalog, id)
	if status.inCatalog {
		proof = island.ReadProof(view.Resolver, island.SelectionDir(w.Catalog, id))
	}
	if proof != nil {
		status.Exported = &ExportedGrade{Status: proof.Status, Grade: cmp.Or(proof.Grade, grading.GradeNone), GeneratedAt: proof.GeneratedAt}
	}
	for _, m := range s.Members {
		member := memberStatus(m, terminal)
		if m.Status == grading.Pending && m.Reason != grading.ReasonChanged {
			member.Proof = w.proofOf(view.Resolver, m, proof)
		}
		status.Members = append(status.Members, member)
	}
	if s.Lock != nil {
		status.Lock = &LockStatus{GeneratedAt: s.Lock.GeneratedAt, GateOpen: s.Lock.GateOpen(), Held: s.HeldAtGate(), Drift: s.Drift()}
	}
	next := selectionPlanner{planner: planner{Workspace: w, terminal: terminal, resolver: view.Resolver}, selection: s, status: &status}
	status.Next = next.plan()
	return status, nil
}

func memberStatus(m island.MemberState, terminal Terminal) MemberStatus {
	member := MemberStatus{SchemaID: m.ID, Node: m.Node, Keys: m.Keys, Hints: hintsOf(m)}
	if m.Path != "" {
		member.Source = terminal.Path(m.Path)
	}
	return member
}

// hintsOf gives the open hints of a schema, whose entry has its tools' too.
func hintsOf(m island.MemberState) []grading.Hint {
	if entry := m.Own.Stored.Entry; m.Status.HasGrade() && entry != nil && entry.Record != nil {
		return entry.Record.ImprovementHints
	}
	return nil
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
		areas = append(areas, areaStatus(part, nodes[i]))
	}
	return areas
}

func areaStatus(part island.Part, node grading.Node) AreaStatus {
	area := AreaStatus{Area: part.Area, SkillID: part.SkillID, Node: node}
	if entry := part.Stored.Entry; area.Status.HasGrade() {
		area.Grader, area.Limits = entry.GraderName(), entry.Limits()
		for _, answer := range entry.Unscored() {
			area.Unscored = append(area.Unscored, answer.QuestionID)
		}
		if entry.Record != nil {
			area.Hints = entry.Record.ImprovementHints
			area.OpenHints = len(area.Hints)
		}
	}
	return area
}

// proofOf is what the catalog's grade.json of the namespace, or else of the selection, says of a member.
func (w Workspace) proofOf(r *catalog.Resolver, m island.MemberState, ofSelection *island.Proof) *grading.Node {
	if _, ok := island.Resolve(r, w.Catalog, m.ID); !ok {
		return nil
	}
	ofNamespace := island.ReadProof(r, island.NamespaceDir(w.Catalog, m.Unit().Namespace))
	for _, node := range []grading.Node{cmp.Or(ofNamespace, &island.Proof{}).Schemas[m.Unit().Schema], cmp.Or(ofSelection, &island.Proof{}).Members[m.ID]} {
		if cmp.Or(node.Status, grading.Pending) != grading.Pending {
			return &node
		}
	}
	return nil
}

package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/suggest"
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
	Errors           []string             `json:"errors,omitempty"` // in its grade.json
	Warnings         []string             `json:"warnings"`
	Next             []NextAction         `json:"next"`

	inCatalog bool
}

// MemberStatus is one member's state today.
type MemberStatus struct {
	SchemaID string `json:"schemaId"`
	grading.Node
	Source string           `json:"source,omitzero"`
	Keys   []string         `json:"keys,omitempty"` // that its live tests need
	Hints  []grading.Hint   `json:"hints,omitempty"`
	Proof  *UncountedResult `json:"proof,omitzero"`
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
		if status, err := w.StatusIn(view, id, terminal); err != nil {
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

// StatusIn reads one selection through a view.
func (w Workspace) StatusIn(view island.View, id string, terminal Terminal) (Status, error) {
	status := Status{SelectionID: id, inCatalog: island.HasSelection(view.Resolver, w.Catalog, id)}
	s, err := view.Selection(id)
	if status.Imported = !errors.Is(err, island.ErrUnknownSelection); !status.Imported {
		s, err = view.Draft(w.Catalog, id)
	}
	if err != nil {
		return Status{}, err
	} else if s.IndexErr != nil {
		return Status{}, s.IndexErr
	}
	if s.Lock != nil {
		status.Lock = &LockStatus{GeneratedAt: s.Lock.GeneratedAt, GateOpen: s.Lock.GateOpen(), Held: s.HeldAtGate(), Drift: s.Drift()}
	}
	status.Unimported = !status.Imported || w.Unimported(view.Resolver, id)
	today := s
	if status.Imported && status.Unimported {
		// The catalog's files may have a grade that the snapshots lack, such as a colleague's.
		if today, err = view.Draft(w.Catalog, id); err == nil && today.Rollup.Grade.IsLetter() {
			s = today
		} else if s.Rollup.Grade.IsLetter() {
			status.Stale = "its files have changed since it was graded"
		}
	}
	rollup := s.Rollup
	status.Status, status.Grade, status.Limit, status.Summary, status.Blockers = rollup.Status, rollup.Grade, rollup.Limit, rollup.Summary, rollup.Blockers
	status.Stale, status.ShortOfA = cmp.Or(status.Stale, w.whyGradeIsStale(view.Resolver, s)), shortOfA(s)
	status.HighestReachable, status.Areas = grading.HighestReachable(rollup.Summary.Namespaces, s.Stops), areaStatuses(s)
	status.Warnings = slices.Concat(w.Warnings(s), groupWarnings(w.warningsOfEach(view, s.Members)), gradeWarnings(s))
	var proof *island.Proof
	if status.inCatalog {
		committed := island.CommittedSelection(view.Resolver, w.Catalog, id)
		status.Exported, status.Errors = exportedGrade(committed), faultsOf(committed, terminal)
		proof = island.ReadProof(view.Resolver, island.SelectionDir(w.Catalog, id))
	}
	for _, m := range s.Members {
		member := memberStatus(m, terminal)
		member.Proof = w.uncounted(view.Resolver, m, proof)
		status.Members = append(status.Members, member)
	}
	next := selectionPlanner{planner: planner{Workspace: w, terminal: terminal, resolver: view.Resolver}, selection: today, status: &status}
	status.Next = next.plan()
	return status, nil
}

// NeedsNoIsland reports whether the island lacks the catalog's files, and their grade is current all the same.
func (s Status) NeedsNoIsland() bool { return s.Unimported && s.Grade.IsLetter() && s.Stale == "" }

// isCommitted reports whether grade.json gives the same grade.
func (s Status) isCommitted() bool {
	e := s.Exported
	return e != nil && e.Grade == s.Grade && e.Status == s.Status && (e.State == island.Current || !s.Grade.IsLetter())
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

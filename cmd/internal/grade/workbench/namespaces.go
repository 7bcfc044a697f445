package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/lint/report"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Target is a namespace or, if Within is a path in it, the schemas at or below that.
type Target struct{ Namespace, Within string }

// Providers is the state of some namespaces.
type Providers struct {
	Namespaces []NamespaceStatus `json:"namespaces"`
	Errors     []string          `json:"errors,omitempty"` // in their grade.json files
	Warnings   []string          `json:"warnings"`
	Next       []NextAction      `json:"next"`
}

// NamespaceStatus is a namespace's state. For a path inside it, it has those schemas and no Areas.
type NamespaceStatus struct {
	Namespace string               `json:"namespace"`
	Status    grading.RollupStatus `json:"status"`
	Grade     grading.Grade        `json:"grade"`
	Exported  *ExportedGrade       `json:"exported,omitzero"`
	Schemas   []MemberStatus       `json:"schemas"`
	Areas     []AreaStatus         `json:"areas"`

	faults   []string
	warnings []memberWarning
	next     []NextAction
}

// allNamespaces lists the catalog's namespaces or, with no catalog, the island's.
func (w Workspace) allNamespaces() (targets []Target) {
	r, root := catalog.NewResolver(nil), cmp.Or(w.Catalog, w.Island)
	if r.HasProviders(root) {
		for _, name := range r.Namespaces(root) {
			targets = append(targets, Target{Namespace: name})
		}
	}
	return targets
}

// batchSize is how many of some namespaces share a view. A view keeps all that it has read, and each
// new one lists providers/ again, so the number of views is fixed.
func batchSize(namespaces int) int {
	const views = 32
	return namespaces/views + 1
}

// eachTarget reads the targets in parallel.
func eachTarget[T any](w Workspace, targets []Target, read func(island.View, Target) (T, error)) ([]T, error) {
	const mostWorkers = 8 // each holds a parsed file
	results, failures := make([]T, len(targets)), make([]error, len(targets))
	queue, size := make(chan int), batchSize(len(targets))
	var workers sync.WaitGroup
	for range min(mostWorkers, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for first := range queue {
				view := w.View()
				for i := first; i < min(first+size, len(targets)); i++ {
					results[i], failures[i] = read(view, targets[i])
				}
			}
		})
	}
	for first := 0; first < len(targets); first += size {
		queue <- first
	}
	close(queue)
	workers.Wait()
	return results, cmp.Or(failures...)
}

// schemasIn picks the target's schemas from its namespace.
func (t Target) schemasIn(n *island.Namespace) ([]island.MemberState, error) {
	var schemas []island.MemberState
	for _, m := range n.Schemas {
		if m.Err != nil {
			return nil, m.Err
		}
		if m.Reason == grading.ReasonNotImported { // which speaks of a selection
			m.Reason = grading.ReasonNoGrading
		}
		if t.Within == "" || paths.Within(t.Within, m.Path) {
			schemas = append(schemas, m)
		}
	}
	if t.Within != "" && len(schemas) == 0 {
		return nil, errors.New("there is no schema at " + t.Within)
	}
	return schemas, nil
}

func (w Workspace) providers(targets []Target, terminal Terminal) (*Providers, error) {
	namespaces, err := eachTarget(w, targets, func(view island.View, target Target) (NamespaceStatus, error) {
		return w.namespaceStatus(view, target, terminal)
	})
	if err != nil {
		return nil, err
	}
	var warnings []memberWarning
	var plans [][]NextAction
	var faults []string
	for _, n := range namespaces {
		faults = append(faults, n.faults...)
		warnings, plans = append(warnings, n.warnings...), append(plans, n.next)
	}
	return &Providers{Namespaces: namespaces, Errors: faults, Warnings: groupWarnings(warnings), Next: firstPlans(plans)}, nil
}

// firstPlans joins the first few namespaces' actions, and counts the other namespaces that have some.
func firstPlans(plans [][]NextAction) []NextAction {
	const shown = 5
	plans = slices.DeleteFunc(plans, func(plan []NextAction) bool { return len(plan) == 0 })
	if len(plans) <= shown {
		return slices.Concat(plans...)
	}
	rest := fmt.Sprintf("and so on for %s: give status the path of one to see its commands", report.Count(len(plans)-shown, "more namespace"))
	return append(slices.Concat(plans[:shown]...), NextAction{Why: rest})
}

func (w Workspace) namespaceStatus(view island.View, target Target, terminal Terminal) (NamespaceStatus, error) {
	n := view.Namespace(target.Namespace)
	schemas, err := target.schemasIn(n)
	status := NamespaceStatus{Namespace: n.Name, Status: n.State(), Grade: n.Grade(), warnings: w.warningsOfEach(view, schemas)}
	committed := w.committedNamespace(view.Resolver, n.Name)
	status.Exported, status.faults = exportedGrade(committed), faultsOf(committed, terminal)
	for _, m := range schemas {
		schema := memberStatus(m, terminal)
		schema.Proof = w.uncounted(view.Resolver, m, nil)
		status.Schemas = append(status.Schemas, schema)
	}
	if target.Within == "" {
		for _, part := range n.Parts() {
			status.Areas = append(status.Areas, areaStatus(part.Part, part.Node))
		}
	}
	next := planner{Workspace: w, terminal: terminal, resolver: view.Resolver}
	if status.faults != nil {
		next.repairProof(next.namespaceDir(n.Name))
	}
	next.namespace(target, schemas, status.Areas)
	status.next = next.actions
	return status, err
}

// namespace lists what the schemas need, then the Areas, and else the hints.
func (p *planner) namespace(target Target, schemas []island.MemberState, areas []AreaStatus) {
	path := p.path(cmp.Or(target.Within, p.namespaceDir(target.Namespace)))
	if open := p.open(schemas); len(open) > 0 {
		p.flowvet(testAndGrade(open), "grade", path, liveFlags(open...)...)
	}
	if len(p.actions) > 0 || len(schemas) == 0 {
		return
	}
	hints := 0
	for _, m := range schemas {
		hints += len(hintsOf(m))
	}
	for _, area := range areas {
		hints += area.OpenHints
		if area.Status == grading.Pending {
			p.flowvet("grade the pending Areas of "+target.Namespace, "grade", path, "--harness", "claude-code")
		}
	}
	if len(p.actions) == 0 && hints > 0 {
		p.add("apply the " + report.Count(hints, "open hint") + " of " + target.Namespace + ", and grade again")
	}
}

func (p *planner) namespaceDir(name string) string {
	if dir := island.NamespaceDir(p.Catalog, name); p.Catalog != "" && p.resolver.IsDir(dir) {
		return dir
	}
	return island.NamespaceDir(p.Island, name)
}

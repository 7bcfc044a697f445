package grade

import (
	"slices"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// committedFolder is the selection's folder in the catalog if that has its grades and the island lacks it, as in a clone.
func (o Options) committedFolder() string {
	r, w := catalog.NewResolver(nil), o.Workspace
	if island.HasSelection(r, w.Island, o.ID) || !island.HasSelection(r, w.Catalog, o.ID) {
		return ""
	}
	if folder := island.SelectionDir(w.Catalog, o.ID); r.IsFile(island.ProofPath(folder)) {
		return folder
	}
	return ""
}

// restoreTargets stores the committed results of the targets' namespaces, so that this run's entries follow
// them. A selection's import does the same for its members. A dry run sees them all the same.
func (r *run) restoreTargets() error {
	if r.DryRun {
		return nil
	}
	var names []string
	for _, target := range r.Targets {
		names = append(names, target.Namespace)
	}
	slices.Sort(names)
	return r.Workspace.RestoreNamespaces(slices.Compact(names))
}

// lacksResponses reports whether the schema is to be judged, and its working tests were restored.
// The evaluator needs their responses, which are never committed.
func (r *run) lacksResponses(s *Schema) bool {
	return s.pretest.Origin != nil && s.testsPass() && (r.earlierEntries(s) == nil || r.forces(s.grading.Name))
}

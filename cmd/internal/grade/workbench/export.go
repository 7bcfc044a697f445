package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/internal/paths"
)

// Exported is one grade.json.
type Exported struct {
	Path    string
	State   string // what is graded, and what is not
	Grade   grading.Grade
	Was     grading.Grade // what the file said before, or ""
	Kept    []string      // the unverified results that are the old file's, as the island has no entry for them
	Written bool          // else it said the same already
}

// Export writes the rollup of each of the catalog's namespaces and selections that is at, above or below
// one of the paths. It counts, and leaves alone, those for which the island lacks a grading: a new
// island, as in a fresh clone, must not erase a committed result. One that fails does not stop the others.
func (w Workspace) Export(within []string) (exported []Exported, ungraded int, err error) {
	if w.Catalog == "" {
		return nil, 0, errors.New("there is no catalog to export to; run this in one, or name it with --catalog")
	}
	view := w.View()
	r, matched := view.Resolver, map[string]bool{}
	wanted := func(dir string) (found bool) {
		for _, path := range within {
			if paths.Within(path, dir) || paths.Within(dir, path) {
				matched[path], found = true, true
			}
		}
		if found {
			atomicfile.RemoveLeftovers(dir)
		}
		return found
	}
	var failures []error
	committed := func(dir string) *island.Proof { return cmp.Or(island.ReadProof(r, dir), &island.Proof{}) }
	write := func(dir string, file Exported, export func(island.View, string, time.Time) ([]byte, error)) {
		file.Path, file.Was = island.ProofPath(dir), committed(dir).Grade
		data, err := export(view, dir, w.Now())
		if err == nil && data != nil {
			err = atomicfile.Replace(file.Path, data)
		}
		if err != nil {
			failures = append(failures, err)
			return
		}
		file.Written = data != nil
		exported = append(exported, file)
	}
	skip := func(old *island.Committed) {
		if old == nil || old.Faults == nil {
			ungraded++
			return
		}
		failures = append(failures, fmt.Errorf("%s is invalid: %s; restore it from version control, or delete it", old.Path, old.Faults[0].Message))
	}
	for _, name := range r.Namespaces(w.Catalog) {
		dir := island.NamespaceDir(w.Catalog, name)
		if !wanted(dir) {
			continue
		}
		// A result of a schema that is gone is no entry of the namespace, and has to leave the file.
		if n := view.Namespace(name); n.HasEntries() || committed(dir).HasValidResults() {
			kept := n.KeepCommitted(committed(dir))
			write(dir, Exported{State: exportedNamespace(n), Grade: n.Grade(), Kept: kept}, n.Export)
		} else {
			skip(island.CommittedNamespace(r, w.Catalog, name))
		}
	}
	for _, id := range island.Selections(r, w.Catalog) {
		dir := island.SelectionDir(w.Catalog, id)
		if !wanted(dir) {
			continue
		}
		switch s, err := w.gradedDraft(view, id); {
		case err != nil:
			failures = append(failures, err)
		case s == nil, s.WouldErase(committed(dir)) && s.Rollup.Status != grading.RollupRejected:
			skip(island.CommittedSelection(r, w.Catalog, id))
		default:
			write(dir, Exported{State: exportedSelection(s, w.whyGradeIsStale(r, s) != ""), Grade: s.Rollup.Grade}, s.Export)
		}
	}
	for _, path := range within {
		if !matched[path] {
			failures = append(failures, fmt.Errorf("%s contains no namespace or selection of the catalog %s", path, filepath.Clean(w.Catalog)))
		}
	}
	return exported, ungraded, errors.Join(failures...)
}

// gradedDraft reads the catalog's files, so that the grade of older ones is not committed beside them.
// It gives nil if no Area of the selection was ever graded.
func (w Workspace) gradedDraft(view island.View, id string) (*island.Selection, error) {
	s, err := view.Draft(w.Catalog, id)
	if err != nil {
		return nil, err
	}
	for _, part := range s.Parts() {
		if part.Stored.Ref != "" {
			return s, s.IndexErr
		}
	}
	return nil, nil
}

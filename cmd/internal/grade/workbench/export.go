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
	e := exporter{Workspace: w, view: w.View()}
	matched := map[string]bool{}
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
	for _, name := range e.view.Resolver.Namespaces(w.Catalog) {
		if wanted(island.NamespaceDir(w.Catalog, name)) {
			e.exportNamespace(name)
		}
	}
	for _, id := range island.Selections(e.view.Resolver, w.Catalog) {
		if wanted(island.SelectionDir(w.Catalog, id)) {
			e.exportSelection(id)
		}
	}
	for _, path := range within {
		if !matched[path] {
			e.failures = append(e.failures, fmt.Errorf("%s contains no namespace or selection of the catalog %s", path, filepath.Clean(w.Catalog)))
		}
	}
	return e.exported, e.ungraded, errors.Join(e.failures...)
}

// exporter collects the outcome of an export.
type exporter struct {
	Workspace
	view     island.View
	exported []Exported
	ungraded int
	failures []error
}

func (e *exporter) committed(dir string) *island.Proof {
	return cmp.Or(island.ReadProof(e.view.Resolver, dir), &island.Proof{})
}

func (e *exporter) exportNamespace(name string) {
	dir, n := island.NamespaceDir(e.Catalog, name), e.view.Namespace(name)
	// A result of a schema that is gone is no entry of the namespace, and has to leave the file.
	if !n.HasEntries() && !e.committed(dir).HasValidResults() {
		e.skip(e.committedNamespace(e.view.Resolver, name))
		return
	}
	kept := n.KeepCommitted(e.committed(dir))
	e.replace(dir, Exported{State: exportedNamespace(n), Grade: n.Grade(), Kept: kept}, n.Export)
}

func (e *exporter) exportSelection(id string) {
	dir := island.SelectionDir(e.Catalog, id)
	switch s, err := e.gradedDraft(e.view, id); {
	case err != nil:
		e.failures = append(e.failures, err)
	case s == nil, s.WouldErase(e.committed(dir)) && s.Rollup.Status != grading.RollupRejected:
		e.skip(island.CommittedSelection(e.view.Resolver, e.Catalog, id))
	default:
		isStale := e.whyGradeIsStale(e.view.Resolver, s) != ""
		e.replace(dir, Exported{State: exportedSelection(s, isStale), Grade: s.Rollup.Grade}, s.Export)
	}
}

// skip leaves a folder alone. old is its grade.json, or nil.
func (e *exporter) skip(old *island.Committed) {
	if old == nil || old.Faults == nil {
		e.ungraded++
		return
	}
	e.failures = append(e.failures, fmt.Errorf("%s is invalid: %s; restore it from version control, or delete it", old.Path, old.Faults[0].Message))
}

func (e *exporter) replace(dir string, file Exported, export func(island.View, string, time.Time) ([]byte, error)) {
	file.Path, file.Was = island.ProofPath(dir), e.committed(dir).Grade
	data, err := export(e.view, dir, e.Now())
	if err == nil && data != nil {
		err = atomicfile.Replace(file.Path, data)
	}
	if err != nil {
		e.failures = append(e.failures, err)
		return
	}
	file.Written = data != nil
	e.exported = append(e.exported, file)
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

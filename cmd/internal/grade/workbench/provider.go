package workbench

import (
	"errors"
	"slices"

	"github.com/flowvet/flowvet/internal/island"
)

// ImportOrPreview gives the selection whose members are to be graded. It imports the folder, if there is one and this is not a dry run.
func (w Workspace) ImportOrPreview(id, folder string, dryRun bool) (*island.Selection, error) {
	switch {
	case folder == "":
		return w.Read(id)
	case dryRun:
		return w.Preview(id, folder)
	}
	imported, err := w.Import(folder)
	if err != nil {
		return nil, err
	}
	return imported.Selection, nil
}

// Snapshot stores each source whose bytes are not those of its newest snapshot.
func (w Workspace) Snapshot(sources []island.Source) error {
	if len(sources) == 0 {
		return nil
	}
	return w.write(func(writer *island.Writer) error {
		for _, s := range sources {
			if _, _, err := writer.Snapshot(s, w.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}

// StoreEvidence appends to a schema's evidence, and returns the file's name.
func (w Workspace) StoreEvidence(unit island.Unit, kind island.EvidenceKind, value any) (name string, err error) {
	err = w.write(func(writer *island.Writer) error {
		name, err = writer.AppendEvidence(unit, kind, value, w.Now())
		return err
	})
	return name, err
}

// GradedNamespaces lists the namespaces of which the island has an entry by flowvet. The others' indexes are another tool's.
func (w Workspace) GradedNamespaces() []string {
	view := w.View()
	if !view.Resolver.HasProviders(w.Island) {
		return nil
	}
	return slices.DeleteFunc(view.Resolver.Namespaces(w.Island), func(name string) bool {
		return !slices.ContainsFunc(view.Namespace(name).Schemas, func(m island.MemberState) bool {
			return m.Own.Stored.Entry != nil && m.Own.Stored.Entry.Record != nil
		})
	})
}

// IndexNamespaces rebuilds the indexes of those namespaces that the island has, and of the selections
// with a member in one. An index that fails does not stop the others.
func (w Workspace) IndexNamespaces(names []string) (map[string]*island.Namespace, error) {
	rebuilt := map[string]*island.Namespace{}
	if !slices.ContainsFunc(names, w.View().HasNamespace) {
		return rebuilt, nil
	}
	if err := w.RestoreNamespaces(names); err != nil {
		return rebuilt, err
	}
	return rebuilt, w.write(func(writer *island.Writer) error {
		var failures []error
		view := w.View()
		for _, name := range names {
			if view.HasNamespace(name) {
				rebuilt[name] = view.Namespace(name)
				_, err := writer.WriteNamespaceIndex(view, rebuilt[name], w.Now())
				failures = append(failures, err)
			}
		}
		for _, id := range island.Selections(view.Resolver, w.Island) {
			// A selection that cannot be read is for its own commands to report.
			s, err := view.Selection(id)
			if err == nil && s.Index.Exists() && slices.ContainsFunc(s.Members, func(m island.MemberState) bool { return rebuilt[m.Unit().Namespace] != nil }) {
				_, err = w.rebuild(writer, &view, id, KeepLock)
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	})
}

package workbench

import (
	"errors"

	"github.com/flowvet/flowvet/internal/island"
)

// readRestored reads a selection for its index, which must rest on the island alone. So it first restores the
// committed results that decide a node, and then renews the view.
func (w Workspace) readRestored(writer *island.Writer, view *island.View, id string) (*island.Selection, error) {
	s, err := w.read(*view, id)
	if err != nil {
		return nil, err
	}
	if restored, err := writer.RestoreSelection(*view, s); err != nil || !restored {
		return s, err
	}
	*view = w.View()
	return w.read(*view, id)
}

// RestoreNamespaces stores the committed results that decide a node of the namespaces, and reports whether there was one.
func (w Workspace) RestoreNamespaces(names []string) (restored bool, err error) {
	err = w.write(func(writer *island.Writer) error {
		var failures []error
		view := w.View()
		for _, name := range names {
			if island.ReadProof(view.Resolver, island.NamespaceDir(w.Catalog, name)) != nil {
				wrote, err := writer.RestoreNamespace(view, view.Namespace(name))
				restored, failures = restored || wrote, append(failures, err)
			}
		}
		return errors.Join(failures...)
	})
	return restored, err
}

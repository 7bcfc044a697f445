package workbench

import (
	"slices"

	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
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

// RestoreNamespaces stores the committed results that decide a node of the namespaces.
func (w Workspace) RestoreNamespaces(names []string) error {
	r := catalog.NewResolver(nil)
	committed := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return w.Catalog == "" || !r.IsFile(island.ProofPath(island.NamespaceDir(w.Catalog, name)))
	})
	if len(committed) == 0 {
		return nil
	}
	return w.write(func(writer *island.Writer) error {
		view := w.View()
		for _, name := range committed {
			if err := writer.RestoreNamespace(view, view.Namespace(name)); err != nil {
				return err
			}
		}
		return nil
	})
}

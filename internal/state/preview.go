package state

import (
	"path/filepath"

	"github.com/flowvet/flowvet/internal/island"
)

// Preview gives the selection as [Workspace.Import] of its folder would leave it, or the error that
// would refuse it. It writes nothing.
func (w Workspace) Preview(id, dir string) (*island.Selection, error) {
	view := w.View()
	if err := w.refuse(view.Resolver, id, dir); err != nil {
		return nil, err
	}
	view.Catalog = view.Resolver.Locate(filepath.Join(dir, definitionFile)).Root
	return view.Draft(id)
}

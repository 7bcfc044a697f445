package agents

import (
	"maps"
	"path/filepath"

	"github.com/flowvet/flowvet/checks/internal/inventory"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

func (c *checker) selections() {
	for _, item := range c.Strings(unknownSelection, c.agent, "selections").Elements() {
		id, isWhole := parseID(item.Text(), "selection")
		switch {
		case !item.Is(source.String):
		case !isWhole:
			c.Reportf(unknownSelection, item.Span, "the id is %s; expected namespace/selection/name", item)
		case c.Resolver.HasProviders(c.scope.Root) && inventory.IsFolderName(id.Owner):
			if known := selectionsIn(c.Resolver, c.scope.Root); known.complete && !known.ids[item.Str] {
				c.Typof(unknownSelection, item.Span, c.Typo(item.Str, maps.Keys(known.ids)),
					"the catalog has no selection %s", item)
			}
		}
	}
}

// selectionIDs are the ids that a catalog's selections go by.
type selectionIDs struct {
	ids      map[string]bool
	complete bool
}

func selectionsIn(r *catalog.Resolver, root string) *selectionIDs {
	side := filepath.Join(root, "selections")
	type key string
	return catalog.Memo(r, key(side), func(r *catalog.Resolver) *selectionIDs {
		known := &selectionIDs{ids: map[string]bool{}, complete: true}
		if !r.IsDir(side) {
			return known
		}
		for _, entry := range r.List(side) {
			if !entry.IsDir {
				continue
			}
			dir := filepath.Join(side, entry.Name)
			for _, path := range inventory.Modules(r, dir) {
				r.Peek(path, func(place catalog.Place, file *source.File) {
					if place.Kind == catalog.ModuleSelection {
						known.add(file.Exports.Get("selection"), "name")
					}
				})
			}
			if path, ok := selection.DefinitionPath(r, dir); ok {
				r.Peek(path, func(_ catalog.Place, file *source.File) { known.add(file.Document, "selectionId") })
			}
		}
		return known
	})
}

func (s *selectionIDs) add(definition *source.Value, nameKey string) {
	namespace, name := definition.Get("namespace").Text(), definition.Get(nameKey).Text()
	if namespace == "" || name == "" {
		s.complete = false
		return
	}
	s.ids[namespace+"/selection/"+name] = true
}

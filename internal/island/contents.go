package island

import (
	"path/filepath"

	"github.com/flowvet/flowvet/rules/catalog"
)

// Contents says which kinds of file a root holds.
type Contents struct{ Catalog, Island bool }

// Holds tells a catalog from an island, by its first few selections and namespaces.
func Holds(r *catalog.Resolver, root string) Contents {
	const sample = 8
	var c Contents
	note := func(isIsland bool) { c.Island, c.Catalog = c.Island || isIsland, c.Catalog || !isIsland }
	if r.IsDir(filepath.Join(root, selectionsDir)) {
		folders := r.List(filepath.Join(root, selectionsDir))
		for _, folder := range folders[:min(sample, len(folders))] {
			if path, ok := definitionIn(r, root, folder.Name); ok {
				note(r.Locate(path).History)
			}
		}
	}
	if r.HasProviders(root) {
		namespaces := r.Namespaces(root)
		for _, namespace := range namespaces[:min(sample, len(namespaces))] {
			for _, member := range r.Members(root, namespace) {
				note(member.Dir != "")
			}
		}
	}
	return c
}

// Resolve finds a member in a root of either kind, which may be "" or missing.
func Resolve(r *catalog.Resolver, root, id string) (catalog.Member, bool) {
	if !r.HasProviders(root) {
		return catalog.Member{}, false
	}
	return r.Member(root, id)
}

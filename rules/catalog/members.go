package catalog

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Member is a provider's schema, as a selection refers to it.
type Member struct {
	ID   string // <namespace>.<schema>
	Path string // its file in a catalog; in an island its newest snapshot, or empty if it has none
	Dir  string // its folder in an island; empty in a catalog
}

// HasProviders reports whether members can be resolved in a root at all.
func (r *Resolver) HasProviders(root string) bool {
	return root != "" && r.IsDir(filepath.Join(root, providersDir))
}

// Member resolves a member id in a root. Accents match in either normal form.
func (r *Resolver) Member(root, id string) (Member, bool) {
	namespace, _, ok := SplitMemberID(id)
	if !ok {
		return Member{}, false
	}
	type key struct{ root, namespace string }
	byID := Memo(r, key{root, namespace}, func(r *Resolver) map[string]Member {
		byID := map[string]Member{}
		for _, m := range slices.Backward(r.Members(root, namespace)) {
			byID[norm.NFC.String(m.ID)] = m
		}
		return byID
	})
	m, ok := byID[norm.NFC.String(id)]
	return m, ok
}

// Namespaces lists the folders in a root's providers/.
func (r *Resolver) Namespaces(root string) []string {
	var names []string
	for _, entry := range r.List(filepath.Join(root, providersDir)) {
		if entry.IsDir && !isHidden(entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Members lists a namespace's schemas, by their places alone. Do not change the result.
func (r *Resolver) Members(root, namespace string) []Member {
	dir := filepath.Join(root, providersDir, namespace)
	type key string
	return Memo(r, key(dir), func(r *Resolver) []Member {
		if !r.IsDir(dir) {
			return nil
		}
		return r.membersBelow(nil, dir, namespace, 0, false)
	})
}

func (r *Resolver) membersBelow(found []Member, dir, namespace string, depth int, linked bool) []Member {
	entries := r.List(dir)
	// Files first: of two with one stem, the shallower is the member.
	for _, entry := range entries {
		if !entry.IsDir && strings.HasSuffix(entry.Name, ".mjs") {
			if p := r.Locate(filepath.Join(dir, entry.Name)); p.Kind == Schema {
				found = append(found, Member{ID: namespace + "." + p.Schema, Path: p.Path})
			}
		}
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name)
		switch {
		case !entry.IsDir || isHidden(entry.Name) || entry.Name[0] == '_':
		case depth == 0 && r.isIslandSchema(path):
			snapshot, _ := r.NewestSnapshot(filepath.Join(path, "schema"), "")
			found = append(found, Member{ID: namespace + "." + entry.Name, Path: snapshot, Dir: path})
		case holdsNoSchemas(entry.Name):
		case !r.isLink(path):
			found = r.membersBelow(found, path, namespace, depth+1, linked)
		case !linked && !r.loops(path): // a link behind a link could lead in a circle
			found = r.membersBelow(found, path, namespace, depth+1, true)
		}
	}
	return found
}

// isIslandSchema tells a schema's folder in an island from a subfolder of a catalog's namespace.
func (r *Resolver) isIslandSchema(dir string) bool {
	if _, ok := r.NewestSnapshot(filepath.Join(dir, "schema"), ""); ok || r.IsDir(filepath.Join(dir, gradingsDir)) {
		return true
	}
	hasModule := func(dir string) bool {
		return slices.ContainsFunc(r.List(dir), func(e DirEntry) bool { return strings.HasSuffix(e.Name, ".mjs") })
	}
	tools := filepath.Join(dir, "tools")
	return !hasModule(dir) && (r.IsFile(filepath.Join(dir, "summary.json")) || r.IsDir(tools) && !hasModule(tools) ||
		r.IsFile(filepath.Join(filepath.Dir(dir), "index.json")))
}

func isHidden(folder string) bool { return strings.HasPrefix(folder, ".") || folder == "node_modules" }

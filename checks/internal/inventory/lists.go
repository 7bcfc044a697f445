package inventory

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// ListFolderIn returns the folder of shared lists directly in dir, and whether FlowMCP's search ends
// there. It ends even at a folder that holds no list, for which the result is empty.
func ListFolderIn(r *catalog.Resolver, dir string) (folder string, ends bool) {
	for _, name := range project.ListFolders {
		folder := filepath.Join(dir, name)
		if !r.IsDir(folder) {
			continue
		}
		// _shared may hold only helpers.
		isList := func(path string) bool { return name == "_lists" || ListAt(r, path) != nil }
		if slices.ContainsFunc(Modules(r, folder), isList) {
			return folder, true
		}
		return "", true
	}
	return "", false
}

// ListFolderAbove searches upwards from a folder as FlowMCP does, but not above the repository.
func ListFolderAbove(r *catalog.Resolver, dir string) string {
	const maxLevels = 10
	return listFolderWithin(r, dir, maxLevels)
}

func listFolderWithin(r *catalog.Resolver, dir string, levels int) string {
	type key struct {
		dir    string
		levels int
	}
	return catalog.Memo(r, key{dir, levels}, func(r *catalog.Resolver) string {
		folder, ends := ListFolderIn(r, dir)
		if ends || levels == 1 || project.IsTop(r, dir) || dir == filepath.Dir(dir) {
			return folder
		}
		return listFolderWithin(r, filepath.Dir(dir), levels-1)
	})
}

// List is what a shared list says about itself. A part that cannot be read is empty.
type List struct {
	Path          string
	Name, Version string
	NameAt        source.Span
	Entries       int
	DependsOn     []string
}

// ListAt returns nil for a file that is not a shared list.
func ListAt(r *catalog.Resolver, path string) *List {
	type key string
	return catalog.Memo(r, key(path), func(r *catalog.Resolver) (list *List) {
		r.Peek(path, func(place catalog.Place, file *source.File) {
			export := file.Exports.Get("list")
			if place.Kind != catalog.List && export.Get("meta") == nil {
				return
			}
			name := export.Get("meta", "name")
			list = &List{Path: path, Name: strings.Clone(name.Text()), NameAt: name.Head(), Version: strings.Clone(export.Get("meta", "version").Text())}
			if entries := export.Get("entries"); entries.Is(source.Array) && !entries.Open {
				list.Entries = len(entries.Items)
			}
			for _, dependency := range export.Get("meta", "dependsOn").Elements() {
				if ref := dependency.Get("ref").Text(); ref != "" {
					list.DependsOn = append(list.DependsOn, strings.Clone(ref))
				}
			}
		})
		return list
	})
}

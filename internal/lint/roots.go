package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

// RootsBelow lists the roots at or a few levels below a folder, in order, without those that git
// ignores or that excludes rules out.
func RootsBelow(r *catalog.Resolver, top string, excludes func(path string, isDir bool) bool) (roots []string) {
	const maxDepth = 5 // which keeps the search short from a home folder
	// The walk is only a way through the folders, so its result and its error mean nothing.
	_, _ = r.Walk([]string{top}, func(path string, isDir bool) bool {
		name := filepath.Base(path)
		switch {
		case path == top:
			return false
		case excludes(path, isDir):
			return true
		case name == "providers" || name == "selections":
			if dir := filepath.Dir(path); r.IsRoot(dir) {
				roots = append(roots, dir)
			}
			return true
		}
		return !isDir || strings.Count(path[len(top):], string(filepath.Separator)) > maxDepth
	})
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Outside is a file or folder outside every root, with the FlowMCP files in it that were not checked.
// Naming its path has them checked.
type Outside struct {
	Path           string
	Files, Schemas int // Files includes Schemas
}

// groupOutside gathers the files that were left out in the largest folders that hold no root.
func groupOutside(leftOut []catalog.Place, found *catalog.Found) (groups []Outside) {
	if len(leftOut) == 0 {
		return nil
	}
	holdsRoot := map[string]bool{}
	for _, p := range found.Files {
		for dir := p.Root; dir != "" && !holdsRoot[dir]; dir = filepath.Dir(dir) {
			holdsRoot[dir] = true
		}
	}
	index := map[string]int{}
	for _, p := range leftOut {
		top := p.Path
		for !holdsRoot[filepath.Dir(top)] && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
		if _, known := index[top]; !known {
			index[top] = len(groups)
			groups = append(groups, Outside{Path: top})
			if top != p.Path {
				groups[index[top]].Path = filepath.Dir(p.Path)
			}
		}
		group := &groups[index[top]]
		for !paths.Within(group.Path, p.Path) {
			group.Path = filepath.Dir(group.Path)
		}
		group.Files++
		if p.Kind == catalog.Schema {
			group.Schemas++
		}
	}
	return groups
}

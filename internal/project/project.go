// Package project finds the bounds of the git project that a catalog is in.
package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/rules/catalog"
)

// IsTop reports whether a folder is the top of a git work tree, other than a submodule or nested
// clone that is a part of the catalog around it. Configs are not looked for above it.
func IsTop(r *catalog.Resolver, dir string) bool {
	if !r.IsRepository(dir) {
		return false
	}
	if name := filepath.Base(dir); name != "providers" && name != "selections" {
		return !isInCatalog(r, dir)
	}
	return !slices.ContainsFunc(r.List(dir), func(e catalog.DirEntry) bool { return e.IsDir && isInCatalog(r, filepath.Join(dir, e.Name)) })
}

// isInCatalog reports whether a folder is a namespace's or a selection's, or lies in one.
func isInCatalog(r *catalog.Resolver, dir string) bool {
	return r.Locate(filepath.Join(dir, "any file")).Root != ""
}

// Of is the nearest folder at or above an absolute one for which [IsTop] holds, or empty.
func Of(r *catalog.Resolver, dir string) string {
	top := catalog.RepositoryRoot(dir)
	for top != "" && !IsTop(r, top) {
		top = catalog.RepositoryRoot(filepath.Dir(top))
	}
	return top
}

// IsUnfollowedLink reports whether a path is a link that the resolver leaves out, as it is broken or
// leads out of the project.
func IsUnfollowedLink(r *catalog.Resolver, path string) bool {
	if r.IsDir(path) || r.IsFile(path) {
		return false
	}
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

package catalog

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
)

func (r *Resolver) isLink(path string) bool {
	_, found := slices.BinarySearch(r.listing(filepath.Dir(path)).links, filepath.Base(path))
	return found
}

// follow resolves a link. It gives no info for one that is broken, or leads out of the link's
// repository, out of its root if there is none, and out of the other trees.
func (r *Resolver) follow(link string, trees ...string) (target string, info fs.FileInfo) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil || slices.Contains(strings.Split(target, string(filepath.Separator)), ".git") {
		return "", nil
	}
	root := rootByName(filepath.Dir(link))
	for _, tree := range append(trees, root, RepositoryRoot(root)) {
		if tree != "" && paths.Within(r.shared.real.Dir(tree), target) {
			info, _ = os.Stat(target) // nil if it went just now
			break
		}
	}
	return target, info
}

// rootByName is the folder above the nearest providers or selections in a path, or else that path.
func rootByName(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if isSide(filepath.Base(at)) {
			return filepath.Dir(at)
		}
	}
	return dir
}

// loops reports whether a link leads to a folder that holds it, or that holds a folder on the way to it.
func (r *Resolver) loops(link string) bool {
	target := r.shared.real.Dir(link)
	for dir := filepath.Dir(link); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if paths.Within(target, r.shared.real.Dir(dir)) {
			return true
		}
	}
	return false
}

// overlaid gives the text that is laid over a file, under any of its paths.
func (r *Resolver) overlaid(path string) (string, bool) {
	text, ok := r.shared.overlay[path]
	if len(r.shared.overlay) == 0 && r.reads == nil {
		return text, ok
	}
	actual := r.shared.real.File(path)
	r.note(actual)
	if !ok {
		text, ok = r.shared.realOverlay[actual]
	}
	return text, ok
}

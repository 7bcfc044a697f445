package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Found is the result of a walk.
type Found struct {
	Files []Place // sorted by path
	// Strays are the modules outside every root of a walk that found one, such as an archive's.
	// They are scripts, whatever they export.
	Strays map[string]bool
	Links  []string // links that were not followed, as they lead out of the tree or nowhere
	Errors []error  // folders that could not be read
}

// Walk finds the files to check at or below absolute paths. It honours .gitignore, skips dot
// folders (but for the workflows in .github) and node_modules, and follows no link out of the
// tree. skip, if not nil, rules out more. A path that does not exist is an error.
func (r *Resolver) Walk(paths []string, skip func(path string, isDir bool) bool) (*Found, error) {
	found := &Found{Strays: map[string]bool{}}
	wanted := map[string]bool{} // the scripts that some path asks for as what they are
	for _, path := range paths {
		isDir, err := r.stat(path)
		if err != nil {
			return nil, err
		}
		w := walk{Resolver: r, Found: found, top: path, skip: skip}
		from := len(found.Files)
		switch {
		case skip != nil && skip(path, isDir), r.shared.visible != nil && !r.shared.visible(path):
		case isDir:
			w.folder(path, ignoreRulesFor(r, path), false)
		default:
			w.file(path, false)
		}
		for _, p := range found.Files[from:] {
			if p.Kind == Script && p.Root == "" && w.isStray(p.Path) {
				found.Strays[p.Path] = !wanted[p.Path]
			} else if p.Kind == Script {
				wanted[p.Path], found.Strays[p.Path] = true, false
			}
		}
	}
	slices.SortFunc(found.Files, func(a, b Place) int { return strings.Compare(a.Path, b.Path) })
	found.Files = slices.Compact(found.Files)
	return found, nil
}

func (r *Resolver) stat(path string) (isDir bool, err error) {
	if _, overlaid := r.shared.overlay[path]; overlaid {
		return false, nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && len(r.shared.overlay) > 0 && r.listing(path).err == nil {
		return true, nil
	}
	return err == nil && info.IsDir(), err
}

type walk struct {
	*Resolver
	*Found
	top   string
	skip  func(path string, isDir bool) bool
	roots map[string]bool
}

func (w *walk) isStray(path string) bool {
	for dir := path; len(dir) > len(w.top); {
		dir = filepath.Dir(dir)
		if w.roots[dir] {
			return false
		}
	}
	return len(w.roots) > 0
}

func (w *walk) folder(dir string, ignored ignoreRules, scriptsOnly bool) {
	l := w.listing(dir)
	if l.err != nil {
		w.Errors = append(w.Errors, fmt.Errorf("cannot list a folder: %w", l.err))
	}
	if dir != w.top && w.IsFile(filepath.Join(dir, ".gitignore")) {
		ignored = ignored.with(w.Resolver, dir)
	}
	passed := func(path string, isDir bool) bool {
		return ignored.ignore(path, isDir) || w.skip != nil && w.skip(path, isDir)
	}
	var folders []string
	for _, entry := range l.entries {
		path := filepath.Join(dir, entry.Name)
		switch {
		case entry.IsDir && isHidden(entry.Name) && entry.Name != ".github", passed(path, entry.IsDir):
		case entry.IsDir:
			folders = append(folders, path)
		default:
			w.file(path, scriptsOnly)
		}
	}
	// In a wide folder, a second goroutine lists from the far end while this one walks.
	const wide = 16
	var ahead sync.WaitGroup
	defer ahead.Wait()
	if len(folders) > wide {
		ahead.Go(func() {
			for _, folder := range slices.Backward(folders) {
				w.listing(folder)
			}
		})
	}
	for _, folder := range folders {
		w.folder(folder, ignored, scriptsOnly || filepath.Base(folder) == ".github")
	}
	for _, name := range l.links {
		if path := filepath.Join(dir, name); !isHidden(name) && !passed(path, false) {
			w.link(path, scriptsOnly)
		}
	}
}

// link takes a link to a file in the tree. A linked folder in the tree is walked under its own name.
func (w *walk) link(path string, scriptsOnly bool) {
	target, inside, _ := follow(path, w.top)
	switch p := w.Locate(path); {
	case inside && !target.IsDir():
		w.file(path, scriptsOnly)
	case !inside && (p.Root != "" || filepath.Ext(path) == ".mjs" || isSide(filepath.Base(path)) || isSide(filepath.Base(filepath.Dir(path)))):
		w.Links = append(w.Links, path)
	}
}

func (w *walk) file(path string, scriptsOnly bool) {
	p := w.Locate(path)
	if p.Kind == Other || scriptsOnly && (p.Kind != Script || filepath.Ext(path) == ".mjs") {
		return
	}
	if p.Kind != Script && p.Root != "" && len(p.Root) >= len(w.top) {
		if w.roots == nil {
			w.roots = map[string]bool{}
		}
		w.roots[p.Root] = true
	}
	w.Files = append(w.Files, p)
}

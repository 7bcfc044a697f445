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

	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/paths"
)

// Found is the result of a walk.
type Found struct {
	Files []Place // sorted by path
	// Strays are the modules outside every root of a walk that found one, such as an archive's.
	// They are scripts, whatever they export.
	Strays map[string]bool
	Links  []string // links that were not followed, as they lead out of the repository or nowhere
	Errors []error  // folders that could not be read
}

// Walk finds the files to check at or below absolute paths. It leaves out what git ignores, dot
// folders (but for the workflows in .github) and node_modules, and follows no link out of the
// repository. skip, if not nil, rules out more. A path that does not exist is an error.
func (r *Resolver) Walk(paths []string, skip func(path string, isDir bool) bool) (*Found, error) {
	found := &Found{Strays: map[string]bool{}}
	wanted := map[string]bool{}  // the scripts that some path asks for as what they are
	renamed := map[string]bool{} // the real paths of files that were found through a link
	for _, path := range paths {
		isDir, err := r.stat(path)
		if err != nil {
			return nil, err
		}
		w := walk{Resolver: r, Found: found, top: path, skip: skip, renamed: renamed}
		from := len(found.Files)
		switch {
		case skip != nil && skip(path, isDir), r.shared.visible != nil && !r.shared.visible(path):
		case isDir:
			w.folder(path, w.ignoreAtTop(), false)
			w.followLinks()
		default:
			w.file(path, false)
		}
		w.markStrays(found.Files[from:], wanted)
	}
	if len(renamed) > 0 {
		found.Files = slices.DeleteFunc(found.Files, func(p Place) bool {
			return p.Root == "" && !slices.Contains(paths, p.Path) && renamed[r.shared.real.Folders(p.Path)]
		})
	}
	slices.SortFunc(found.Files, func(a, b Place) int { return strings.Compare(a.Path, b.Path) })
	found.Files = slices.Compact(found.Files)
	slices.Sort(found.Links)
	found.Links = slices.Compact(found.Links)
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
	top  string
	skip func(path string, isDir bool) bool

	links   []pendingLink
	entered []string // the folders walked since followLinks last looked
	renamed map[string]bool
}

// pendingLink waits for the end of the walk, which may find its target under its own name.
type pendingLink struct {
	path        string
	ignore      git.Ignore
	scriptsOnly bool
}

// markStrays finds the strays among the files of one path.
func (w *walk) markStrays(files []Place, wanted map[string]bool) {
	var roots []string
	for _, p := range files {
		isOurs := p.Kind != Script || filepath.Base(filepath.Dir(p.Path)) == promptsDir // only Open tells a prompt from a script
		if isOurs && len(p.Root) >= len(w.top) && !slices.Contains(roots, p.Root) {
			roots = append(roots, p.Root)
		}
	}
	isOutside := func(p Place) bool {
		return p.Root == "" && !slices.ContainsFunc(roots, func(root string) bool { return paths.Within(root, p.Path) && w.IsRoot(root) })
	}
	for _, p := range files {
		switch {
		case p.Kind != Script:
		case isOutside(p) && slices.ContainsFunc(roots, w.IsRoot):
			w.Strays[p.Path] = !wanted[p.Path]
		default:
			wanted[p.Path], w.Strays[p.Path] = true, false
		}
	}
}

// ignoreAtTop gives the rules inside the folder that the user named. They are git's, without those
// that hide the folder or all that it holds, as they often do an island.
func (w *walk) ignoreAtTop() git.Ignore {
	if w.shared.visible != nil {
		return git.Ignore{}
	}
	ignore := git.Descend(w.Read, w.top, git.Ignore.Allowing)
	isLeft := func(e DirEntry) bool {
		return !isHidden(e.Name) && (e.IsDir || filepath.Ext(e.Name) == ".mjs") && !ignore.Ignores(filepath.Join(w.top, e.Name), e.IsDir)
	}
	if slices.ContainsFunc(w.List(w.top), isLeft) || w.IsRepository(w.top) {
		return ignore
	}
	return ignore.Allowing(filepath.Join(w.top, "any folder"))
}

// ignoreIn gives the rules inside a subfolder.
func (w *walk) ignoreIn(dir string, around git.Ignore) git.Ignore {
	if w.shared.visible != nil {
		return around
	}
	l, ignore := w.listing(dir), around.Into(dir)
	if l.hasGit {
		ignore = git.AtTop(w.Read, dir)
	}
	if l.has(git.IgnoreFile) {
		ignore = ignore.WithFileIn(w.Read, dir)
	}
	return ignore
}

func (w *walk) folder(dir string, ignore git.Ignore, scriptsOnly bool) {
	l := w.listing(dir)
	if l.err != nil {
		w.Errors = append(w.Errors, fmt.Errorf("cannot list a folder: %w", l.err))
	}
	w.entered = append(w.entered, dir)
	passed := func(path string, isDir bool) bool {
		return ignore.Ignores(path, isDir) || w.skip != nil && w.skip(path, isDir)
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
		w.folder(folder, w.ignoreIn(folder, ignore), scriptsOnly || filepath.Base(folder) == ".github")
	}
	for _, name := range l.links {
		if path := filepath.Join(dir, name); !isHidden(name) && !passed(path, false) {
			w.links = append(w.links, pendingLink{path, ignore, scriptsOnly})
		}
	}
}

func (w *walk) file(path string, scriptsOnly bool) {
	p := w.Locate(path)
	if p.Kind == Other || scriptsOnly && (p.Kind != Script || filepath.Ext(path) == ".mjs") {
		return
	}
	w.Files = append(w.Files, p)
}

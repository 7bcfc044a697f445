package catalog

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/paths"
)

// followLinks takes up the links that a walk has met, so that each file is found once: under the
// path that gives it a place in a root, or else under its own.
func (w *walk) followLinks() {
	walked := map[string]string{} // a folder's real path to the path that it was last walked under
	for len(w.links) > 0 {
		for _, dir := range w.entered {
			walked[w.shared.real.Dir(dir)] = dir
		}
		link := w.links[0]
		w.links, w.entered = w.links[1:], nil
		target, info := w.follow(link.path, w.top)
		switch {
		case info == nil:
			w.unfollowed(link.path)
		case w.skip != nil && w.skip(link.path, info.IsDir()):
		case info.IsDir():
			w.linkedFolder(link, target, walked[target])
		default:
			w.linkedFile(link, target, walked[filepath.Dir(target)])
		}
	}
}

// unfollowed names a link, if it could have led to a FlowMCP file.
func (w *walk) unfollowed(link string) {
	info, err := os.Stat(link)
	isDir := err == nil && info.IsDir()
	if (isDir || filepath.Ext(link) == ".mjs" || w.isInRoot(link)) && (w.skip == nil || !w.skip(link, isDir)) {
		w.Links = append(w.Links, link)
	}
}

// isInRoot reports whether a path is providers/ or selections/, or lies in one.
func (w *walk) isInRoot(path string) bool {
	return isSide(filepath.Base(path)) || w.ownerOf(path) != ""
}

func (w *walk) linkedFolder(link pendingLink, target, walkedAs string) {
	inRoot := w.isInRoot(link.path)
	realTop := w.shared.real.Dir(w.top)
	switch {
	case w.loops(link.path), walkedAs != "" && (!inRoot || w.isInRoot(walkedAs)):
		return
	case !inRoot && paths.Within(realTop, target):
		// The target was left out under its own name, and a second name does not bring it back.
		if w.skip == nil || !w.skip(filepath.Join(w.top, target[len(realTop):]), true) {
			w.Links = append(w.Links, link.path)
		}
		return
	}
	from := len(w.Files)
	// To git a link is a file, so no pattern for folders hides it.
	w.folder(link.path, w.ignoreIn(link.path, link.ignore.Allowing(link.path)), link.scriptsOnly)
	for _, p := range w.Files[from:] {
		if p.Root != "" {
			w.renamed[w.shared.real.Folders(p.Path)] = true
		}
	}
}

func (w *walk) linkedFile(link pendingLink, target, folderWalkedAs string) {
	if w.Locate(link.path).Root != "" {
		w.renamed[target] = true
	} else if own := filepath.Join(folderWalkedAs, filepath.Base(target)); filepath.Ext(own) == filepath.Ext(link.path) &&
		filepath.Ext(own) != ".json" && slices.ContainsFunc(w.Files, func(p Place) bool { return p.Path == own }) {
		return // a JSON file is kept, as its name says what it is
	}
	w.file(link.path, link.scriptsOnly)
}

package lsp

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// workspace is what the server knows of the files, and which of them it must check again.
type workspace struct {
	folders   map[string]string // path to URI
	documents map[string]*document
	files     map[string]*file

	listed, strays map[string]bool // what a walk of the folders found
	hidden         map[string]bool // listed, but open under another path
	listReads      []string        // what that walk depends on

	changes changes         // not yet turned into the next three
	urgent  map[string]bool // opened, edited, saved or closed
	dirty   map[string]bool
	relist  bool
}

// file is what is kept of a file's last check.
type file struct {
	reads []string // the paths that its findings depend on

	uri    string // under which the client shows diagnostics for it, if it shows any
	digest uint64 // of what was last sent
}

func newWorkspace() workspace {
	return workspace{
		folders: map[string]string{}, documents: map[string]*document{}, files: map[string]*file{},
		urgent: map[string]bool{}, dirty: map[string]bool{}, hidden: map[string]bool{},
	}
}

// changes are the paths that changed, on disk or in a buffer.
type changes struct {
	paths map[string]bool // files with new text, and folders with new entries
	trees map[string]bool // what came or went, with all that is below it
}

func (c *changes) none() bool { return len(c.paths) == 0 }

func (c *changes) add(path string, cameOrWent bool) {
	if c.none() {
		c.paths, c.trees = map[string]bool{}, map[string]bool{}
	}
	c.paths[path] = true
	if cameOrWent {
		c.trees[path] = true
		// The folders above may have come or gone with it, without an event of their own.
		for dir := range ancestors(path) {
			c.paths[dir] = true
		}
	}
}

func (c *changes) affects(path string) bool {
	if c.paths[path] || len(c.trees) == 0 {
		return c.paths[path]
	}
	for dir := range ancestors(path) {
		if c.trees[dir] {
			return true
		}
	}
	return false
}

// ancestors yields the folders above a path, nearest first.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for below, dir := path, filepath.Dir(path); dir != below && yield(dir); {
			below, dir = dir, filepath.Dir(dir)
		}
	}
}

// invalidate marks all that the changes affect. It must wait for a running check or walk to end,
// as only then is it known what that has read.
func (w *workspace) invalidate() {
	if w.changes.none() {
		return
	}
	w.relist = w.relist || slices.ContainsFunc(w.listReads, w.changes.affects)
	for path, f := range w.files {
		if slices.ContainsFunc(f.reads, w.changes.affects) {
			w.markDirty(path)
		}
	}
	w.changes = changes{}
}

func (w *workspace) markDirty(path string) {
	w.dirty[path] = true
	if doc := w.documents[path]; doc != nil {
		doc.fresh = false
	}
}

// wants reports whether a file's findings are shown.
func (w *workspace) wants(path string) bool {
	if doc := w.documents[path]; doc != nil {
		return !doc.deleted
	}
	return w.listed[path] || isConfig(path)
}

// watched gives every path that some finding, or the list of files, depends on.
func (w *workspace) watched() map[string]bool {
	paths := map[string]bool{}
	add := func(reads []string) {
		for _, path := range reads {
			paths[path] = true
		}
	}
	add(w.listReads)
	add(slices.Collect(maps.Keys(w.documents)))
	for _, f := range w.files {
		add(f.reads)
	}
	for _, doc := range w.documents {
		add(doc.status.reads)
	}
	return paths
}

func (s *server) didChangeWatchedFiles(p watchedFilesParams) {
	var seen changes
	for _, event := range p.Changes {
		if path, ok := s.pathOf(event.URI); ok && !s.isToolsOwn(path) {
			seen.add(path, event.Type != fileChanged)
		}
	}
	s.diskChanged(seen)
}

// isToolsOwn spots the folders in which git and npm write all the time. Polling still covers the
// rare file in them that matters.
func (s *server) isToolsOwn(path string) bool {
	const slash = string(filepath.Separator)
	for dir := range ancestors(path) {
		if _, ok := s.folders[dir]; ok {
			path = path[len(dir):]
			break
		}
	}
	return strings.Contains(path, slash+".git"+slash) || strings.Contains(path, slash+"node_modules"+slash)
}

func (s *server) diskChanged(seen changes) {
	for path := range seen.paths {
		s.changes.add(path, seen.trees[path])
	}
	for path, doc := range s.documents {
		if seen.affects(path) || seen.paths[filepath.Dir(path)] {
			wasDeleted := doc.deleted
			doc.lookAtDisk()
			if doc.deleted != wasDeleted {
				s.changes.add(path, true)
				s.markDirty(path)
			}
		}
	}
	s.outdateLenses(seen)
	// Events come in bursts. The pause is not started anew, or a busy folder would hold up all work.
	if !seen.none() && !s.pausing {
		s.startPause()
	}
}

func (s *server) didChangeFolders(p foldersParams) {
	for _, folder := range p.Event.Removed {
		if path, ok := s.pathOf(folder.URI); ok {
			delete(s.folders, path)
		}
	}
	s.addFolders(p.Event.Added)
}

func (s *server) addFolders(folders []workspaceFolder) {
	for _, folder := range folders {
		if path, ok := s.pathOf(folder.URI); ok {
			s.folders[path] = folder.URI
		}
	}
	s.relist = !s.openFilesOnly
}

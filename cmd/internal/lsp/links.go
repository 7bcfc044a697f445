package lsp

import "github.com/flowvet/flowvet/internal/paths"

// Through a link, the editor may open a file under another path than the one that the walk of its
// folders found. The file then shows its findings only where it is open.

// isOpenElsewhere reports whether a file that is not open under this path is under another.
func (w *workspace) isOpenElsewhere(path string, actual *paths.RealCache) bool {
	if len(w.documents) == 0 || w.documents[path] != nil {
		return false
	}
	target := actual.Folders(path)
	for _, doc := range w.documents {
		if !doc.deleted && doc.real == target {
			return true
		}
	}
	return false
}

// documentChanged marks what has read a document under any of its paths.
func (w *workspace) documentChanged(doc *document, cameOrWent bool) {
	w.changes.add(doc.path, cameOrWent)
	if doc.real != doc.path {
		w.changes.add(doc.real, cameOrWent)
	}
}

// showHidden checks again the files that were hidden for being open under another path.
func (w *workspace) showHidden() {
	for path := range w.hidden {
		w.markDirty(path)
	}
	clear(w.hidden)
}

// Package island reads and writes an island: the folder of snapshots, grading entries and indexes.
// A [View] derives today's state from it. A [Writer] is the only code that changes it.
package island

import (
	"fmt"
	"path/filepath"
	"strings"
)

const (
	providersDir  = "providers"
	selectionsDir = "selections"
	gradingsDir   = "_gradings"
	indexFile     = "index.json"
)

// SelectionDir is a selection's folder in a root of either kind.
func SelectionDir(root, id string) string { return filepath.Join(root, selectionsDir, id) }

// IndexPath is a selection's index in an island.
func IndexPath(root, id string) string { return filepath.Join(SelectionDir(root, id), indexFile) }

func aboutDir(selectionDir string) string { return filepath.Join(selectionDir, "resources", "about") }

func skillDir(selectionDir, skill string) string { return filepath.Join(selectionDir, "skills", skill) }

// CheckName refuses a name that would not stay one plain part of a path.
func CheckName(what, name string) error {
	if strings.ContainsAny(name, "/\\:\x00") || strings.HasPrefix(name, ".") || !filepath.IsLocal(name) {
		return fmt.Errorf("%q cannot be a %s: it must be one plain folder name", name, what)
	}
	return nil
}

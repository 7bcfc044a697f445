package project

import (
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

// ListFolders are the names of the folders that FlowMCP takes shared lists from, in its order.
var ListFolders = []string{"_lists", "_shared"}

// IsListFolder reports whether FlowMCP looks for shared lists in a folder of this name.
func IsListFolder(dir string) bool { return slices.Contains(ListFolders, filepath.Base(dir)) }

// ListFolder finds the folder of shared lists that a schema runs with, or "". Like FlowMCP's CLI, it follows
// links and leaves the repository.
func ListFolder(r *catalog.Resolver, schemaPath string) string {
	const levels = 10
	dir := paths.Real(schemaPath)
	for range levels {
		dir = filepath.Dir(dir)
		for _, name := range ListFolders {
			if folder := filepath.Join(dir, name); paths.IsDir(folder) || r.IsDir(folder) { // the second sees an overlay
				return folder
			}
		}
	}
	return ""
}

package live

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/flowvet/flowvet/rules/source"
)

// sharedLists are the lists that the runtime loads, and so runs, for a schema's handlers.
type sharedLists struct {
	dir   string   // empty if there is no folder of lists
	files []string // the names of their files
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

// findLists looks where FlowMCP's CLI does, and names the files as the runtime does.
func findLists(schemaPath string, references *source.Value) sharedLists {
	const levels = 10
	var lists sharedLists
	for _, reference := range references.Elements() {
		name := wordBoundary.ReplaceAllString(reference.Get("ref").Text(), "$1-$2")
		lists.files = append(lists.files, strings.ToLower(name)+".mjs")
	}
	if len(lists.files) == 0 {
		return lists
	}
	dirs := upwards(filepath.Dir(schemaPath))
	for _, dir := range dirs[:min(levels, len(dirs))] {
		for _, name := range []string{"_lists", "_shared"} {
			if isDir(filepath.Join(dir, name)) {
				lists.dir = filepath.Join(dir, name)
				return lists
			}
		}
	}
	return lists
}

// path gives a list's file, or "" if the folder does not hold it.
func (l sharedLists) path(file string) string {
	if path := filepath.Join(l.dir, file); l.dir != "" && filepath.IsLocal(file) && isFile(path) {
		return path
	}
	return ""
}

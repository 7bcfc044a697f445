package live

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/source"
)

// sharedLists are the lists that the runtime loads, and so runs, for a schema's handlers.
type sharedLists struct {
	dir   string   // empty if there is no folder of lists
	files []string // the names of their files
}

// findLists looks where FlowMCP's CLI does, and names the files as the runtime does.
func findLists(schemaPath string, references *source.Value) sharedLists {
	var files []string
	for _, reference := range references.Elements() {
		files = append(files, notation.ListStem(reference.Get("ref").Text())+".mjs")
	}
	return locateLists(schemaPath, files)
}

func locateLists(schemaPath string, files []string) sharedLists {
	const levels = 10
	lists := sharedLists{files: files}
	if len(lists.files) == 0 {
		return lists
	}
	dirs := upwards(filepath.Dir(schemaPath))
	for _, dir := range dirs[:min(levels, len(dirs))] {
		for _, name := range []string{"_lists", "_shared"} {
			if paths.IsDir(filepath.Join(dir, name)) {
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

// digests gives the digest of each list by its file's name, with "" for one that cannot be read.
func (l sharedLists) digests() map[string]string {
	if len(l.files) == 0 {
		return nil
	}
	digests := map[string]string{}
	for _, file := range l.files {
		digests[file] = ""
		if text, err := os.ReadFile(l.path(file)); err == nil {
			digests[file] = grading.FileDigest(string(text))
		}
	}
	return digests
}

// ChangedLists names the shared lists that are no longer what they were when the schema at a path was tested.
// It names none where there is no folder of lists, as beside an island's snapshot.
func (e *Evidence) ChangedLists(schemaPath string) []string {
	lists := locateLists(schemaPath, slices.Sorted(maps.Keys(e.Lists)))
	if lists.dir == "" {
		return nil
	}
	today := lists.digests()
	return slices.DeleteFunc(lists.files, func(file string) bool { return today[file] == e.Lists[file] })
}

package live

import (
	"os"
	"path/filepath"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/notation"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/source"
)

// sharedLists are the lists that the runtime loads, and so runs, for a schema's handlers.
type sharedLists struct {
	dir   string   // empty if there is no folder of lists
	files []string // the names of their files
}

// findLists looks where FlowMCP's CLI does, and names the files as the runtime does.
func findLists(file *rules.File, references *source.Value) (lists sharedLists) {
	for _, reference := range references.Elements() {
		lists.files = append(lists.files, notation.ListStem(reference.Get("ref").Text())+".mjs")
	}
	if lists.files != nil {
		lists.dir = project.ListFolder(file.Resolver, file.Path)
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

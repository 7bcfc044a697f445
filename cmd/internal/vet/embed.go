package vet

import (
	"go/ast"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// embedded lists the files that a Go file's go:embed lines match. It names each file of a folder, as
// a run's own walk would leave out some that the program holds, such as those that git ignores.
// The go command has already refused a pattern that is malformed or matches nothing.
func embedded(file *ast.File, dir string) (paths []string) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			directive, ok := ast.ParseDirective(comment.Slash, comment.Text)
			if !ok || directive.Tool != "go" || directive.Name != "embed" {
				continue
			}
			patterns, _ := directive.ParseArgs()
			for _, pattern := range patterns {
				matches, _ := fs.Glob(os.DirFS(dir), strings.TrimPrefix(pattern.Arg, "all:"))
				for _, match := range matches {
					paths = append(paths, filesIn(filepath.Join(dir, match))...)
				}
			}
		}
	}
	return paths
}

// filesIn leaves out links, which are never embedded, and dot folders and node_modules, as any walk does.
func filesIn(top string) (paths []string) {
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, entry.Type().IsRegular(): // the run says why a path cannot be read
			paths = append(paths, path)
		case entry.IsDir() && path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

package vet

import (
	"go/ast"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// embedded lists the files and folders that a Go file's go:embed lines match. The go command has
// already refused a pattern that is malformed or matches nothing.
func embedded(file *ast.File, dir string) (paths []string) {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			directive, ok := ast.ParseDirective(comment.Slash, comment.Text)
			if !ok || directive.Tool != "go" || directive.Name != "embed" {
				continue
			}
			patterns, _ := directive.ParseArgs()
			for _, pattern := range patterns {
				matches, _ := doublestar.Glob(os.DirFS(dir), strings.TrimPrefix(pattern.Arg, "all:"), doublestar.WithNoFollow())
				for _, match := range matches {
					paths = append(paths, filepath.Join(dir, match))
				}
			}
		}
	}
	return paths
}

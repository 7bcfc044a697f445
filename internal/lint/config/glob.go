package config

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// glob is a pattern as .gitignore users expect it: with no slash inside, it matches at any depth;
// with a final slash, only a folder; and a folder's match covers all below it.
type glob struct {
	pattern  string
	dirsOnly bool
}

func newGlob(text string) glob {
	pattern, dirsOnly := strings.CutSuffix(text, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return glob{pattern: strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"), dirsOnly: dirsOnly}
}

// matches looks only at the part of a path below the config, never at the folders above it.
func (c *Config) matches(globs []glob, file string, isDir bool) bool {
	if len(globs) == 0 {
		return false
	}
	relative, err := filepath.Rel(filepath.Dir(c.Path), file)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for at := filepath.ToSlash(relative); at != "."; at, isDir = path.Dir(at), true {
		for _, g := range globs {
			if (isDir || !g.dirsOnly) && doublestar.MatchUnvalidated(g.pattern, at) {
				return true
			}
		}
	}
	return false
}

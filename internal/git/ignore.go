// Package git reads what a work tree's own files say: where its top is, what it ignores, and what
// it tracks. It starts no process, so it works without git, and in a repository that is not trusted.
package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IgnoreFile is the name of the file that holds a folder's ignore rules.
const IgnoreFile = ".gitignore"

const separator = string(filepath.Separator)

// Reader gives a file's text.
type Reader func(path string) (string, error)

// IsTop reports whether a folder is the top of a work tree.
func IsTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Top is the top of the work tree at or above an absolute folder, or empty.
func Top(dir string) string {
	for !IsTop(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// Ignore is the ignore rules in force inside one folder. The zero value ignores nothing.
type Ignore struct {
	patterns   []pattern // a later one wins
	repository *repository
	ignored    bool // the folder itself is ignored, so that no pattern can bring back what it holds
}

// AtTop gives the rules at the top of a work tree before its .gitignore is read: core.excludesFile,
// then info/exclude. Those of a repository around it do not apply.
func AtTop(read Reader, top string) Ignore {
	ig := Ignore{repository: openRepository(read, top)}
	for _, path := range ig.repository.excludeFiles {
		ig = ig.with(read, path, top)
	}
	return ig
}

// WithFileIn adds the rules of a folder's .gitignore.
func (ig Ignore) WithFileIn(read Reader, dir string) Ignore {
	path := filepath.Join(dir, IgnoreFile)
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return ig // git does not follow this link either
	}
	return ig.with(read, path, dir)
}

func (ig Ignore) with(read Reader, path, base string) Ignore {
	if text, err := read(path); err == nil { // to git as well, a file that cannot be read has no rules
		base = strings.TrimSuffix(base, separator) + separator
		ig.patterns = append(slices.Clip(ig.patterns), parsePatterns(text, base, ig.foldsCase())...)
	}
	return ig
}

func (ig Ignore) foldsCase() bool { return ig.repository != nil && ig.repository.foldCase }

// Into gives the rules inside a subfolder, before its .gitignore is read.
func (ig Ignore) Into(dir string) Ignore {
	ig.ignored = ig.matches(dir, true)
	return ig
}

// Ignores reports whether git ignores an entry of the folder. What git tracks is never ignored,
// and neither is a folder that holds such a file.
func (ig Ignore) Ignores(path string, isDir bool) bool {
	return ig.matches(path, isDir) && (ig.repository == nil || !ig.repository.tracks(path))
}

func (ig Ignore) matches(path string, isDir bool) bool {
	return ig.ignored || ig.excluding(path, isDir) >= 0
}

// excluding gives the index of the pattern that excludes a path, or -1.
func (ig Ignore) excluding(path string, isDir bool) int {
	if len(ig.patterns) == 0 {
		return -1
	}
	subject := path
	if ig.foldsCase() {
		subject = lower(path)
	}
	name := filepath.Base(subject)
	var base string
	var below []string
	for i := len(ig.patterns) - 1; i >= 0; i-- {
		p := &ig.patterns[i]
		if p.anchored && p.base != base {
			base, below = p.base, strings.Split(subject[len(p.base):], separator)
		}
		switch {
		case p.dirsOnly && !isDir, p.anchored && !p.matchesPath(below), !p.anchored && !p.segments[0].matches(name):
		case p.negated:
			return -1
		default:
			return i
		}
	}
	return -1
}

// Allowing drops the patterns that exclude a folder, and keeps the others.
func (ig Ignore) Allowing(dir string) Ignore {
	for i := ig.excluding(dir, true); i >= 0; i = ig.excluding(dir, true) {
		ig.patterns = slices.Delete(slices.Clone(ig.patterns), i, i+1)
	}
	return ig
}

// Descend gives the rules inside a folder. It comes down from the top of the work tree, and enters
// each folder by step, which is [Ignore.Into] or [Ignore.Allowing]. Outside a work tree only the
// folder's own .gitignore counts.
func Descend(read Reader, dir string, step func(Ignore, string) Ignore) Ignore {
	switch top := Top(dir); top {
	case "":
		return Ignore{}.WithFileIn(read, dir)
	case dir:
		return AtTop(read, dir).WithFileIn(read, dir)
	}
	return step(Descend(read, filepath.Dir(dir), step), dir).WithFileIn(read, dir)
}

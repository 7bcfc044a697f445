package diff

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/change"
	"github.com/flowvet/flowvet/internal/lineends"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
)

// readFiles reads both versions of each file that differs. It also takes those outside the named
// paths, as a schema or a tool may have moved there.
func (r *run) readFiles() error {
	entries, err := r.repository.differing(r.commit)
	if err != nil {
		return err
	}
	if err := r.requirePaths(entries); err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !r.isWanted(e) })
	var ids []string
	for _, e := range entries {
		if e.blob != "" {
			ids = append(ids, e.blob)
		}
	}
	blobs, err := r.repository.blobs(ids)
	if err != nil {
		return err
	}
	earlier, lacking := map[string]string{}, []string(nil)
	var later []string
	for _, e := range entries {
		was, existed := blobs[e.blob]
		is, err := r.today.Read(e.path)
		exists := r.today.IsFile(e.path) || errors.Is(err, fs.ErrPermission)
		switch {
		case e.blob != "" && !existed:
			lacking = append(lacking, e.path)
			continue
		case existed && exists && err == nil && lineends.Equal(was, is):
			continue
		case existed:
			earlier[e.path] = was
		}
		if exists {
			later = append(later, e.path)
		}
	}
	r.noteLacking(lacking)
	r.grades = r.compareGrades(maps.Clone(earlier), later)
	isUnseen := func(path string) bool { return onlyBearsOnGrades(r.today.Locate(path)) }
	maps.DeleteFunc(earlier, func(path, _ string) bool { return isUnseen(path) })
	r.summarizeAll(earlier, slices.DeleteFunc(later, isUnseen))
	return nil
}

// requirePaths refuses a named path that neither side has, as a typo would pass as no change.
func (r *run) requirePaths(entries []entry) error {
	for _, path := range r.Paths {
		_, err := os.Stat(path)
		if err != nil && !slices.ContainsFunc(entries, func(e entry) bool { return paths.Within(path, e.path) }) {
			return fmt.Errorf("cannot compare %s: %w", path, paths.Cause(err))
		}
	}
	return nil
}

func (r *run) isWanted(e entry) bool {
	place := r.today.Locate(e.path)
	isModule := filepath.Ext(e.path) == ".mjs"
	isOurs := !place.History && (isModule || place.Kind == catalog.Definition || place.Kind == catalog.About)
	switch {
	case r.isHidden(e.path) || r.isExcluded(e.path, false):
		return false
	case e.isSubmodule && r.isNamed(e.path):
		r.notes = append(r.notes, e.path+" is a submodule at another commit, and is not compared; run diff inside it")
	case e.isLink && r.isNamed(e.path) && (isOurs || filepath.Base(filepath.Dir(e.path)) == "providers"):
		r.notes = append(r.notes, e.path+" is or was a symbolic link, and is not compared")
	}
	return (isOurs || onlyBearsOnGrades(place)) && !e.isLink && !e.isSubmodule
}

// isHidden reports whether a file lies in a folder that a walk from the named paths would leave out.
func (r *run) isHidden(path string) bool {
	for dir := filepath.Dir(path); len(dir) > len(r.repository.top); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		isAboveNamed := slices.ContainsFunc(r.Paths, func(named string) bool { return paths.Within(dir, named) })
		if (strings.HasPrefix(name, ".") || name == "node_modules") && !isAboveNamed {
			return true
		}
	}
	return false
}

func (r *run) isExcluded(path string, isDir bool) bool {
	c, err := r.configOf(filepath.Dir(path))
	return err == nil && c.Excludes(path, isDir) // the lint run reports a faulty config
}

func (r *run) noteLacking(lacking []string) {
	lacking = slices.DeleteFunc(lacking, func(path string) bool { return !r.isNamed(path) })
	if len(lacking) == 0 {
		return
	}
	which := lacking[0]
	if len(lacking) > 1 {
		which += fmt.Sprintf(" and %d more", len(lacking)-1)
	}
	r.errors = append(r.errors, fmt.Errorf("git cannot read the earlier version of %s, so that is not compared; a partial clone fetches it with: git diff --stat %s", which, r.commit))
}

// summarizeAll also takes the schemas that are the same, and use a shared file that is not.
func (r *run) summarizeAll(earlier map[string]string, later []string) {
	yesterday := catalog.NewResolver(earlier)
	differs := map[string]bool{}
	for path := range earlier {
		differs[path] = true
		r.before = append(r.before, summarize(yesterday, path))
	}
	for _, path := range later {
		differs[path] = true
		r.after = append(r.after, summarize(r.today, path))
	}
	for _, path := range r.usersOfShared() {
		if !differs[path] {
			r.before = append(r.before, summarize(yesterday, path))
			r.after = append(r.after, summarize(r.today, path))
		}
	}
	for _, files := range [][]*change.File{r.before, r.after} {
		slices.SortFunc(files, func(a, b *change.File) int { return strings.Compare(a.Path, b.Path) })
	}
}

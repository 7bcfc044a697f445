// Package fix applies the fixes that findings carry.
package fix

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// Change is one file before and after all of its fixes.
type Change struct {
	Path          string
	Before, After string
	Fixes         int
}

// File computes a file's text with every fix applied, under the options of a run. It writes nothing.
func File(o lint.Options, path string) (Change, error) {
	changes, err := files(o, []string{path})
	if err != nil {
		return Change{}, err
	}
	return changes[0], nil
}

// All computes the change to each file that has a fixable finding. A file that fails is left out.
func All(o lint.Options, findings []rules.Finding) ([]Change, error) {
	var paths []string
	for i := range findings {
		if len(allowed(o, &findings[i])) > 0 {
			paths = append(paths, findings[i].Path)
		}
	}
	changes, err := files(o, slices.Compact(paths))
	return slices.DeleteFunc(changes, func(c Change) bool { return c.After == c.Before }), err
}

// allowed gives the fixes of a finding that a run may apply, which are the safe ones if it has any.
func allowed(o lint.Options, f *rules.Finding) []rules.Fix {
	if o.UnsafeFixes && len(f.Fixes) == 0 {
		return f.UnsafeFixes
	}
	return f.Fixes
}

// files fixes in rounds: of two fixes that overlap, one is applied and the file is checked again.
// A round is one run over all files that still change, so what their rules share is read once.
func files(o lint.Options, paths []string) ([]Change, error) {
	const maxRounds = 20
	var failures []error
	changes := map[string]*Change{}
	fail := func(path string, err error) {
		failures = append(failures, err)
		delete(changes, path)
	}
	resolver := catalog.NewResolver(o.Overlay)
	o.Paths, o.Tracked, o.Overlay = nil, false, maps.Collect(maps.All(o.Overlay))
	for _, path := range paths {
		text, err := resolver.Read(path)
		if err != nil {
			fail(path, err)
			continue
		}
		changes[path] = &Change{Path: path, Before: text, After: text}
		o.Paths, o.Overlay[path] = append(o.Paths, path), text
	}
	for round := 1; len(o.Paths) > 0; round++ {
		fixable, err := fixableByPath(o)
		if err != nil {
			return nil, err
		}
		var changed []string
		for _, path := range o.Paths {
			switch fixed, applied := Apply(o.Overlay[path], fixable[path]); {
			case applied == 0:
			case round == maxRounds:
				fail(path, fmt.Errorf("%s was not fixed: its fixes undo each other", path))
			case failsToParse(path, fixed):
				fail(path, fmt.Errorf("%s was not fixed: the result would not parse", path))
			default:
				changes[path].After, o.Overlay[path] = fixed, fixed
				changes[path].Fixes += applied
				changed = append(changed, path)
			}
		}
		o.Paths = changed
	}
	var done []Change
	for _, path := range paths {
		if change := changes[path]; change != nil {
			done = append(done, *change)
		}
	}
	return done, errors.Join(failures...)
}

func fixableByPath(o lint.Options) (map[string][]rules.Finding, error) {
	result, err := lint.Run(o)
	if err != nil {
		return nil, err
	}
	byPath := map[string][]rules.Finding{}
	for _, f := range result.Findings {
		if len(o.Paths) == 1 {
			f.Path = o.Paths[0] // a caller may have named the file through a link
		}
		if f.Fixes = allowed(o, &f); len(f.Fixes) > 0 {
			byPath[f.Path] = append(byPath[f.Path], f)
		}
	}
	return byPath, nil
}

func failsToParse(path, text string) bool {
	formats := map[string]source.Format{".mjs": source.Module, ".json": source.JSON, ".md": source.Markdown}
	return source.Parse(formats[filepath.Ext(path)], text).Broken()
}

// Write stores a change, unless the file is a link or has been edited since it was read.
func (c Change) Write() error {
	if now, err := catalog.NewResolver(nil).Read(c.Path); err != nil {
		return err
	} else if now != c.Before {
		return fmt.Errorf("%s was not fixed: it changed while flowvet was running", c.Path)
	}
	return atomicfile.Replace(c.Path, []byte(c.After))
}

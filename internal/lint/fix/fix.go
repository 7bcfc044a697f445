// Package fix applies the fixes that findings carry.
package fix

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
// Of two fixes that overlap, one is applied and the file is checked again, until nothing is left.
func File(o lint.Options, path string) (Change, error) {
	const maxRounds = 20
	text, err := catalog.NewResolver(o.Overlay).Read(path)
	change := Change{Path: path, Before: text, After: text}
	if err != nil {
		return change, err
	}
	o.Paths = []string{path}
	o.Tracked = false
	o.Overlay = maps.Collect(maps.All(o.Overlay))
	for range maxRounds {
		o.Overlay[path] = change.After
		result, err := lint.Run(o)
		if err != nil {
			return change, err
		}
		fixed, applied := Apply(change.After, result.Findings)
		if applied == 0 {
			return change, nil
		}
		if breaks(path, fixed) {
			return Change{}, fmt.Errorf("%s was not fixed: the result would not parse", path)
		}
		change.After = fixed
		change.Fixes += applied
	}
	return Change{}, fmt.Errorf("%s was not fixed: its fixes undo each other", path)
}

func breaks(path, text string) bool {
	formats := map[string]source.Format{".mjs": source.Module, ".json": source.JSON, ".md": source.Markdown}
	return source.Parse(formats[filepath.Ext(path)], text).Broken()
}

// Apply makes one round of fixes in the text that findings came from. It takes each finding's
// first fix, unless that touches a fix before it.
func Apply(text string, findings []rules.Finding) (fixed string, applied int) {
	var fixes [][]rules.Edit
	for _, f := range findings {
		if len(f.Fixes) > 0 && len(f.Fixes[0].Edits) > 0 {
			fixes = append(fixes, slices.SortedFunc(slices.Values(f.Fixes[0].Edits), byStart))
		}
	}
	slices.SortStableFunc(fixes, func(a, b []rules.Edit) int { return byStart(a[0], b[0]) })
	var out strings.Builder
	done := 0
	for _, edits := range fixes {
		if applied > 0 && touches(done, edits[0]) || overlap(edits) {
			continue
		}
		for _, edit := range edits {
			out.WriteString(text[done:edit.Start.Offset])
			out.WriteString(edit.Text)
			done = edit.End.Offset
		}
		applied++
	}
	return out.String() + text[done:], applied
}

func byStart(a, b rules.Edit) int { return cmp.Compare(a.Start.Offset, b.Start.Offset) }

// touches lets one replacement follow another directly, but not an insertion, whose order is open.
func touches(done int, next rules.Edit) bool {
	return next.Start.Offset < done || next.End.Offset == done
}

func overlap(edits []rules.Edit) bool {
	for i := 1; i < len(edits); i++ {
		if edits[i].Start.Offset < edits[i-1].End.Offset {
			return true
		}
	}
	return false
}

// All computes the change to each file that has a fixable finding. A file that fails is left out.
func All(o lint.Options, findings []rules.Finding) ([]Change, error) {
	var changes []Change
	var failures []error
	last := ""
	for i := range findings {
		if f := &findings[i]; len(f.Fixes) > 0 && f.Path != last {
			last = f.Path
			if change, err := File(o, f.Path); err != nil {
				failures = append(failures, err)
			} else if change.After != change.Before {
				changes = append(changes, change)
			}
		}
	}
	return changes, errors.Join(failures...)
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

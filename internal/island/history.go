package island

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/selection"
	"github.com/flowvet/flowvet/rules/catalog"
)

// history yields the entries of the given Areas in dir's _gradings, newest first, and reads each
// only when it is asked for. Their refs are relative to base.
func history(r *catalog.Resolver, base, dir string, areas ...grading.Area) grading.History {
	dir = filepath.Join(dir, gradingsDir)
	read := map[string]grading.Stored{} // a history is walked more than once, and by one goroutine
	return func(yield func(grading.Stored) bool) {
		// A folder that cannot be read may hold a veto, so it counts like an entry that cannot be.
		if at, err := unreadableBelow(r, base, dir); err != nil {
			yield(grading.Stored{Ref: relative(base, at), Err: paths.Cause(err)})
			return
		}
		if !selection.Reachable(r, base, dir) {
			return
		}
		var names []catalog.EntryName
		for _, file := range r.List(dir) {
			if name, ok := catalog.ParseEntryName(file.Name); ok && !file.IsDir && slices.Contains(areas, grading.Area(name.Area)) {
				names = append(names, name)
			}
		}
		slices.SortStableFunc(names, func(a, b catalog.EntryName) int { return strings.Compare(a.Stamp, b.Stamp) })
		for _, name := range slices.Backward(names) {
			stored, known := read[name.String()]
			if !known {
				stored = readEntry(r, base, dir, name)
				read[name.String()] = stored
			}
			if !yield(stored) {
				return
			}
		}
	}
}

func readEntry(r *catalog.Resolver, base, dir string, name catalog.EntryName) grading.Stored {
	path := filepath.Join(dir, name.String())
	stored := grading.Stored{Ref: relative(base, path), Stamp: name.Stamp}
	text, err := r.Read(path)
	if err != nil {
		stored.Err = paths.Cause(err)
		return stored
	}
	if stored.Entry, stored.Err = grading.ParseEntry([]byte(text)); stored.Err == nil {
		stored.Entry.Area = cmp.Or(stored.Entry.Area, grading.Area(name.Area))
	}
	return stored
}

// snapshotsIn lists the versions of a source, oldest first.
func snapshotsIn(r *catalog.Resolver, newest string) []grading.Snapshot {
	var snapshots []grading.Snapshot
	of, ok := catalog.ParseSnapshotName(filepath.Base(newest))
	if !ok {
		return nil
	}
	for _, file := range r.List(filepath.Dir(newest)) {
		if name, ok := catalog.ParseSnapshotName(file.Name); ok && name.Name == of.Name && name.Ext == of.Ext {
			snapshots = append(snapshots, grading.Snapshot{Stamp: name.Stamp, Hash: name.Hash})
		}
	}
	return snapshots
}

// unreadableBelow finds the first folder from base down to dir that exists and cannot be listed.
func unreadableBelow(r *catalog.Resolver, base, dir string) (string, error) {
	if len(dir) <= len(base) {
		return "", nil
	}
	if at, err := unreadableBelow(r, base, filepath.Dir(dir)); err != nil || !r.IsDir(dir) {
		return at, err
	}
	return dir, r.ListError(dir)
}

func relative(base, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, base+string(filepath.Separator)))
}

package catalog

import "path/filepath"

// NewestSnapshot returns the path of the newest well-named snapshot of name in a folder, or of any
// name if name is empty. Snapshots are ordered by timestamp, then by file name.
func (r *Resolver) NewestSnapshot(dir, name string) (string, bool) {
	if !r.IsDir(dir) {
		return "", false
	}
	newest, ok := r.newestIn(dir)[series{name: name}]
	if !ok {
		return "", false
	}
	return filepath.Join(dir, newest.file), true
}

// Superseded reports whether a snapshot, or an entry of the same Area, has a newer one beside it.
func (r *Resolver) Superseded(p Place) bool {
	if !p.History {
		return false
	}
	file := filepath.Base(p.Path)
	s, _, ok := seriesOf(file)
	newest, listed := r.newestIn(filepath.Dir(p.Path))[s]
	return ok && listed && newest.file != file
}

// series is the files in one folder of which only the newest counts.
type series struct {
	name    string
	entries bool
}

type stamped struct{ stamp, file string }

func seriesOf(file string) (s series, stamp string, ok bool) {
	if name, ok := ParseSnapshotName(file); ok {
		return series{name: name.Name}, name.Stamp, true
	}
	name, ok := ParseEntryName(file)
	return series{name: name.Area, entries: true}, name.Stamp, ok
}

func (r *Resolver) newestIn(dir string) map[series]stamped {
	type key string
	return Memo(r, key(dir), func(r *Resolver) map[series]stamped {
		newest := map[series]stamped{}
		for _, entry := range r.List(dir) { // sorted, so the later name wins a tie
			s, stamp, ok := seriesOf(entry.Name)
			if !ok || entry.IsDir || entry.Name[0] == '.' || !isContent(entry.Name) {
				continue
			}
			for _, s := range []series{s, {entries: s.entries}} {
				if stamp >= newest[s].stamp {
					newest[s] = stamped{stamp, entry.Name}
				}
			}
		}
		return newest
	})
}

// isContent rules out an editor's or a crashed writer's leftovers, such as x.mjs~.
func isContent(file string) bool {
	ext := filepath.Ext(file)
	return ext == ".mjs" || ext == ".json" || ext == ".md"
}

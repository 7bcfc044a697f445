package catalog

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/flowvet/flowvet/internal/paths"
)

// Resolver is how a rule sees other files. It reads lazily, remembers folders and summaries, and
// is safe for concurrent use, by any number of runs. It takes the files as unchanging: make a new one
// once they have changed.
type Resolver struct {
	shared *shared
	reads  *readSet // nil unless tracking
}

type shared struct {
	overlay map[string]string
	visible func(path string) bool // nil if all is
	memos   sync.Map               // key to *memo
	held    sync.Map               // path to *heldFile
	peeking sync.Mutex

	real        paths.RealCache
	realOverlay map[string]string // the overlay, by paths without links

	overlayEntries map[string][]DirEntry // what the overlay puts in each folder
}

type memo struct {
	once     sync.Once
	value    any
	reads    []string
	panicked any
}

type readSet struct {
	sync.Mutex
	paths map[string]bool
}

// NewResolver reads from disk, with the texts in overlay, by absolute path, laid over it.
func NewResolver(overlay map[string]string) *Resolver {
	s := &shared{overlay: overlay, realOverlay: make(map[string]string, len(overlay)), overlayEntries: map[string][]DirEntry{}}
	for _, path := range slices.Sorted(maps.Keys(overlay)) {
		s.realOverlay[s.real.File(path)] = overlay[path]
		s.addOverlayEntry(path, false)
	}
	return &Resolver{shared: s}
}

// addOverlayEntry lists a path in its folder, and that folder in those above it.
func (s *shared) addOverlayEntry(path string, isDir bool) {
	dir := filepath.Dir(path)
	if dir == path {
		return
	}
	if s.overlayEntries[dir] == nil {
		s.addOverlayEntry(dir, true)
	}
	s.overlayEntries[dir] = append(s.overlayEntries[dir], DirEntry{filepath.Base(path), isDir})
}

// Only returns a new resolver to which just the files and folders that visible accepts exist.
// Its walks do not read .gitignore, as visible has the last word.
func (r *Resolver) Only(visible func(path string) bool) *Resolver {
	return &Resolver{shared: &shared{overlay: r.shared.overlay, realOverlay: r.shared.realOverlay, overlayEntries: r.shared.overlayEntries, visible: visible}}
}

// Tracking returns a view of r that records what is read through it.
func (r *Resolver) Tracking() *Resolver {
	return &Resolver{shared: r.shared, reads: &readSet{paths: map[string]bool{}}}
}

// IsTracking reports whether r came from [Resolver.Tracking].
func (r *Resolver) IsTracking() bool { return r.reads != nil }

// Reads lists the files read and the folders listed through a tracking resolver. It is complete
// only if every view of the same resolver is tracking.
func (r *Resolver) Reads() []string {
	if r.reads == nil {
		return nil
	}
	r.reads.Lock()
	defer r.reads.Unlock()
	return slices.Sorted(maps.Keys(r.reads.paths))
}

func (r *Resolver) note(paths ...string) {
	if r.reads == nil {
		return
	}
	r.reads.Lock()
	defer r.reads.Unlock()
	for _, path := range paths {
		r.reads.paths[path] = true
	}
}

// Memo computes a summary once for each key, which should be of a type of the caller's own.
// compute must read through the resolver that it is given, and must not ask for its own key.
// A summary lives as long as the resolver, so to save memory keep no tree in it, and
// strings.Clone text from a file.
func Memo[T any](r *Resolver, key any, compute func(*Resolver) T) T {
	stored, ok := r.shared.memos.Load(key)
	if !ok {
		stored, _ = r.shared.memos.LoadOrStore(key, &memo{})
	}
	m := stored.(*memo)
	m.once.Do(func() {
		defer func() { m.panicked = recover() }()
		view := r
		if r.reads != nil {
			view = r.Tracking()
		}
		m.value = compute(view)
		m.reads = view.Reads()
	})
	if m.panicked != nil {
		panic(m.panicked)
	}
	r.note(m.reads...)
	value, _ := m.value.(T)
	return value
}

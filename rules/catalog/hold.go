package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/flowvet/flowvet/internal/reuse"
	"github.com/flowvet/flowvet/rules/source"
)

type heldFile struct {
	sync.RWMutex
	place Place
	file  *source.File // nil once recycled
	kept  atomic.Bool  // Open gave it out, so it may be in use for good
}

// Hold is for the driver. It shares a parsed file until release is called, so that rules which
// compare neighbours parse none twice. The file stays valid after release.
func (r *Resolver) Hold(p Place, file *source.File) (release func()) {
	held := &heldFile{place: p, file: file}
	r.shared.held.Store(p.Path, held)
	return func() {
		r.shared.held.CompareAndDelete(p.Path, held) // another run may hold the path by now
		if !r.reusesMemory() {
			return
		}
		held.Lock()
		defer held.Unlock()
		held.file = nil
		if !held.kept.Load() {
			file.Recycle()
		}
	}
}

// reusesMemory is true only for a resolver that serves one run of built-in checks, and nothing else.
func (r *Resolver) reusesMemory() bool {
	_, allowed := r.shared.memos.Load(reuse.Key{})
	return allowed
}

// borrow returns a held file with its read lock taken, or nil.
func (r *Resolver) borrow(path string) *heldFile {
	stored, ok := r.shared.held.Load(path)
	if !ok {
		return nil
	}
	held := stored.(*heldFile)
	held.RLock()
	if held.file == nil {
		held.RUnlock()
		return nil
	}
	return held
}

// heldText saves reading a held file again. A broken one may be one that could not be read.
func (r *Resolver) heldText(path string) (text string, ok bool) {
	held := r.borrow(path)
	if held == nil {
		return "", false
	}
	defer held.RUnlock()
	return held.file.Text, !held.file.Broken()
}

// Peek is [Resolver.Parse] for a summary. In a built-in check it is cheaper, and there look must
// keep no value of the file and must not use the resolver.
func (r *Resolver) Peek(path string, look func(Place, *source.File)) {
	r.note(path)
	if held := r.borrow(path); held != nil {
		defer held.RUnlock()
		look(held.place, held.file)
		return
	}
	place := r.Locate(path)
	text, err := r.Read(place.Path)
	// The driver's budget does not cover these, so a large one is parsed while no other is.
	const large = 64 << 10
	if len(text) > large && r.reusesMemory() {
		r.shared.peeking.Lock()
		defer r.shared.peeking.Unlock()
	}
	place, file := r.OpenText(place, text, err)
	look(place, file)
	if r.reusesMemory() {
		file.Recycle()
	}
}

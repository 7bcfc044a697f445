package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/flowvet/flowvet/rules/source"
)

type heldFile struct {
	sync.RWMutex
	place Place
	file  *source.File // nil once released
	kept  atomic.Bool  // Open gave it out, so it may be in use for good
}

// Hold is for the driver. It shares a parsed file until release is called, so that rules which
// compare neighbours parse none twice. release recycles the file unless Open gave it out.
func (r *Resolver) Hold(p Place, file *source.File) (release func()) {
	held := &heldFile{place: p, file: file}
	r.shared.held.Store(p.Path, held)
	return func() {
		r.shared.held.Delete(p.Path)
		held.Lock()
		defer held.Unlock()
		if held.file = nil; !held.kept.Load() {
			file.Recycle()
		}
	}
}

// borrow returns a held file with its read lock taken, or nil.
func (r *Resolver) borrow(path string) *heldFile {
	stored, ok := r.shared.held.Load(path)
	if !ok {
		return nil
	}
	held := stored.(*heldFile)
	if held.RLock(); held.file == nil {
		held.RUnlock()
		return nil
	}
	return held
}

// Peek is a cheaper [Resolver.Parse] for a summary. look must keep no value of the file, and must
// not use the resolver.
func (r *Resolver) Peek(path string, look func(Place, *source.File)) {
	r.note(path)
	if held := r.borrow(path); held != nil {
		defer held.RUnlock()
		look(held.place, held.file)
		return
	}
	p, file := r.read(r.Locate(path))
	look(p, file)
	file.Recycle()
}

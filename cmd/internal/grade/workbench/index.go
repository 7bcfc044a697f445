package workbench

import (
	"errors"
	"fmt"

	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/internal/island"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Rebuilt is a selection whose index is up to date.
type Rebuilt struct {
	*island.Selection
	Path    string // of the index
	Written bool   // the index had to change
	Frozen  bool   // the lock was frozen anew
}

// Freeze says when a rebuild replaces the lock.
type Freeze int

const (
	// KeepLock leaves the lock's bytes as they are.
	KeepLock Freeze = iota
	// FreezeIfChanged freezes anew if there is no lock, or a pin or a status has changed.
	FreezeIfChanged
	// FreezeAnew always freezes.
	FreezeAnew
)

// Lock rebuilds a selection's index, and freezes its lock as told.
func (w Workspace) Lock(id string, freeze Freeze) (rebuilt *Rebuilt, err error) {
	if err := w.require(id); err != nil {
		return nil, err
	}
	err = w.write(func(writer *island.Writer) error {
		rebuilt, err = w.rebuild(writer, new(w.View()), id, freeze)
		return err
	})
	return rebuilt, err
}

// Index rebuilds a selection's live rollup.
func (w Workspace) Index(id string) (*Rebuilt, error) { return w.Lock(id, KeepLock) }

// IndexAll rebuilds every selection's rollup. One that fails does not stop the others.
func (w Workspace) IndexAll() (all []*Rebuilt, err error) {
	if len(island.Selections(catalog.NewResolver(nil), w.Island)) == 0 {
		return nil, fmt.Errorf("the island %s contains no selection; run flowvet grade on the folder of one, or name the island with --grading-data", w.Island)
	}
	err = w.write(func(writer *island.Writer) error {
		var failures []error
		view := w.View()
		for _, id := range island.Selections(view.Resolver, w.Island) {
			if rebuilt, err := w.rebuild(writer, &view, id, KeepLock); err != nil {
				failures = append(failures, err)
			} else {
				all = append(all, rebuilt)
			}
		}
		return errors.Join(failures...)
	})
	return all, err
}

// require comes before the lock is taken, so that a typo in a name creates no island.
func (w Workspace) require(id string) error {
	if err := island.CheckName("selection id", id); err != nil {
		return err
	}
	if r := catalog.NewResolver(nil); !island.HasSelection(r, w.Island, id) {
		return w.unknown(r, id)
	}
	return nil
}

func (w Workspace) rebuild(writer *island.Writer, view *island.View, id string, freeze Freeze) (*Rebuilt, error) {
	s, err := w.readRestored(writer, view, id)
	if err != nil {
		return nil, err
	}
	now := w.Now()
	var newLock *grading.Lock
	if freeze == FreezeAnew || freeze == FreezeIfChanged && (s.Lock == nil || len(s.Drift()) > 0) {
		if len(s.Members) == 0 {
			return nil, fmt.Errorf("there is nothing to freeze: %s lists no member", s.Aggregate.Path)
		}
		newLock, s.LockErr = new(s.Freeze(now)), nil
		s.SetLock(newLock)
	}
	written, err := writer.WriteIndex(s, newLock, now)
	if err != nil {
		return nil, err
	}
	return &Rebuilt{Selection: s, Path: island.IndexPath(w.Island, id), Written: written, Frozen: newLock != nil}, nil
}

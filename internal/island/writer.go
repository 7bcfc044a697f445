package island

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/grading"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

const (
	lockFile = ".flowvet.lock"
	lockWait = 2 * time.Minute
)

// Writer holds an island's lock, which excludes other processes and other Writers. The system
// frees it when the process dies. Read what a write depends on after [Open], with a new resolver.
type Writer struct {
	root string
	tree *os.Root
	lock *flock.Flock
}

// Open creates the island if need be, and waits for its lock.
func Open(root string) (*Writer, error) {
	w, err := open(root)
	if err != nil {
		return nil, fmt.Errorf("cannot write to the island: %w", err)
	}
	return w, nil
}

func open(root string) (*Writer, error) {
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, err
	}
	path := filepath.Join(root, lockFile)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for %s", path, lockWait)
	} else if err != nil {
		return nil, err
	}
	tree, err := os.OpenRoot(root)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Writer{root: root, tree: tree, lock: lock}, nil
}

// Close frees the lock.
func (w *Writer) Close() error { return errors.Join(w.tree.Close(), w.lock.Close()) }

// Snapshot stores a source, unless its newest snapshot has the same bytes, and returns the snapshot's path.
func (w *Writer) Snapshot(s Source, now time.Time) (path string, written bool, err error) {
	if s.err != nil {
		return "", false, s.err
	}
	if path, ok := s.Current(catalog.NewResolver(nil), w.root); ok {
		return path, false, nil
	}
	at, err := w.prepare(s.dir, now)
	if err != nil {
		return "", false, err
	}
	s.name.Stamp = cmp.Or(s.name.Stamp, grading.Stamp(at))
	path = filepath.Join(w.root, s.dir, s.name.String())
	if err = atomicfile.Create(path, []byte(s.text)); errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s holds other text, and a snapshot never changes; name the skill's file without a timestamp and hash", path)
	}
	return path, err == nil, err
}

// Placed is an entry with what it is about. A selection's entry says that itself, and has no Unit.
type Placed struct {
	Unit  Unit
	Entry *grading.Entry
}

// AppendEntry stores an entry in the folder of its Area. It sets the entry's time to that of its name.
func (w *Writer) AppendEntry(placed Placed, now time.Time) error {
	dir, err := placed.dir()
	if err != nil {
		return err
	}
	entry, dir := placed.Entry, filepath.Join(dir, gradingsDir)
	at, err := w.prepare(dir, now)
	if err != nil {
		return err
	}
	entry.SetTime(at)
	data, err := entry.Encode()
	if err != nil {
		return err
	}
	return createReadable(filepath.Join(w.root, dir, entryName(entry, at).String()), data, atomicfile.Create)
}

func entryName(entry *grading.Entry, at time.Time) catalog.EntryName {
	return catalog.EntryName{Area: string(entry.Area), Persona: entry.Persona.Base, Lens: entry.Persona.Lens, Stamp: grading.Stamp(at)}
}

// dir is the folder of what the entry is about, below the island.
func (p Placed) dir() (string, error) {
	entry, rubric := p.Entry, p.Entry.Area.Rubric()
	if !entry.Area.IsSelection() {
		return p.Unit.dir(rubric.Folder)
	}
	err := errors.Join(CheckName("selection id", entry.SelectionID), CheckName("persona", entry.Persona.Base), CheckName("lens", entry.Persona.Lens))
	if rubric.Unit == grading.UnitSkill {
		err = errors.Join(err, CheckName("skill id", entry.SkillID))
	}
	folder := strings.Replace(rubric.Folder, "<skill>", entry.SkillID, 1)
	return filepath.Join(SelectionDir("", entry.SelectionID), filepath.FromSlash(folder)), err
}

// WriteIndex rebuilds a selection's index from what a [View] read under this lock. With a nil
// newLock the lock's bytes stay, and an index that says the same already is not touched.
func (w *Writer) WriteIndex(s *Selection, newLock *grading.Lock, now time.Time) (written bool, err error) {
	if s.IndexErr != nil {
		return false, s.IndexErr
	}
	data, err := s.Index.Rebuild(s.ID, s.Namespace, s.Rollup, newLock, now)
	if err != nil || data == nil {
		return false, err
	}
	if _, err := w.prepare(SelectionDir("", s.ID), now); err != nil {
		return false, err
	}
	err = createReadable(IndexPath(w.root, s.ID), data, atomicfile.Replace)
	return err == nil, err
}

// createReadable refuses a file that flowvet would then refuse to read.
func createReadable(path string, data []byte, write func(string, []byte) error) error {
	if len(data) > source.MaxFileSize {
		return fmt.Errorf("%s would be larger than the limit of %d MiB", path, source.MaxFileSize>>20)
	}
	return write(path, data)
}

// prepare makes a folder, which no link may lead out of the island, and clears it of what a killed
// writer left. It returns the time for a new file's name: now, or a second after the newest there.
func (w *Writer) prepare(dir string, now time.Time) (time.Time, error) {
	err := w.tree.MkdirAll(dir, 0o777)
	var files []fs.DirEntry
	if err == nil {
		files, err = fs.ReadDir(w.tree.FS(), filepath.ToSlash(dir))
	}
	if err != nil {
		return now, fmt.Errorf("cannot write to the island at %s: %w", w.root, err)
	}
	now = now.Truncate(time.Second)
	for _, file := range files {
		name := file.Name()
		if strings.HasPrefix(name, ".flowvet-") && strings.HasSuffix(name, ".tmp") {
			_ = w.tree.Remove(filepath.Join(dir, name)) // no reader sees it, so it may as well stay
		} else if at, err := time.Parse(grading.StampLayout, stampOf(name)); err == nil && !at.Before(now) {
			now = at.Add(time.Second)
		}
	}
	if now.UTC().Year() > 9999 {
		return now, fmt.Errorf("%s has a file with the latest possible timestamp, so no newer file can be added; correct its name", filepath.Join(w.root, dir))
	}
	return now, nil
}

func stampOf(file string) string {
	if name, ok := catalog.ParseSnapshotName(file); ok {
		return name.Stamp
	}
	name, _ := catalog.ParseEntryName(file)
	return name.Stamp
}

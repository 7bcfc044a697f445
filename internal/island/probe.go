package island

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// probeFile is named so that no reader sees it, and the next writer clears it if this one is killed.
const probeFile = ".flowvet-probe.tmp"

// Probe makes sure that a file can be added to each folder at or below dir, which is relative to the island
// and need not exist. It tries, since modes do not tell of a read-only mount, nor bind root.
func (w *Writer) Probe(dir string) error {
	storing := []string{gradingsDir, Pretests.folder, Verdicts.folder}
	err := fs.WalkDir(w.tree.FS(), filepath.ToSlash(dir), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() || slices.Contains(storing, entry.Name()):
			return w.touch(path.Join(name, probeFile))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot write to the island at %s: %w", w.root, err)
	}
	return nil
}

func (w *Writer) touch(name string) error {
	file, err := w.tree.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o666)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path.Dir(name), failed.Err)
	} else if err != nil {
		return err
	}
	return errors.Join(file.Close(), w.tree.Remove(name))
}

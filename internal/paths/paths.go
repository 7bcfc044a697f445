// Package paths holds what several packages ask of a path or of an error about one.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Within reports whether path is dir or lies below it, by their names alone.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Split is filepath.Dir and filepath.Base for a path that is clean already, and much quicker.
func Split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	if name == "" || len(dir) <= len(filepath.VolumeName(dir))+1 {
		return filepath.Dir(path), filepath.Base(path)
	}
	return dir[:len(dir)-1], name
}

// Cause drops the operation and the absolute path from a file error, which keeps them out of
// findings and stored files.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Real resolves the links in an absolute path, as far as it exists.
func Real(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil {
		return actual
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Real(dir), filepath.Base(path))
	}
	return path
}

// RealCache is [Real] for many paths in few folders. It is safe for concurrent use, and takes the
// folders as unchanging.
type RealCache struct{ dirs sync.Map }

// Dir resolves a folder.
func (c *RealCache) Dir(dir string) string {
	if actual, ok := c.dirs.Load(dir); ok {
		return actual.(string)
	}
	actual := c.File(dir)
	c.dirs.Store(dir, actual)
	return actual
}

// Folders resolves the folders of a path, and leaves its last name as it is.
func (c *RealCache) Folders(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(c.Dir(dir), filepath.Base(path))
}

// File resolves a whole path.
func (c *RealCache) File(path string) string {
	path = c.Folders(path)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return Real(path)
	}
	return path
}

// IsDir reports whether a path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

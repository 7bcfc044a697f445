// Package paths holds what several packages ask of a path or of an error about one.
package paths

import (
	"errors"
	"io/fs"
	"path/filepath"
)

// Within reports whether path is dir or lies below it, by their names alone.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Cause drops the operation and the absolute path from a file error, which keeps them out of
// findings and stored files.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Package atomicfile writes files so that a reader, or a crash, sees all of a write or none of it.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Replace writes a file, new or not. An existing one keeps its mode and owner. A link is refused, as
// writing would either go through it or destroy it.
func Replace(path string, data []byte) error {
	existing, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case existing.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symbolic link, which flowvet does not write through", path)
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	}
	return publish(path, data, func(staged string) error {
		if existing != nil {
			keepOwner(staged, existing) // first, as it may clear the set-id bits
			if err := os.Chmod(staged, existing.Mode()); err != nil {
				return err
			}
		}
		return rename(staged, path)
	})
}

// Create writes a new file. If path exists, the error is fs.ErrExist and nothing changes.
func Create(path string, data []byte) error {
	return publish(path, data, func(staged string) error {
		err := os.Link(staged, path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Some file systems have no hard links. There, exclusion rests on the caller's lock.
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return rename(staged, path)
	})
}

// rename waits for a reader that keeps the target from being replaced, as one does on Windows.
func rename(staged, path string) error {
	return retry(func() error { return os.Rename(staged, path) }, isBusy, time.Sleep)
}

// retry repeats an attempt that fails for a passing reason, for about two seconds.
func retry(attempt func() error, isPassing func(error) bool, sleep func(time.Duration)) error {
	err := attempt()
	for wait := time.Millisecond; err != nil && isPassing(err) && wait < 2*time.Second; wait *= 2 {
		sleep(wait)
		err = attempt()
	}
	return err
}

// publish writes a file through a staged one, and starts again if another process has taken that for a leftover.
func publish(path string, data []byte, move func(staged string) error) error {
	const attempts = 10
	RemoveLeftovers(filepath.Dir(path))
	var err error
	for range attempts {
		if err = stageAndMove(filepath.Dir(path), data, move); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the staged name
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// stageAndMove stages data in dir, under a name that no reader takes for content.
func stageAndMove(dir string, data []byte, move func(staged string) error) error {
	staged := filepath.Join(dir, newStagedName())
	f, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(staged) //nolint:errcheck // already gone after a rename
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return move(staged)
}

package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/source"
)

// DirEntry is a name in a folder.
type DirEntry struct {
	Name  string
	IsDir bool
}

// listing is a folder's entries, sorted by name. Links are apart: each user decides which to follow.
type listing struct {
	entries []DirEntry
	links   []string
	err     error
	hasGit  bool
}

// Read returns a file's text. It refuses what is not a regular file, or is past the size limit.
func (r *Resolver) Read(path string) (string, error) {
	r.note(path)
	if text, ok := r.overlaid(path); ok {
		return text, nil
	}
	if text, ok := r.heldText(path); ok {
		return text, nil
	}
	dir, name := paths.Split(path) // if the path is not clean, the system is asked
	if l, ok := r.listed(dir); ok && r.shared.visible == nil && !l.has(name) {
		return "", &fs.PathError{Op: "open", Path: path, Err: syscall.ENOENT}
	}
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // nothing was written
	info, err := f.Stat()
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")}
	case info.Size() > source.MaxFileSize:
		return "", &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is larger than the limit of %d MiB", source.MaxFileSize>>20)}
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil // nothing else holds data
}

// List returns a folder's entries sorted by name, and none if it cannot be read. A link counts as
// what it points at, unless it leads out of its repository or root. Do not change the result.
func (r *Resolver) List(dir string) []DirEntry {
	l := r.listing(dir)
	if len(l.links) == 0 {
		return l.entries
	}
	type key string
	return Memo(r, key(dir), func(r *Resolver) []DirEntry {
		entries := slices.Clone(l.entries)
		for _, name := range l.links {
			if _, info := r.follow(filepath.Join(dir, name)); info != nil {
				entries = append(entries, DirEntry{name, info.IsDir()})
			}
		}
		slices.SortFunc(entries, byName)
		return entries
	})
}

// ListError says why [Resolver.List] could not read a folder, and is nil if it could.
func (r *Resolver) ListError(dir string) error { return r.listing(dir).err }

// IsFile reports whether a file exists under exactly this name, whatever the system does with case.
func (r *Resolver) IsFile(path string) bool {
	entry, ok := r.entry(path)
	return ok && !entry.IsDir
}

// IsDir is [Resolver.IsFile] for a folder.
func (r *Resolver) IsDir(path string) bool {
	entry, ok := r.entry(path)
	return ok && entry.IsDir
}

func (r *Resolver) entry(path string) (DirEntry, bool) {
	entries := r.List(filepath.Dir(path))
	if i, ok := slices.BinarySearchFunc(entries, DirEntry{Name: filepath.Base(path)}, byName); ok {
		return entries[i], true
	}
	return DirEntry{}, false
}

func byName(a, b DirEntry) int { return strings.Compare(a.Name, b.Name) }

func (l listing) has(name string) bool {
	_, found := slices.BinarySearchFunc(l.entries, DirEntry{Name: name}, byName)
	return found || slices.Contains(l.links, name)
}

type listingKey string

// listed returns a folder's listing if that has been read, which saves asking the system about
// each .git and config file that is not there.
func (r *Resolver) listed(dir string) (listing, bool) {
	if _, ok := r.shared.memos.Load(listingKey(dir)); !ok {
		return listing{}, false
	}
	l := (&Resolver{shared: r.shared}).listing(dir)
	return l, l.err == nil
}

func (r *Resolver) listing(dir string) listing {
	l := Memo(r, listingKey(dir), func(r *Resolver) listing {
		found, err := os.ReadDir(dir)
		l := listing{entries: make([]DirEntry, 0, len(found)), err: err}
		for _, entry := range found {
			l.hasGit = l.hasGit || entry.Name() == ".git"
			switch {
			case r.shared.visible != nil && !r.shared.visible(filepath.Join(dir, entry.Name())):
			case entry.Type()&fs.ModeSymlink != 0:
				l.links = append(l.links, entry.Name())
			default:
				l.entries = append(l.entries, DirEntry{entry.Name(), entry.IsDir()})
			}
		}
		onDisk := l
		for _, entry := range r.shared.overlayEntries[dir] {
			if !onDisk.has(entry.Name) {
				l.entries, l.err = append(l.entries, entry), nil
			}
		}
		if len(l.entries) > len(onDisk.entries) {
			slices.SortFunc(l.entries, byName)
		}
		return l
	})
	r.note(dir)
	return l
}

// IsRepository reports whether a folder is the top of a git work tree.
func (r *Resolver) IsRepository(dir string) bool {
	if l, ok := r.listed(dir); ok {
		return l.hasGit
	}
	return git.IsTop(dir)
}

// RepositoryRoot is the top of the git work tree at or above an absolute folder, or empty.
func RepositoryRoot(dir string) string { return git.Top(dir) }

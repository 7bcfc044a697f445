package inventory

import (
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/rules/catalog"
	"github.com/flowvet/flowvet/rules/source"
)

// IsRelative reports whether a path from a file is relative on every system.
func IsRelative(path string) bool {
	hasDrive := len(path) > 1 && path[1] == ':'
	return path != "" && path[0] != '/' && path[0] != '\\' && !hasDrive
}

// FileAt follows a relative path from a folder. Each name must exist in exactly that case, so the
// answer is the same on every system.
func FileAt(r *catalog.Resolver, dir, relative string) (path string, exists bool) {
	if !IsRelative(relative) || strings.Contains(relative, `\`) {
		return "", false
	}
	path = filepath.Join(dir, relative)
	var folders []string
	for folder := filepath.Dir(path); !paths.Within(folder, dir) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	// From the top down, so that no link out of the root is entered.
	for i := len(folders) - 1; i >= 0; i-- {
		if !r.IsDir(folders[i]) {
			return path, false
		}
	}
	return path, r.IsFile(path)
}

// Module parses a file that another names as a module, whatever its own place and text suggest.
// It keeps the result for the run, as such files are small and any number of entries may name one.
func Module(r *catalog.Resolver, path string) (catalog.Kind, *source.File) {
	type key string
	type module struct {
		kind catalog.Kind
		file *source.File
	}
	m := catalog.Memo(r, key(path), func(r *catalog.Resolver) module {
		place, file := r.Parse(path)
		if file.Exports == nil && !file.Broken() {
			file = source.Parse(source.Module, file.Text)
		}
		return module{place.Kind, file}
	})
	return m.kind, m.file
}

// Modules lists the paths of the .mjs files in a folder, without tests and those that start with "_" or ".".
func Modules(r *catalog.Resolver, dir string) []string {
	if !r.IsDir(dir) {
		return nil
	}
	var found []string
	for _, entry := range r.List(dir) {
		isModule := !entry.IsDir && strings.HasSuffix(entry.Name, ".mjs") && !strings.HasSuffix(entry.Name, ".test.mjs")
		if isModule && entry.Name[0] != '_' && entry.Name[0] != '.' {
			found = append(found, filepath.Join(dir, entry.Name))
		}
	}
	return found
}

// Stem is a module's file name without its extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), ".mjs") }

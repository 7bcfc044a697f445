package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/flowvet/flowvet/rules"
	"github.com/flowvet/flowvet/rules/catalog"
)

// Load reads the config at an absolute path.
func Load(r *catalog.Resolver, path string, known []*rules.Rule) (*Config, error) {
	text, err := r.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return Parse(path, text, known)
}

// Find returns the nearest config at or above an absolute folder, or the defaults. It does not
// look above the top of a repository.
func Find(r *catalog.Resolver, dir string, known []*rules.Rule) (*Config, error) {
	type key string
	type found struct {
		config *Config
		err    error
	}
	f := catalog.Memo(r, key(dir), func(r *catalog.Resolver) (f found) {
		f.config, f.err = Load(r, filepath.Join(dir, FileName), known)
		if !errors.Is(f.err, fs.ErrNotExist) && !errors.Is(f.err, syscall.ENOTDIR) && canEnter(dir, f.err) {
			return f
		}
		if r.IsRepository(dir) || dir == filepath.Dir(dir) {
			return found{config: &Config{}}
		}
		f.config, f.err = Find(r, filepath.Dir(dir), known)
		return f
	})
	return f.config, f.err
}

// canEnter tells a config that may not be read from a folder that may not, which the walk reports.
func canEnter(dir string, readError error) bool {
	if !errors.Is(readError, fs.ErrPermission) {
		return true
	}
	_, err := os.Lstat(filepath.Join(dir, FileName))
	return err == nil
}

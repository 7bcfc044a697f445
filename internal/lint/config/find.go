package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/flowvet/flowvet/internal/project"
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
// look above the top of a project.
func Find(r *catalog.Resolver, dir string, known []*rules.Rule) (*Config, error) {
	type key string
	type loaded struct {
		config *Config
		err    error
	}
	files := nearest(r, dir)
	if len(files) == 0 {
		return defaults, nil
	}
	l := catalog.Memo(r, key(files[0]), func(r *catalog.Resolver) (l loaded) {
		l.config, l.err = Load(r, files[0], known)
		if l.err == nil && len(files) > 1 {
			l.config.Shadows = files[1]
		}
		return l
	})
	return l.config, l.err
}

var defaults = &Config{}

// Nearest gives the path of the config that [Find] reads, or "".
func Nearest(r *catalog.Resolver, dir string) string {
	if files := nearest(r, dir); len(files) > 0 {
		return files[0]
	}
	return ""
}

// nearest lists the configs in the nearest folder that has any.
func nearest(r *catalog.Resolver, dir string) []string {
	type key string
	return catalog.Memo(r, key(dir), func(r *catalog.Resolver) (files []string) {
		for _, name := range FileNames {
			path := filepath.Join(dir, name)
			if _, err := r.Read(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && canEnter(path, err) {
				files = append(files, path)
			}
		}
		if len(files) > 0 || project.IsTop(r, dir) || dir == filepath.Dir(dir) {
			return files
		}
		return nearest(r, filepath.Dir(dir))
	})
}

// canEnter tells a config that may not be read from a folder that may not, which the walk reports.
func canEnter(path string, readError error) bool {
	if !errors.Is(readError, fs.ErrPermission) {
		return true
	}
	_, err := os.Lstat(path)
	return err == nil
}

package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flowvet/flowvet/cmd/internal/grade"
	"github.com/flowvet/flowvet/internal/atomicfile"
	"github.com/flowvet/flowvet/internal/paths"
)

// The names of the keys that an --emit was given are kept for its --consume, as a file that --keys could read.
// It lies in the user's cache and not in the exchange folder, since whoever answers may write there.

// readKeys reads the keys that the flags name. An --emit keeps their names, and a --consume adds those.
func (a *app) readKeys(g *gradeFlags, o grade.Options) (map[string]string, error) {
	path, problem := keyNamesPath(cmp.Or(g.emit, g.consume), o)
	_, notKept := os.Stat(path)
	if g.consume != "" && notKept == nil {
		g.runner.keyFiles = append(g.runner.keyFiles, path)
	}
	keys, err := g.runner.keys()
	switch {
	case err != nil || g.emit == "" || g.dryRun:
	case len(keys) > 0:
		if problem == nil {
			problem = writeKeyNames(path, keys)
		}
		if problem != nil {
			a.warn(fmt.Sprintf("--consume will need the keys' names again, as they cannot be kept: %v", problem))
		}
	case notKept == nil: // those of an earlier --emit
		err = os.Remove(path)
	}
	return keys, err
}

func writeKeyNames(path string, keys map[string]string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Replace(path, []byte(strings.Join(slices.Sorted(maps.Keys(keys)), "\n")+"\n"))
}

// keyNamesPath differs for each exchange folder, catalog and target, so a key goes only where it was meant to.
func keyNamesPath(exchange string, o grade.Options) (string, error) {
	cache, err := cacheDir("")
	if err != nil {
		return "", err
	}
	exchange, err = filepath.Abs(exchange)
	grading := fmt.Appendf(nil, "%q %q %q %q", exchange, paths.Real(cmp.Or(o.Workspace.Catalog, o.Workspace.Island)), o.ID, o.Targets)
	return filepath.Join(cache, "key-names-1", fmt.Sprintf("%x.txt", sha256.Sum256(grading))), err
}

// cacheDir is the named folder, or else flowvet's cache.
func cacheDir(named string) (string, error) {
	if dir := cmp.Or(named, os.Getenv(cacheVariable)); dir != "" {
		return dir, nil
	}
	caches, err := os.UserCacheDir()
	return filepath.Join(caches, "flowvet"), err
}

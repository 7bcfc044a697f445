package lint

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/flowvet/flowvet/internal/git"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/project"
	"github.com/flowvet/flowvet/rules/catalog"
)

// trackedFiles accepts what git tracks in the repositories that hold the paths, and its folders.
func trackedFiles(r *catalog.Resolver, named []string) (func(path string) bool, error) {
	tracked, listed := map[string]bool{}, map[string]bool{}
	add := func(path string) {
		for ; !tracked[path]; path = filepath.Dir(path) {
			tracked[path] = true
		}
	}
	for _, path := range named {
		top := project.Of(r, path)
		if top == "" {
			return nil, fmt.Errorf("--tracked needs a git repository, and %s is in none", path)
		}
		if listed[top] {
			continue
		}
		listed[top] = true
		// A repository's own config could name a monitor command for git to run.
		cmd := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--recurse-submodules")
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stderr = top, &stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("--tracked: git ls-files failed: %w: %s", err, strings.TrimSpace(stderr.String()))
		}
		add(top)
		for name := range strings.SplitSeq(string(out), "\x00") {
			add(filepath.Join(top, name))
		}
	}
	for _, clone := range nestedClones(r, tracked) {
		for _, name := range git.Tracked(r.Read, clone) {
			add(filepath.Join(clone, name))
		}
	}
	// Behind a link to a folder, git knows a file by its target's name.
	var actual paths.RealCache
	return func(path string) bool { return tracked[path] || tracked[actual.Folders(path)] }, nil
}

// nestedClones finds the namespaces and selections of tracked roots that have a repository of their own.
func nestedClones(r *catalog.Resolver, tracked map[string]bool) (clones []string) {
	sides := map[string]bool{}
	for path := range tracked {
		if name := filepath.Base(path); name == "providers" || name == "selections" {
			root := filepath.Dir(path)
			sides[filepath.Join(root, "providers")] = true
			sides[filepath.Join(root, "selections")] = true
		}
	}
	for side := range sides {
		dirs := []string{side}
		for _, entry := range r.List(side) {
			dirs = append(dirs, filepath.Join(side, entry.Name))
		}
		for _, dir := range dirs {
			if r.IsRepository(dir) && !project.IsTop(r, dir) {
				clones = append(clones, dir)
			}
		}
	}
	return clones
}

package lint

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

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
		git := exec.Command("git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--recurse-submodules")
		var stderr bytes.Buffer
		git.Dir, git.Stderr = top, &stderr
		out, err := git.Output()
		if err != nil {
			return nil, fmt.Errorf("--tracked: git ls-files failed: %w: %s", err, strings.TrimSpace(stderr.String()))
		}
		add(top)
		for name := range strings.SplitSeq(string(out), "\x00") {
			add(filepath.Join(top, name))
		}
	}
	// Behind a link to a folder, git knows a file by its target's name.
	var actual paths.RealCache
	return func(path string) bool { return tracked[path] || tracked[actual.Folders(path)] }, nil
}

package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// repository is what the settings and the index of one work tree say.
type repository struct {
	top          string
	excludeFiles []string // a later one wins
	foldCase     bool
	tracked      func() []string // sorted, from the top, with slashes
}

func openRepository(read Reader, top string) *repository {
	// In a linked worktree and in a submodule, .git is a file that names the real folder.
	own := filepath.Join(top, ".git")
	if info, err := os.Stat(own); err == nil && !info.IsDir() {
		text, _ := read(own) // if it cannot be read, nothing is found below it
		own = resolve(top, strings.TrimSpace(strings.TrimPrefix(text, "gitdir:")))
	}
	common := own // worktrees share the settings and info/exclude
	if text, err := read(filepath.Join(own, "commondir")); err == nil {
		common = resolve(own, strings.TrimSpace(text))
	}
	s := settings{}
	for _, path := range append(userConfigs(), filepath.Join(common, "config"), filepath.Join(own, "config.worktree")) {
		s.load(read, path, 0)
	}
	r := &repository{top: top, foldCase: s.isTrue("core.ignorecase")}
	userExcludes, isSet := s["core.excludesfile"]
	if !isSet {
		userExcludes = inConfigHome("ignore")
	}
	if userExcludes != "" {
		r.excludeFiles = []string{resolve(top, expandHome(userExcludes))}
	}
	r.excludeFiles = append(r.excludeFiles, filepath.Join(common, "info", "exclude"))
	r.tracked = sync.OnceValue(func() []string { return readIndex(own, s["extensions.objectformat"]) })
	return r
}

// Tracked lists the paths in a work tree's index, from its top. No variable of a hook redirects it.
func Tracked(read Reader, top string) []string { return openRepository(read, top).tracked() }

// tracks reports whether the index holds a path, or anything below it.
func (r *repository) tracks(path string) bool {
	name, tracked := filepath.ToSlash(strings.TrimPrefix(path[len(r.top):], separator)), r.tracked()
	if _, found := slices.BinarySearch(tracked, name); found {
		return true
	}
	i, _ := slices.BinarySearch(tracked, name+"/")
	return i < len(tracked) && strings.HasPrefix(tracked[i], name+"/")
}

// resolve reads a path as the system would from a folder, where ".." leaves a link's target.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if actual, err := filepath.EvalSymlinks(dir); err == nil {
		dir = actual
	}
	return filepath.Join(dir, path)
}

// userConfigs lists the config files that apply to every repository. A later one wins.
func userConfigs() (paths []string) {
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		paths = append(paths, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		return append(paths, global)
	}
	return append(paths, inConfigHome("config"), expandHome("~/.gitconfig"))
}

func inConfigHome(name string) string {
	return expandHome(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config") + "/git/" + name)
}

// expandHome gives "" for a path from ~ where there is no home folder.
func expandHome(path string) string {
	below, ok := strings.CutPrefix(path, "~/")
	if !ok {
		return path
	}
	home, _ := os.UserHomeDir()
	if home = cmp.Or(os.Getenv("HOME"), home); home == "" {
		return ""
	}
	return filepath.Join(home, below)
}

package catalog

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// needGit skips without git, and keeps the user's own settings from it. It returns the new home folder.
func needGit(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("this needs git, and file names that Windows does not allow")
	}
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"} {
		t.Setenv(name, "")
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

func runGit(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && (args[0] != "check-ignore" || exit.ExitCode() != 1) {
		t.Fatalf("git %q: %v\n%s", args, err, exit.Stderr)
	}
	return string(out)
}

var (
	ignoreFolders = []string{"", "a", "b", "Ab", "a/a", "a/b", "a/b/c d", "b/a", "b/[x]", "b/é"}
	ignoreNames   = []string{"a.mjs", "B.mjs", "ab.mjs", "{a}.mjs", "#1.mjs", "!x.mjs", "é.mjs", "a .mjs", "*.mjs", "-.mjs"}
	ignoreParts   = []string{
		"a", "b", "ab", "c d", `c\ d`, "*", "*", "**", "**", "***", "?", "??", "a*", "*b", "*.mjs", "a.mjs", "b.mjs", "?.mjs", "??.mjs", "*a*s", "{a}.mjs", "{a,b}",
		`\#1.mjs`, "#1.mjs", `\!x.mjs`, "é", `\*.mjs`, "[x]", `\[x]`, "[ab]", "[!a]*", "[^a-b].mjs", "[]-]*", "[a-]*", "[[:digit:]#]*", "[[:punct:]]*", "[[:nope:]]*", "[a", `a\`, "**.mjs", "",
	}
)

func randomIgnoreFile(random *rand.Rand) string {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	text := pick("", "", "", "", "\ufeff", "/*\n!/a/\n", "*\n!*/\n", "# comment\n\n")
	for range random.IntN(4) {
		line := pick("", "", "!") + pick("", "", "/") + pick(ignoreParts...)
		for random.IntN(3) == 0 {
			line += "/" + pick(ignoreParts...)
		}
		text += line + pick("", "", "", "/") + pick("\n", "\n", "\n", "\r\n", "  \n", "\\ \n")
	}
	return text
}

func TestWalkIgnoresWhatGitDoes(t *testing.T) {
	home := needGit(t)
	start := func(t *testing.T, options ...string) string {
		dir := t.TempDir()
		runGit(t, dir, "", append([]string{"init", "-q"}, options...)...)
		runGit(t, dir, "", "commit", "-q", "--allow-empty", "-m", "start")
		return dir
	}
	configured := func(key, value string) func(*testing.T) (string, string) {
		return func(t *testing.T) (string, string) {
			dir := start(t)
			runGit(t, dir, "", "config", key, value)
			return dir, dir
		}
	}
	// Each layout gives the folder to walk, and the work tree in it that is compared.
	layouts := map[string]func(t *testing.T) (top, workTree string){
		"plain":        configured("core.bare", "false"),
		"ignoreCase":   configured("core.ignoreCase", "true"),
		"excludesFile": configured("core.excludesFile", "~/my ignores"),
		"index 4":      configured("index.version", "4"),
		"split index":  configured("core.splitIndex", "true"),
		"sha256": func(t *testing.T) (string, string) {
			dir := start(t, "--object-format=sha256")
			return dir, dir
		},
		"worktree": func(t *testing.T) (string, string) {
			dir := filepath.Join(t.TempDir(), "other")
			runGit(t, start(t), "", "worktree", "add", "-q", dir)
			return dir, dir
		},
		"submodule": func(t *testing.T) (string, string) {
			dir := testenv.Write(t, start(t), map[string]string{".gitignore": "*.mjs\n"})
			runGit(t, dir, "", "submodule", "add", "-q", start(t), "sub")
			return dir, filepath.Join(dir, "sub")
		},
	}
	for seed, name := range slices.Sorted(maps.Keys(layouts)) {
		t.Run(name, func(t *testing.T) {
			top, workTree := layouts[name](t)
			compareWithGit(t, rand.New(rand.NewPCG(15, uint64(seed))), home, top, workTree)
		})
	}
}

func compareWithGit(t *testing.T, random *rand.Rand, home, top, workTree string) {
	files := map[string]string{}
	for _, folder := range ignoreFolders {
		for _, name := range ignoreNames {
			files[filepath.Join(folder, name)] = ""
		}
	}
	testenv.Write(t, workTree, files)
	names := slices.Sorted(maps.Keys(files))
	gitPath := func(name string) string {
		return strings.TrimSpace(runGit(t, workTree, "", "rev-parse", "--path-format=absolute", "--git-path", name))
	}
	if err := os.Remove(gitPath("index")); err != nil && !os.IsNotExist(err) { // so that the next has the configured format
		t.Fatal(err)
	}
	runGit(t, workTree, "", "add", "a/b/c d/a.mjs", "a/b/c d/ab.mjs", "b/B.mjs")
	runGit(t, workTree, "", "add", "--intent-to-add", "Ab/a.mjs")
	sources := []string{gitPath("info/exclude"), filepath.Join(home, "my ignores"), filepath.Join(home, ".config/git/ignore")}
	for _, folder := range []string{"", "a", "a/b", "b"} {
		sources = append(sources, filepath.Join(workTree, folder, ".gitignore"))
	}
	const rounds = 40
	ignoredInAll := 0
	for range rounds {
		var shown string
		for _, path := range sources {
			text := ""
			if random.IntN(2) == 0 {
				text = randomIgnoreFile(random)
			}
			testenv.Write(t, filepath.Dir(path), map[string]string{filepath.Base(path): text})
			shown += fmt.Sprintf("%s: %q\n", path, text)
		}
		ignored := strings.Split(runGit(t, workTree, strings.Join(names, "\x00"), "check-ignore", "-z", "--stdin"), "\x00")
		ignoredInAll += len(ignored) - 1
		found, err := NewResolver(nil).Walk([]string{top}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			isWalked := slices.ContainsFunc(found.Files, func(p Place) bool { return p.Path == filepath.Join(workTree, name) })
			// Git takes a name with a wildcard for a pattern when it looks for it among the tracked files.
			if isWalked == slices.Contains(ignored, name) && !strings.Contains(name, "*") {
				t.Fatalf("%q: walked and ignored by git are both %v, under\n%s", name, isWalked, shown)
			}
		}
	}
	if all := rounds * len(names); ignoredInAll < all/10 || ignoredInAll > all*9/10 {
		t.Errorf("git ignored %d of %d, so the patterns test little", ignoredInAll, all)
	}
}

func TestNamedFolderKeepsTheOtherPatterns(t *testing.T) {
	root := tree(t, ".gitignore=/*\n!/providers/\n!/data/\n/data/*\n!/data/README.md\n*.draft.mjs",
		"providers/x/a.mjs", "providers/x/b.draft.mjs", "providers/y/.gitignore=c.mjs", "providers/y/c.mjs",
		"scratch/d.mjs", "scratch/e.draft.mjs", "data/README.md", "data/z/f.mjs", "data/z/g.draft.mjs", "own/.gitignore=*", "own/z/h.mjs")
	for path, want := range map[string]string{".": "a.mjs", "providers": "a.mjs", "scratch": "d.mjs", "data": "f.mjs", "own": "h.mjs"} {
		if got := walked(t, root, path); got != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
}

package diff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/checks"
	"github.com/flowvet/flowvet/cmd/internal/diff"
	"github.com/flowvet/flowvet/internal/lint"
	"github.com/flowvet/flowvet/internal/paths"
	"github.com/flowvet/flowvet/internal/test/testenv"
)

// TestMain keeps the user's git settings, and a hook's repository, out of the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

type files = map[string]string

type repository struct {
	testing.TB
	dir string
}

// committed makes a repository with one commit.
func committed(tb testing.TB, all files) repository {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		tb.Skip("git is not installed")
	}
	r := repository{tb, paths.Real(tb.TempDir())}
	r.git("init", "-q", "--template=", "-b", "main")
	r.commit(all)
	return r
}

func (r repository) git(args ...string) string {
	r.Helper()
	cmd := exec.Command("git", slices.Concat([]string{"-c", "user.name=flowvet", "-c", "user.email=flowvet@example.com", "-c", "maintenance.auto=false"}, args)...)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("git %q: %v: %s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repository) commit(all files) {
	r.write(all)
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", "A step")
}

// write deletes each file whose text is empty.
func (r repository) write(all files) {
	r.Helper()
	for name, text := range all {
		if text != "" {
			testenv.Write(r, r.dir, files{name: text})
		} else if err := os.Remove(filepath.Join(r.dir, name)); err != nil {
			r.Fatal(err)
		}
	}
}

func (r repository) try(ref string, named ...string) (*diff.Result, error) {
	o := lint.Options{Checks: checks.All()}
	if named == nil {
		named = []string{"."}
	}
	for _, name := range named {
		o.Paths = append(o.Paths, filepath.Join(r.dir, name))
	}
	return diff.Run(o, ref)
}

func (r repository) diff(named ...string) *diff.Result {
	r.Helper()
	result, err := r.try("HEAD", named...)
	if err != nil {
		r.Fatal(err)
	}
	if len(result.Errors) > 0 {
		r.Fatal(result.Errors)
	}
	return result
}

// expect takes each finding's code, then a space and a part of its message, if that matters.
func expect(tb testing.TB, result *diff.Result, want ...string) {
	tb.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s %s:%d %s", f.Rule.Code, filepath.Base(f.Path), f.Start.Line, f.Message))
	}
	left := slices.Clone(got)
	for _, wanted := range want {
		code, part, _ := strings.Cut(wanted, " ")
		at := slices.IndexFunc(left, func(line string) bool { return strings.HasPrefix(line, code) && strings.Contains(line, part) })
		if at < 0 {
			tb.Fatalf("no %q among:\n%s", wanted, strings.Join(got, "\n"))
		}
		left = slices.Delete(left, at, at+1)
	}
	if len(left) > 0 {
		tb.Fatalf("surplus findings:\n%s", strings.Join(left, "\n"))
	}
}

// edit takes pairs of an old and a new text.
func edit(tb testing.TB, text string, pairs ...string) string {
	tb.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			tb.Fatalf("the text has no %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

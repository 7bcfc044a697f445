package clients

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// shell runs programs in one folder, with additions to the environment.
type shell struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

func (s shell) try(program string, args ...string) (output string, code int) {
	s.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(s.stdin)
	cmd.Env = append(cmd.Environ(), s.env...)
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return string(out), exit.ExitCode()
	} else if err != nil {
		s.t.Fatalf("%s: %v", program, err)
	}
	return string(out), 0
}

// expect requires an exit code, and that the output holds each of some texts.
func (s shell) expect(code int, holds []string, program string, args ...string) string {
	s.t.Helper()
	output, got := s.try(program, args...)
	if got != code {
		s.t.Fatalf("%s %q: exit code %d, want %d\n%s", program, args, got, code, output)
	}
	for _, want := range holds {
		if !strings.Contains(output, want) {
			s.t.Fatalf("%s %q: no %q in\n%s", program, args, want, output)
		}
	}
	return output
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	return s.expect(0, nil, program, args...)
}

func (s shell) write(files map[string]string) { testenv.Write(s.t, s.dir, files) }

func (s shell) copyIn(fromRepo, to string) {
	s.t.Helper()
	if err := os.CopyFS(filepath.Join(s.dir, to), os.DirFS(testenv.Repo(s.t, fromRepo))); err != nil {
		s.t.Fatal(err)
	}
}

func (s shell) replace(file, old, text string) {
	s.t.Helper()
	before := testenv.Read(s.t, filepath.Join(s.dir, file))
	if !strings.Contains(before, old) {
		s.t.Fatalf("%s has no %q", file, old)
	}
	s.write(map[string]string{file: strings.Replace(before, old, text, 1)})
}

func newShell(t *testing.T) shell { return shell{t: t, dir: t.TempDir()} }

// build compiles one of this repository's commands.
func build(t *testing.T, command string) string {
	t.Helper()
	dir := t.TempDir()
	shell{t: t, dir: testenv.Repo(t, ".")}.run("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "./cmd/"+command)
	path, err := exec.LookPath(filepath.Join(dir, command))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// codeBlock returns the first fenced block of a page that holds a text.
func codeBlock(t *testing.T, page, holding string) string {
	t.Helper()
	for i, part := range strings.Split(testenv.Read(t, testenv.Repo(t, page)), "```") {
		if _, block, _ := strings.Cut(part, "\n"); i%2 == 1 && strings.Contains(block, holding) {
			return block
		}
	}
	t.Fatalf("%s has no block with %q", page, holding)
	return ""
}

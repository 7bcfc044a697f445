//go:build unix

package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

// unprivileged returns a way to run the command that file modes apply to.
func unprivileged(t *testing.T, e exampleCopy) func(args ...string) (int, string) {
	top := filepath.Dir(e.dir)
	program := filepath.Join(top, "flowvet")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// Modes do not bind root, so the command runs as nobody then, from a place that it can reach.
	if err := os.WriteFile(program, []byte(testenv.Read(t, self)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(filepath.Dir(top), 0o755); err != nil {
		t.Fatal(err)
	}
	return func(args ...string) (int, string) {
		cmd := e.command(args...)
		if cmd.Path = program; os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState == nil {
			t.Skipf("cannot run a command without root's rights: %v", err)
		}
		return cmd.ProcessState.ExitCode(), string(out)
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	e := copyExample(t)
	run := unprivileged(t, e)
	member := filepath.Join(e.dir, "../grading-data/providers/navwarn/notices")
	testenv.Write(t, member, map[string]string{"tools/listNotices/_gradings/.keep": ""})
	for path, command := range map[string]struct {
		args []string
		code int
		want string
	}{
		filepath.Join(e.dir, "providers/navwarn/notices.mjs"): {[]string{"check"}, exitFindings, "SRC004 the file cannot be read: permission denied"},
		filepath.Join(e.dir, "providers/navwarn"):             {[]string{"check"}, exitUsage, "providers/navwarn: permission denied"},
		filepath.Join(member, "tools"):                        {[]string{"status"}, exitOK, "7 of 8 members stable"},
		filepath.Join(member, "tools/listNotices"):            {[]string{"status"}, exitOK, "7 of 8 members stable"},
		filepath.Join(member, "tools/listNotices/_gradings"):  {[]string{"status"}, exitOK, "7 of 8 members stable"},
	} {
		denied := os.Chmod(path, 0)
		code, out := run(command.args...)
		if err := errors.Join(denied, os.Chmod(path, 0o755)); err != nil || code != command.code || !strings.Contains(out, command.want) {
			t.Errorf("%s: %v, exit code %d: %s", path, err, code, out)
		}
	}
}

func TestANamedPipeIsRefusedWithoutWaiting(t *testing.T) {
	e := copyExample(t)
	if err := syscall.Mkfifo(filepath.Join(e.dir, "providers/navwarn/pipe.mjs"), 0o644); err != nil {
		t.Skip(err)
	}
	if out, _ := e.command("check").CombinedOutput(); !strings.Contains(string(out), "SRC004 the file cannot be read: it is not a regular file") {
		t.Errorf("got %s", out)
	}
}

func TestAReadOnlyIsland(t *testing.T) {
	e := copyExample(t)
	top := filepath.Dir(e.dir)
	run := unprivileged(t, e)
	setFolders := func(dir string, mode fs.FileMode) {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				err = os.Chmod(path, mode)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	root := filepath.Join(top, "grading-data")
	index := testenv.Read(t, filepath.Join(root, "selections/coast/index.json"))
	e.editAll(0)
	t.Cleanup(func() { setFolders(root, 0o755) })
	// First without the lock's file, and then with it, when only the write itself can fail.
	for range 2 {
		setFolders(root, 0o555)
		for _, args := range writingCommands[:2] {
			if code, out := run(args...); code != exitUsage || !strings.Contains(out, "permission denied") || !strings.Contains(out, "grading-data") {
				t.Errorf("%s: exit code %d: %s", args[0], code, out)
			}
		}
		setFolders(root, 0o755)
		testenv.Write(t, root, map[string]string{".flowvet.lock": ""})
	}
	setFolders(root, 0o555)
	if code, out := run("status"); code != exitOK || testenv.Read(t, filepath.Join(root, "selections/coast/index.json")) != index {
		t.Errorf("status: exit code %d: %s", code, out)
	}
}

func TestGradeSpendsNothingOnAReadOnlyIsland(t *testing.T) {
	e := copyExample(t)
	top := filepath.Dir(e.dir)
	run := unprivileged(t, e)
	e.run("grade", "providers/buoynet", "--force", "--runner", "runner", "--evaluator", "evaluator")
	err := filepath.WalkDir(filepath.Join(top, "grading-data"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		t.Cleanup(func() { _ = os.Chmod(path, 0o755) })
		return os.Chmod(path, 0o555)
	})
	if err != nil {
		t.Fatal(err)
	}
	// Either program would fail the run with exit code 3.
	code, out := run("grade", "providers/buoynet", "--force", "--runner", "false", "--evaluator", "false")
	if code != exitUsage || !strings.Contains(out, "cannot write to the island") || !strings.Contains(out, "permission denied") {
		t.Errorf("exit code %d: %s", code, out)
	}
}

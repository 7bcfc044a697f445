//go:build unix

package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/flowvet/flowvet/internal/testenv"
)

func TestAReadOnlyIsland(t *testing.T) {
	e := copyExample(t)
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
	run := func(args ...string) (int, string) {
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
	root := filepath.Join(top, "grading-data")
	index := testenv.Read(t, filepath.Join(root, "selections/coast/index.json"))
	e.editAll(0)
	setFolders(filepath.Dir(top), 0o755)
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

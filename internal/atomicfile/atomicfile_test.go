package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/flowvet/flowvet/internal/test/testenv"
)

func TestCreateThenReplace(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := errors.Join(Create(path, []byte("one")), os.Chmod(path, 0o750)); err != nil {
		t.Fatal(err)
	}
	if err := Create(path, []byte("two")); !errors.Is(err, fs.ErrExist) || testenv.Read(t, path) != "one" {
		t.Errorf("a second Create: %v", err)
	}
	before, _ := os.Stat(path)
	if err := Replace(path, []byte("three")); err != nil || testenv.Read(t, path) != "three" {
		t.Errorf("Replace: %v", err)
	}
	if after, _ := os.Stat(path); after.Mode() != before.Mode() {
		t.Errorf("the mode went from %v to %v", before.Mode(), after.Mode())
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
	if os.Symlink(path, path+".link") == nil && (Replace(path+".link", nil) == nil || testenv.Read(t, path) != "three") {
		t.Error("Replace accepts a link")
	}
}

func TestRetry(t *testing.T) {
	busy := errors.New("busy")
	for _, c := range []struct {
		failures     int
		cause, want  error
		wantAttempts int
	}{{3, busy, nil, 4}, {100, busy, busy, 12}, {3, fs.ErrNotExist, fs.ErrNotExist, 1}} {
		attempts := 0
		err := retry(func() error {
			attempts++
			if attempts > c.failures {
				return nil
			}
			return c.cause
		}, func(err error) bool { return errors.Is(err, busy) }, func(time.Duration) {})
		if !errors.Is(err, c.want) || attempts != c.wantAttempts {
			t.Errorf("%d times %v: got %v after %d attempts", c.failures, c.cause, err, attempts)
		}
	}
}

func TestWriteRemovesLeftovers(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.WriteFile(filepath.Join(dir, newStagedName()), nil, 0o666), Replace(filepath.Join(dir, "a"), nil)); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestWriteSurvivesAnotherProcessCleaningUp(t *testing.T) {
	path, removed := filepath.Join(t.TempDir(), "a"), false
	err := publish(path, []byte("one"), func(staged string) error {
		if !removed {
			removed = os.Remove(staged) == nil
		}
		return rename(staged, path)
	})
	if err != nil || !removed || testenv.Read(t, path) != "one" {
		t.Errorf("removed: %v, error: %v", removed, err)
	}
}

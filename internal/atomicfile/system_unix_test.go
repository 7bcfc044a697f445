//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceKeepsTheOwner(t *testing.T) {
	const user, group = 1234, 5678
	path := filepath.Join(t.TempDir(), "a")
	if err := Create(path, nil); err != nil {
		t.Fatal(err)
	}
	if os.Chown(path, user, group) != nil {
		t.Skip("only root can give a file away")
	}
	if err := Replace(path, []byte("new")); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil || stat.Uid != user || stat.Gid != group {
		t.Errorf("the owner is now %d:%d (%v)", stat.Uid, stat.Gid, err)
	}
}

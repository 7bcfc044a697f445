//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a staged file the owner and group of the one that it replaces, as far as the user may.
func keepOwner(staged string, existing fs.FileInfo) {
	stat, ok := existing.Sys().(*syscall.Stat_t)
	if ok && os.Lchown(staged, int(stat.Uid), int(stat.Gid)) != nil {
		_ = os.Lchown(staged, -1, int(stat.Gid)) // only root may give a file away, but a member may keep its group
	}
}

func isBusy(error) bool { return false }

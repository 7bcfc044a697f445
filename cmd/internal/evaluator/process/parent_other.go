//go:build unix && !linux

package process

import "syscall"

// dieWithParent does nothing here: only Linux ties a child's life to its parent's.
func dieWithParent(*syscall.SysProcAttr) {}

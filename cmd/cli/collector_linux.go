package cli

import (
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages for the heap's next bytes, as faulting in small ones is a
// seventh of a check. The block is never touched; once it is collected, the heap grows into it.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // only advice
	runtime.GC()
}

package process

import "syscall"

// dieWithParent covers the one case that no signal handler can: flowvet itself being killed.
func dieWithParent(attr *syscall.SysProcAttr) {
	attr.Pdeathsig = syscall.SIGKILL
}

package shell

import (
	"os/exec"
	"syscall"
)

// Isolate gives cmd a process group of its own, which Ctrl-C does not reach.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

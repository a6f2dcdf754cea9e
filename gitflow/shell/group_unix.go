//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// Isolate gives cmd a process group of its own. A signal sent to our group
// does not reach it, and cancelling it kills its children too.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

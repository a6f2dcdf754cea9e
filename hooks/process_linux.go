package hooks

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// describeProcess returns a process's parent and arguments, or zero values.
func describeProcess(_ context.Context, pid int) (parent int, args []string) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	number, _, _ := strings.Cut(rest, "\n")
	parent, _ = strconv.Atoi(number)
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return parent, strings.Split(string(line), "\x00")
}

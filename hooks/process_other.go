//go:build !linux

package hooks

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/shell"
)

// describeProcess returns a process's parent and arguments, or zero values.
func describeProcess(ctx context.Context, pid int) (parent int, args []string) {
	var out strings.Builder
	code, err := shell.Command{Line: fmt.Sprintf("ps -ww -o ppid= -o args= -p %d", pid), Output: &out}.Run(ctx)
	fields := strings.Fields(out.String())
	if code != 0 || err != nil || len(fields) == 0 {
		return 0, nil
	}
	parent, _ = strconv.Atoi(fields[0])
	return parent, fields[1:]
}

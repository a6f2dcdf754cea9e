package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Blamed is a run of lines and the commit that last changed them, "" for one not yet made.
type Blamed struct {
	Commit      string
	First, Last int
}

// Blame attributes a file of the working tree, in no particular order: its
// lines from first to last, or all of them when first is 0.
func (r *Repo) Blame(ctx context.Context, path string, first, last int) ([]Blamed, error) {
	// Indenting or moving a line is not the reason why it is there.
	args := []string{"blame", "--incremental", "--no-textconv", "-w", "-M"}
	if first > 0 {
		args = append(args, fmt.Sprintf("-L%d,%d", first, last))
	}
	blame := r.Command(append(args, "--", path)...)
	lines, err := blame.With(r.noIndex()).Records(ctx, "\n")
	if err != nil { // only the index knows a file that HEAD lacks
		lines, err = blame.Records(ctx, "\n")
	}
	var runs []Blamed
	for _, line := range lines {
		if fields := strings.Fields(line); len(fields) == 4 && IsID(fields[0]) {
			start, _ := strconv.Atoi(fields[2])
			count, _ := strconv.Atoi(fields[3])
			runs = append(runs, Blamed{NonZero(fields[0]), start, start + count - 1})
		}
	}
	return runs, err
}

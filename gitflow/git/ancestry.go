package git

import (
	"context"
	"strconv"
)

// Count returns how many commits of tip's history are in none of the others'.
// Others that this clone lacks are passed over.
func (r *Repo) Count(ctx context.Context, tip string, others ...string) (int, error) {
	count, err := r.Command("rev-list", "--count", "--missing=allow-any", "--ignore-missing", "--stdin").
		Feed(append(Not(others...), tip), "\n").Output(ctx)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

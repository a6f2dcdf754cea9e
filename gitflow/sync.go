package gitflow

import "context"

// Sync exchanges tickets with their remote, if they have one, pairs the commits
// that have arrived meanwhile, and archives what is closed and has landed.
func (f *Flow) Sync(ctx context.Context) (RemoteState, error) {
	remote, err := f.Store.Remote(ctx)
	if err == nil && remote.Name != "" {
		err = f.Store.Fetch(ctx)
	}
	if err != nil {
		return remote, err
	}
	if err := f.Pair(ctx, nil); err != nil {
		f.Warn("new commits are not paired with their tickets yet: " + err.Error())
	} else if err := f.archiveLanded(ctx); err != nil {
		f.Warn("tickets that have landed are not archived yet: " + err.Error())
	}
	if remote.Name != "" {
		if err := f.Store.Push(ctx); err != nil {
			return remote, err
		}
	}
	return f.Store.Remote(ctx)
}

package notes

import (
	"context"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/git"
)

// draft is a line of commits that no ref points to yet.
type draft struct {
	store     *Store
	pack      *git.Pack
	tip, tree string
}

// commit adds a commit in which the given notes have the given content.
func (d *draft) commit(message string, notes map[string][]byte, otherParents ...string) (err error) {
	if len(notes) == 0 && len(otherParents) == 0 {
		return nil
	}
	blobs := make(map[string]string, len(notes))
	for key, note := range notes {
		blobs[key] = d.pack.AddBlob(note)
	}
	if len(blobs) > 0 {
		if d.tree, err = d.store.trees.put(d.pack, d.tree, blobs); err != nil {
			return err
		}
	}
	d.tip = d.pack.AddCommit(d.tree, distinct(append([]string{d.tip}, otherParents...)), d.store.repo.Config.Author(), message)
	return nil
}

// merge starts a draft that has every line of every tip. Ancestry only picks
// the parents: a descendant may well have lost notes, to `git notes prune` say.
func (s *Store) merge(ctx context.Context) (*draft, error) {
	now := s.state.Tips
	roots, err := s.trees.rootsOf(now[:]...)
	if err != nil {
		return nil, err
	}
	heads, base := distinct(now[:]), local
	if len(heads) > 1 && !s.state.Merged {
		if heads, err = s.repo.Command(append([]string{"merge-base", "--independent"}, heads...)...).Records(ctx, "\n"); err != nil {
			return nil, err
		}
	}
	if !s.state.Merged {
		base = max(slices.IndexFunc(now[:], func(tip string) bool { return slices.Contains(heads, tip) }), local)
	}
	d := &draft{store: s, pack: s.repo.NewPack(), tip: now[base], tree: roots[base]}
	if s.state.Merged {
		return d, nil
	}

	found, err := s.trees.compare(roots, func(_ string, trees []string) bool {
		return !slices.ContainsFunc(trees, func(tree string) bool { return tree != "" && tree != trees[base] })
	})
	if err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(v versions) bool { return len(v.blobs[base]) == 1 && len(distinct(slices.Concat(v.blobs...))) == 1 })
	lacking := map[string][]byte{}
	err = s.eachNote("Merging tickets", found, func(v versions, note []byte) error {
		if !slices.Equal(v.blobs[base], []string{s.repo.BlobID(note)}) {
			lacking[v.key] = note
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return d, d.commit("Merge tickets", lacking, slices.DeleteFunc(heads, func(head string) bool { return head == d.tip })...)
}

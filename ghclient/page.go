package ghclient

import (
	"context"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

const pageInfo = `pageInfo { hasNextPage endCursor }`

// page is a part of a list. A node is nil where GitHub withheld it.
type page[T any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*T
}

func errBrokenOff() error {
	return fault.New(Unavailable, "GitHub's answer breaks off").Try("try again later")
}

// all follows a list to its end. With an error it returns what it has so far.
func (p *page[T]) all(next func(after string) (*page[T], error)) ([]T, error) {
	var items []T
	var err error
	for seen := map[string]bool{}; p != nil; p, err = next(p.PageInfo.EndCursor) {
		for _, node := range p.Nodes {
			if node != nil {
				items = append(items, *node)
			}
		}
		if err != nil || !p.PageInfo.HasNextPage {
			return items, err
		}
		if seen[p.PageInfo.EndCursor] {
			break
		}
		seen[p.PageInfo.EndCursor] = true
	}
	if err == nil {
		err = errBrokenOff()
	}
	return items, err
}

// list is all for a list of which nothing has arrived yet; the first cursor is nil.
func list[T any](fetch func(after any) (*page[T], error)) ([]T, error) {
	first, err := fetch(nil)
	if err != nil {
		return nil, err
	}
	return first.all(func(after string) (*page[T], error) { return fetch(after) })
}

// rest is all for a list that belongs to a node. The query takes $id and
// $after, and the node has no other field.
func rest[T any](ctx context.Context, c *Client, first *page[T], query, id string) ([]T, error) {
	return first.all(func(after string) (*page[T], error) {
		var answer struct{ Node map[string]*page[T] }
		err := c.ask(ctx, query, variables{"id": id, "after": after}, &answer)
		for _, list := range answer.Node {
			return list, err
		}
		return nil, err
	})
}

// actor is an account; a deleted one is null.
type actor struct{ Login string }

func (a *actor) name() string {
	if a == nil {
		return "ghost"
	}
	return a.Login
}

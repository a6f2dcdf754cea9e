package ghclient

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

const pullFields = `
fragment pull on PullRequest {
	id number title url state isDraft isCrossRepository
	baseRefName baseRefOid repository { nameWithOwner url }
	headRefName headRefOid headRepository { nameWithOwner url }
	mergeCommit { oid }
}`

type repositoryNode struct{ NameWithOwner, URL string }

type commitNode struct{ OID string }

type pullNode struct {
	ID, Title, URL, State      string
	Number                     int
	IsDraft, IsCrossRepository bool
	BaseRefName, BaseRefOid    string
	HeadRefName, HeadRefOid    string
	Repository, HeadRepository repositoryNode
	MergeCommit                commitNode
}

func (n pullNode) pull(p place) (digest.Pull, error) {
	// These go to git as revisions.
	if !git.IsID(n.HeadRefOid) || !git.IsID(n.BaseRefOid) || !git.IsID(cmp.Or(n.MergeCommit.OID, n.HeadRefOid)) {
		return digest.Pull{}, errBrokenOff()
	}
	end := func(r repositoryNode, branch, commit string) digest.End {
		return digest.End{Repository: r.NameWithOwner, Branch: branch, Commit: commit, Remote: p.remoteOf(r.NameWithOwner, r.URL)}
	}
	return digest.Pull{
		Number: n.Number, Title: n.Title, URL: n.URL, State: digest.PullState(strings.ToLower(n.State)),
		Draft: n.IsDraft, Fork: n.IsCrossRepository, MergeCommit: n.MergeCommit.OID,
		Base: end(n.Repository, n.BaseRefName, n.BaseRefOid), Head: end(n.HeadRepository, n.HeadRefName, n.HeadRefOid),
	}, nil
}

// Pulls implements gitflow.Forge.
func (c *Client) Pulls(ctx context.Context, from gitflow.Published, state digest.PullState) ([]digest.Pull, error) {
	link, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	if from.Number != 0 {
		pull, err := c.numbered(ctx, link, from.Number)
		if err != nil || pull.State != state {
			return nil, err
		}
		return []digest.Pull{pull}, nil
	}
	head, err := hosted(ctx, c.repo, cmp.Or(c.repo.Config.Get("remote."+from.Remote+".pushurl"), from.Remote))
	if err == nil && head.Host == "" {
		head, err = hosted(ctx, c.repo, from.Remote)
	}
	if err != nil {
		return nil, err
	}
	if head.Host != link.base.Host {
		head = link.base // a mirror's name means nothing here
	}
	var pulls []digest.Pull
	for _, branch := range from.Names {
		nodes, err := c.search(ctx, fullName(head), fullName(link.base), branch, state)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			pull, err := node.pull(link.place)
			if err != nil {
				return nil, err
			}
			// The remote may spell a former name of the repository.
			if slices.Contains(c.repo.Config.Remotes(), from.Remote) {
				pull.Head.Remote = from.Remote
			}
			pulls = append(pulls, pull)
		}
		if len(pulls) > 0 {
			break
		}
	}
	return pulls, nil
}

const pullQuery = `query Pull($owner: String!, $name: String!, $number: Int!) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...pull } }
}` + pullFields

func (c *Client) numbered(ctx context.Context, link *link, number int) (digest.Pull, error) {
	var answer struct {
		Repository struct{ PullRequest pullNode }
	}
	if err := c.ask(ctx, pullQuery, naming(fullName(link.base), variables{"number": number}), &answer); err != nil {
		return digest.Pull{}, err
	}
	return answer.Repository.PullRequest.pull(link.place)
}

const newestFirst = `orderBy: {field: CREATED_AT, direction: DESC}`

const searchQuery = `query Search($owner: String!, $name: String!, $branch: String!, $states: [PullRequestState!], $after: String) {
	repository(owner: $owner, name: $name) {
		nameWithOwner
		pullRequests(headRefName: $branch, states: $states, first: 100, after: $after, ` + newestFirst + `) { ` + pageInfo + ` nodes { ...pull } }
		parent {
			nameWithOwner
			pullRequests(headRefName: $branch, states: $states, first: 100, ` + newestFirst + `) { ` + pageInfo + ` nodes { ...pull } }
		}
	}
}` + pullFields

type searchNode struct {
	NameWithOwner string
	PullRequests  *page[pullNode]
	Parent        *searchNode
}

// search finds the pull requests from a branch of head. They may be in the
// repository that it was forked from, in head itself, or in base.
func (c *Client) search(ctx context.Context, head, base, branch string, state digest.PullState) ([]pullNode, error) {
	look := func(name string, after any) (searchNode, error) {
		var answer struct{ Repository searchNode }
		arguments := variables{"branch": branch, "states": []string{strings.ToUpper(string(state))}, "after": after}
		err := c.ask(ctx, searchQuery, naming(name, arguments), &answer)
		return answer.Repository, err
	}
	own, err := look(head, nil)
	if err != nil {
		return nil, err
	}
	targets := []searchNode{own}
	if own.Parent != nil {
		targets = []searchNode{*own.Parent, own}
	}
	isBase := func(r searchNode) bool { return strings.EqualFold(r.NameWithOwner, base) }
	if !strings.EqualFold(head, base) && !slices.ContainsFunc(targets, isBase) {
		other, err := look(base, nil)
		if err != nil {
			return nil, err
		}
		targets = append(targets, other)
	}

	var found []pullNode
	for _, target := range targets {
		nodes, err := target.PullRequests.all(func(after string) (*page[pullNode], error) {
			next, err := look(target.NameWithOwner, after)
			return next.PullRequests, err
		})
		if err != nil {
			return nil, err
		}
		// GitHub matches the branch's name in every fork.
		for _, node := range nodes {
			known := slices.ContainsFunc(found, func(n pullNode) bool { return n.URL == node.URL })
			if !known && strings.EqualFold(node.HeadRepository.NameWithOwner, own.NameWithOwner) {
				found = append(found, node)
			}
		}
	}
	return found, nil
}

const commitsQuery = `query Commits($owner: String!, $name: String!, $number: Int!, $after: String) {
	repository(owner: $owner, name: $name) { pullRequest(number: $number) {
		commits(first: 100, after: $after) { ` + pageInfo + ` nodes { commit { oid } } }
	} }
}`

// Commits implements gitflow.Forge.
func (c *Client) Commits(ctx context.Context, pull digest.Pull) ([]string, error) {
	type entry struct{ Commit commitNode }
	entries, err := list(func(after any) (*page[entry], error) {
		var answer struct {
			Repository struct {
				PullRequest struct{ Commits *page[entry] }
			}
		}
		err := c.ask(ctx, commitsQuery, naming(pull.Base.Repository, variables{"number": pull.Number, "after": after}), &answer)
		return answer.Repository.PullRequest.Commits, err
	})
	var hashes []string
	for _, entry := range entries {
		if git.IsID(entry.Commit.OID) {
			hashes = append(hashes, entry.Commit.OID)
		}
	}
	return hashes, err
}

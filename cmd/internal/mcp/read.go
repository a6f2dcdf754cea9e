package mcp

import (
	"cmp"
	"context"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// named is the argument of a command that acts on one ticket.
type named struct {
	ID string `json:"id"`
}

// whole is the answer of such a command.
func whole(t *ticket.Ticket, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return render.TicketOf(t), nil
}

func status(ctx context.Context, flow *gitflow.Flow, _ struct{}) (any, error) {
	status, err := flow.Status(ctx)
	return render.StatusOf(status), err
}

func show(ctx context.Context, flow *gitflow.Flow, in named) (any, error) {
	return whole(flow.Show(ctx, in.ID))
}

func history(ctx context.Context, flow *gitflow.Flow, in named) (any, error) {
	_, entries, err := flow.History(ctx, in.ID)
	return entries, err
}

type filter struct {
	Role   string `json:"role"`
	Parent string `json:"parent"`
	Limit  *int   `json:"limit"`
}

func (f filter) withLimit(byDefault int) gitflow.Filter {
	return gitflow.Filter{Role: f.Role, Parent: f.Parent, Limit: *cmp.Or(f.Limit, &byDefault)}
}

func next(ctx context.Context, flow *gitflow.Flow, in filter) (any, error) {
	q, err := flow.Query(ctx, in.withLimit(10))
	if err != nil {
		return nil, err
	}
	tickets, err := flow.Next(ctx, q)
	return render.ListOf(tickets), err
}

type listInput struct {
	filter
	All   bool          `json:"all"`
	Phase *ticket.Phase `json:"phase"`
}

func list(ctx context.Context, flow *gitflow.Flow, in listInput) (any, error) {
	filter := in.withLimit(0)
	filter.All, filter.Phase = in.All, in.Phase
	tickets, err := flow.List(ctx, filter)
	return render.ListOf(tickets), err
}

type inboxInput struct {
	Role string `json:"role"`
}

func inbox(ctx context.Context, flow *gitflow.Flow, in inboxInput) (any, error) {
	waiting, err := flow.Inbox(ctx, in.Role)
	return render.InboxOf(waiting), err
}

type routeInput struct {
	Text string `json:"text"`
}

func route(ctx context.Context, flow *gitflow.Flow, in routeInput) (any, error) {
	return flow.Route(ctx, in.Text, nil)
}

type searchInput struct {
	Words string `json:"words"`
	Limit *int   `json:"limit"`
}

func search(ctx context.Context, flow *gitflow.Flow, in searchInput) (any, error) {
	found, err := flow.Search(ctx, in.Words, filter{Limit: in.Limit}.withLimit(gitflow.SearchLimit))
	if err != nil {
		return nil, err
	}
	if found.More {
		flow.Warn("more tickets match; add words, or raise the limit")
	}
	return render.FoundOf(found), nil
}

type whyInput struct {
	Path string `json:"path"`
}

func why(ctx context.Context, flow *gitflow.Flow, in whyInput) (any, error) {
	reasons, err := flow.Why(ctx, in.Path)
	return render.WhyOf(reasons), err
}

type digestInput struct {
	Pull  int    `json:"pr"`
	Range string `json:"range"`
	All   bool   `json:"all"`
}

func (s *Server) digest(ctx context.Context, flow *gitflow.Flow, in digestInput) (any, error) {
	return s.Digest(ctx, flow, gitflow.DigestRequest{Pull: in.Pull, Range: in.Range, All: in.All})
}

type guardInput struct {
	Paths []string `json:"paths"`
}

func (s *Server) guard(ctx context.Context, flow *gitflow.Flow, in guardInput) (any, error) {
	if len(in.Paths) == 0 {
		return verdict(flow.GuardStaged(ctx, nil))
	}
	return verdict(s.GuardEdits(ctx, flow, in.Paths, nil))
}

func verdict(findings guard.Findings, err error) (any, error) {
	return render.VerdictOf(findings), cmp.Or(err, findings.Err())
}

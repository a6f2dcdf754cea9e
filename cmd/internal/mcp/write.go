package mcp

import (
	"cmp"
	"context"
	"reflect"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// fields are those of a ticket that a caller may set. As with the flags, labels,
// blockers and criteria are added, and a boundary replaces the old one.
type fields struct {
	Title       *string      `json:"title"`
	Body        *string      `json:"body"`
	Kind        *ticket.Kind `json:"kind"`
	Priority    *int         `json:"priority"`
	Risk        *ticket.Risk `json:"risk"`
	Labels      []string     `json:"labels"`
	Role        *string      `json:"role"`
	Parent      *string      `json:"parent"`
	BlockedBy   []string     `json:"blocked_by"`
	Boundary    *[]string    `json:"boundary"`
	AddBoundary []string     `json:"add_boundary"`
	Contract    *string      `json:"contract"`
	Plan        *string      `json:"plan"`
	Analysis    *string      `json:"analysis"`
	Criteria    []string     `json:"criteria"`
}

func (f fields) change() ticket.Fields {
	return ticket.Fields{
		Title: f.Title, Body: f.Body, Kind: f.Kind, Priority: f.Priority, Risk: f.Risk, AddLabels: f.Labels,
		Role: f.Role, Parent: f.Parent, Block: f.BlockedBy, Boundary: f.Boundary, AddBoundary: f.AddBoundary,
		Contract: f.Contract, Plan: f.Plan, Analysis: f.Analysis, AddCriteria: f.Criteria,
	}
}

func file(ctx context.Context, flow *gitflow.Flow, in fields) (any, error) {
	return whole(flow.New(ctx, in.change()))
}

type editInput struct {
	named
	fields
}

func edit(ctx context.Context, flow *gitflow.Flow, in editInput) (any, error) {
	if reflect.ValueOf(in.fields).IsZero() {
		return nil, fault.Usage("no argument says what to change")
	}
	return whole(flow.Edit(ctx, in.ID, in.change()))
}

type startInput struct {
	editInput
	Branch string `json:"branch"`
}

func start(ctx context.Context, flow *gitflow.Flow, in startInput) (any, error) {
	request := gitflow.StartRequest{Target: in.ID, Fields: in.change(), Place: gitflow.Place{Branch: in.Branch}}
	if in.ID == "" {
		request.Target, request.Fields.Title = *cmp.Or(in.Title, new("")), nil
	} else if _, err := flow.Resolve(ctx, in.ID); err != nil {
		return nil, err // Start might take it for a title
	}
	started, err := flow.Start(ctx, request)
	return whole(started.Ticket, err)
}

type commentInput struct {
	named
	Body string `json:"body"`
}

func comment(ctx context.Context, flow *gitflow.Flow, in commentInput) (any, error) {
	return whole(flow.Comment(ctx, in.ID, in.Body))
}

func reopen(ctx context.Context, flow *gitflow.Flow, in named) (any, error) {
	started, err := flow.Reopen(ctx, in.ID)
	return whole(started.Ticket, err)
}

func release(ctx context.Context, flow *gitflow.Flow, in named) (any, error) {
	return whole(flow.Release(ctx, in.ID))
}

func archive(ctx context.Context, flow *gitflow.Flow, in named) (any, error) {
	tickets, err := flow.Archive(ctx, in.ID)
	return render.ArchivedOf(tickets), err
}

type commitInput struct {
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
	Chore   bool     `json:"chore"`
}

func commit(ctx context.Context, flow *gitflow.Flow, in commitInput) (any, error) {
	committed, err := flow.CommitPaths(ctx, in.Message, in.Paths, in.Chore)
	return render.CommittedOf(committed), err
}

// regen runs only the generators that the policy names.
func regen(ctx context.Context, flow *gitflow.Flow, _ struct{}) (any, error) {
	regenerated, err := flow.Regenerate(ctx, nil)
	return render.RegeneratedOf(regenerated), err
}

type verifyInput struct {
	named
	Met []string `json:"met"`
}

func verify(ctx context.Context, flow *gitflow.Flow, in verifyInput) (any, error) {
	return whole(flow.Verify(ctx, gitflow.VerifyRequest{Ticket: in.ID, Met: in.Met}))
}

type closeInput struct {
	verifyInput
	As     *ticket.Resolution `json:"as"`
	Reason string             `json:"reason"`
}

func closeTicket(ctx context.Context, flow *gitflow.Flow, in closeInput) (any, error) {
	closed, err := flow.Close(ctx, gitflow.CloseRequest{Ticket: in.ID, Met: in.Met, As: in.As, Reason: in.Reason})
	if err != nil {
		return nil, err
	}
	if closed.Unchecked {
		flow.Warn("the project has no checks, so none ran")
	}
	return render.ClosedOf(closed), nil
}

type reviewInput struct {
	named
	Role    string         `json:"role"`
	Verdict ticket.Verdict `json:"verdict"`
	Note    string         `json:"note"`
	Model   string         `json:"model"`
}

func review(ctx context.Context, flow *gitflow.Flow, in reviewInput) (any, error) {
	return whole(flow.Review(ctx, gitflow.ReviewRequest{Ticket: in.ID, Role: in.Role, Verdict: in.Verdict, Note: in.Note, Model: in.Model}))
}

type handoffInput struct {
	named
	To   string         `json:"to"`
	As   ticket.Request `json:"as"`
	Note string         `json:"note"`
	Done bool           `json:"done"`
}

func handoff(ctx context.Context, flow *gitflow.Flow, in handoffInput) (any, error) {
	return whole(flow.Handoff(ctx, gitflow.HandoffRequest{Ticket: in.ID, To: in.To, As: in.As, Note: in.Note, Done: in.Done}))
}

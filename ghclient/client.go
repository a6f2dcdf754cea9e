// Package ghclient is all that knows GitHub: its GraphQL API, reached with gh's
// own authentication, and the conventions of GitHub Actions.
package ghclient

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

// Codes of the errors that a Client returns.
const (
	NotGitHub   = "not-github"
	NoToken     = "no-token"
	Forbidden   = "forbidden"
	RateLimited = "rate-limited"
	Unavailable = "github-unavailable"
)

// patience is how long one request may take. GitHub ends a query after ten seconds.
const patience = 15 * time.Second

// Client asks GitHub about one repository and its forks.
type Client struct {
	repo *git.Repo

	connecting sync.Mutex
	link       *link
}

var _ gitflow.Forge = (*Client)(nil)

// New returns a client for a working tree's repository. It reads no settings,
// seeks no token and sends nothing until it is asked a question.
func New(repo *git.Repo) *Client { return &Client{repo: repo} }

// link is a way to one host.
type link struct {
	api   *api.GraphQLClient
	token string
	limit *rateLimit
	place
}

func (c *Client) connect(ctx context.Context) (*link, error) {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	if c.link != nil {
		return c.link, nil
	}
	place, err := locate(ctx, c.repo)
	if err != nil {
		return nil, err
	}
	host := place.base.Host
	token, err := within(ctx, func() string {
		token, _ := auth.TokenForHost(host)
		return token
	})
	if err != nil {
		return nil, err
	} else if token == "" {
		return nil, fault.New(NoToken, "there is no token for %s", host).Try("%s", loginHint(host))
	}
	// A transport of our own would bypass gh's settings, so it wraps one that has them.
	configured, err := api.NewHTTPClient(api.ClientOptions{Host: host, AuthToken: token})
	if err != nil {
		return nil, err
	}
	limit := &rateLimit{next: configured.Transport}
	client, err := api.NewGraphQLClient(api.ClientOptions{Host: host, AuthToken: token, Transport: limit, LogIgnoreEnv: true})
	if err != nil {
		return nil, err
	}
	c.link = &link{api: client, token: token, limit: limit, place: place}
	return c.link, nil
}

func loginHint(host string) string {
	if auth.IsEnterprise(host) {
		return "gh auth login --hostname " + host + ", or set GH_ENTERPRISE_TOKEN"
	}
	return "gh auth login, or set GH_TOKEN"
}

func withPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, patience, fault.New(Unavailable, "GitHub did not answer within %s", patience).Try("try again later"))
}

// within gives a deadline to the parts of go-gh that run gh or ssh without one.
func within[T any](ctx context.Context, find func() T) (found T, err error) {
	ctx, cancel := withPatience(ctx)
	defer cancel()
	done := make(chan T, 1)
	go func() { done <- find() }()
	select {
	case found = <-done:
		return found, nil
	case <-ctx.Done():
		return found, context.Cause(ctx)
	}
}

// variables are the arguments of a GraphQL operation.
type variables = map[string]any

// ask sends one operation. After a *partial error, answer holds what did arrive.
func (c *Client) ask(ctx context.Context, operation string, arguments variables, answer any) error {
	link, err := c.connect(ctx)
	if err != nil {
		return err
	}
	// A mutation may have taken effect before the gateway gave up on it.
	return link.send(ctx, operation, arguments, answer, strings.HasPrefix(operation, "query"))
}

func (l *link) send(ctx context.Context, operation string, arguments variables, answer any, mayRepeat bool) error {
	attempt, cancel := withPatience(ctx)
	defer cancel()
	switch err := l.api.DoWithContext(attempt, operation, arguments, answer); {
	case err != nil && attempt.Err() != nil:
		return context.Cause(attempt)
	case mayRepeat && isGatewayFailure(err):
		return l.send(ctx, operation, arguments, answer, false)
	default:
		return l.explain(err)
	}
}

func isGatewayFailure(err error) bool {
	failure, ok := errors.AsType[*api.HTTPError](err)
	return ok && failure.StatusCode >= http.StatusBadGateway && failure.StatusCode <= http.StatusGatewayTimeout
}

// partial is an answer in which some fields are null for want of a value.
type partial struct {
	cause *fault.Error
	items []api.GraphQLErrorItem
}

func (p *partial) Error() string { return p.cause.Error() }
func (p *partial) Unwrap() error { return p.cause }

// explain turns go-gh's errors into ones that name a way on, and never the token.
func (l *link) explain(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*api.GraphQLError](err); ok {
		return &partial{l.explainItem(failure.Errors[0]), failure.Errors}
	}
	failure, ok := errors.AsType[*api.HTTPError](err)
	if !ok {
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err
		}
		return l.fault(Unavailable, "GitHub gave no answer", err.Error()).Try("check the connection to %s", l.base.Host)
	}
	switch status := failure.StatusCode; {
	case status == http.StatusUnauthorized:
		return l.fault(NoToken, "GitHub rejected the token", failure.Message).Try("%s", loginHint(l.base.Host))
	case status == http.StatusTooManyRequests, strings.Contains(strings.ToLower(failure.Message), "rate limit"):
		return l.explainItem(api.GraphQLErrorItem{Type: "RATE_LIMITED", Message: failure.Message})
	case status == http.StatusForbidden:
		return l.explainItem(api.GraphQLErrorItem{Type: "FORBIDDEN", Message: failure.Message})
	}
	return l.fault(Unavailable, "GitHub failed", failure.Error()).Try("try again later")
}

func (l *link) explainItem(item api.GraphQLErrorItem) *fault.Error {
	switch {
	case strings.HasPrefix(item.Type, "RATE_LIMIT"):
		if end := l.limit.end.Load(); end != nil {
			until := "GitHub's rate limit is used up until " + end.UTC().Format("15:04:05 MST")
			return l.fault(RateLimited, until, item.Message).Try("try again then")
		}
		return l.fault(RateLimited, "GitHub's rate limit is used up", item.Message).Try("try again in a few minutes")
	case item.Type == "FORBIDDEN", item.Type == "INSUFFICIENT_SCOPES":
		return l.fault(Forbidden, "the token may not do this", item.Message).Try("use a token with more permissions; see: git flowt docs github")
	case item.Type == "NOT_FOUND":
		return l.fault(gitflow.NotFound, "not found on GitHub", item.Message).Try("check the name, and that the token may see %s", fullName(l.base))
	}
	return l.fault(Unavailable, "GitHub failed", item.Message).Try("try again later")
}

// fault quotes the other side, which may have echoed the token.
func (l *link) fault(code, what, quoted string) *fault.Error {
	return fault.New(code, "%s: %.300s", what, strings.ReplaceAll(quoted, l.token, "***"))
}

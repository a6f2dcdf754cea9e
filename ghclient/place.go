package ghclient

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
)

// place is where a clone stands on GitHub.
type place struct {
	base    repository.Repository // where its pull requests and issues are
	remotes []remote              // in gh's order of preference
}

// remote is a git remote. Its repository is zero if it is not on GitHub.
type remote struct {
	name string
	repository.Repository
}

// locate chooses as gh does. go-gh's own routine reads only the process's
// folder, and rejects github.com when nobody is logged in.
func locate(ctx context.Context, repo *git.Repo) (p place, err error) {
	names := repo.Config.Remotes()
	resolved := func(name string) string { return repo.Config.Get("remote." + name + ".gh-resolved") }
	rank := func(name string) int {
		rising := []string{"origin", "github", "upstream"}
		if resolved(name) != "" {
			return len(rising)
		}
		return slices.Index(rising, name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(b) - rank(a) })
	for _, name := range names {
		found, err := hosted(ctx, repo, name)
		if err != nil {
			return p, err
		}
		p.remotes = append(p.remotes, remote{name, found})
		if chosen, err := repository.ParseWithHost(resolved(name), found.Host); err == nil && found.Host != "" {
			found = chosen
		}
		if p.base.Host == "" || isChosenHost(found.Host) && !isChosenHost(p.base.Host) {
			p.base = found
		}
	}

	if name := os.Getenv("GH_REPO"); name != "" {
		if p.base, err = repository.Parse(name); err != nil {
			return p, fault.Usage("GH_REPO names no repository").Try("set it to [HOST/]OWNER/REPO")
		}
	} else if name := os.Getenv("GITHUB_REPOSITORY"); name != "" && p.base.Host == "" {
		host, _ := auth.DefaultHost()
		p.base, _ = repository.ParseWithHost(name, cmp.Or(actionsHost(), host)) // left zero, it is reported below
	}
	if p.base.Host == "" {
		return p, fault.New(NotGitHub, "no remote of this clone is on a GitHub host that gh knows").
			Try("gh auth login --hostname HOST, or set GH_REPO to [HOST/]OWNER/REPO")
	}
	return p, nil
}

// hosted returns the repository behind a remote's name or a URL, or the zero
// value. The address as written comes first, since insteadOf may lead to a mirror.
func hosted(ctx context.Context, repo *git.Repo, remote string) (repository.Repository, error) {
	if found := parseAddress(cmp.Or(repo.Config.Get("remote."+remote+".url"), remote), nil); found.Host != "" || remote == "" {
		return found, nil
	}
	address, err := repo.Run(ctx, "ls-remote", "--get-url", "--", remote)
	if err != nil {
		return repository.Repository{}, err
	}
	return within(ctx, func() repository.Repository { return parseAddress(address, ssh.NewTranslator().Translate) })
}

// parseAddress accepts known hosts alone, so that a token for Enterprise never
// goes to whichever server a remote names.
func parseAddress(address string, unalias func(*url.URL) *url.URL) repository.Repository {
	if host, path, ok := strings.Cut(address, ":"); ok && !strings.Contains(host, "/") && !strings.HasPrefix(path, "//") {
		address = "ssh://" + host + "/" + path // git's short form, USER@HOST:PATH
	}
	location, err := url.Parse(address)
	if err != nil || location.Host == "" || strings.HasPrefix(location.Host, "-") {
		return repository.Repository{}
	}
	if unalias != nil {
		location = unalias(location)
	}
	host := auth.NormalizeHostname(location.Hostname())
	if host == "github.com" && isChosenHost(localHost) {
		host = localHost
	}
	if auth.IsEnterprise(host) && !isKnownHost(host) {
		return repository.Repository{}
	}
	owner, name, _ := strings.Cut(strings.Trim(location.Path, "/"), "/")
	if owner == "" || name == "" || strings.Contains(name, "/") {
		return repository.Repository{}
	}
	return repository.Repository{Host: host, Owner: owner, Name: strings.TrimSuffix(name, ".git")}
}

// localHost is gh's name for a server that stands in for github.com.
const localHost = "github.localhost"

func isChosenHost(host string) bool {
	return host != "" && strings.EqualFold(host, os.Getenv("GH_HOST"))
}

func isKnownHost(host string) bool {
	named, _ := repository.Parse(os.Getenv("GH_REPO")) // locate reports a bad one
	return slices.ContainsFunc(append(auth.KnownHosts(), named.Host, actionsHost()), func(known string) bool { return strings.EqualFold(known, host) })
}

func actionsHost() string {
	server, err := url.Parse(os.Getenv("GITHUB_SERVER_URL"))
	if err != nil {
		return ""
	}
	return server.Hostname()
}

func fullName(r repository.Repository) string { return r.Owner + "/" + r.Name }

// remoteOf returns how git reaches a repository: by a remote that has it, with
// that remote's credentials, or else by its URL.
func (p place) remoteOf(name, address string) string {
	for _, r := range p.remotes {
		if r.Host == p.base.Host && strings.EqualFold(fullName(r.Repository), name) {
			return r.name
		}
	}
	// Where the environment names the repository, origin is a mirror of it.
	if strings.EqualFold(fullName(p.base), name) && slices.Contains(p.remotes, remote{name: "origin"}) {
		return "origin"
	}
	if strings.HasPrefix(address, "-") {
		return ""
	}
	return address
}

// naming returns the variables for a repository's OWNER/NAME, with some more.
func naming(repository string, more variables) variables {
	more["owner"], more["name"], _ = strings.Cut(repository, "/")
	return more
}

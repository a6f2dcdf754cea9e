package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestEveryRouteReachesTheRepositoryByEveryName(t *testing.T) {
	h, _ := aheadOfPull(t)
	const public = "https://github.com/acme/app.git"
	h.dev.Git("config", "url."+h.bare.Dir+".insteadOf", public)
	h.dev.Git("config", "url.https://github.com/.insteadOf", "hub:")
	routes := map[string][]string{"socket": nil, "socket for github.com": {"GH_HOST="}, "proxy": h.github.AsProxy()}
	for _, name := range []struct {
		address, repo string
		fetchable     bool
	}{
		{address: public, fetchable: true},
		{address: h.project.URL(), fetchable: true},
		{address: h.bare.Dir, repo: "acme/app", fetchable: true},
		{address: h.bare.Dir, repo: "github.localhost/acme/app", fetchable: true},
		{address: "https://github.com/acme/app"},
		{address: "hub:acme/app"},
	} {
		h.dev.Git("remote", "set-url", "origin", name.address)
		for route, env := range routes {
			t.Log(route, name)
			dev := h.dev.With(env...).With("GH_REPO="+name.repo, "GIT_ALLOW_PROTOCOL=file")
			mustSay(t, wantPush(t, dev, pushState{"unpushed", 7, 1, 0}), "`git push origin retry`")
			if name.fetchable {
				wantDigest(t, dev, 0, "", map[string]string{"[pr.number,complete]": "[7,true]"})
			}
		}
	}
}

func TestTheChosenHostGoesFirst(t *testing.T) {
	h, _ := aheadOfPull(t)
	h.dev.Git("remote", "set-url", "origin", "https://code.example.test/acme/app.git")
	h.dev.Git("remote", "add", "upstream", "https://github.com/public/app.git")
	dev := h.dev.With("GH_TOKEN=wrong", "GH_ENTERPRISE_TOKEN="+testrepo.GitHubToken)
	wantPush(t, dev.With("GH_HOST=code.example.test"), pushState{"unpushed", 7, 1, 0})

	// A branch that goes to a mirror on another host is sought under the base's name.
	dev = dev.With("GH_HOST=", "GH_REPO=code.example.test/acme/app")
	wantPush(t, dev.With("GIT_CONFIG_KEY_0=remote.origin.pushurl", "GIT_CONFIG_VALUE_0=https://github.com/public/app.git"), pushState{"unpushed", 7, 1, 0})

	// GH_REPO vouches for its host in the other remotes too.
	h.project.Pulls[0].From = h.fork("ada/app")
	h.dev.Git("remote", "set-url", "origin", "https://code.example.test/ada/app.git")
	wantPush(t, dev, pushState{"unpushed", 7, 1, 0})
}

func TestOnlyReadsAreRepeated(t *testing.T) {
	h, pull := aheadOfPull(t)
	discuss(pull)
	var failed bool
	h.github.Intercept = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if failed = !failed; failed {
			outages["HTTP 502"](w, r)
		}
		return failed
	}
	requests := func() string { return strings.Join(h.github.Requests(), " ") }
	wantDigest(t, h.dev, 0, "7", map[string]string{"complete": "true"})
	same(t, "a read", requests(), "Discussion Discussion")
	mustSay(t, h.dev.TryFlowt("thread", "reply", "PRRT_1", "Once").Stderr, "HTTP 502")
	same(t, "a write", requests(), "Reply")

	h.fail(outages["HTTP 502"])
	wantDigest(t, h.dev, 2, "7", map[string]string{"error.code": "github-unavailable"})
	same(t, "a read that keeps failing", requests(), "Discussion Discussion")
}

package ghclient

import (
	"strings"
	"testing"

	"github.com/cli/go-gh/v2/pkg/repository"

	"github.com/git-flowt/git-flowt/testrepo"
)

// addresses maps remotes' addresses to whether they are acme/app on github.com.
var addresses = map[string]bool{
	"https://github.com/acme/app":                  true,
	"https://user:secret@GitHub.com/acme/app.git/": true,
	"git@github.com:acme/app.git":                  true,
	"org-1@github.com:/acme/app":                   true,
	"ssh://git@ssh.github.com:443/acme/app.git":    true,
	"https://github.com.example.test/acme/app":     false,
	"https://github.com/acme":                      false,
	"https://github.com/acme/app/pull/7":           false,
	"file:///acme/app":                             false,
	"acme/app":                                     false,
	`C:\acme\app`:                                  false,
}

func TestParseAddress(t *testing.T) {
	testrepo.New(t).Enter()
	for address, hosted := range addresses {
		var want repository.Repository
		if hosted {
			want = repository.Repository{Host: "github.com", Owner: "acme", Name: "app"}
		}
		if got := parseAddress(address, nil); got != want {
			t.Errorf("%s is %+v", address, got)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for address := range addresses {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if got := parseAddress(address, nil); got.Host != "" && strings.Count(fullName(got), "/") != 1 {
			t.Errorf("%q is %+v", address, got)
		}
	})
}

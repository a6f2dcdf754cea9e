package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// hub is a project on the stand-in GitHub, with a developer's clone.
type hub struct {
	*testrepo.World
	github  *testrepo.GitHub
	project *testrepo.Hosted
	bare    *testrepo.Repo
	dev     *testrepo.Repo
}

func newHub(t *testing.T, files testrepo.Files) *hub {
	t.Helper()
	t.Parallel()
	h := &hub{World: testrepo.New(t), github: testrepo.NewGitHub(t)}
	h.Env = append(h.Env, h.github.Env...)
	h.project, h.bare = h.host("acme/app", h.Remote("seed.git", files))
	h.dev = h.clone(h.project, "dev")
	return h
}

// host puts a copy of a repository on the stand-in.
func (h *hub) host(name string, from *testrepo.Repo) (*testrepo.Hosted, *testrepo.Repo) {
	bare := h.At("")
	bare.Git("clone", "--quiet", "--bare", from.Dir, filepath.Join(h.github.Dir, name+".git"))
	bare.Dir = filepath.Join(h.github.Dir, name+".git")
	return h.github.Host(name), bare
}

func (h *hub) fork(name string) *testrepo.Hosted {
	fork, _ := h.host(name, h.bare)
	fork.Parent = h.project
	return fork
}

func (h *hub) clone(from *testrepo.Hosted, name string, options ...string) *testrepo.Repo {
	h.At("").Git(append([]string{"clone", "--quiet", from.URL(), name}, options...)...)
	return h.At(name)
}

// open opens a pull request for a clone's HEAD.
func (h *hub) open(number int, from *testrepo.Repo, branch string) *testrepo.Pull {
	pull := &testrepo.Pull{
		Number: number, Title: "Retry failed uploads", Branch: branch, Base: h.bare.Git("rev-parse", "main"), Head: from.Git("rev-parse", "HEAD"),
	}
	h.project.Pulls = append(h.project.Pulls, pull)
	return pull
}

func mustSay(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%.4000s", phrase, text)
		}
	}
}

func mustNotSay(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in:\n%.4000s", phrase, text)
		}
	}
}

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestTeams(t *testing.T)      { runScripts(t, "teams") }
func TestModules(t *testing.T)    { runScripts(t, "modules") }
func TestWorkspaces(t *testing.T) { runScripts(t, "workspaces") }

func TestWorkspacesAddedAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	const count = 12
	world := testrepo.New(t)
	for i := range count {
		world.Init(fmt.Sprint("repo", i))
	}
	allSucceed(t, atOnce(count, func(i int) testrepo.Result { return world.At(fmt.Sprint("repo", i)).TryFlowt("workspace", "add") }))
	if list := testrepo.JSON[[]struct{ Name string }](world.At(""), "workspace", "list"); len(list) != count {
		t.Errorf("the registry has %v", list)
	}
}

func TestBundleAppliedAtOnceIsFiledOnceInOneWrite(t *testing.T) {
	t.Parallel()
	const activities = 300
	var bundle strings.Builder
	bundle.WriteString("[[stage]]\nname = 'all'\n[[stage.activity]]\nid = 'a0'\n")
	for i := 1; i < activities; i++ {
		fmt.Fprintf(&bundle, "[[stage.activity]]\nid = 'a%d'\nneeds = ['a%d']\n", i, i-1)
	}
	repo := testrepo.New(t).Init("repo")
	repo.Write(testrepo.Files{
		".flowt/modules/big/module.toml":       "name = 'big'\nversion = '1.0.0'\n",
		".flowt/modules/big/bundles/long.toml": bundle.String(),
	})
	allSucceed(t, atOnce(4, func(int) testrepo.Result { return repo.TryFlowt("bundle", "apply", "long", "--code", "X") }))

	list := testrepo.JSON[[]struct{ Key string }](repo, "list")
	if len(list) != activities+1 {
		t.Fatalf("%d tickets were filed", len(list))
	}
	for i, item := range list[1:] {
		if item.Key != fmt.Sprint("X.a", i) {
			t.Fatalf("%s is listed at %d", item.Key, i)
		}
	}
	// A write that files tickets commits their first lines, then the rest.
	if commits := repo.Git("rev-list", "--count", "refs/notes/flowt"); commits != "2" {
		t.Errorf("it took %s ticket commits", commits)
	}
}

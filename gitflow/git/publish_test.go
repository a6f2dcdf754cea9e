package git

import (
	"bytes"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

func TestPublishMovesEveryRefOrNone(t *testing.T) {
	scratch := testrepo.New(t).Enter().Init("repo")
	head := scratch.Commit("Begin", nil)
	scratch.Git("update-ref", "refs/x/taken", head)
	repo, err := Open(t.Context(), scratch.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	pack := repo.NewPack()
	blob := pack.AddBlob([]byte(strings.Repeat("text\n", 1000)))
	tree := pack.AddTree([]TreeEntry{{ModeFile, "a.b", blob}, {ModeTree, "a", pack.AddTree([]TreeEntry{{ModeFile, "x", blob}})}})
	commit := pack.AddCommit(tree, []string{head}, repo.Config.Author(), "Next")

	var whole bytes.Buffer
	pack.send(&whole, false)
	cut := repo.Command("unpack-objects", "-q")
	cut.Stdin = bytes.NewReader(whole.Bytes()[:whole.Len()-40])
	if _, err := cut.Output(t.Context()); err == nil {
		t.Error("git took a pack that was cut short")
	}

	free := RefUpdate{Name: "refs/x/free", New: commit}
	if err := repo.NewPublisher(t.Context()).Publish(pack, free, RefUpdate{Name: "refs/x/taken", New: commit}); err == nil {
		t.Error("a ref that should have been absent was overwritten")
	}
	if refs := scratch.Git("for-each-ref", "--points-at", commit); refs != "" {
		t.Errorf("a failed transaction moved %s", refs)
	}
	if err := repo.NewPublisher(t.Context()).Publish(pack, free, RefUpdate{Name: "refs/x/taken", Old: head, New: commit}); err != nil {
		t.Error(err)
	}
	scratch.Git("fsck", "--strict")
}

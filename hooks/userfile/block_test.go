package userfile_test

import (
	"testing"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

func TestTextAppendedToTheEndMarkerIsNotLost(t *testing.T) {
	block, own := userfile.Comment, []byte("no final newline")
	text, err := block.Put(own, block.Wrap("ours\n"), len(own))
	if err != nil {
		t.Fatal(err)
	}
	text = append(text, "# appended\n"...)
	if after, err := block.Remove(text); !fault.Is(err, "broken-markers") {
		t.Errorf("Remove gives %q, %v", after, err)
	}
	if after, err := block.Put(text, block.Wrap("newer\n"), 0); !fault.Is(err, "broken-markers") {
		t.Errorf("Put gives %q, %v", after, err)
	}
}

package card_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-flowt/git-flowt/gitflow/card"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

func TestCardStaysSmallAndKeepsEachPart(t *testing.T) {
	for _, filler := range []string{"word ", "결제화면", "x"} {
		long := strings.Repeat(filler, 5000)
		closed := ticket.Blank("")
		closed.Stage, closed.Resolution = ticket.Closed, ticket.Done
		closed.Title, closed.Body, closed.Analysis, closed.Plan = "Title", "## Heading\n"+long, "Cause "+long, "Plan "+long
		var files []string
		for i := range 200 {
			files = append(files, fmt.Sprintf("dir/%d/%s", i, long))
			closed.Commits = append(closed.Commits, ticket.Commit{Hash: fmt.Sprintf("%040d", i), Subject: long})
			closed.Evidence = append(closed.Evidence, ticket.Evidence{Check: "test", Command: long})
		}
		c := card.Of(closed, files)
		if encoded, _ := json.Marshal(c); len(encoded) > 1200 {
			t.Errorf("the card has %d bytes", len(encoded))
		}
		for got, start := range map[string]string{
			c.Problem: "Title. " + filler, c.Cause: "Cause ", c.Decision: "Plan ", c.Files[0]: "dir/0/", c.Evidence[0]: "test passed",
			c.Commits[0]: "000000000000", c.Commits[len(c.Commits)-1]: fmt.Sprintf("and %d more", 201-len(c.Commits)),
		} {
			if !strings.HasPrefix(got, start) || !utf8.ValidString(got) {
				t.Errorf("%q should begin with %q", got, start)
			}
		}
	}
}

func TestShortPartsLeaveRoomForLongOnes(t *testing.T) {
	closed := ticket.Blank("")
	closed.Title, closed.Analysis = "Short", strings.Repeat("cause ", 90)+"end"
	if c := card.Of(closed, nil); c.Cause != closed.Analysis {
		t.Errorf("the cause was cut to %q", c.Cause)
	}
}

// These parts of the runtime are for servers, and every hook would pay for starting them.
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command git-flowt keeps tickets in git notes and holds each commit to its
// ticket's contract. Git runs it as `git flowt`.
package main

import (
	"context"
	"os"

	"github.com/git-flowt/git-flowt/cmd/internal/command"
)

func main() {
	os.Exit(command.Main(context.Background(), os.Args[1:]))
}

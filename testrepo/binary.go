package testrepo

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"testing"
)

// Main builds the real binary, puts it first on the PATH and runs a package's
// tests. Call it from TestMain.
func Main(m *testing.M) int {
	dir, err := os.MkdirTemp("", "flowt-bin-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cannot build git-flowt:", err)
		return 1
	}
	return m.Run()
}

func build(dir string) error {
	// Under `go test -race` the binary gets the race detector too.
	race, cgo := "-race=false", "CGO_ENABLED=0"
	if test, ok := debug.ReadBuildInfo(); ok && slices.Contains(test.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		race, cgo = "-race", "CGO_ENABLED=1"
	}
	cmd := exec.CommandContext(context.Background(), "go", "build", race, "-trimpath", "-tags=urfave_cli_no_docs", "-ldflags=-s -w",
		"-o", dir, "github.com/git-flowt/git-flowt/cmd/git-flowt")
	cmd.Env, cmd.Stderr = append(os.Environ(), cgo), os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	// Some tests run it as another user.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	return os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

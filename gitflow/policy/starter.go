package policy

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
)

// Starter returns a short commented policy for the project whose files are
// given, with the checks that they suggest. Generators are only proposed.
func Starter(project fs.FS, trunk bool, generators []Generated) string {
	protected := `["@default"]`
	if trunk {
		protected = "[]"
	}
	var text strings.Builder
	fmt.Fprintf(&text, `# The rules of git-flowt for this project. Every key is optional;
# "git flowt config" shows them all.

# No ticket, no code. With "agents", people may commit without one.
require_ticket = true
# Branches that take no direct work. @default is the remote's default branch.
protected = %s
# Tickets whose contract a person must approve first: ["all"] and [] work too.
approve = ["bug", "risk:high"]

# Checks must pass, on the exact tree, before a ticket closes.
`, protected)

	if run := testCommand(project); run != "" {
		fmt.Fprintf(&text, "[[check]]\nname = \"test\"\nrun = %q\n", run)
	} else {
		text.WriteString("# [[check]]\n# name = \"test\"\n# run = \"make test\"\n")
	}
	if len(generators) > 0 {
		text.WriteString("\n# Generators found here. With its rule in force, a generated file is committed\n# only if it is what the generator makes of the committed sources.")
	}
	for _, g := range generators {
		fmt.Fprintf(&text, "\n# [[generated]]\n# paths = %s\n# sources = %s\n# run = %q\n", tomlList(g.Paths), tomlList(g.Sources), g.Run)
	}
	return text.String()
}

func tomlList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = fmt.Sprintf("%q", item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// testCommand prefers the Makefile: a project that has a test target there
// means it to be the way in.
func testCommand(project fs.FS) string {
	if command := makeTarget(project, "test"); command != "" {
		return command
	}
	var commands []string
	if has(project, "go.mod") {
		commands = append(commands, "go test ./...")
	}
	if hasTestScript(project) {
		runner := "npm"
		if has(project, "pnpm-lock.yaml") {
			runner = "pnpm"
		} else if has(project, "yarn.lock") {
			runner = "yarn"
		}
		commands = append(commands, runner+" test")
	}
	if has(project, "Cargo.toml") {
		commands = append(commands, "cargo test")
	}
	if has(project, "pyproject.toml") {
		commands = append(commands, "python3 -m pytest")
	}
	return strings.Join(commands, " && ")
}

func hasTestScript(project fs.FS) bool {
	var manifest struct{ Scripts struct{ Test string } }
	data, _ := fs.ReadFile(project, "package.json")
	_ = json.Unmarshal(data, &manifest) // one that cannot be read suggests nothing
	// `npm init` writes a test script that only fails.
	return manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}

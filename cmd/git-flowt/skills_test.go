package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// Outside a repository, a command that parses gets as far as missing one.
func TestEveryCommandInTheSkillsParses(t *testing.T) {
	t.Parallel()
	nowhere := testrepo.New(t).At("home")
	files, _ := filepath.Glob("../../hooks/agent/skills/builtin/*/*.md")
	same(t, "skills and slash commands", len(files), 14)
	tried := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		spans := regexp.MustCompile("`(git flowt [^`]*)`").FindAllStringSubmatch(string(text), -1)
		same(t, "commands in backticks in "+file, len(spans), strings.Count(string(text), "git flowt "))
		for _, span := range spans {
			if tried[span[1]] {
				continue
			}
			tried[span[1]] = true
			result := nowhere.Try("sh", "-c", strings.Replace(span[1], "git flowt", "git flowt --json", 1))
			if !strings.Contains(result.Stdout, `"no-repository"`) {
				t.Errorf("%s: %s\n%s%s", filepath.Base(file), span[1], result.Stdout, result.Stderr)
			}
		}
	}
}

func TestSkills(t *testing.T) { runScripts(t, "skills") }

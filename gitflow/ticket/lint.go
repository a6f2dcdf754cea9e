package ticket

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-flowt/git-flowt/gitflow/fault"
)

type lintRule struct {
	finds    string
	instead  string
	planOnly bool // a contract or an analysis may well quote a command and its output
	match    *regexp.Regexp
}

// Compiled on first use: every hook would pay for it at start-up.
var lintRules = sync.OnceValue(func() []lintRule {
	const bullet = `^(?:[-*+]\s+|\d+[.)]\s+)?`
	return []lintRule{
		{
			finds: "a placeholder", instead: "say what you intend",
			match: regexp.MustCompile(`\bTBD\s*(?:$|[.,;:)\]-])|^TBD\b|` + bullet +
				`(?i:(?:tbd|tbc|todo|fixme|wip|xxx|\?+|\.{3}|…|<[a-z ]+>|to be (?:decided|determined|done))\.?$|(?:tbd|todo):)`),
		},
		{
			finds: "a progress checkbox", instead: "list the steps plainly, and put what must hold in --criterion", planOnly: true,
			match: regexp.MustCompile(bullet + `\[[ xX]\](?:\s|$)`),
		},
		{
			finds: "a command transcript", instead: "run commands with: git flowt verify -- COMMAND", planOnly: true,
			match: regexp.MustCompile(`^(?:[\w.-]+@[\w.-]+:\S*)?\$ \S`),
		},
		{
			finds: "a test result", instead: "record results with: git flowt verify", planOnly: true,
			match: regexp.MustCompile(`^(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\))|^--- (?:PASS|FAIL)|^(?:PASS|FAIL)(?:ED)?(?:$|:|\s+\S+$)|` +
				`^test result:|^(?i:exit (?:code|status):? \d+)$|(?:^\W*|: +)\d+ (?:tests? )?(?:passed|failed)(?:$|[,;.]| in \d)|\b\d+ passed, \d+ failed|` +
				bullet + `(?i:(?:all )?(?:\d+ )?tests? (?:passed|failed))\W*$`),
		},
	}
})

// Lint refuses contract text that is not intent, and names the line.
func (f *Fields) Lint() error {
	for _, v := range f.Values() {
		if v.Field != "plan" && v.Field != "contract" && v.Field != "analysis" {
			continue
		}
		for i, line := range strings.Split(v.Text, "\n") {
			for _, rule := range lintRules() {
				if (v.Field == "plan" || !rule.planOnly) && rule.match.MatchString(strings.TrimSpace(line)) {
					return fault.Refuse("plan-lint", "line %d of the %s is %s: %.120s", i+1, v.Field, rule.finds, line).
						Try("%s", rule.instead)
				}
			}
		}
	}
	return nil
}

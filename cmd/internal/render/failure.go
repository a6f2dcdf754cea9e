package render

import (
	"fmt"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/guard"
)

// Failure says what went wrong, by which rule, and how to go on.
func (p *Printer) Failure(err error) {
	switch failure := FailureOf(err); {
	case len(failure.Findings) > 0:
		p.Findings(failure.Findings)
	case len(failure.Gates) > 0:
		for _, gate := range failure.Gates {
			p.fault(gate, "")
		}
	default:
		p.fault(failure.Error, "")
	}
	_ = p.Flush()
}

// Findings prints the guard's refusals. Past a screenful, it counts the rest.
func (p *Printer) Findings(findings guard.Findings) {
	const shown = 20
	for _, finding := range findings[:min(len(findings), shown)] {
		refusal := finding.Fault()
		if finding.Commit != "" {
			refusal = refusal.In(fmt.Sprintf("%.7s", finding.Commit))
		}
		p.fault(refusal, finding.Detail)
	}
	if len(findings) > shown {
		p.Line("flowt: and %s more findings; guard and audit list them all with --json", len(findings)-shown)
	}
}

func (p *Printer) fault(e *fault.Error, detail string) {
	label := "error:"
	if e.Refused {
		label = "refused (" + e.Code + "):"
	}
	first, rest, _ := strings.Cut(e.Message, "\n")
	p.Line("flowt: %s %s", Red.Of(label), first)
	p.Text("    ", rest)
	p.Diff("    ", detail)
	if e.Hint != "" {
		p.Line(" hint: %s", Cyan.Of(e.Hint))
	}
}

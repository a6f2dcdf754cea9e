package agent

// windsurf is only pointed to the rules.
func windsurf() *Adapter {
	return &Adapter{Name: "windsurf", parts: func(a *Adapter) []part {
		return []part{a.ruleFile(".windsurf/rules/flowt.md", "---\ntrigger: always_on\n---\n")}
	}}
}

package agent

// jetbrains is the AI Assistant of the JetBrains editors. It is only pointed to the rules.
func jetbrains() *Adapter {
	return &Adapter{Name: "jetbrains", parts: func(a *Adapter) []part {
		return []part{a.ruleFile(".aiassistant/rules/flowt.md", "---\napply: always\n---\n")}
	}}
}

package command

// memoryCommands look back over tickets, and move them in and out.
func memoryCommands() []command {
	return []command{
		{
			name: "export", group: groupMemory, define: defineExport,
			summary: "Write every ticket, with all its history, as JSON Lines",
			example: "git flowt export > tickets.jsonl",
		},
		{
			name: "import", args: "[PATH]", group: groupMemory, define: defineImport,
			summary: "Bring in tickets from an export or from another tracker",
			example: "git flowt import --from beads --dry-run",
		},
	}
}

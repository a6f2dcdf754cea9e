package command

import "slices"

// assistCommands help an agent beyond its hooks.
func assistCommands() []command { return slices.Concat(skillCommands(), runCommands(), mcpCommands()) }

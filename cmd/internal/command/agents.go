package command

func agentCommands() []command { return nil }

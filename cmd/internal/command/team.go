package command

func teamCommands() []command { return nil }

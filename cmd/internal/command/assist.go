package command

func assistCommands() []command { return nil }

package command

func githubCommands() []command { return nil }

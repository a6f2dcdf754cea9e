package command

func memoryCommands() []command { return nil }

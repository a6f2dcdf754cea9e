package command

// githubCommands join the work to its pull request.
func githubCommands() []command {
	return []command{
		{
			name: "push-check", group: groupGitHub, define: definePushCheck,
			summary: "As a Stop hook, keep an agent going while its pull request lacks commits",
			example: "git flowt push-check --json",
		},
	}
}

package mcp

// tools lists all that a client can do. Nothing here approves, waives, or runs a
// command of the caller's.
func (s *Server) tools() []tool {
	return []tool{
		{
			name: "read", purpose: "Read tickets. Begin with status: the active ticket and its next step. route: the role for text.", readOnly: true,
			commands: []command{
				does("status", status), does("next", next), does("list", list), does("show", show), does("log", history), does("inbox", inbox),
				does("route", route),
			},
		},
		{
			name: "search", purpose: "Find earlier tickets that have all these words.", readOnly: true,
			commands: []command{does("search", search)},
		},
		{
			name: "why", purpose: "The tickets and reasons behind PATH[:LINE].", readOnly: true,
			commands: []command{does("why", why)},
		},
		{
			name: "guard", purpose: "Judge would-be edits of paths, or else what is staged.", readOnly: true,
			commands: []command{does("guard", s.guard)},
		},
		{
			name: "digest", purpose: "A pull request's threads, checks and tickets, or a range A..B's.", readOnly: true,
			commands: []command{does("digest", s.digest)},
		},
		{
			name:    "ticket",
			purpose: "File or change a ticket; start claims id, or files title and claims it. Work needs boundary (paths), contract, plan; a bug, analysis. kind: feature|bug|chore. risk: low|medium|high.",
			commands: []command{
				does("new", file), does("start", start), does("plan", edit), does("edit", edit), does("comment", comment),
				does("reopen", reopen), does("release", release), does("archive", archive),
			},
		},
		{
			name: "commit", purpose: "Commit paths, or else what is staged. A chore needs no ticket.",
			commands: []command{does("commit", commit)},
		},
		{
			name: "finish", purpose: "Run the project's checks; close then ends the ticket. met: criteria's numbers or all. as: cancelled|wontfix|done. regen runs the generators.",
			commands: []command{does("regen", regen), does("verify", verify), does("close", closeTicket)},
		},
		{
			name: "team", purpose: "review: verdict pass|revise. handoff: as assign|collaborate|review|docs|escalate.",
			commands: []command{does("review", review), does("handoff", handoff)},
		},
	}
}

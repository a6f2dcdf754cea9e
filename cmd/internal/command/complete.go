package command

import (
	"strings"

	"github.com/git-flowt/git-flowt/cmd/internal/manual"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// mostTickets is more than anyone reads in a menu; typing a digit narrows it.
const mostTickets = 200

// complete prints, for a shell, what the last of the words could become, each
// with a description after a tab. It fails where the shell should offer files.
func complete(s *session, words []string) error {
	before, typed := words[:len(words)-1], words[len(words)-1]
	line, _ := readLine(before) // it is unfinished
	var offered int
	offer := func(word, description string) {
		if strings.HasPrefix(word, typed) {
			offered++
			s.out.Line("%s\t%s", word, description)
		}
	}

	switch expected := line.expects(before); {
	case line.action == nil:
		for _, sub := range line.command.subcommands {
			if !sub.hidden {
				offer(sub.name, sub.summary)
			}
		}
	case strings.HasPrefix(typed, "-"):
		for _, name := range line.defined.names() {
			flag := describeFlag(line.defined.lookup(name))
			offer(flag.Name, flag.Summary)
		}
		offer("--json", "print one JSON document")
	case expected == "ID":
		for _, t := range s.ticketsToOffer(line, typed) {
			offer(t.ID[:max(len(t.Short), min(len(typed), len(t.ID)))], t.Title)
		}
	case expected == "TOPIC":
		for _, page := range manual.Pages() {
			offer(page.Topic, page.Title)
		}
	default:
		for _, word := range choices(expected) {
			offer(word, "")
		}
	}
	if offered == 0 {
		return exit(exitRefused)
	}
	return exit(exitDone) // notices are for a real command to tell
}

// expects names what comes after the given words, as the usage spells it.
func (l *commandLine) expects(words []string) string {
	if last := optional(words[max(len(words)-1, 0):]); strings.HasPrefix(last, "-") {
		if flag := l.defined.lookup(strings.TrimLeft(last, "-")); flag != nil && flag.TakesValue() {
			return describeFlag(flag).Value
		}
	}
	usage := strings.Fields(l.command.args)
	at := len(l.args)
	if strings.HasSuffix(strings.TrimSuffix(l.command.args, "]"), "…") {
		at = min(at, len(usage)-1)
	}
	if at >= len(usage) {
		return ""
	}
	name, _, _ := strings.Cut(strings.Trim(usage[at], "[]…"), "|")
	return name
}

func choices(name string) []string {
	switch name {
	case "KIND":
		return ticket.Names(ticket.Kinds)
	case "RISK":
		return ticket.Names(ticket.Risks)
	case "PHASE":
		return ticket.Names(ticket.Phases)
	case "RESOLUTION":
		return ticket.Names(ticket.Resolutions)
	case "SHELL":
		return manual.Shells
	}
	return nil
}

// ticketsToOffer returns the tickets that the command is likely to be for or,
// once part of an id is typed, any that fit.
func (s *session) ticketsToOffer(line commandLine, typed string) []*ticket.Ticket {
	flow, _, release, err := s.connect(s.ctx, ".")
	if err != nil {
		return nil
	}
	defer release()
	q := gitflow.Query{Unfinished: true, Limit: mostTickets}
	if typed != "" {
		q = gitflow.Query{IDs: []string{typed}, Limit: mostTickets}
	} else if line.command.name == "reopen" || line.command.name == "archive" {
		q = gitflow.Query{Finished: true, Order: gitflow.LastClosed, Limit: mostTickets}
	}
	tickets, _ := flow.Store.Find(s.ctx, q) // a prompt is no place for an error
	return tickets
}

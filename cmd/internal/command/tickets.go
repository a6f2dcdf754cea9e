package command

import (
	"reflect"

	"github.com/git-flowt/git-flowt/cmd/internal/render"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// ticketCommands file tickets and change what they say.
func ticketCommands() []command {
	return []command{
		{
			name: "new", args: "TITLE", group: groupTickets, define: defineNew,
			summary: "File a ticket",
			example: `git flowt new "Uploads hang on a 503" --kind bug --priority 1`,
		},
		{
			name: "plan", args: "[ID]", group: groupTickets, define: definePlan,
			summary: "Write a ticket's contract, with flags or in your editor",
			example: "git flowt plan --add-boundary docs/upload.md",
		},
		{
			name: "approve", args: "[ID]", group: groupTickets, define: defineApprove,
			summary: "Approve the contract as it now reads; for people only",
			example: "git flowt approve",
		},
		{
			name: "edit", args: "[ID]", group: groupTickets, define: defineEdit,
			summary: "Change a ticket's fields",
			example: "git flowt edit PAY-12 --priority 0 --label urgent",
		},
		{
			name: "comment", args: "[ID] TEXT", group: groupTickets, define: defineComment,
			summary: "Add a remark to a ticket",
			example: `git flowt comment "The proxy retries too"`,
		},
	}
}

func defineNew(f *flagSet) action {
	var flags fieldFlags
	flags.all(f)
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		flags.Title = &args[0]
		fields, err := flags.fields(s)
		if err != nil {
			return err
		}
		t, err := flow.New(s.ctx, fields)
		return s.printAside("Filed", t, err)
	})
}

func (ff *fieldFlags) none() bool { return reflect.ValueOf(*ff).IsZero() }

func (s *session) edit(flow *gitflow.Flow, name string, flags *fieldFlags) (*ticket.Ticket, error) {
	fields, err := flags.fields(s)
	if err != nil {
		return nil, err
	}
	return flow.Edit(s.ctx, name, fields)
}

func definePlan(f *flagSet) action {
	var flags fieldFlags
	flags.contract(f)
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) (err error) {
		var t *ticket.Ticket
		if flags.none() {
			t, err = s.editForm(flow, optional(args))
		} else {
			t, err = s.edit(flow, optional(args), &flags)
		}
		return s.printChange("Planned", t, err)
	})
}

func defineEdit(f *flagSet) action {
	var flags fieldFlags
	maybe(f, &flags.Title, "title", "a new `TITLE`")
	flags.all(f)
	f.list(&flags.RemoveLabels, "remove-label", "take off a `LABEL`")
	f.list(&flags.Unblock, "unblock", "stop waiting for the ticket with this `ID`")
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		if flags.none() {
			return fault.Usage("edit needs a flag that says what to change").Try("git flowt help edit")
		}
		t, err := s.edit(flow, optional(args), &flags)
		if err == nil && t.Phase == ticket.Plan {
			return s.printChange("Updated", t, nil)
		}
		return s.printAside("Updated", t, err)
	})
}

func defineApprove(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		t, err := flow.Approve(s.ctx, optional(args))
		if err != nil {
			return err
		}
		return s.printStep(t, func(p *render.Printer) {
			p.Did("Approved", t)
			p.Contract(t)
		})
	})
}

func defineComment(*flagSet) action {
	return withFlow(func(s *session, flow *gitflow.Flow, args []string) error {
		last := len(args) - 1
		t, err := flow.Comment(s.ctx, optional(args[:last]), args[last])
		return s.printAside("Commented on", t, err)
	})
}

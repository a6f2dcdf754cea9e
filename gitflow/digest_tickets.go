package gitflow

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

// digester holds each ticket of an audited range to what was done under it.
type digester struct {
	*Flow
	audit     Audit
	policies  *policy.Tree // of the range's base, as in the audit
	generated map[string]bool
	notes     map[string][]byte
	ownNotes  map[string][]byte // the same, without a fork's lines
	histories map[string][]ticket.Entry
	// paired holds every commit that a ticket was ever paired with, even if it is gone.
	paired map[string]ticket.Commit
}

func (f *Flow) digestCommits(ctx context.Context, d *digest.Digest) error {
	revisions := d.Head
	if d.Base != "" {
		revisions = d.Base + ".." + d.Head
	}
	audit, err := f.Audit(ctx, AuditRequest{Range: revisions})
	if err != nil {
		return err
	}
	var tickets []*ticket.Ticket
	var all, unowned []git.FileChange
	for _, commit := range audit.Commits {
		if all = append(all, commit.Files...); len(commit.Tickets) == 0 {
			unowned = append(unowned, commit.Files...)
		}
		for _, t := range commit.Tickets {
			if !slices.Contains(tickets, t) {
				tickets = append(tickets, t)
			}
		}
	}
	g := digester{Flow: f, audit: audit, policies: newHistoricPolicies(f, span{audit.Base, audit.Tip}, nil).at(audit.Tip)}
	if err := cmp.Or(g.findGenerated(ctx, netChanges(all)), g.readHistories(ctx, tickets), f.Describe(ctx, tickets...)); err != nil {
		return err
	}
	d.Commits, d.Findings, d.Others = len(audit.Commits), audit.Findings, g.files(netChanges(unowned))
	for _, t := range tickets {
		entry, err := g.ticket(ctx, t)
		if err != nil {
			return err
		}
		d.Tickets = append(d.Tickets, entry)
	}
	return nil
}

// netChanges adds up changes, oldest first. A file that ends as it began drops out.
func netChanges(changes []git.FileChange) []git.FileChange {
	net := map[string]git.FileChange{}
	modeChanged := map[string]bool{}
	for _, change := range changes {
		modeChanged[change.Path] = modeChanged[change.Path] || change.Old == change.New
		if first, seen := net[change.Path]; seen {
			change.Old = first.Old
		}
		net[change.Path] = change
	}
	sorted := slices.SortedFunc(maps.Values(net), func(a, b git.FileChange) int { return cmp.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(sorted, func(c git.FileChange) bool { return c.Old == c.New && !modeChanged[c.Path] })
}

// findGenerated goes by the base's word. A branch could otherwise hide a file
// from its reviewers by marking it.
func (g *digester) findGenerated(ctx context.Context, changes []git.FileChange) error {
	marked, err := g.Repo.Attribute(ctx, generated.Attribute, cmp.Or(g.audit.Base, g.audit.Tip), git.Paths(changes...))
	if err != nil {
		return err
	}
	blobs := make([]string, len(changes))
	for i, change := range changes {
		blobs[i] = cmp.Or(change.Old, change.New)
	}
	heads, err := g.Repo.ReadStart(generated.HeadSize, blobs...)
	if err != nil {
		return err
	}
	g.generated = map[string]bool{}
	for i, change := range changes {
		project, err := g.policies.Governing(change.Path)
		if err != nil {
			return err
		}
		is, said := marked[change.Path]
		if !said {
			_, is = generated.Recognise(change.Path, heads[i])
			is = is || project != nil && project.GeneratorOf(change.Path) != nil
		}
		g.generated[change.Path] = is
	}
	return nil
}

func (g *digester) files(changes []git.FileChange) []digest.File {
	files := make([]digest.File, len(changes))
	for i, change := range changes {
		files[i] = digest.File{Path: change.Path, Status: "modified", Generated: g.generated[change.Path], SetUp: guard.IsSetUp(change.Path)}
		if change.Old == "" {
			files[i].Status = "added"
		} else if change.New == "" {
			files[i].Status = "deleted"
		}
	}
	return files
}

func (g *digester) readHistories(ctx context.Context, tickets []*ticket.Ticket) (err error) {
	keys := make([]string, len(tickets))
	for i, t := range tickets {
		keys[i] = t.Note
	}
	if g.notes, err = g.Store.Notes(ctx, keys...); err != nil {
		return err
	}
	g.histories, g.paired = map[string][]ticket.Entry{}, map[string]ticket.Commit{}
	for _, key := range keys {
		g.histories[key] = ticket.History(key, g.notes[key])
		for _, entry := range g.histories[key] {
			if entry.Op == ticket.OpPair {
				g.paired[entry.Commit.Hash] = *entry.Commit
			}
		}
	}
	g.ownNotes = g.notes
	if view, ok := g.Store.(*forkView); ok {
		g.ownNotes, err = view.Store.Notes(ctx, keys...)
	}
	return err
}

func (g *digester) ticket(ctx context.Context, t *ticket.Ticket) (digest.Ticket, error) {
	entry := digest.Ticket{
		ID: t.ID, Short: t.Short, Key: t.Key, Title: t.Title, Kind: t.Kind, Risk: t.Risk, Phase: t.Phase, Resolution: t.Resolution,
		Boundary: t.Boundary, Contract: t.Contract, Plan: t.Plan, Analysis: t.Analysis, Criteria: t.Criteria, Approved: t.Approved,
		Changes: digest.ScopeChanges(g.histories[t.Note]), Waivers: t.Waivers, Handoffs: t.Handoffs,
		FromFork: len(ticket.Lines(g.notes[t.Note])) > len(ticket.Lines(g.ownNotes[t.Note])),
	}
	entry.Approval, entry.ApprovedBy = approvalOf(t, ticket.Fold(t.Note, g.ownNotes[t.Note]))

	var changes []git.FileChange
	var last git.Commit
	for _, commit := range g.audit.Commits {
		if slices.Contains(commit.Tickets, t) {
			entry.Commits, changes, last = append(entry.Commits, commit.Hash), append(changes, commit.Files...), commit.Commit
		}
	}
	changes = netChanges(changes)
	entry.Files = g.files(changes)
	files := touched{blobs: map[string]string{}}
	for _, change := range changes {
		files.blobs[change.Path] = change.New
	}

	project, err := g.policies.At(t.Project)
	if err != nil {
		return entry, err
	}
	project = cmp.Or(project, policy.Default(""))
	roles, err := g.Roles(project)
	if err != nil {
		return entry, err
	}
	entry.SignOffs = signOffsOf(t, roles, files)
	for _, gate := range signOffGates(roles, t, files) {
		entry.Owed = append(entry.Owed, gate.Message)
	}
	due, err := dueChecks(g.policies, t, &work{touched: func() (touched, error) { return files, nil }})
	if err == nil {
		entry.Evidence, err = g.evidence(ctx, t, due, last)
	}
	return entry, err
}

// approvalOf believes only what own, the ticket as this repository has it, has on record.
func approvalOf(t, own *ticket.Ticket) (approval digest.Approval, by string) {
	contract := t.ContractDigest()
	current := func(a ticket.Approval) bool { return a.Digest == contract }
	if own != nil {
		if i := slices.IndexFunc(own.Approvals, current); i >= 0 {
			return digest.Given, own.Approvals[i].By
		}
	}
	if i := slices.IndexFunc(t.Approvals, current); i >= 0 {
		return digest.SelfReported, t.Approvals[i].By
	}
	if len(t.Approvals) > 0 {
		return digest.Voided, ""
	}
	return digest.Unapproved, ""
}

func signOffsOf(t *ticket.Ticket, roles []policy.Role, files touched) []digest.SignOff {
	var signOffs []digest.SignOff
	for _, review := range t.Reviews {
		signOffs = append(signOffs, digest.SignOff{Review: review, Current: stands(review, t, roles, files)})
	}
	return signOffs
}

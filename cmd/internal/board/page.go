// Package board writes the board as one self-contained page, and serves it.
// The page builds itself from JSON and sets all of a ticket's words as text.
package board

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
)

//go:embed page
var files embed.FS

// Board is what the page shows.
type Board struct {
	Name    string           `json:"name"`
	At      time.Time        `json:"at"`
	Notices []string         `json:"notices,omitempty"`
	Version string           `json:"version,omitempty"` // set when a server keeps the page current
	Columns []gitflow.Column `json:"-"`
}

// entry is a ticket as the page needs it. It leaves out whatever is empty,
// since a page may hold many thousands.
type entry struct {
	ID         string             `json:"id"`
	Short      string             `json:"short"`
	Key        string             `json:"key,omitempty"`
	Title      string             `json:"title"`
	Phase      ticket.Phase       `json:"phase"`
	Kind       ticket.Kind        `json:"kind"`
	Priority   int                `json:"priority"`
	Risk       ticket.Risk        `json:"risk"`
	Labels     []string           `json:"labels,omitempty"`
	Project    string             `json:"project,omitempty"`
	Role       string             `json:"role,omitempty"`
	Holder     string             `json:"holder,omitempty"`
	Parent     string             `json:"parent,omitempty"`
	BlockedBy  []string           `json:"blockedBy,omitempty"`
	Ready      bool               `json:"ready,omitempty"`
	Approved   bool               `json:"approved,omitempty"`
	Landed     bool               `json:"landed,omitempty"`
	Resolution ticket.Resolution  `json:"resolution,omitempty"`
	Reason     string             `json:"reason,omitempty"`
	Body       string             `json:"body,omitempty"`
	Boundary   []string           `json:"boundary,omitempty"`
	Analysis   string             `json:"analysis,omitempty"`
	Contract   string             `json:"contract,omitempty"`
	Plan       string             `json:"plan,omitempty"`
	Criteria   []ticket.Criterion `json:"criteria,omitempty"`
	Commits    []ticket.Commit    `json:"commits,omitempty"`
	Evidence   []ticket.Evidence  `json:"evidence,omitempty"`
	Waivers    []ticket.Waiver    `json:"waivers,omitempty"`
	Reviews    []ticket.Review    `json:"reviews,omitempty"`
	Handoffs   []ticket.Handoff   `json:"handoffs,omitempty"`
	Comments   []ticket.Comment   `json:"comments,omitempty"`
	Files      []string           `json:"files,omitempty"`
	Created    time.Time          `json:"created"`
	Updated    time.Time          `json:"updated"`
	Closed     time.Time          `json:"closed,omitzero"`
}

func entryOf(t *ticket.Ticket) entry {
	e := entry{
		ID: t.ID, Short: t.Short, Key: t.Key, Title: t.Title, Phase: t.Phase, Kind: t.Kind, Priority: t.Priority, Risk: t.Risk,
		Labels: t.Labels, Project: t.Project, Role: t.Role, Parent: t.Parent, BlockedBy: t.BlockedBy,
		Ready: t.Ready, Approved: t.Approved, Landed: t.Landed, Resolution: t.Resolution, Reason: t.Reason,
		Body: t.Body, Boundary: t.Boundary, Analysis: t.Analysis, Contract: t.Contract, Plan: t.Plan, Criteria: t.Criteria,
		Commits: t.Commits, Evidence: t.Evidence, Waivers: t.Waivers, Reviews: t.Reviews, Handoffs: t.Handoffs, Comments: t.Comments,
		Created: t.CreatedAt, Updated: t.UpdatedAt, Closed: t.ClosedAt,
	}
	if holder := t.Holder(); holder != nil {
		e.Holder = holder.String()
	}
	if t.Card != nil {
		e.Files = t.Card.Files
	}
	return e
}

// WriteData writes the board as JSON: an array of the board itself, then each
// ticket. The encoder escapes every "<", so no text can end a script element.
func (b *Board) WriteData(to io.Writer) error {
	out := bufio.NewWriterSize(to, 64<<10)
	encoder := json.NewEncoder(out)
	_ = out.WriteByte('[') // Flush reports a failure to write
	_ = encoder.Encode(b)
	for _, column := range b.Columns {
		for _, t := range column.Tickets {
			_ = out.WriteByte(',')
			if err := encoder.Encode(entryOf(t)); err != nil {
				return err
			}
		}
	}
	_ = out.WriteByte(']')
	return out.Flush()
}

// WritePage writes the page, with its style, its script and its data inside it.
func (b *Board) WritePage(to io.Writer) error {
	style, script := source("style.css"), source("model.js", "columns.js", "details.js", "graph.js", "throughput.js", "main.js")
	// Nothing may load, and nothing may run but this very script.
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s", hashOf(style), hashOf(script))
	if b.Version != "" {
		policy += "; connect-src 'self'"
	}
	page := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{script}}", script).Replace(source("page.html"))
	before, after, _ := strings.Cut(page, "{{data}}")
	if _, err := io.WriteString(to, before); err != nil {
		return err
	}
	if err := b.WriteData(to); err != nil {
		return err
	}
	_, err := io.WriteString(to, after)
	return err
}

func source(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		content, _ := files.ReadFile("page/" + name) // it is embedded
		joined.Write(content)
	}
	// A browser hashes the text after it has made the line ends alike.
	return strings.ReplaceAll(joined.String(), "\r\n", "\n")
}

func hashOf(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

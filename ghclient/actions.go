package ghclient

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/guard"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// InActions reports whether this process is part of a GitHub Actions job.
func InActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

type eventEnd struct {
	Ref, SHA string
	Repo     struct {
		FullName string `json:"full_name"`
		CloneURL string `json:"clone_url"`
	}
}

// event is what the digest reads of the payload that started a job.
type event struct {
	Pull *struct {
		Number       int
		Title, State string
		URL          string `json:"html_url"`
		Draft        bool
		Base, Head   eventEnd
	} `json:"pull_request"`
	Issue struct {
		Number int
		Pull   *struct{} `json:"pull_request"`
	}
}

// EventPull returns the pull request that started the job, as far as the event
// describes it, or nil.
func (c *Client) EventPull(ctx context.Context) (*digest.Pull, error) {
	path := os.Getenv("GITHUB_EVENT_PATH")
	if !InActions() || path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.From(err).In("GITHUB_EVENT_PATH")
	}
	defer file.Close()
	text, err := usertext.Read(file, path, 32<<20)
	if err != nil {
		return nil, err
	}
	var e event
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		return nil, fault.New("payload", "%s is not an event of GitHub Actions: %v", path, err).Try("git flowt digest NUMBER")
	}
	if e.Issue.Pull != nil {
		return &digest.Pull{Number: e.Issue.Number}, nil
	} else if e.Pull == nil {
		return nil, nil
	}

	place, err := locate(ctx, c.repo)
	if err != nil {
		return nil, err
	}
	end := func(e eventEnd) digest.End {
		end := digest.End{Repository: e.Repo.FullName, Branch: e.Ref, Remote: place.remoteOf(e.Repo.FullName, e.Repo.CloneURL)}
		if git.IsID(e.SHA) {
			end.Commit = e.SHA
		}
		return end
	}
	e.Pull.Base.Repo.FullName = cmp.Or(e.Pull.Base.Repo.FullName, fullName(place.base))
	return &digest.Pull{
		Number: e.Pull.Number, Title: e.Pull.Title, URL: e.Pull.URL, State: digest.PullState(e.Pull.State), Draft: e.Pull.Draft,
		Fork: !strings.EqualFold(e.Pull.Head.Repo.FullName, e.Pull.Base.Repo.FullName), Base: end(e.Pull.Base), Head: end(e.Pull.Head),
	}, nil
}

// WriteSummary adds the digest to the step's summary. Past its limit, Actions
// would drop the summary whole.
func WriteSummary(d *digest.Digest) error {
	const limit, least = 1 << 20, 1 << 10
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	room := limit - int(info.Size()) - len("\n")
	if room < least {
		return fault.New("too-large", "the step summary is full")
	}
	_, err = file.WriteString("\n" + d.Markdown(room))
	return cmp.Or(err, file.Close())
}

// Annotations returns the workflow commands that show a digest's findings beside their files.
func Annotations(d *digest.Digest) []string {
	const shown = 10 // of each level; Actions drops the rest without a word
	var commands []string
	add := func(level string, findings guard.Findings) {
		for i, finding := range findings {
			if i == shown-1 && len(findings) > shown {
				commands = append(commands, annotation(level, "", "more", fmt.Sprintf("%d more are in the step summary", len(findings)-i)))
				return
			}
			commands = append(commands, annotation(level, finding.Path, finding.Rule, finding.Message+"\n"+finding.Hint))
		}
	}
	var warnings guard.Findings
	for _, gap := range d.Missing {
		warnings = append(warnings, guard.Finding{Rule: "incomplete", Message: "could not fetch all the " + string(gap.Part), Hint: gap.Reason})
	}
	for _, t := range d.Tickets {
		if t.Unverified() {
			warnings = append(warnings, guard.Finding{Rule: "unverified", Message: "ticket " + t.Short + " is unverified", Hint: "git flowt verify " + t.Short})
		}
	}
	add("error", d.Findings.Refusals())
	add("warning", append(warnings, d.Findings.Warnings()...))
	return commands
}

func annotation(level, file, title, message string) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	properties := "title=" + property.Replace("flowt "+title)
	if file != "" {
		properties = "file=" + property.Replace(file) + "," + properties
	}
	return fmt.Sprintf("::%s %s::%s", level, properties, data.Replace(message))
}

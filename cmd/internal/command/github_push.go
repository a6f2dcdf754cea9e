package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/git-flowt/git-flowt/ghclient"
	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/digest"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/hooks/agent"
)

// checkPush is the push-check of every Stop hook.
func checkPush(ctx context.Context, flow *gitflow.Flow, stop gitflow.Stop) gitflow.PushCheck {
	return flow.CheckPush(ctx, ghclient.New(flow.Repo), stop)
}

// openPull returns a pull request that is open for the current branch, or nil.
func openPull(ctx context.Context, flow *gitflow.Flow) (*digest.Pull, error) {
	return flow.OpenPull(ctx, ghclient.New(flow.Repo))
}

// stopPayload is what push-check reads of a Stop hook's input.
type stopPayload struct {
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	HookActive bool   `json:"stop_hook_active"`
}

func definePushCheck(*flagSet) action {
	return func(s *session, _ []string) error {
		s.failOpen = true
		check, err := s.judgeStop()
		if _, handedOver := errors.AsType[exit](err); handedOver {
			return err
		} else if fault.Is(err, git.NoRepository) {
			check = gitflow.PushCheck{State: gitflow.PushSkipped, Reason: err.Error()}
		} else if err != nil {
			check = gitflow.PushCheck{State: gitflow.PushUnknown, Reason: err.Error()}
			s.warn(check.Reason)
		}
		switch {
		case s.json:
			s.out.JSON(check)
		case check.Block:
			s.out.JSON(struct {
				Decision string `json:"decision"`
				Reason   string `json:"reason"`
			}{"block", check.Reason})
		case check.Warn:
			s.warn(check.Reason)
		}
		return nil
	}
}

func (s *session) judgeStop() (gitflow.PushCheck, error) {
	payload, err := s.readStop()
	if err == nil {
		err = s.open(cmp.Or(payload.Dir, "."))
	}
	if err != nil {
		return gitflow.PushCheck{}, err
	}
	if s.json {
		payload.Session = "" // asking must not use up the conversation's one block
	}
	return checkPush(s.ctx, s.flow, gitflow.Stop{Conversation: payload.Session, HookActive: payload.HookActive}), nil
}

func (s *session) readStop() (payload stopPayload, err error) {
	raw, err := agent.ReadPayload(s.stdin)
	if raw == nil {
		return payload, err
	}
	s.stdin = bytes.NewReader(raw) // for a development build that takes over
	err = json.Unmarshal(raw, &payload)
	return payload, err
}

package command

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/hooks/agent"
)

// runAgentHook answers a coding agent. Whatever goes wrong, the agent goes on.
// It ends with an exit of its own, so that notices wait for a reader.
func (s *session) runAgentHook(adapter *agent.Adapter, moment agent.Moment) error {
	payload, err := agent.ReadPayload(os.Stdin)
	if err != nil {
		s.warn(err.Error() + ", so it is skipped")
	}
	s.stdin = bytes.NewReader(payload) // for a development build

	host := agent.Host{Open: s.openAnother, GuardEdits: s.guardEdits, CheckPush: checkPush, OpenPull: openPull}
	output, err := host.Answer(s.ctx, adapter, moment, payload)
	code, handed := errors.AsType[exit](err)
	switch {
	case handed && (code == exitDone || moment == agent.PreTool && int(code) == adapter.DenialCode):
		return code
	case handed:
		s.warn("flowt.binary ended with " + code.Error())
	case err != nil:
		s.warn(err.Error())
	}
	fmt.Fprint(os.Stdout, output.Stdout)
	s.err.Text("", output.Stderr)
	_ = s.err.Flush()
	return exit(output.Code)
}

// openAnother opens the session's repository or, after that, one more beside it.
func (s *session) openAnother(dir string) (*gitflow.Flow, error) {
	if s.flow == nil {
		err := s.open(dir)
		return s.flow, err
	}
	flow, _, _, err := s.connect(s.ctx, dir)
	return flow, err
}

package mcp

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long the calls under way may still take once the input has ended.
const grace = 5 * time.Second

// stdio is the SDK's transport, except that it answers what it has read. The SDK
// drops the calls under way when the input ends, as it does at once in a pipeline, or is not JSON.
type stdio struct {
	sdk.Connection
	owed     atomic.Int64
	answered chan struct{}
}

func (s *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	s.answered = make(chan struct{}, 1)
	s.Connection, err = new(sdk.StdioTransport).Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.owed.Add(1)
	}
	if err != nil {
		s.awaitAnswers()
	}
	return message, err
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	err := s.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		s.owed.Add(-1)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (s *stdio) awaitAnswers() {
	deadline := time.After(grace)
	for s.owed.Load() > 0 {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

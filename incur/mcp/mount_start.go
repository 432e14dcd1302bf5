package mcp

import (
	"cmp"
	"context"
	"errors"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
)

const (
	// startTimeout is for a server to start and list its tools. A package runner may have to download it first.
	startTimeout = 2 * time.Minute
	// discoverTimeout is how long silence after server/discover lasts before it is taken for an older server's.
	discoverTimeout = 5 * time.Second
	// maxMountedMessage is the longest answer that a mounted server may give.
	maxMountedMessage = 256 << 20
)

// greeting is a way to begin a session.
type greeting struct {
	// revision is the one to ask for, or "" for the latest.
	revision string
	// patience is the wait for an answer to server/discover, after which initialize is sent.
	patience time.Duration
}

// open starts a session and lists its tools. It greets the server a second time if the first way did not suit it.
func (c *connection) open(call context.Context, env incur.Env, who credential) (*session, error) {
	ctx, cancel := context.WithTimeout(call, startTimeout)
	defer cancel()
	s, err := c.greet(ctx, env, who, greeting{patience: discoverTimeout})
	if second, mayHelp := s.secondGreeting(err); mayHelp {
		s.close()
		s, err = c.greet(ctx, env, who, second)
	}
	if err == nil {
		go func() {
			_ = s.Wait()
			s.isOver.Store(true)
		}()
		s.tools, err = s.fetchTools(ctx)
	}
	if err == nil {
		return s, nil
	}
	defer s.close()
	what := "did not list its tools"
	if s.process == nil && c.opts.URL == "" {
		what = "cannot be started"
	}
	return nil, cmp.Or[error](call.Err(), s.unreachable(what, err, true))
}

// greet returns a session that must be closed, with an error too.
func (c *connection) greet(ctx context.Context, env incur.Env, who credential, how greeting) (*session, error) {
	s := &session{opts: c.opts, credential: who}
	var transport sdk.Transport
	var err error
	if c.opts.URL != "" {
		transport = s.reachAddress(clientIn(ctx))
	} else {
		transport, err = s.startProgram(env)
	}
	if err != nil {
		return s, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: env.App(), Version: "1"}, &sdk.ClientOptions{
		Capabilities:                &sdk.ClientCapabilities{Experimental: map[string]any{wholeResultsCapability: struct{}{}}},
		ProgressNotificationHandler: s.onProgress,
	})
	client.AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if method != "server/discover" {
				return next(ctx, method, req)
			}
			ctx, cancel := context.WithTimeout(ctx, how.patience)
			defer cancel()
			result, err := next(ctx, method, req)
			s.discoverFailure = err
			return result, err
		}
	})
	s.ClientSession, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: how.revision})
	return s, err
}

// secondGreeting returns a way that may succeed where the first has failed with err.
func (s *session) secondGreeting(err error) (_ greeting, mayHelp bool) {
	switch {
	case err == nil || s.discoverFailure == nil:
		return greeting{}, false
	case errors.Is(s.discoverFailure, context.DeadlineExceeded) && refusalIn(err) != nil:
		return greeting{patience: startTimeout}, true // It was only slow, and knows no initialize.
	case s.process != nil && refusalIn(err) == nil && s.process.AwaitExit():
		return greeting{revision: revisionWithoutNullID}, true // Some older servers end at a first request that is not initialize.
	}
	return greeting{}, false
}

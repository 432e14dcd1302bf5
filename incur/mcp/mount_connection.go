package mcp

import (
	"context"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

// connection keeps a session with a mounted server for as long as anyone holds it. Calls share one only if they have the same token or login.
type connection struct {
	opts *MountOptions
	// turn is a lock that a cancelled call can stop waiting for. It guards byHolder, and each session's users.
	turn     chan struct{}
	byHolder map[string]*session
	register sync.Once
}

type session struct {
	*sdk.ClientSession
	opts *MountOptions
	credential
	tools  toolList
	users  int
	isOver atomic.Bool
	// isDenied is set while the last answer over HTTP is a 401 or a 403.
	isDenied atomic.Bool
	// discoverFailure is why server/discover gave no result.
	discoverFailure error
	transcript      transcript
	// process is nil for a server on HTTP.
	process *child.Server
	// complaint is the end of its stderr and stray lines, which is shown only with a failure.
	complaint child.Tail
	// progress maps the token of each running call to its func(*sdk.ProgressNotificationParams).
	progress sync.Map
}

// hold returns the session, starting the server if it is not running. The last release stops it.
func (c *connection) hold(ctx context.Context, env incur.Env, who credential) (s *session, release func(), err error) {
	c.opts.redact(env, who)
	c.register.Do(func() { env.OnExit(c.closeAtExit) })
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if s = c.byHolder[who.holder()]; s == nil || s.isOver.Load() {
		c.drop(s)
		if s, err = c.open(ctx, env, who); err != nil {
			return nil, nil, err
		}
		c.byHolder[s.holder()] = s
		cacheOf(env, c.opts, who).write(s.tools)
	}
	s.users++
	return s, sync.OnceFunc(func() {
		c.turn <- struct{}{}
		defer func() { <-c.turn }()
		if s.users--; s.users == 0 {
			c.drop(s)
		}
	}), nil
}

func (c *connection) closeAtExit(context.Context) error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	for _, s := range c.byHolder {
		c.drop(s)
	}
	return nil
}

// drop closes s, unless it is nil or has been dropped. The caller has the turn.
func (c *connection) drop(s *session) {
	if s != nil && c.byHolder[s.holder()] == s {
		s.close()
		delete(c.byHolder, s.holder())
	}
}

func (s *session) onProgress(_ context.Context, notice *sdk.ProgressNotificationClientRequest) {
	token, _ := notice.Params.ProgressToken.(string)
	if show, running := s.progress.Load(token); running {
		show.(func(*sdk.ProgressNotificationParams))(notice.Params)
	}
}

func (s *session) close() {
	if s.process != nil {
		s.process.Stop() // first, since Close waits for the calls in flight
	}
	if s.ClientSession != nil {
		_ = s.Close() // nothing more is wanted of it
	}
}

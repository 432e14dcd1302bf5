package mcp

import (
	"context"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

// connection keeps a session with a mounted server for as long as anyone holds it. Calls share one only if they have the same token.
type connection struct {
	opts *MountOptions
	// turn is a lock that a cancelled call can stop waiting for. It guards byToken, and each session's holders.
	turn     chan struct{}
	byToken  map[string]*session
	register sync.Once
}

type session struct {
	*sdk.ClientSession
	opts    *MountOptions
	token   string
	tools   toolList
	holders int
	isOver  atomic.Bool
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
func (c *connection) hold(ctx context.Context, env incur.Env) (s *session, release func(), err error) {
	c.opts.redact(env)
	c.register.Do(func() { env.OnExit(c.closeAtExit) })
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if s = c.byToken[c.opts.token(env)]; s == nil || s.isOver.Load() {
		c.drop(s)
		if s, err = c.open(ctx, env); err != nil {
			return nil, nil, err
		}
		c.byToken[s.token] = s
		cacheOf(env, c.opts).write(s.tools)
	}
	s.holders++
	return s, sync.OnceFunc(func() {
		c.turn <- struct{}{}
		defer func() { <-c.turn }()
		if s.holders--; s.holders == 0 {
			c.drop(s)
		}
	}), nil
}

func (c *connection) closeAtExit(context.Context) error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	for _, s := range c.byToken {
		c.drop(s)
	}
	return nil
}

// drop closes s, unless it is nil or has been dropped. The caller has the turn.
func (c *connection) drop(s *session) {
	if s != nil && c.byToken[s.token] == s {
		s.close()
		delete(c.byToken, s.token)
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

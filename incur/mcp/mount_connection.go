package mcp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/transport/origin"
)

// startTimeout is for a server to start and list its tools. A package runner may have to download it first.
const startTimeout = 2 * time.Minute

// connection keeps one session with a mounted server for as long as anyone holds it.
type connection struct {
	opts *MountOptions
	// turn is a lock that a cancelled call can stop waiting for. It guards current, and each session's holders.
	turn     chan struct{}
	current  *session
	register sync.Once
}

type session struct {
	*sdk.ClientSession
	tools   toolList
	holders int
	isOver  atomic.Bool
	// process is nil for a server on HTTP.
	process *child.Server
	// complaint is the end of its stderr, which is shown only with a failure.
	complaint child.Tail
	// progress maps the token of each running call to its func(*sdk.ProgressNotificationParams).
	progress sync.Map
}

// hold returns the session, starting the server if it is not running. The last release stops it.
func (c *connection) hold(ctx context.Context, env incur.Env) (s *session, release func(), err error) {
	c.register.Do(func() { env.OnExit(c.closeAtExit) })
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	if c.current != nil && c.current.isOver.Load() {
		c.drop()
	}
	if c.current == nil {
		if c.current, err = c.open(ctx, env); err != nil {
			return nil, nil, err
		}
		cacheOf(env, c.opts).write(c.current.tools)
	}
	s = c.current
	s.holders++
	return s, sync.OnceFunc(func() {
		c.turn <- struct{}{}
		defer func() { <-c.turn }()
		if s.holders--; s.holders == 0 && c.current == s {
			c.drop()
		}
	}), nil
}

func (c *connection) closeAtExit(context.Context) error {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.drop()
	return nil
}

// drop closes the current session, if there is one. The caller has the turn.
func (c *connection) drop() {
	if c.current != nil {
		c.current.close()
		c.current = nil
	}
}

func (c *connection) open(call context.Context, env incur.Env) (_ *session, err error) {
	ctx, cancel := context.WithTimeout(call, startTimeout)
	defer cancel()
	s := &session{}
	var transport sdk.Transport = &sdk.StreamableClientTransport{
		Endpoint: c.opts.URL, HTTPClient: c.httpClient(env), DisableStandaloneSSE: true, MaxEventSize: maxMountedMessage,
	}
	if c.opts.URL == "" {
		if s.process, err = child.StartServer(c.command(env, &s.complaint)); err != nil {
			return nil, s.unreachable(c.opts, "cannot be started", err)
		}
		transport = transportTo(s.process)
	}
	client := sdk.NewClient(&sdk.Implementation{Name: env.App(), Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{}, ProgressNotificationHandler: s.onProgress,
	})
	if s.ClientSession, err = client.Connect(ctx, transport, nil); err == nil {
		go func() {
			_ = s.Wait()
			s.isOver.Store(true)
		}()
		s.tools, err = fetchTools(ctx, s.ClientSession)
	}
	if err != nil {
		s.close()
		return nil, cmp.Or(call.Err(), s.unreachable(c.opts, "did not list its tools", err))
	}
	return s, nil
}

// command prepares a server on stdio. Its token is passed by name, because it may be a stored one.
func (c *connection) command(env incur.Env, stderr io.Writer) *exec.Cmd {
	variables := env.Environ()
	if token := env.Get(c.opts.TokenVariable); token != "" {
		variables = append(slices.Clip(variables), c.opts.TokenVariable+"="+token)
	}
	cmd := child.Command(env.Get("PATH"), c.opts.Command[0], c.opts.Command[1:]...)
	child.Inherit(cmd, env.Dir(), slices.Concat(variables, c.opts.Env))
	cmd.Stderr = stderr
	return cmd
}

// maxMountedMessage is the longest answer that a mounted server may give.
const maxMountedMessage = 256 << 20

func transportTo(server *child.Server) sdk.Transport {
	return &sdk.IOTransport{Reader: server.Stdout, Writer: server.Stdin, MaxLineLength: maxMountedMessage}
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

// unreachable names the server without its arguments or query, which may hold a key.
func (s *session) unreachable(opts *MountOptions, what string, cause error) error {
	e := &incur.Error{Code: CodeUnreachable, Cause: cause}
	if opts.URL == "" {
		e.Message = fmt.Sprintf("the MCP server %s %s: %v", opts.Command[0], what, cause)
	} else {
		shown, _, _ := strings.Cut(opts.URL, "?")
		e.Message = strings.ReplaceAll(fmt.Sprintf("the MCP server at %s %s: %v", shown, what, cause), opts.URL, shown)
	}
	if s.process != nil {
		s.process.AwaitExit()
		e.Message = strings.TrimSpace(e.Message + "\n" + s.complaint.Lines())
	}
	if opts.TokenVariable != "" {
		e.Hint = "If it needs a token, set " + opts.TokenVariable + "."
	}
	return e
}

// httpClient follows no redirect to another origin, which would get the token and the arguments.
func (c *connection) httpClient(env incur.Env) *http.Client {
	client := origin.Confine(cmp.Or(c.opts.Client, &http.Client{}))
	client.Transport = bearer{cmp.Or(client.Transport, http.DefaultTransport), strings.TrimSpace(env.Get(c.opts.TokenVariable))}
	return client
}

type bearer struct {
	next  http.RoundTripper
	token string
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if b.token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.next.RoundTrip(r)
}

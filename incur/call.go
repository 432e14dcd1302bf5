package incur

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/output"
)

// Call is one invocation of a command. Its methods are safe for concurrent
// use. The framework makes it; tests get one by running an app with incurtest.
type Call struct {
	// Agent is true unless a person is reading a terminal. It is a hint for
	// the interface: never let it grant a permission or change data.
	Agent bool
	Env   Env
	// Command is the full name, as in "db migrate", under every alias and on
	// every transport. For the app's own command it is the app's name.
	Command string
	// Args is a copy of the command's arguments; changing it does not reach Run.
	Args any
	// DryRun asks the command to report what it would do, and change nothing.
	DryRun bool
	// Transport is "cli", "mcp", "http", or what another transport calls itself.
	Transport string
	// Remote is true when the call came over a network, as with HTTP and with
	// MCP over HTTP. Env and secrets are then the server's, not the caller's.
	Remote bool
	// RemoteAddr is such a caller's "IP:port", or that of the proxy in between.
	RemoteAddr string
	// Outer is the call that has made this one with [CallCommand], and otherwise nil.
	Outer *Call

	ctx    context.Context
	values *keyValue
	inv    *invocation
}

// Context ends when the call is interrupted, times out, or loses its caller.
func (c *Call) Context() context.Context { return c.ctx }

// WithContext returns a copy of c that carries ctx.
func (c *Call) WithContext(ctx context.Context) *Call {
	copied := *c
	copied.ctx = ctx
	return &copied
}

// Info describes the command. It is zero if none was found.
func (c *Call) Info() CommandInfo { return c.inv.request.info(c.inv.app) }

// Repeatable reports whether running the command again would be safe: it is read-only or
// idempotent, or has said [NothingChanged], and has neither sent an item nor taken from stdin.
func (c *Call) Repeatable() bool {
	isHarmless := c.Info().Idempotent || c.inv.runs.changedNothing()
	return isHarmless && !c.inv.hasUsedStreams()
}

func (inv *invocation) hasUsedStreams() bool {
	return inv.delivery.sent.Load() > 0 || inv.outermost().stdinUsed.Load()
}

// hasLeftTraces reports whether the call is known to have done something that another call would do again.
func (inv *invocation) hasLeftTraces() bool { return inv.hasWritten.Load() || inv.hasUsedStreams() }

// NothingChanged says that this run of the command has had no effect at all, as when a
// service has turned its only request away. A command that writes is then [Call.Repeatable].
func NothingChanged(c *Call) { c.inv.runs.markHarmless() }

// runCount counts the runs of a command, and how many of them, from the first on, have changed nothing.
type runCount struct{ begun, harmless atomic.Int64 }

func (r *runCount) markHarmless() {
	begun := r.begun.Load()
	r.harmless.CompareAndSwap(begun-1, begun)
}

func (r *runCount) changedNothing() bool {
	begun := r.begun.Load()
	return begun > 0 && r.harmless.Load() == begun
}

// Header returns the first value of a header of the request that brought the
// call, or "" if there is none, as on the command line.
func (c *Call) Header(name string) string {
	for key, values := range c.inv.request.header { // net/textproto would link all of net
		if strings.EqualFold(key, name) && len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

// Say shows a person a line on stderr, and an agent, or one who gave --quiet, nothing. Control
// characters are spelled out and secrets are redacted; for colour, pass an
// [output.Styled] argument.
func (c *Call) Say(format string, a ...any) {
	if c.Agent || c.inv.request.output.quiet || c.inv.pipeClosed() {
		return
	}
	view := output.View{Color: c.inv.screen.Info().Color}
	view.Line(format, a...)
	line, _ := view.Bytes()
	_, _ = c.Stderr().Write(line)
}

// Stdin returns the caller's standard input, which is empty for a remote
// caller. On a pipe or terminal, a read that is waiting fails when the call's
// context ends. The reader has a method IsTerminal() bool.
func (c *Call) Stdin() io.Reader { return stdinReader{c} }

type stdinReader struct{ c *Call }

// IsTerminal reports whether a read would wait for someone to type.
func (r stdinReader) IsTerminal() bool { return term.IsTerminal(r.c.inv.process.Stdin) }

func (r stdinReader) Read(p []byte) (int, error) {
	n, err := term.Interruptible(r.c.ctx, r.c.inv.process.Stdin).Read(p)
	if n > 0 {
		r.c.inv.outermost().stdinUsed.Store(true)
	}
	return n, err
}

// Stderr returns standard error, for logs, whoever is calling. What is written
// to it appears above any progress, with the call's secrets redacted, even one
// that is split among writes.
func (c *Call) Stderr() io.Writer { return c.inv.stderr }

// Process returns the process for the calls that this one invokes, as a server
// does. It carries on the choice of config file and the app's global flags. Its
// Args spell those out, with paths resolved, for starting another copy of the tool.
// If this call is a dry run, so is each write that is invoked.
func (c *Call) Process() Process {
	app, values := c.inv.app, c.inv.input.values
	flags := app.passedOn(values, app.sharedFlags(app.root))
	p := c.inv.process.forServedCall()
	p.Args, p.Stderr, p.launch = flags.words(values, c.Env.Path), c.inv.stderr, input.Values{}
	p.isDryRun = c.DryRun
	if profile := c.inv.chosenProfile(); slices.Contains(profile.Choices, profile.Name) {
		p.startProfile = profile.Name
	}
	for _, f := range flags {
		raw := values[f]
		raw.Source = input.FromLaunch
		p.launch[f] = raw
	}
	return p
}

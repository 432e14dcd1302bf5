package incur

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/incurgo/incur-go/internal/process/child"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/process/tracing"
	"github.com/incurgo/incur-go/internal/term"
)

// Exec runs a child process in the call's place, and waits for it. Whatever
// cmd leaves unset becomes the call's: directory, variables and streams.
//
// For a person the child gets the terminal, as an editor or a shell needs:
// progress is hidden, and Ctrl-C is the child's to handle, unless cmd captures
// both stdout and stderr. For an agent its stdout goes to stderr; over a
// transport, its error also ends with its last lines there.
//
// When the call is cancelled the child and its descendants get SIGTERM, and are
// killed five seconds later. What a child that ends by itself leaves running is left alone.
func (c *Call) Exec(cmd *exec.Cmd) error {
	if err := interruption(c.ctx); err != nil {
		return err
	}
	inv := c.inv
	captured := cmd.Stdout != nil && cmd.Stderr != nil && !term.IsTerminal(cmd.Stdout) && !term.IsTerminal(cmd.Stderr)
	if !captured {
		defer inv.screen.Pause()()
	}
	fillInput(cmd, inv)
	cmd.Env = tracing.From(c.ctx).AddVariables(cmd.Env)
	out := childOutput{inv: inv}
	lent := false
	if !captured && !inv.request.agent && term.IsTerminal(cmd.Stdin) {
		var takeBack func()
		takeBack, lent = inv.process.host.LendInterrupts()
		defer takeBack()
	}

	err := out.fill(cmd)
	if err == nil {
		err = child.Run(c.ctx, cmd)
	}
	out.drain()
	if lent && cmd.ProcessState != nil {
		status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
		if status.Signaled() && status.Signal() == syscall.SIGINT {
			inv.cancel(stopped(host.Interrupted))
		}
	}
	if said := out.complaint.Lines(); err != nil && said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}

// fillInput gives cmd the call's directory, variables and stdin, where it has none.
func fillInput(cmd *exec.Cmd, inv *invocation) {
	p := inv.process
	child.Inherit(cmd, p.Dir, p.Env)
	if cmd.Stdin == nil {
		cmd.Stdin = p.Stdin
		if mayHoldData(p.Stdin) {
			inv.outermost().stdinUsed.Store(true)
		}
	}
}

// childOutput connects a child to the call's stdout and stderr.
type childOutput struct {
	inv    *invocation
	relays []*child.Relay
	// complaint is the end of stderr, for a caller who cannot see that stream.
	complaint child.Tail
}

// fill sets those of cmd's two outputs that it leaves unset.
func (o *childOutput) fill(cmd *exec.Cmd) (err error) {
	p, request := o.inv.process, o.inv.request
	var log io.Writer = o.inv.stderr
	if file, ok := p.Stderr.(*os.File); ok {
		log = file
	}
	stdout, stderr := p.Stdout, log
	if request.ownsStdout() {
		stdout = log
	}
	if request.transport != "cli" {
		stderr = io.MultiWriter(&o.complaint, o.inv.stderr)
	}
	isOneStream := cmd.Stdout == nil && request.ownsStdout() && request.transport == "cli"
	if cmd.Stdout == nil {
		cmd.Stdout, err = o.fileFor(stdout)
	}
	switch {
	case cmd.Stderr != nil || err != nil:
	case isOneStream: // which keeps the order of the child's lines
		cmd.Stderr = cmd.Stdout
	default:
		cmd.Stderr, err = o.fileFor(stderr)
	}
	return err
}

func (o *childOutput) fileFor(out io.Writer) (*os.File, error) {
	if file, ok := out.(*os.File); ok {
		return file, nil
	}
	relay, err := child.NewRelay(out)
	if err != nil {
		return nil, err
	}
	o.relays = append(o.relays, relay)
	return relay.File, nil
}

func (o *childOutput) drain() {
	for _, relay := range o.relays {
		relay.Drain()
	}
}

// mayHoldData reports whether a child could use up something of stdin.
func mayHoldData(stdin io.Reader) bool {
	switch r := stdin.(type) {
	case *os.File:
		info, err := r.Stat()
		return err == nil && info.Mode()&os.ModeCharDevice == 0 // a terminal, or the null device
	case interface{ Len() int }:
		return r.Len() > 0
	}
	return !term.IsTerminal(stdin)
}

package incur

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/incurgo/incur-go/internal/term"
)

// childGrace is how long a child has to end after SIGTERM.
const childGrace = 5 * time.Second

// Exec runs a child process in the call's place, and waits for it. Whatever
// cmd leaves unset becomes the call's: directory, variables and streams.
//
// For a person the child gets the terminal, as an editor or a shell needs:
// progress is hidden, and Ctrl-C is the child's to handle, unless cmd captures
// both stdout and stderr. For an agent its stdout goes to stderr; over a
// transport, its error also ends with its last lines there. When the call is
// cancelled the child gets SIGTERM, and is killed five seconds later.
func (c *Call) Exec(cmd *exec.Cmd) error {
	if err := interruption(c.ctx); err != nil {
		return err
	}
	inv := c.inv
	captured := cmd.Stdout != nil && cmd.Stderr != nil && !term.IsTerminal(cmd.Stdout) && !term.IsTerminal(cmd.Stderr)
	if !captured {
		defer inv.screen.Pause()()
	}
	var complaint tail
	if cmd.Stderr == nil && c.Transport != "cli" { // this caller cannot see stderr
		cmd.Stderr = io.MultiWriter(inv.screen, &complaint)
	}
	fillCommand(cmd, inv)
	lent := false
	if !captured && !inv.request.agent && term.IsTerminal(cmd.Stdin) {
		var takeBack func()
		takeBack, lent = inv.process.host.lendInterrupts()
		defer takeBack()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	defer close(exited)
	defer context.AfterFunc(c.ctx, func() { terminate(cmd.Process, exited) })()
	err := cmd.Wait()
	if lent && cmd.ProcessState != nil {
		status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
		if status.Signaled() && status.Signal() == syscall.SIGINT {
			inv.cancel(cancelled("interrupted", exitInterrupted))
		}
	}
	if said := complaint.lines(); err != nil && said != "" {
		return fmt.Errorf("%w: %s", err, said)
	}
	return err
}

// tail keeps the end of what is written to it.
type tail struct {
	text []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	const limit = 2 << 10
	t.text = append(t.text, p...)
	if len(t.text) > limit {
		t.text, t.cut = t.text[len(t.text)-limit:], true
	}
	return len(p), nil
}

// lines drops a first line that was cut, because the redactor would not know a secret that has lost its start.
func (t *tail) lines() string {
	text := string(t.text)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}

// fillCommand gives cmd the call's directory, variables and streams, where it has none.
func fillCommand(cmd *exec.Cmd, inv *invocation) {
	p := inv.process
	if cmd.Dir == "" {
		cmd.Dir = p.Dir
	}
	if cmd.Env == nil {
		cmd.Env = append([]string{}, p.Env...) // nil would mean the real process's
	}
	if cmd.Stdin == nil {
		cmd.Stdin = p.Stdin
		if mayHoldData(p.Stdin) {
			inv.stdinUsed.Store(true)
		}
	}
	var stderr io.Writer = inv.screen
	if file, ok := p.Stderr.(*os.File); ok {
		stderr = file
	}
	if cmd.Stderr == nil {
		cmd.Stderr = stderr
	}
	if cmd.Stdout == nil {
		cmd.Stdout = p.Stdout
		if inv.request.ownsStdout() {
			cmd.Stdout = stderr
		}
	}
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = childGrace // a grandchild may hold the pipes open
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

func terminate(child *os.Process, exited <-chan struct{}) {
	if child.Signal(syscall.SIGTERM) == nil {
		select {
		case <-exited:
			return
		case <-time.After(childGrace):
		}
	}
	_ = child.Kill() // it fails only if the child is gone
}

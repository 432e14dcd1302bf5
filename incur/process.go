package incur

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
	"github.com/incurgo/incur-go/internal/term/stdio"
)

// Process is all that a call knows of the outside. A nil stream is empty, or discards.
type Process struct {
	// Args leaves out the program's name.
	Args []string
	// Env holds "NAME=value" entries; the last of a name wins.
	Env []string
	// Dir is the working directory. Empty means that of the real process.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Offered, if set, narrows what [App.Invoke] and every transport serve from
	// this process. A command for which it returns false is absent, under each
	// alias and from suggestions too. The command line ignores it.
	Offered func(CommandInfo) bool

	host *host // set by Main alone
	// launch holds the flags that the command line of a server passes on to its calls.
	launch input.Values
}

// CurrentProcess returns the real process's arguments, variables, directory and streams.
func CurrentProcess() Process {
	dir, _ := os.Getwd() // without it, paths stay relative
	return Process{Args: os.Args[1:], Env: os.Environ(), Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

func (p Process) withDefaults() Process {
	if p.Stdin == nil {
		p.Stdin = strings.NewReader("")
	}
	if p.Stdout == nil {
		p.Stdout = io.Discard
	}
	if p.Stderr == nil {
		p.Stderr = io.Discard
	}
	return p
}

// Main runs the app on the real process, and exits.
//
// An interrupt, SIGTERM or a closed stdout cancels the call's context, and a
// second signal exits at once. For an agent, whatever a command or its child
// prints on stdout goes to stderr instead.
func (a *App) Main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	p := CurrentProcess()
	p.host = &host{watching: make(chan struct{})}
	p.host.stdout.Store(os.Stdout)
	go p.host.watch(cancel)
	os.Exit(a.Run(ctx, p))
}

// host is Run's hold on the real process.
type host struct {
	// watching is closed once signals are caught. Setting that up takes as
	// long as parsing, so the two overlap.
	watching chan struct{}
	stdout   atomic.Pointer[os.File]
	// lent counts the children that have the terminal, and so its interrupts.
	lent atomic.Int32
}

// awaitSignals returns when an interrupt would cancel the call, not end the process.
func (p *Process) awaitSignals() {
	if p.host != nil {
		<-p.host.watching
	}
}

func (h *host) watch(cancel context.CancelCauseFunc) {
	signals := make(chan os.Signal, 4)
	// With SIGPIPE caught, a write fails instead of ending the process.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	close(h.watching)
	stopping := false
	for sig := range signals {
		why := cancelled("interrupted", exitInterrupted)
		if sig == syscall.SIGTERM {
			why = cancelled("terminated", exitTerminated)
		}
		switch {
		case sig == syscall.SIGPIPE:
			if stdio.ReaderGone(h.stdout.Load()) {
				cancel(closedPipe())
			}
		case sig == os.Interrupt && h.lent.Load() > 0:
		case stopping:
			if term.Inspect(os.Stderr, os.Getenv).Redraw {
				_, _ = os.Stderr.WriteString(screen.EraseBelow + screen.ShowCursor)
			}
			os.Exit(why.ExitCode)
		default:
			stopping = true
			cancel(why)
		}
	}
}

// guard takes stdout, and on request stdin, away from the rest of the process
// and its children, and leaves the only way to them in p.
func (p *Process) guard(stdin bool) error {
	if p.host == nil {
		return nil
	}
	stdout, err := stdio.TakeStdout()
	if err != nil {
		return err
	}
	p.Stdout = stdout
	p.host.stdout.Store(stdout)
	if stdin {
		p.Stdin, err = stdio.TakeStdin()
	}
	return err
}

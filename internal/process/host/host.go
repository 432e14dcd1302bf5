// Package host gives one call control of the real process: its signals, its
// standard streams and its main goroutine.
package host

import (
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/incurgo/incur-go/internal/process/stdio"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
)

// Stop is a reason to end a call early. Its value is the exit code that shells use for it.
type Stop int

// The reasons to stop.
const (
	HungUp      Stop = 129
	Interrupted Stop = 130
	ClosedPipe  Stop = 141
	Terminated  Stop = 143
)

// String says what has happened, for the call's error.
func (s Stop) String() string {
	switch s {
	case HungUp:
		return "hung up"
	case ClosedPipe:
		return "the output was closed"
	case Terminated:
		return "terminated"
	}
	return "interrupted"
}

// Host is the real process. A nil Host belongs to a call that does not own the
// process, such as one in a test or a server, and leaves the process alone.
type Host struct {
	stop     func(Stop)
	onGoexit func()

	start   sync.Once
	signals chan os.Signal
	// watching is closed once signals are caught.
	watching chan struct{}
	stdout   atomic.Pointer[os.File]
	// borrowers counts the children that have the terminal, and so its interrupts.
	borrowers atomic.Int32
}

// New returns a Host that calls stop at the first signal, and exits at the second.
// onGoexit must end the process; see [Host.Isolate].
func New(stop func(Stop), onGoexit func()) *Host {
	h := &Host{stop: stop, onGoexit: onGoexit, signals: make(chan os.Signal, 4), watching: make(chan struct{})}
	h.stdout.Store(os.Stdout)
	return h
}

// WatchSignals begins to catch signals, without waiting for that. It takes as
// long as parsing a command line, so the two can overlap.
func (h *Host) WatchSignals() { h.start.Do(func() { go h.watch() }) }

// AwaitSignals returns once an interrupt would stop the call rather than kill the process.
func (h *Host) AwaitSignals() {
	if h != nil {
		h.WatchSignals()
		<-h.watching
	}
}

// ReleaseSignals gives signals their usual effect again.
func (h *Host) ReleaseSignals() {
	if h != nil {
		h.start.Do(func() { close(h.watching) })
		<-h.watching
		signal.Stop(h.signals)
	}
}

func (h *Host) watch() {
	// With SIGPIPE caught, a write fails instead of ending the process.
	signal.Notify(h.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores it
		signal.Notify(h.signals, syscall.SIGHUP)
	}
	close(h.watching)
	reasons := map[os.Signal]Stop{os.Interrupt: Interrupted, syscall.SIGTERM: Terminated, syscall.SIGHUP: HungUp, syscall.SIGPIPE: ClosedPipe}
	stopping := false
	for sig := range h.signals {
		switch why := reasons[sig]; {
		case why == ClosedPipe:
			if stdio.ReaderGone(h.stdout.Load()) { // the signal may be about another pipe
				h.stop(why)
			}
		case why == Interrupted && h.borrowers.Load() > 0: // the child handles it
		case why == HungUp && stopping: // a terminal that closes can send several
		case stopping:
			if term.Inspect(os.Stderr, os.Getenv).Redraw {
				_, _ = os.Stderr.WriteString(screen.EraseBelow + screen.ShowCursor)
			}
			os.Exit(int(why))
		default:
			stopping = true
			h.stop(why)
		}
	}
}

// LendInterrupts leaves Ctrl-C to a child until takeBack is called.
func (h *Host) LendInterrupts() (takeBack func(), lent bool) {
	if h == nil {
		return func() {}, false
	}
	h.borrowers.Add(1)
	return func() { h.borrowers.Add(-1) }, true
}

// TakeStdout leaves the only way to stdout in *stdout. What the rest of the process
// and its children print then goes to stderr.
func (h *Host) TakeStdout(stdout *io.Writer) error {
	if h == nil {
		return nil
	}
	file, err := stdio.TakeStdout()
	if err == nil {
		*stdout = file
		h.stdout.Store(file)
	}
	return err
}

// TakeStdin leaves the only way to stdin in *stdin.
func (h *Host) TakeStdin(stdin *io.Reader) error {
	if h == nil {
		return nil
	}
	file, err := stdio.TakeStdin()
	if err == nil {
		*stdin = file
	}
	return err
}

// DivertStdout sends stray prints to stderr until restore is called.
func (h *Host) DivertStdout() (restore func()) {
	if h != nil {
		if stdout, err := stdio.TakeStdout(); err == nil {
			return func() { stdio.ReturnStdout(stdout) }
		}
	}
	return func() {}
}

// Isolate runs fn so that nobody is left waiting if it calls runtime.Goexit.
// The real process keeps fn on the main goroutine, which some libraries need, and
// exits if that goroutine ends.
func (h *Host) Isolate(fn func()) {
	if h == nil {
		OnOwnGoroutine(fn)
		return
	}
	returned := false
	defer func() {
		if value := recover(); value != nil {
			panic(value)
		}
		if !returned {
			h.onGoexit()
		}
	}()
	fn()
	returned = true
}

// OnOwnGoroutine runs fn and waits for it. A panic goes on in the caller.
func OnOwnGoroutine(fn func()) {
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		fn()
	}()
	if value := <-panicked; value != nil {
		panic(value)
	}
}

package incur

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/incurgo/incur-go/internal/process/stdio"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
)

// Main runs the app on the real process, and exits.
//
// An interrupt, SIGTERM, SIGHUP or a closed stdout cancels the call's context, and a
// second signal exits at once. For an agent, whatever a command or its child
// prints on stdout goes to stderr instead.
func (a *App) Main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	h := &realHost{signals: make(chan os.Signal, 4), watching: make(chan struct{}), cancel: cancel}
	h.stdout.Store(os.Stdout)
	if a.guest == nil { // whose commands handle signals themselves
		h.start.Do(h.startWatching)
	}
	p := CurrentProcess()
	p.host = h
	h.exit = func(code int) {
		a.cleanUp(p)
		os.Exit(code)
	}
	h.exit(a.Run(ctx, p))
}

// host is a call's hold on the real process's signals and streams. Only Main gives it one.
type host interface {
	// awaitSignals returns when an interrupt would cancel the call, not end the process.
	awaitSignals()
	// releaseSignals gives them their usual effect again.
	releaseSignals()
	// takeStreams takes stdout, and on request stdin, away from the rest of the
	// process and its children, and leaves the only way to them in p.
	takeStreams(p *Process, stdin bool) error
	// divertStdout sends stray prints to stderr until restore is called.
	divertStdout() (restore func())
	// lendInterrupts leaves Ctrl-C to a child until takeBack is called.
	lendInterrupts() (takeBack func(), lent bool)
	// isolate runs fn so that its call of runtime.Goexit leaves nobody waiting.
	isolate(fn func())
}

type noHost struct{}

func (noHost) awaitSignals()                    {}
func (noHost) releaseSignals()                  {}
func (noHost) takeStreams(*Process, bool) error { return nil }
func (noHost) divertStdout() func()             { return func() {} }
func (noHost) lendInterrupts() (func(), bool)   { return func() {}, false }

func (noHost) isolate(fn func()) { onOwnGoroutine(fn) }

// onOwnGoroutine runs fn and waits for it. A panic goes on in the caller.
func onOwnGoroutine(fn func()) {
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		fn()
	}()
	if value := <-panicked; value != nil {
		panic(value)
	}
}

type realHost struct {
	// watching is closed once signals are caught. Setting that up takes as
	// long as parsing, so the two overlap.
	watching chan struct{}
	start    sync.Once
	signals  chan os.Signal
	cancel   context.CancelCauseFunc
	exit     func(code int)
	stdout   atomic.Pointer[os.File]
	// borrowers counts the children that have the terminal, and so its interrupts.
	borrowers atomic.Int32
}

func (h *realHost) startWatching() { go h.watch(h.signals, h.cancel) }

func (h *realHost) awaitSignals() {
	h.start.Do(h.startWatching)
	<-h.watching
}

func (h *realHost) releaseSignals() {
	h.start.Do(func() { close(h.watching) })
	<-h.watching
	signal.Stop(h.signals)
}

func (h *realHost) watch(signals chan os.Signal, cancel context.CancelCauseFunc) {
	// With SIGPIPE caught, a write fails instead of ending the process.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	close(h.watching)
	stopping := false
	for sig := range signals {
		why := cancelled("interrupted", exitInterrupted)
		switch sig {
		case syscall.SIGTERM:
			why = cancelled("terminated", exitTerminated)
		case syscall.SIGHUP:
			why = cancelled("hung up", exitHungUp)
		}
		switch {
		case sig == syscall.SIGPIPE:
			if stdio.ReaderGone(h.stdout.Load()) {
				cancel(closedPipe())
			}
		case sig == os.Interrupt && h.borrowers.Load() > 0:
		case stopping && sig == syscall.SIGHUP: // a terminal that closes can send several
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

func (h *realHost) takeStreams(p *Process, stdin bool) error {
	stdout, err := stdio.TakeStdout()
	if err != nil {
		return err
	}
	p.Stdout = stdout
	h.stdout.Store(stdout)
	if stdin {
		p.Stdin, err = stdio.TakeStdin()
	}
	return err
}

func (h *realHost) divertStdout() func() {
	stdout, err := stdio.TakeStdout()
	if err != nil {
		return func() {}
	}
	return func() { stdio.ReturnStdout(stdout) }
}

func (h *realHost) lendInterrupts() (func(), bool) {
	h.borrowers.Add(1)
	return func() { h.borrowers.Add(-1) }, true
}

// isolate keeps fn on the main goroutine, which some libraries need. If that ends, so does the process.
func (h *realHost) isolate(fn func()) {
	returned := false
	defer func() {
		if value := recover(); value != nil {
			panic(value)
		}
		if !returned {
			h.exit(AsError(errGoexit()).ExitCode)
		}
	}()
	fn()
	returned = true
}

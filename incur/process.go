package incur

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/transport/selection"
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

	// Offered, if set, narrows what [App.List], [App.Invoke] and every transport
	// serve from this process. A command for which it returns false is absent, under each
	// alias and from suggestions too. The command line ignores it.
	Offered func(CommandInfo) bool
	// LockGlobals keeps the callers of [App.Invoke], and of every transport, from
	// setting any global flag, as the tag local:"" does for one. The command line ignores it.
	LockGlobals bool
	// MustAsk sets [Request.MustAsk] for every such caller. The command line ignores it.
	MustAsk bool

	// selections tell which groups Offered has no command in.
	selections []selection.Selection
	allowLists []allowList
	// host is nil unless Main has made the Process.
	host *host.Host
	// launch holds the flags that the command line of a server passes on to its calls.
	launch input.Values
	// profile, if set, is used in place of the stored one.
	profile *Profile
	// startProfile names the profile that a server was started with, which a later 'profile use' does not change.
	startProfile string
	// isDryRun is set for the Process of a call that must change nothing.
	isDryRun bool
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

// forServedCall returns what a transport's call may use of p: neither its
// arguments, stdin and stdout, nor the real process.
func (p Process) forServedCall() Process {
	p.Args, p.Stdin, p.Stdout, p.host = nil, nil, nil, nil
	return p
}

// Narrow returns p with its Offered narrowed to the commands and groups that
// include names, or all if it is empty, less those that exclude names. Names are
// full ones, as in "db migrate" or "db". A [Lazy] that is left out is not loaded,
// even if Offered is then replaced.
func (p Process) Narrow(include, exclude []string) Process {
	if len(include)+len(exclude) == 0 {
		return p
	}
	chosen, outer := selection.Selection{Include: slices.Clone(include), Exclude: slices.Clone(exclude)}, p.Offered
	p.Offered = func(c CommandInfo) bool { return chosen.Has(c.Name) && (outer == nil || outer(c)) }
	p.selections = append(slices.Clip(p.selections), chosen)
	return p
}

// Main runs the app on the real process, and exits.
//
// An interrupt, SIGTERM, SIGHUP or a closed stdout cancels the call's context, and a
// second signal exits at once. For an agent, whatever a command or its child
// prints on stdout goes to stderr instead.
func (a *App) Main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	p := CurrentProcess()
	exit := func(code int) {
		a.cleanUp(p)
		os.Exit(code)
	}
	p.host = host.New(func(why host.Stop) { cancel(stopped(why)) }, func() { exit(AsError(errGoexit()).ExitCode) })
	if a.guest == nil { // a guest's commands handle signals themselves
		p.host.WatchSignals()
	}
	exit(a.Run(ctx, p))
}

// exitGrace is how long all clean-ups together may take.
const exitGrace = 5 * time.Second

// OnExit has [App.Main] call cleanUp before the process exits, after a signal too.
// The last added runs first. Together they have five seconds, after which ctx ends
// and the process exits. An error is a warning, and does not change the exit code.
func (a *App) OnExit(cleanUp func(ctx context.Context) error) { a.exits.add(cleanUp) }

type exitList struct {
	mu       sync.Mutex
	cleanUps []func(context.Context) error
}

func (l *exitList) add(cleanUp func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cleanUps = append(l.cleanUps, cleanUp)
}

// cleanUp returns after exitGrace at the latest, even if a clean-up does not.
func (a *App) cleanUp(p Process) {
	a.exits.mu.Lock()
	cleanUps := slices.Clone(a.exits.cleanUps)
	a.exits.mu.Unlock()
	if len(cleanUps) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	c := a.newCallState(ctx, p)
	globals, _ := a.root.globalModels()
	c.redactSecretsOf(globals)
	defer p.host.DivertStdout()()
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, cleanUp := range slices.Backward(cleanUps) {
			if err := c.protect(func() error { return cleanUp(ctx) }); err != nil {
				c.warn("a clean-up failed: " + err.Error())
			}
		}
	}()
	select {
	case <-done:
	case <-ctx.Done():
		c.warn("the clean-up did not finish in " + exitGrace.String())
	}
}

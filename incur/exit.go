package incur

import (
	"context"
	"slices"
	"sync"
	"time"
)

// exitGrace is how long all clean-ups together may take.
const exitGrace = 5 * time.Second

// OnExit has [App.Main] call cleanUp before the process exits, after a signal too.
// The last added runs first. Together they have five seconds, after which ctx ends
// and the process exits. An error is a warning, and does not change the exit code.
func (a *App) OnExit(cleanUp func(ctx context.Context) error) { a.exits.add(cleanUp) }

// OnExit is [App.OnExit], for what a call or a [Lazy] has started.
func (e Env) OnExit(cleanUp func(ctx context.Context) error) {
	if e.exits != nil {
		e.exits.add(cleanUp)
	}
}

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
func (a *tool) cleanUp(p Process) {
	a.exits.mu.Lock()
	cleanUps := slices.Clone(a.exits.cleanUps)
	a.exits.mu.Unlock()
	if len(cleanUps) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	c := a.newListingConsole(ctx, p)
	globals, _ := a.root.globalModels()
	c.redactSecretsOf(globals)
	defer p.host.divertStdout()()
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

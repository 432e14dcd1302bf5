package httpapi

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/webguard"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// cleanUpTimeout is for cancelled calls to end in: Call.Exec gives a child as long.
	cleanUpTimeout = 5 * time.Second
	// lastTimeout is for those that closing their connections has set free.
	lastTimeout = time.Second
)

// run serves until c ends. Then it lets the calls in flight finish, cancels
// those that take too long, and lets them clean up and answer.
func (s server) run(c *incur.Call, h *handler, listener net.Listener) error {
	calls, cancelCalls := context.WithCancelCause(context.WithoutCancel(c.Context()))
	defer cancelCalls(nil)
	var open connections
	srv := &http.Server{
		Handler:           h,
		BaseContext:       func(net.Listener) context.Context { return webguard.WithCaller(calls, webguard.Caller{Serving: calls}) },
		ConnState:         open.track,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    4 * maxHeaderBytes, // above the guard's limit, whose refusal is an envelope
		ErrorLog:          log.New(c.Stderr(), "", 0),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- srv.Serve(listener) }()
	var err error
	select {
	case err = <-stopped:
	case <-c.Context().Done():
	}

	patience := h.opts.ShutdownTimeout
	c.Say("Stopping. Calls in flight have %s to finish.", patience)
	overdue := time.AfterFunc(patience, func() {
		cancelCalls(&incur.Error{Code: incur.CodeCancelled, Message: "the server is shutting down", Cause: context.Canceled})
	})
	defer overdue.Stop()
	draining, cancel := context.WithTimeout(context.Background(), patience+s.cleanUp)
	defer cancel()
	_ = srv.Shutdown(draining) // what it leaves open is closed next
	_ = srv.Close()
	if !open.wait(lastTimeout) {
		fmt.Fprintln(c.Stderr(), "Some calls ignored their cancellation, and had not ended when the server stopped.")
	}
	return err
}

// connections counts those whose handlers may still be running.
type connections struct{ group sync.WaitGroup }

func (c *connections) track(_ net.Conn, state http.ConnState) {
	switch state {
	case http.StateNew:
		c.group.Add(1)
	case http.StateClosed, http.StateHijacked:
		c.group.Done()
	}
}

// wait reports whether all have ended within limit.
func (c *connections) wait(limit time.Duration) bool {
	ended := make(chan struct{})
	go func() {
		c.group.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-time.After(limit):
		return false
	}
}

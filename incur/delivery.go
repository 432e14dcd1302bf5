package incur

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
)

// delivery hands a call's items and progress to its front end, one at a time,
// and nothing after it is closed.
type delivery struct {
	console  *console
	receiver receiver
	sent     atomic.Int64

	mu      sync.Mutex
	closed  bool
	failure error // of the first item that could not be delivered
}

// send waits until item is written. An item that fails cancels the call.
func (d *delivery) send(ctx context.Context, item any) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.failure != nil:
		return d.failure
	case d.closed:
		return errors.New("incur: send was called after the command returned")
	case ctx.Err() != nil:
		return interruption(ctx)
	}
	d.failure = d.console.protect(func() error { return d.receiver.onItem(item) })
	if d.failure != nil {
		d.console.cancel(AsError(d.failure))
		return d.failure
	}
	d.sent.Add(1)
	return nil
}

func (d *delivery) notify(update ProgressUpdate) {
	if !d.receiver.wantsProgress {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.receiver.onProgress(update)
	}
}

// err returns why an item could not be delivered, or nil.
func (d *delivery) err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failure
}

func (d *delivery) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
}

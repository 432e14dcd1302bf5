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
	callState *callState
	receiver  receiver
	raw       bool
	sent      atomic.Int64

	mu      sync.Mutex
	shaper  *itemShaper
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
	case d.hasEnough():
		return context.Canceled
	}
	err := d.deliver(func() error {
		if d.raw {
			return d.receiver.onItem(piece{value: item})
		}
		return d.shaper.add(item)
	})
	if err == nil {
		d.sent.Add(1)
	}
	return err
}

func (d *delivery) deliver(write func() error) error {
	if d.failure = d.callState.protect(write); d.failure != nil {
		d.callState.cancel(AsError(d.failure))
	}
	return d.failure
}

func (d *delivery) hasEnough() bool { return d.shaper.view != nil && d.shaper.view.IsSatisfied() }

// isSatisfied reports whether the caller has as many items as it asked for.
func (d *delivery) isSatisfied() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.hasEnough()
}

// finish delivers the items that had to wait for the stream's end.
func (d *delivery) finish() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.raw || d.failure != nil {
		return d.failure
	}
	return d.deliver(d.shaper.finish)
}

// counts returns how many items matched, or nil if nobody asked, and how many of them were kept.
func (d *delivery) counts() (matched *int, kept int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.shaper.view == nil {
		return nil, 0
	}
	return d.shaper.view.Matched(), d.shaper.passed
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

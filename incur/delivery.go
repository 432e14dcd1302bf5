package incur

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/query/shaping"
)

// delivery hands a call's items and progress to its front end, one at a time,
// and nothing after it is closed.
type delivery struct {
	callState *callState
	request   *request
	sent      atomic.Int64

	mu      sync.Mutex
	stream  *shaping.Stream // nil unless the command streams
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
	case d.stream.IsSatisfied():
		return context.Canceled
	}
	err := d.deliver(func() error {
		if d.request.spec.raw {
			return d.request.receiver.onItem(shaping.Piece{Value: item})
		}
		encoded, err := d.request.output.encode(item)
		if err != nil {
			return err
		}
		err = d.stream.Add(d.callState.ctx, encoded)
		if errors.Is(err, shaping.ErrTooManyItems) {
			return &Error{Code: CodeValidation, Message: err.Error(), Hint: "Keep less of them with --fields or --where."}
		}
		return err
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

// isSatisfied reports whether the caller has as many items as it asked for.
func (d *delivery) isSatisfied() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.stream.IsSatisfied()
}

// finish delivers the items that had to wait for the stream's end.
func (d *delivery) finish() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.request.spec.raw || d.failure != nil {
		return d.failure
	}
	return d.deliver(func() error { return refusedView(d.stream.Finish(d.callState.ctx)) })
}

func (d *delivery) summary() shaping.Summary {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.stream.Summary()
}

func (d *delivery) notify(update ProgressUpdate) {
	if !d.request.receiver.wantsProgress {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.closed {
		d.request.receiver.onProgress(update)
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

package httpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/incurgo/incur-go/incur"
)

// sendWithin gives up if the server keeps r waiting for limit: to connect, to take more of
// its body, or to begin the answer. The answer's body may take any time.
func sendWithin(limit time.Duration, next http.RoundTripper, r *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(r.Context())
	late := lateAnswer(limit, r.Method)
	w := &watch{limit: limit, timer: time.AfterFunc(limit, func() { cancel(late) })}
	out := r.WithContext(ctx)
	if r.Body != nil && r.Body != http.NoBody {
		out.Body = watchedUpload{r.Body, w}
		if r.GetBody != nil {
			out.GetBody = func() (io.ReadCloser, error) {
				body, err := r.GetBody()
				return watchedUpload{body, w}, err
			}
		}
	}
	response, err := next.RoundTrip(out)
	w.end()
	switch {
	case errors.Is(context.Cause(ctx), late):
		if err == nil {
			_ = response.Body.Close() // It came too late to be read.
		}
		return nil, late
	case err != nil || response.Body == nil:
		cancel(nil)
	case response.StatusCode != http.StatusSwitchingProtocols: // The body of that must stay writable.
		response.Body = &releasingBody{response.Body, cancel}
	}
	return response, err
}

// watch is a timer that runs only while the server is what a request waits for.
type watch struct {
	limit time.Duration

	mu       sync.Mutex
	timer    *time.Timer
	hasEnded bool
}

func (w *watch) pause() { w.timer.Stop() }

func (w *watch) restart() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.hasEnded { // An upload may go on after the answer has begun.
		w.timer.Reset(w.limit)
	}
}

func (w *watch) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hasEnded = true
	w.timer.Stop()
}

// watchedUpload does not count the time that its source takes, and starts the wait afresh after each piece.
type watchedUpload struct {
	io.ReadCloser
	watch *watch
}

func (u watchedUpload) Read(p []byte) (int, error) {
	u.watch.pause()
	defer u.watch.restart()
	return u.ReadCloser.Read(p)
}

// releasingBody ends its request's context when it is closed.
type releasingBody struct {
	io.ReadCloser
	cancel context.CancelCauseFunc
}

func (b *releasingBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}

// timeoutError is a timeout to SDKs, which ask a [net.Error], and has a code and a hint for the caller.
type timeoutError struct{ cause *incur.Error }

func lateAnswer(limit time.Duration, method string) error {
	e := &incur.Error{
		Code: incur.CodeTimeout, Message: fmt.Sprintf("no answer began within %v", limit), Cause: context.DeadlineExceeded,
		Retryable: method == http.MethodGet || method == http.MethodHead, Hint: "To wait longer, give --request-timeout.",
	}
	return timeoutError{e}
}

func (e timeoutError) Error() string { return e.cause.Error() }
func (e timeoutError) Unwrap() error { return e.cause }
func (timeoutError) Timeout() bool   { return true }
func (timeoutError) Temporary() bool { return true }

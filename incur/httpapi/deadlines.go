package httpapi

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/incurgo/incur-go/output"
)

// response is a ResponseWriter that waits only so long for its client. Its
// deadlines run while it reads or writes, and never while the command works.
// Where the server has no deadlines to set, it goes without.
type response struct {
	http.ResponseWriter
	control *http.ResponseController
	timeout time.Duration
	// streaming is set once a stream's first item has sent the status.
	streaming bool
	record    []byte
	oauth     *OAuth // for the challenge of a 401
}

func newResponse(w http.ResponseWriter, r *http.Request, timeout time.Duration) *response {
	reply := &response{ResponseWriter: w, control: http.NewResponseController(w), timeout: timeout}
	reply.disarm()            // the server's WriteTimeout would cut a long call short
	if r.ContentLength != 0 { // net/http reads the body of a refused request too
		_ = reply.control.SetReadDeadline(time.Now().Add(timeout))
	}
	return reply
}

// readBody reads r to its end, after which net/http notices a client that hangs up.
func (w *response) readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	w.arm() // for "100 Continue"
	body, err := io.ReadAll(http.MaxBytesReader(w.ResponseWriter, r.Body, limit))
	w.disarm()
	switch exceeded, _ := errors.AsType[*http.MaxBytesError](err); {
	case exceeded != nil:
		return nil, tooLarge(exceeded.Limit)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refusal(http.StatusRequestTimeout, fmt.Sprintf("the body did not arrive within %s, so nothing was run", w.timeout), "")
	case err != nil:
		return nil, invalid(output.FieldError{Message: "the body cannot be read: " + err.Error(), Expected: "one JSON object"})
	}
	_ = w.control.SetReadDeadline(time.Time{})
	return body, nil
}

func tooLarge(limit int64) error {
	return refusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d bytes", limit), "Send less, or raise the server's Options.MaxBodyBytes.")
}

// Write gives each piece its own deadline, so that a slow reader is not taken for a stalled one.
func (w *response) Write(p []byte) (written int, err error) {
	const pieceBytes = 32 << 10
	defer w.disarm()
	for piece := range slices.Chunk(p, pieceBytes) {
		w.arm()
		n, err := w.ResponseWriter.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// FlushError is what [http.ResponseController] calls.
func (w *response) FlushError() error {
	w.arm()
	defer w.disarm()
	return w.control.Flush()
}

func (w *response) Flush() { _ = w.FlushError() }

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// finish limits what net/http writes after the handler has returned. It may
// first spend one timeout on a body that was left unread.
func (w *response) finish() { _ = w.control.SetWriteDeadline(time.Now().Add(2 * w.timeout)) }

func (w *response) arm() { _ = w.control.SetWriteDeadline(time.Now().Add(w.timeout)) }

// disarm is needed because HTTP/2 enforces a deadline even while nothing is being written.
func (w *response) disarm() { _ = w.control.SetWriteDeadline(time.Time{}) }

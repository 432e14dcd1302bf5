package httpapi

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/render/envelope"
	"github.com/incurgo/incur-go/output"
)

const (
	jsonType   = "application/json"
	ndjsonType = "application/x-ndjson"
)

func (w *response) begin(status int, contentType string) {
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if status == http.StatusUnauthorized && header.Get("WWW-Authenticate") == "" {
		header.Set("WWW-Authenticate", w.oauth.challenge("", ""))
	}
	w.WriteHeader(status)
}

// send writes a line of JSON that ends the response.
func (w *response) send(status int, contentType string, text []byte) {
	line := append(text, '\n')
	if !w.streaming {
		w.Header().Set("Content-Length", strconv.Itoa(len(line)))
		w.begin(status, contentType)
	}
	_, _ = w.Write(line) // nobody is left to tell
}

func (w *response) sendEnvelope(status int, e output.Envelope) {
	text, err := envelope.Append(nil, e.Data, e.Error, e.Meta)
	if err != nil {
		w.refuse(unencodable(err))
		return
	}
	w.askToWait(e.Error)
	w.send(status, jsonType, text)
}

func (w *response) askToWait(failure *output.Failure) {
	if failure != nil && failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
	}
}

func (w *response) refuse(err error) {
	e := incur.AsError(err)
	w.sendEnvelope(e.HTTPStatus, output.Envelope{Error: e.Failure()})
}

func unencodable(err error) error {
	return &incur.Error{Code: incur.CodeInternal, Message: "the response cannot be encoded: " + err.Error()}
}

// sendItem writes one record of a stream. The status waits for the first, so
// that a call that fails before it gets its own.
func (w *response) sendItem(item json.RawMessage) error {
	if !w.streaming {
		w.streaming = true
		w.Header().Set("X-Accel-Buffering", "no") // or nginx holds records back
		w.begin(http.StatusOK, ndjsonType)
	}
	w.record = append(envelope.AppendChunk(w.record[:0], item), '\n')
	_, err := w.Write(w.record)
	if err == nil {
		err = w.FlushError()
	}
	if err != nil && !errors.Is(err, http.ErrNotSupported) {
		return &incur.Error{Code: incur.CodeCancelled, Message: "the client stopped reading", Cause: err}
	}
	return nil
}

func (w *response) closeStream(status int, e output.Envelope) {
	text, err := envelope.AppendClosing(nil, e.Error, e.Meta)
	if err != nil {
		w.refuse(unencodable(err))
		return
	}
	w.askToWait(e.Error)
	w.send(status, ndjsonType, text)
}

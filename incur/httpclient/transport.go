package httpclient

import (
	"net/http"
	"sync/atomic"

	"github.com/incurgo/incur-go/internal/transport/origin"
)

// transport applies a call's flags to each request.
type transport struct {
	// own is the author's transport, or nil, and next is that with the call's proxy, certificates and tracing.
	own, next http.RoundTripper
	flags     flags
	header    http.Header
	// fault is why a flag was left out. Only the client of [ForLoad] can have one.
	fault error
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	var wasAsked atomic.Bool
	out := r.WithContext(withAsked(r.Context(), &wasAsked))
	if len(t.header) > 0 && !origin.HasLeft(r) {
		out = withHeader(out, t.header)
	}
	response, err := t.send(out)
	switch {
	case err == nil:
		response.Request = r // A redirect is judged by this, which an author's transport may have replaced.
		return response, nil
	case r.Context().Err() != nil:
		return nil, err
	case t.fault != nil:
		return nil, t.fault
	}
	return nil, t.flags.explainTLS(err, wasAsked.Load())
}

func (t *transport) send(r *http.Request) (*http.Response, error) {
	if !t.flags.areInstalled() || *t.flags.RequestTimeout <= 0 {
		return t.next.RoundTrip(r)
	}
	return sendWithin(*t.flags.RequestTimeout, t.next, r)
}

// CloseIdleConnections serves the method of that name of [http.Client].
func (t *transport) CloseIdleConnections() { (&http.Client{Transport: t.next}).CloseIdleConnections() }

package openapi

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/openapi/internal/spec"
	"github.com/incurgo/incur-go/internal/process/tracing"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/rawquery"
)

// send returns a response whose status is a success, or an error. After a 401 it tries once with a renewed token.
func (r *request) send() (*http.Response, error) {
	response, err := r.sendOnce()
	if e := incur.AsError(err); e == nil || e.Details["status"] != http.StatusUnauthorized || r.wasCarriedOut {
		return response, err
	}
	isNew, fault := r.renewCredentials()
	if isPiped := r.body != nil && r.body.length() < 0; !isNew || isPiped {
		return nil, cmp.Or(fault, err)
	}
	return r.sendOnce()
}

func (r *request) sendOnce() (*http.Response, error) {
	u, header := r.withCredentials()
	out, err := http.NewRequestWithContext(r.call.Context(), r.entry.Method, u.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	out.Header = header
	for name, value := range tracing.From(out.Context()) {
		if header.Get(name) == "" {
			header.Set(name, value)
		}
	}
	if r.body != nil && r.body.length() != 0 {
		if out.Body, err = r.body.open(r.call); err != nil {
			return nil, err
		}
		if out.ContentLength = r.body.length(); out.ContentLength > 0 {
			out.GetBody = func() (io.ReadCloser, error) { return r.body.open(r.call) }
		}
	}
	response, err := r.guardedClient().Do(out)
	if err != nil {
		return nil, r.unreachable(err)
	}
	r.passOn(response)
	if !r.isSuccess(response.StatusCode) {
		defer response.Body.Close()
		return nil, r.refused(response)
	}
	return response, nil
}

// isSuccess also takes a 304 for a write, where the document has it: the state is already as it was asked for.
func (c *command) isSuccess(status int) bool {
	return status/100 == 2 || status == http.StatusNotModified && c.op.Result.Unchanged != ""
}

// clientFlags is what a transport of package httpclient tells of the user's flags.
type clientFlags interface {
	Preview(header http.Header) http.Header
	HasCredentials() bool
}

func (r *request) clientFlags() clientFlags { return r.client.Transport.(clientFlags) }

// guardedClient returns the call's client, made to keep credentials at the request's origin.
func (r *request) guardedClient() *http.Client {
	client, g := *r.client, &originGuard{request: r}
	client.Transport, client.CheckRedirect = g, g.checkRedirect
	return &client
}

// originGuard follows one request through its redirects.
type originGuard struct {
	*request
	hasLeft bool
}

func (g *originGuard) checkRedirect(next *http.Request, via []*http.Request) error {
	isRead := g.entry.Method == http.MethodGet || g.entry.Method == http.MethodHead
	g.hasLeft = g.hasLeft || !origin.Same(next.URL, g.url)
	g.wasCarriedOut = g.wasCarriedOut || !isRead && next.Response.StatusCode == http.StatusSeeOther
	switch {
	case len(via) >= origin.MaxRequests, g.hasLeft && g.raw != nil:
		return http.ErrUseLastResponse
	case !isRead && next.Method != g.entry.Method && next.Response.StatusCode != http.StatusSeeOther:
		return http.ErrUseLastResponse // a write would turn into a read, and seem to succeed
	case g.hasLeft && (next.Method != http.MethodGet && next.Method != http.MethodHead || next.GetBody != nil):
		return http.ErrUseLastResponse
	case g.client.CheckRedirect != nil:
		return g.client.CheckRedirect(next, via)
	}
	return nil
}

// RoundTrip sends nothing of the caller's to another origin. It does not go there
// through a transport of the author's own making, which may add a credential.
func (g *originGuard) RoundTrip(out *http.Request) (*http.Response, error) {
	transport := g.client.Transport
	if out.Response == nil { // it is no redirect
		return transport.RoundTrip(out)
	}
	out = out.Clone(out.Context())
	out.Header.Del("Referer")
	if g.hasLeft {
		out.Header = http.Header{"Accept": out.Header["Accept"], "User-Agent": out.Header["User-Agent"]}
	}
	if g.hasLeft && mayAddCredentials(cmp.Or(g.opts.Client, http.DefaultClient)) {
		plain, err := httpclient.Adapt(g.call, &http.Client{})
		if err != nil {
			return nil, err
		}
		transport = plain.Transport
	}
	for _, c := range g.credentials {
		switch {
		case c.place != spec.InQuery:
		case !g.hasLeft:
			out.URL.RawQuery = rawquery.With(out.URL.RawQuery, c.key, escape(c.value))
		case out.URL.Query().Get(c.key) == c.value:
			out.URL.RawQuery = rawquery.Without(out.URL.RawQuery, c.key)
		}
	}
	return transport.RoundTrip(out)
}

func mayAddCredentials(client *http.Client) bool {
	_, isPlain := client.Transport.(*http.Transport)
	return client.Transport != nil && !isPlain
}

func isWebURL(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

// shownURL leaves out the parts of an address that may hold a key.
func shownURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Opaque: u.Opaque, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// withoutURL returns the cause of a client's error, whose own text has the whole address.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

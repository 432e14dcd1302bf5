package oauth

import (
	"net/http"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/renewal"
)

// Client is [httpclient.For] with the call's [Token] on each request, as for an SDK. Use it only for
// the service that the login is for. A redirect to another origin gets no token, nor does any request if nobody
// has logged in. After a 401 it refreshes the token and tries once more, if the body can be read again.
func Client(c *incur.Call) (*http.Client, error) { return ClientOf(c, "") }

// ClientOf is [Client] for the login that has this [Options.Variable].
func ClientOf(c *incur.Call, variable string) (*http.Client, error) {
	client, err := httpclient.For(c)
	if err != nil {
		return nil, err
	}
	client.Transport = &bearer{call: c, token: TokenOf(variable), next: client.Transport}
	return client, nil
}

type bearer struct {
	call  *incur.Call
	token func(*incur.Call) (incur.Secret, error)
	next  http.RoundTripper
}

func (b *bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if origin.HasLeft(r) {
		return b.next.RoundTrip(r)
	}
	var note renewal.Note
	asking := b.call.WithContext(renewal.With(r.Context(), &note))
	token, err := b.token(asking)
	if err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	response, err := b.next.RoundTrip(withToken(r, token))
	canRepeat := r.Body == nil || r.Body == http.NoBody || r.GetBody != nil
	if err != nil || response.StatusCode != http.StatusUnauthorized || note.Token == "" {
		return response, err
	}

	note.Refused = true
	fresh, err := b.token(asking)
	if err == nil && (!canRepeat || fresh.Reveal() == token.Reveal()) {
		return response, nil
	}
	_ = response.Body.Close()
	again := withToken(r, fresh)
	if err == nil && r.GetBody != nil {
		again.Body, err = r.GetBody()
	}
	if err != nil {
		return nil, err
	}
	return b.next.RoundTrip(again)
}

func withToken(r *http.Request, token incur.Secret) *http.Request {
	r = r.Clone(r.Context())
	if token.Reveal() != "" {
		r.Header.Set("Authorization", "Bearer "+token.Reveal())
	}
	return r
}

// Package bearer sends the token of a single sign-on. A mount finds a login here without linking the packages that keep it.
package bearer

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
	"github.com/incurgo/incur-go/internal/transport/origin"
	"github.com/incurgo/incur-go/internal/transport/renewal"
)

// Logins is set in an app that has single sign-on. It finds the login of a variable, or returns nil.
var Logins seam.Slot[func(c *incur.Call, variable string) *Login]

// Login is a single sign-on, as one call finds it.
type Login struct {
	// Holder stays the same when the token is refreshed, and changes with each login. It may be a secret.
	Holder string
	Token  func(*incur.Call) (incur.Secret, error)
	// Refusal explains a 401, or with scopes a 403 that asks for those. It names the command that logs in.
	Refusal func(scopes []string) *incur.Error
}

// Transport puts a call's token on each request that has not been redirected to another origin.
// After a 401 it asks for a new token and tries once more, if the body can be read again.
type Transport struct {
	Call  *incur.Call
	Token func(*incur.Call) (incur.Secret, error)
	Next  http.RoundTripper
}

// RoundTrip returns an error of Token as it is.
func (b *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if origin.HasLeft(r) {
		return b.Next.RoundTrip(r)
	}
	var note renewal.Note
	asking := b.Call.WithContext(renewal.With(r.Context(), &note))
	token, err := b.Token(asking)
	if err != nil {
		if r.Body != nil {
			_ = r.Body.Close()
		}
		return nil, err
	}
	response, err := b.Next.RoundTrip(withToken(r, token))
	canRepeat := r.Body == nil || r.Body == http.NoBody || r.GetBody != nil
	if err != nil || response.StatusCode != http.StatusUnauthorized || note.Token == "" {
		return response, err
	}

	note.Refused = true
	fresh, err := b.Token(asking)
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
	return b.Next.RoundTrip(again)
}

func withToken(r *http.Request, token incur.Secret) *http.Request {
	r = r.Clone(r.Context())
	if token.Reveal() != "" {
		r.Header.Set("Authorization", "Bearer "+token.Reveal())
	}
	return r
}

// ChallengeIn returns the parameters of a response's bearer challenge, or nil if it has none that can be read.
func ChallengeIn(response *http.Response) map[string]string {
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		if challenge.Scheme == "bearer" {
			return challenge.Params
		}
	}
	return nil
}

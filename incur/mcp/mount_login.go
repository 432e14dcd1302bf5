package mcp

import (
	"net/http"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/transport/bearer"
)

// credential is what a call shows to a mounted server: a fixed token, which may be empty, or the tokens of a login.
type credential struct {
	token string
	login *bearer.Login
	call  *incur.Call
}

// holder tells apart those who may not share a session or a list of tools.
func (c credential) holder() string {
	if c.login != nil {
		return c.login.Holder
	}
	return c.token
}

// credentialOf takes the single sign-on of TokenVariable, if the app has one. call may be nil.
func (o *MountOptions) credentialOf(call *incur.Call, env incur.Env) credential {
	if call != nil && o.URL != "" && o.TokenVariable != "" {
		if find := bearer.Logins.Get(call); find != nil {
			if login := find(call, o.TokenVariable); login != nil {
				return credential{login: login, call: call}
			}
		}
	}
	return credential{token: env.Get(o.TokenVariable)}
}

// credentialForLoad is [MountOptions.credentialOf] for a Lazy. Only a login depends on the settings, and so fails with them.
func (o *MountOptions) credentialForLoad(env incur.Env) (credential, error) {
	if o.URL == "" || o.TokenVariable == "" {
		return o.credentialOf(nil, env), nil
	}
	call, err := incur.CallForLoad(env)
	if c := o.credentialOf(call, env); c.login == nil || err == nil {
		return c, nil
	}
	return credential{}, err
}

// sentBy returns client, or for a login a copy that sends its token.
func (c credential) sentBy(client *http.Client) *http.Client {
	if c.login == nil {
		return client
	}
	call := *c.call
	call.DryRun = false // A mounted tool's dry run is a real request.
	withLogin := *client
	withLogin.Transport = loginTransport{c.login, &bearer.Transport{Call: &call, Next: client.Transport, Token: func(call *incur.Call) (incur.Secret, error) {
		token, err := c.login.Token(call)
		if err != nil {
			err = loginError{incur.AsError(err)}
		}
		return token, err
	}}}
	return &withLogin
}

// loginError carries the failure of a login through the SDK, to be reported as it is.
type loginError struct{ failure *incur.Error }

func (e loginError) Error() string { return e.failure.Error() }

// loginTransport fails a request whose answer asks for a login, or for a wider one.
type loginTransport struct {
	login *bearer.Login
	next  http.RoundTripper
}

func (t loginTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	var scopes []string
	if challenge := bearer.ChallengeIn(response); response.StatusCode == http.StatusForbidden && challenge["error"] == "insufficient_scope" {
		scopes = strings.Fields(challenge["scope"])
	}
	if response.StatusCode != http.StatusUnauthorized && len(scopes) == 0 {
		return response, nil
	}
	_ = response.Body.Close()
	return nil, loginError{t.login.Refusal(scopes)}
}

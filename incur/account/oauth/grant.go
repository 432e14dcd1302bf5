package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
)

// formatVersion is that of a stored [client].
const formatVersion = 1

// client is all that is needed to ask for a token. It is stored as a grant's proof, so that
// a refresh token goes only to the provider that issued it, whatever the settings say later.
type client struct {
	Version       int               `json:"version"`
	ID            string            `json:"clientId"`
	Secret        string            `json:"clientSecret,omitempty"`
	SecretInBody  bool              `json:"secretInBody,omitempty"`
	TokenURL      string            `json:"tokenUrl"`
	RevocationURL string            `json:"revocationUrl,omitempty"`
	Scopes        []string          `json:"scopes,omitempty"`
	Params        map[string]string `json:"params,omitempty"`
	RefreshToken  string            `json:"refreshToken,omitempty"`
	// IsMachine marks a client that acts for itself, and so renews with its secret.
	IsMachine bool `json:"machine,omitempty"`
}

// decode reads a stored value into v, which is cl or holds it.
func (cl *client) decode(c *incur.Call, text []byte, v any) error {
	if json.Unmarshal(text, v) != nil || cl.Version != formatVersion {
		return &incur.Error{Code: account.CodeLoginRequired, Message: "the stored login has a format that this version of the tool cannot read", Hint: "Upgrade the tool, or log in again."}
	}
	redact(c, cl.Secret, cl.RefreshToken)
	return nil
}

func redact(c *incur.Call, secrets ...string) {
	for _, secret := range secrets {
		c.Env.Redact(incur.NewSecret(secret))
	}
}

func encode(v any) json.RawMessage {
	text, _ := json.Marshal(v) // These types always have a JSON form.
	return text
}

// usesHeader reports whether the client proves itself by basic authentication, rather than in the body.
func (cl client) usesHeader() bool { return cl.Secret != "" && !cl.SecretInBody }

// authenticate adds what a request needs that package oauth2 does not authenticate: to its form, and by the function to its header.
func (cl client) authenticate(form url.Values) func(*http.Request) {
	form.Set("client_id", cl.ID)
	if cl.usesHeader() {
		return func(r *http.Request) { r.SetBasicAuth(url.QueryEscape(cl.ID), url.QueryEscape(cl.Secret)) }
	}
	if cl.Secret != "" {
		form.Set("client_secret", cl.Secret)
	}
	return nil
}

// withParams adds the author's parameters to form. An empty one takes ours away.
func (cl client) withParams(form url.Values) url.Values {
	for name, value := range cl.Params {
		if form.Set(name, value); value == "" {
			form.Del(name)
		}
	}
	return form
}

// grant asks the token endpoint once.
func (cl client) grant(c *incur.Call, form url.Values) (signon.Grant, error) {
	// This config takes any grant type. The style is stated, since guessing would send a one-time code twice.
	config := clientcredentials.Config{ClientID: cl.ID, ClientSecret: cl.Secret, TokenURL: cl.TokenURL, EndpointParams: cl.withParams(form), AuthStyle: oauth2.AuthStyleInParams}
	if cl.usesHeader() {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := exchange(c, cl.TokenURL, nil, func(ctx context.Context, _ *http.Client) (*oauth2.Token, error) { return config.Token(ctx) })
	if err != nil {
		return signon.Grant{}, err
	}
	redact(c, token.AccessToken, token.RefreshToken)
	cl.RefreshToken = token.RefreshToken // which is the old one if the provider does not rotate them
	grant := signon.Grant{
		Token: incur.NewSecret(token.AccessToken), Proof: incur.NewSecret(string(encode(cl))),
		Renews: cl.IsMachine || cl.RefreshToken != "", Expires: token.Expiry,
	}
	if grant.Renews && !token.Expiry.IsZero() {
		grant.RenewAt = token.Expiry.Add(-min(time.Minute, max(0, time.Until(token.Expiry))/2))
	}
	return grant, nil
}

func (*method) Renew(c *incur.Call, proof incur.Secret) (grant signon.Grant, err error) {
	var cl client
	if err := cl.decode(c, []byte(proof.Reveal()), &cl); err != nil {
		return grant, err
	}
	if cl.IsMachine {
		grant, err = cl.grantToMachine(c)
	} else {
		grant, err = cl.grant(c, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {cl.RefreshToken}})
	}
	if codeOf(err) == "slow_down" {
		return grant, unreachable(c, cl.TokenURL, err)
	}
	return grant, failLogin(err)
}

// Revoke gives up both tokens, since a provider need not end the one with the other.
func (*method) Revoke(c *incur.Call, grant signon.Grant) error {
	var cl client
	if err := cl.decode(c, []byte(grant.Proof.Reveal()), &cl); err != nil {
		return err
	}
	if cl.RevocationURL == "" {
		return errors.New("the provider has no endpoint for that")
	}
	redact(c, grant.Token.Reveal())
	if cl.RefreshToken == "" {
		return cl.revoke(c, "access_token", grant.Token.Reveal())
	}
	err := cl.revoke(c, "refresh_token", cl.RefreshToken)
	if err == nil {
		_ = cl.revoke(c, "access_token", grant.Token.Reveal()) // Many cannot, and it soon expires.
	}
	return err
}

func (cl client) revoke(c *incur.Call, kind, token string) error {
	form := url.Values{"token": {token}, "token_type_hint": {kind}}
	_, status, err := send(c, http.MethodPost, cl.RevocationURL, form, cl.authenticate(form))
	if err == nil && status/100 != 2 {
		err = fmt.Errorf("the provider's status was %d", status)
	}
	return err
}

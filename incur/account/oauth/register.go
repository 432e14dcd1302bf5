package oauth

import (
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/incurgo/incur-go/incur"
)

// registered returns the provider's client. If there is no ID, it first registers a public one for that grant, by RFC 7591.
// The redirect has its port, since not every provider lets a loopback port vary.
func (p provider) registered(c *incur.Call, grant string, redirects ...string) (client, error) {
	if p.ID != "" {
		return p.client, nil
	}
	if p.registrationURL == "" {
		return client{}, &incur.Error{
			Code: incur.CodeConfig, Message: "the provider registers no clients, so this login needs a client ID",
			Hint: "Ask the tool's author for one, or use 'auth login --with-token'.",
		}
	}
	wish := &oauthex.ClientRegistrationMetadata{
		ClientName: c.Env.App(), ApplicationType: "native", TokenEndpointAuthMethod: "none",
		GrantTypes: []string{grant, "refresh_token"}, RedirectURIs: redirects,
	}
	if len(redirects) == 0 { // A client that states no response type gets "code", which needs that grant and a redirect.
		wish.GrantTypes, wish.RedirectURIs = append(wish.GrantTypes, "authorization_code"), []string{p.redirectURL}
	}
	answer, err := exchange(c, p.registrationURL, nil, func(ctx context.Context, sender *http.Client) (*oauthex.ClientRegistrationResponse, error) {
		answer, err := oauthex.RegisterClient(ctx, p.registrationURL, wish, sender)
		if refused, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
			err = &oauth2.RetrieveError{Response: &http.Response{StatusCode: http.StatusBadRequest}, ErrorCode: refused.ErrorCode, ErrorDescription: refused.ErrorDescription}
		}
		return answer, err
	})
	if err != nil {
		return client{}, incur.Wrap(failLogin(err), "the tool could not register with the provider")
	}
	redact(c, answer.ClientSecret)
	cl := p.client
	cl.ID, cl.Secret = answer.ClientID, answer.ClientSecret
	switch answer.TokenEndpointAuthMethod {
	case "none":
		cl.Secret = ""
	case "client_secret_post", "client_secret_basic":
		cl.SecretInBody = answer.TokenEndpointAuthMethod == "client_secret_post"
	}
	return cl, nil
}

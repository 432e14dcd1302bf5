package oauth

import (
	"net/http"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/internal/transport/bearer"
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
	client.Transport = &bearer.Transport{Call: c, Token: TokenOf(variable), Next: client.Transport}
	return client, nil
}

// findLogin serves [bearer.Logins].
func findLogin(c *incur.Call, variable string) *bearer.Login {
	registry := signon.Installed.Get(c)
	holder, found := registry.Holder(c, variable)
	if !found {
		return nil
	}
	return &bearer.Login{Holder: holder, Token: TokenOf(variable), Refusal: func(scopes []string) *incur.Error {
		e := &incur.Error{
			Code: account.CodeLoginRequired, Message: "the server has refused the token", Details: map[string]any{"status": http.StatusUnauthorized},
			Hint: "Run " + registry.LoginLine(c, variable, scopes) + ".",
		}
		if len(scopes) > 0 {
			e.Code, e.Message = incur.CodeForbidden, "the server asks for a login that allows "+strings.Join(scopes, " and ")
			e.Details = map[string]any{"status": http.StatusForbidden, "scope": strings.Join(scopes, " ")}
		} else if holder == "" {
			e.Message = "the server asks for a login"
		}
		return e
	}}
}

// Package oauth logs in by OAuth 2 or OpenID Connect, on top of package account.
//
// A person approves the login in a browser, or with a code on another device. An agent gets
// that address and code to pass on, and finishes with a second call. CI gives a client's secret.
// Tokens are stored as other secrets are, and refreshed when they are asked for.
package oauth

import (
	"errors"
	"fmt"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/transport/bearer"
)

// CodeUnreachable says that the provider gave no usable answer. What is stored is kept.
const CodeUnreachable = "LOGIN_UNREACHABLE"

// Options configures [Install]. It needs ClientID, and Issuer or Endpoints, unless Configure sets them or Resource is set.
type Options struct {
	ClientID string
	// ClientSecret is for a provider that gives one even to a program on the user's machine, where it is no secret.
	ClientSecret incur.Secret
	// Issuer is the provider's address, at which its endpoints are discovered, or that of its OpenID configuration.
	Issuer string
	// Endpoints take the place of those that are discovered.
	Endpoints Endpoints
	// Resource is the address of a server that says how to log in to it, as an MCP server does (RFC 9728). The token is asked
	// for that server alone. The server names the Issuer and Scopes that are left out, and with no ClientID each login registers a client.
	Resource string
	// Scopes default to openid and offline_access, where discovery lists them. The latter is never asked of a provider whose list lacks it.
	Scopes []string
	// Params are further parameters of the requests for a code or token, such as "audience" or "resource".
	Params map[string]string
	// RedirectURL is where the browser returns to. It must be on loopback, and defaults
	// to http://127.0.0.1/callback. If it has no port, each login takes a free one.
	RedirectURL string

	// Configure, if set, changes a copy of the options above before a login begins, as for an issuer that is a
	// profile's setting or a client that must be registered. A refresh and a logout use what the login has stored.
	// If it leaves no ClientID, 'auth login' asks for a token.
	Configure func(c *incur.Call, opts *Options) error

	// Variable holds a token that beats the login, and names it in 'auth login' and [TokenOf]. It
	// defaults to the app's first global secret that ends in TOKEN, or else APP_TOKEN.
	Variable string
	// Extra marks the login of a second service, which needs a Variable. 'auth login' runs
	// it only when that is named, and does not give it to [account.Options.Check].
	Extra bool
}

// Endpoints are a provider's addresses. Each must be HTTPS or on loopback. A login
// needs Token, and the browser needs Authorization, and a code needs Device.
type Endpoints struct {
	Authorization, Token, Device, Revocation string
}

// Install has 'auth login' go to the provider, and gives it the flags --web, --device, --resume and
// --with-token. It installs package account too, whose own Install may come before or after it.
//
// Call it once more for each Extra login. It panics if two logins are not told apart.
func Install(app *incur.App, opts Options) {
	if signon.Installed.Of(app) == nil {
		account.Install(app, account.Options{})
	}
	registry := signon.Installed.Of(app)
	isRival := func(other signon.Login) bool { return other.Variable == opts.Variable || !other.Extra && !opts.Extra }
	if slices.ContainsFunc(registry.Logins, isRival) || opts.Extra && opts.Variable == "" {
		panic(fmt.Sprintf("oauth: every login of %s but one must be Extra, and have a Variable of its own", app.Name()))
	}
	registry.Logins = append(registry.Logins, signon.Login{Method: &method{opts: opts}, Variable: opts.Variable, Extra: opts.Extra, Resource: withoutKeys(opts.Resource)})
	bearer.Logins.Set(app, findLogin)
}

// Token returns the call's access token, which it refreshes first if that is due. A token in the
// variable, or one that was pasted, wins. Ask for each request, since a call may outlive a token.
//
// It fits [openapi.Options.Credentials]. A mount then refreshes once after a 401, and sends a request
// without a token if nobody has logged in. Other callers get [account.CodeLoginRequired] for that.
func Token(c *incur.Call) (incur.Secret, error) { return TokenOf("")(c) }

// TokenOf returns [Token] for the login that has this [Options.Variable].
func TokenOf(variable string) func(c *incur.Call) (incur.Secret, error) {
	return func(c *incur.Call) (incur.Secret, error) {
		registry := signon.Installed.Get(c)
		if registry == nil {
			return incur.Secret{}, &incur.Error{Code: incur.CodeInternal, Message: "oauth.Token needs oauth.Install"}
		}
		return registry.Token(c, variable)
	}
}

// method is one installed login, as package account drives it.
type method struct {
	opts   Options
	issued issuedTokens
}

// Begin prefers the browser if a person is at a local machine. Anyone else gets a code, which needs no process to be waiting.
func (m *method) Begin(c *incur.Call, request signon.Request) (signon.Attempt, error) {
	opts, err := m.options(c)
	if err != nil {
		return signon.Attempt{}, err
	}
	if opts.ClientID == "" && opts.Resource == "" && m.opts.Configure != nil {
		return signon.Attempt{}, &incur.Error{Code: incur.CodeConfig, Message: "this login needs a client ID", Hint: "See the tool's settings, or use 'auth login --with-token'.", Cause: signon.ErrNoClient}
	}
	p, err := newProvider(c, opts)
	if err != nil {
		return signon.Attempt{}, err
	}
	for _, scope := range request.Scopes {
		if !slices.Contains(p.Scopes, scope) {
			p.Scopes = append(p.Scopes, scope)
		}
	}
	prefersWeb := request.Attended && c.Env.Kind() == incur.Local && p.endpoints.Authorization != ""
	if request.Web || !request.Device && (prefersWeb || p.endpoints.Device == "") {
		return p.beginWeb(c)
	}
	attempt, err := p.beginDevice(c)
	if errors.Is(err, signon.ErrEnded) && opts.Resource != "" && !request.Device { // MCP promises only the browser's flow.
		return p.beginWeb(c)
	}
	return attempt, err
}

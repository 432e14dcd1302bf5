package oauth

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
)

// issuedTokens holds what a client has been given in this process, under all that decides it.
type issuedTokens struct {
	mu     sync.Mutex
	grants map[string]signon.Grant
}

// clientVariable returns APP_CLIENT_ID for APP_TOKEN and "ID".
func clientVariable(tokenVariable, part string) string {
	return strings.TrimSuffix(tokenVariable, "_TOKEN") + "_CLIENT_" + part
}

func (*method) ClientIn(env incur.Env, variable string) (secretVariable, mark string) {
	secretVariable = clientVariable(variable, "SECRET")
	if strings.TrimSpace(env.Get(secretVariable)) == "" {
		return "", ""
	}
	sum := sha256.Sum256(encode([]string{env.Get(clientVariable(variable, "ID")), env.Get(secretVariable)}))
	return secretVariable, hex.EncodeToString(sum[:4]) // It is stored in the open, so it is kept short.
}

// AsClient uses the client credentials grant.
func (m *method) AsClient(c *incur.Call, variable, refused string) (signon.Grant, error) {
	secret := strings.TrimSpace(c.Env.Get(clientVariable(variable, "SECRET")))
	redact(c, secret)
	opts, err := m.options(c)
	if err != nil {
		return signon.Grant{}, err
	}
	opts.ClientID = cmp.Or(strings.TrimSpace(c.Env.Get(clientVariable(variable, "ID"))), opts.ClientID)
	if opts.ClientID == "" {
		return signon.Grant{}, &incur.Error{Code: incur.CodeConfig, Message: clientVariable(variable, "SECRET") + " needs a client ID", Hint: "Set " + clientVariable(variable, "ID") + "."}
	}
	opts.ClientSecret = incur.NewSecret(secret)
	key := string(encode([]any{opts.Resource, opts.Issuer, opts.Endpoints, opts.ClientID, secret, opts.Scopes, opts.Params}))

	m.issued.mu.Lock()
	defer m.issued.mu.Unlock()
	grant, isIssued := m.issued.grants[key]
	if isIssued && grant.Token.Reveal() != refused && (grant.RenewAt.IsZero() || time.Now().Before(grant.RenewAt)) {
		redact(c, grant.Token.Reveal())
		return grant, nil
	}
	p, err := newProvider(c, opts)
	if err != nil {
		return signon.Grant{}, err
	}
	p.IsMachine = true
	p.Scopes = slices.DeleteFunc(p.Scopes, func(scope string) bool { return slices.Contains(personalScopes, scope) })
	if grant, err = p.grantToMachine(c); codeOf(err) != "" {
		e := incur.AsError(failLogin(err))
		e.Hint = "Check " + clientVariable(variable, "ID") + " and " + clientVariable(variable, "SECRET") + "."
		return signon.Grant{}, e
	} else if err != nil {
		return signon.Grant{}, err
	}
	if m.issued.grants == nil {
		m.issued.grants = map[string]signon.Grant{}
	}
	m.issued.grants[key] = grant
	return grant, nil
}

func (cl client) grantToMachine(c *incur.Call) (signon.Grant, error) {
	form := url.Values{}
	if len(cl.Scopes) > 0 {
		form.Set("scope", strings.Join(cl.Scopes, " "))
	}
	return cl.grant(c, form)
}

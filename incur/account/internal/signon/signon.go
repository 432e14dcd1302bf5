// Package signon is where package account, which keeps logins, meets package oauth, which speaks to their providers.
package signon

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam"
)

// Registry is what the two packages share in one app.
type Registry struct {
	// Logins is added to by package oauth.
	Logins []Login
	// Token returns the token of that variable, or for "" of the main login, having renewed it if that was due.
	Token func(c *incur.Call, variable string) (incur.Secret, error)
	// Holder returns what stays the same when that token is renewed, or "" if there is no token. It asks no provider and no keyring.
	Holder func(c *incur.Call, variable string) (holder string, found bool)
	// LoginLine returns the command that logs in, with any further scopes, to be quoted in a hint.
	LoginLine func(c *incur.Call, variable string, scopes []string) string
}

// Installed is set by account.Install.
var Installed seam.Slot[*Registry]

// Login is a way to get the secret of one variable.
type Login struct {
	Method
	// Variable is "" for the app's usual token.
	Variable string
	// Extra marks the login of a second service, which runs only when it is named.
	Extra bool
	// Resource, if set, is the one server that the token is for. A stored token is bound to it, as to an address.
	Resource string
}

// Method speaks to a provider. variable is the one that the token is for.
type Method interface {
	// Begin starts a login that a person approves.
	Begin(c *incur.Call, request Request) (Attempt, error)
	// Await waits for the approval, and returns [ErrPending] if there is none by until. It may change the attempt's State.
	Await(c *incur.Call, attempt *Attempt, request Request, until time.Time) (Grant, error)
	// ClientIn returns the variable that holds a client's secret, and a mark that tells clients apart. Both are "" if that is not set.
	ClientIn(env incur.Env, variable string) (secretVariable, mark string)
	// AsClient gets a token with that secret. It may return an earlier one, unless that is refused.
	AsClient(c *incur.Call, variable, refused string) (Grant, error)
	// Renew uses up the proof of a grant. Its error wraps [ErrEnded] if no later try can succeed.
	Renew(c *incur.Call, proof incur.Secret) (Grant, error)
	Revoke(c *incur.Call, grant Grant) error
}

// Request is what the caller of 'auth login' has asked for.
type Request struct {
	Web, Device bool
	// Scopes are asked for beside the login's own.
	Scopes []string
	// Attended is set if a person is at the terminal.
	Attended bool
	// Callback is the address at which the person's browser has ended, if they have copied it.
	Callback string
}

// Attempt is a login that awaits a person's approval.
type Attempt struct {
	// URL is for the person to open, and Code, if there is one, for them to enter or compare.
	URL  string `json:"url"`
	Code string `json:"code,omitempty"`
	// Listens is set if the approval arrives only while Await runs.
	Listens bool      `json:"listens,omitempty"`
	Expires time.Time `json:"expires"`
	// State is the method's own.
	State json.RawMessage `json:"state"`
}

// Grant is what a provider has issued.
type Grant struct {
	Token incur.Secret
	// Proof is all that Renew and Revoke need, in the method's own format.
	Proof incur.Secret
	// Renews says that Renew can succeed, and RenewAt, unless it is zero, when that is due.
	Renews           bool
	RenewAt, Expires time.Time
}

var (
	// ErrPending says that nobody has approved or denied an attempt yet.
	ErrPending = errors.New("not approved yet")
	// ErrNoClient is the cause of an error from Begin if the user's settings name no client, so that a token must be pasted.
	ErrNoClient = errors.New("no client ID")
	// ErrEnded is the cause of an error after which the attempt or grant is of no more use.
	ErrEnded = errors.New("ended")
)

package account

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/files/fileedit"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/text/names"
	"github.com/incurgo/incur-go/internal/transport/renewal"
)

// trialKey marks the context of a Check, and holds its fresh secrets, which are not stored yet. A Lazy's Load inherits that too.
type trialKey struct{}

func trialOf(c *incur.Call) (fresh entries, isOnTrial bool) {
	fresh, isOnTrial = c.Context().Value(trialKey{}).(entries)
	return fresh, isOnTrial
}

// logins returns the app's single sign-ons, each with its variable. One that names none gets
// the first global secret that ends in TOKEN and is no other's, or else APP_TOKEN.
func (w workspace) logins(globals []incur.Setting) []signon.Login {
	logins := slices.Clone(signon.Installed.Get(w.call).Logins)
	for i := range logins {
		for _, s := range globals {
			isTaken := slices.ContainsFunc(logins, func(other signon.Login) bool { return other.Variable == s.Key })
			if s.Secret && !isTaken && strings.HasSuffix(s.Key, "TOKEN") {
				logins[i].Variable = cmp.Or(logins[i].Variable, s.Key)
			}
		}
		logins[i].Variable = cmp.Or(logins[i].Variable, names.Variable(w.env.App()+"_TOKEN"))
	}
	return logins
}

// loginFor returns the single sign-on of that variable, or for "" the main one.
func (w workspace) loginFor(variable string) (signon.Login, bool) {
	for _, login := range w.logins(w.settings().Globals()) {
		if login.Variable == variable || variable == "" && !login.Extra {
			return login, true
		}
	}
	return signon.Login{}, false
}

func entryOf(grant signon.Grant) entry {
	return entry{
		kept: kept{Value: grant.Token.Reveal()}, Proof: kept{Value: grant.Proof.Reveal()},
		Renews: grant.Renews, RenewAt: grant.RenewAt.UTC(), Expires: grant.Expires.UTC(),
	}
}

// token serves [signon.Registry].
func token(c *incur.Call, variable string) (incur.Secret, error) {
	w := workspace{store: store{env: c.Env}, call: c}
	login, found := w.loginFor(variable)
	if !found {
		return incur.Secret{}, &incur.Error{Code: incur.CodeInternal, Message: strings.TrimSpace("oauth.Install has added no such login " + variable)}
	}
	setting, err := w.oneSecret(login.Variable)
	if err != nil {
		return incur.Secret{}, err
	}
	fresh, isOnTrial := trialOf(c)
	if e, isFresh := fresh[login.Variable]; isFresh {
		return incur.NewSecret(e.Value), nil
	}
	if setting.Source == incur.FromEnv || setting.Source != incur.NotGiven && isOnTrial {
		return w.inVariables(setting), nil
	}
	if w, err = open(c, store.creatable); err != nil {
		return incur.Secret{}, err
	}
	return w.freshToken(login)
}

// holder serves [signon.Registry]. It chooses among the sources of a token as [token] does.
func holder(c *incur.Call, variable string) (_ string, found bool) {
	w, _ := open(c, store.creatable) // The question for the token reports a fault.
	login, found := w.loginFor(variable)
	if !found {
		return "", false
	}
	if fresh, _ := trialOf(c); fresh[login.Variable].ID != "" {
		return fresh[login.Variable].ID, true
	}
	if setting, _ := w.oneSecret(login.Variable); setting.Source == incur.FromEnv {
		return w.inVariables(setting).Reveal(), true
	}
	if _, mark := login.ClientIn(c.Env, login.Variable); w.clientSecretInUse(login) != "" {
		return mark, true
	}
	stored := w.entry(w.name, login.Variable)
	if stored.ID == "" && stored.place() != "" {
		return string(encode(stored.kept)), true
	}
	return stored.ID, true
}

// loginLineOf serves [signon.Registry].
func loginLineOf(c *incur.Call, variable string, scopes []string) string {
	w, _ := open(c, store.creatable) // After a fault, the line only lacks its profile.
	var flags []string
	for _, scope := range scopes {
		flags = append(flags, "--scope="+scope)
	}
	return w.loginLineFor(variable, flags...)
}

// inVariables returns what the call's variables hold for a secret, or what stands in for them.
func (w workspace) inVariables(setting incur.Setting) (secret incur.Secret) {
	for _, variable := range slices.Backward(setting.Names) {
		if value := strings.TrimRight(w.call.Env.Get(variable), "\r\n"); value != "" {
			secret = incur.NewSecret(value)
		}
	}
	w.call.Env.Redact(secret)
	return secret
}

// clientSecretInUse returns the variable with the client's secret that gets the token, or "".
// It beats a stored token, unless that was pasted or is this same client's.
func (w workspace) clientSecretInUse(login signon.Login) string {
	stored := w.entry(w.name, login.Variable)
	variable, mark := login.ClientIn(w.call.Env, login.Variable)
	if stored.place() != "" && !stored.hasEnded() && (stored.Proof.place() == "" || stored.Client == mark) {
		return ""
	}
	return variable
}

// freshToken returns the token of a login whose variable is not set.
func (w workspace) freshToken(login signon.Login) (secret incur.Secret, err error) {
	defer func() { w.call.Env.Redact(secret) }()
	note, stored := renewal.From(w.call.Context()), w.entry(w.name, login.Variable)
	var refused string
	if note != nil && note.Refused {
		refused = note.Token
	}
	switch asClient := w.clientSecretInUse(login) != ""; {
	case asClient && w.call.DryRun:
		return incur.NewSecret("the token of a real call"), nil
	case asClient:
		var grant signon.Grant
		grant, err = login.AsClient(w.call, login.Variable, refused)
		secret = grant.Token
	case stored.place() == "" && note != nil: // The service may take a request that has no token.
		return incur.Secret{}, nil
	case stored.place() == "" || stored.hasEnded():
		return incur.Secret{}, w.loginRequired(login.Variable)
	case !stored.Renews:
		return w.readSecret(login.Variable)
	case w.call.DryRun || refused == "" && !stored.isDue():
		secret, err = w.readSecret(login.Variable)
	default:
		secret, err = w.renew(login, refused)
	}
	if note != nil {
		note.Token = secret.Reveal()
	}
	return secret, err
}

func (w workspace) loginRequired(variable string) error {
	e := &incur.Error{Code: CodeLoginRequired, Message: "there is no " + variable, Hint: "Set it, or run " + w.loginLineFor(variable) + "."}
	if w.entry(w.name, variable).hasEnded() {
		e.Message, e.Hint = "the stored "+variable+" has expired", "Log in again with "+w.loginLineFor(variable)+"."
	}
	return e
}

// lock waits until no other call, of any process, holds the lock of that name.
func (w workspace) lock(ctx context.Context, name string) (release func(), err error) {
	return fileedit.Lock(ctx, filepath.Join(filepath.Dir(w.credentialsFile.path), name))
}

// renewalLock is held from the reading of a proof until its successor is stored.
const renewalLock = "renewal"

// renew returns a new token for one that is due or refused. That may be the one that another process has got meanwhile.
func (w workspace) renew(login signon.Login, refused string) (incur.Secret, error) {
	release, err := w.lock(w.call.Context(), renewalLock)
	if err != nil {
		return incur.Secret{}, err
	}
	defer release()
	if err := w.reload(); err != nil {
		return incur.Secret{}, err
	}
	old, err := w.readSecret(login.Variable)
	stored := w.entry(w.name, login.Variable)
	switch {
	case err != nil:
		return incur.Secret{}, err
	case stored.place() == "" || stored.hasEnded():
		return incur.Secret{}, w.loginRequired(login.Variable)
	case !stored.Renews || !stored.isDue() && old.Reveal() != refused:
		return old, nil
	case old.Reveal() == refused:
		stored.Expires = time.Now().UTC()
	}

	secret, err := w.exchange(login, stored)
	switch {
	case err == nil:
		return secret, nil
	case errors.Is(err, signon.ErrEnded):
		return incur.Secret{}, &incur.Error{Code: CodeLoginRequired, Message: "the login has ended: " + err.Error(), Hint: "Log in again with " + w.loginLineFor(login.Variable) + "."}
	case !stored.hasExpired():
		return old, nil // It will do for now.
	}
	return incur.Secret{}, incur.Wrap(err, "the login is kept, but could not be renewed")
}

// exchange trades the proof of stored for a new grant, and stores that.
func (w workspace) exchange(login signon.Login, stored entry) (incur.Secret, error) {
	proof, err := w.read(login.Variable, stored.Proof)
	if err != nil {
		return incur.Secret{}, err
	}
	// A proof may work only once, so this write shows first that its successor could be stored.
	marked := w.entry(w.name, login.Variable)
	marked.RenewAt = time.Now().UTC()
	if _, err := w.swap(login.Variable, stored, marked); err != nil {
		return incur.Secret{}, err
	}

	// For the same reason, an interrupt does not end what follows. The method has its own time limit.
	w.call = w.call.WithContext(context.WithoutCancel(w.call.Context()))
	grant, err := login.Renew(w.call, proof)
	if errors.Is(err, signon.ErrEnded) {
		ended := stored
		ended.Renews, ended.RenewAt, ended.Expires = false, time.Time{}, time.Now().UTC()
		_, _ = w.swap(login.Variable, stored, ended) // Without it, the next call is refused in the same way.
	}
	if err != nil {
		return incur.Secret{}, err
	}
	fresh := entryOf(grant)
	fresh.ID, fresh.Addresses, fresh.Resource, fresh.Client = stored.ID, stored.Addresses, stored.Resource, stored.Client
	if stored.place() == inKeyring {
		fresh = w.keep(login.Variable, fresh)
	}
	isStored, err := w.swap(login.Variable, stored, fresh)
	if isStored {
		w.discard(stored.allItems())
	} else {
		w.discard(fresh.allItems())
	}
	if err != nil {
		incur.Warn(w.call, "The renewed login could not be stored, so you may have to log in again: "+err.Error())
	}
	return grant.Token, nil
}

// swap stores fresh in place of old, unless a login or logout has come in between.
func (w workspace) swap(variable string, old, fresh entry) (isStored bool, err error) {
	path := []string{"profiles", w.name, "secrets", variable}
	err = w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		now := decode[entry](valueAt(content, path...))
		if isStored = encode(now.kept) == encode(old.kept); !isStored {
			return nil
		}
		return []change{{path, encode(fresh)}}
	})
	return isStored && err == nil, err
}

// revoke tells the providers that the profile's logins are over. A failure does not keep the user logged in.
func (w workspace) revoke() {
	caller := w.call
	if bound, err := w.withoutSecrets(); err == nil { // for the profile's own CA and client certificate
		w = bound
	}
	for _, login := range w.logins(w.settings().Globals()) {
		stored := w.entry(w.name, login.Variable)
		if stored.Proof.place() == "" {
			continue
		}
		var grant signon.Grant
		var err error
		if grant.Token, err = w.read(login.Variable, stored.kept); err == nil {
			grant.Proof, err = w.read(login.Variable, stored.Proof)
		}
		if err == nil {
			err = login.Revoke(w.call, grant)
		}
		if err != nil {
			incur.Warn(caller, login.Variable+" was not revoked, so a copy of it would still work: "+err.Error())
		}
	}
}

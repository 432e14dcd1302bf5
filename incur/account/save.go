package account

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
)

// Store logs the call's profile in, as 'auth login' does: it runs [Options.Check], and stores the credentials
// with the call's addresses. The next call gets them. To supply the login of 'auth login' itself, set [Options.Login].
func Store(c *incur.Call, credentials ...Credential) error {
	if installed.Get(c) == nil {
		return &incur.Error{Code: incur.CodeInternal, Message: "account.Store needs account.Install"}
	}
	w, err := open(c, store.creatable)
	if err != nil {
		return err
	}
	fresh, err := w.entriesFor(credentials)
	if err != nil || c.DryRun {
		return err
	}
	var flags []incur.Setting
	if c.Transport == "cli" { // A server's flags are for that server alone.
		if flags, err = w.flagsOnLine(); err != nil {
			return err
		}
	}
	return w.saveLogin(fresh, flags)
}

// entries are secrets under their variables.
type entries map[string]entry

func (w workspace) entriesFor(credentials []Credential) (entries, error) {
	if len(credentials) == 0 {
		return nil, &incur.Error{Code: CodeLoginFailed, Message: "the login gave no secret, so nothing was stored"}
	}
	fresh := entries{}
	for _, credential := range credentials {
		w.call.Env.Redact(credential.Secret)
		secret, err := w.oneSecret(credential.Variable)
		e := entry{kept: kept{Value: credential.Secret.Reveal()}, Expires: credential.Expires.UTC()}
		switch {
		case err != nil:
			return nil, &incur.Error{Code: incur.CodeInternal, Message: "a Credential's Variable must be one of: " + strings.Join(keysOf(w.globalSecrets()), ", ")}
		case e.Value == "" || e.hasEnded():
			return nil, &incur.Error{Code: CodeLoginFailed, Message: "the login's " + secret.Key + " is empty or has expired, so nothing was stored"}
		}
		fresh[secret.Key] = e
	}
	return fresh, nil
}

// saveLogin checks fresh secrets, and stores them with the call's addresses and the flags of its command line.
//
// The flags go into another file, so a kill can leave only them written. The old secrets
// then name another address than the settings do, and are kept but not sent.
func (w workspace) saveLogin(fresh entries, flags []incur.Setting) error {
	here, err := w.addressesIn(w.settings().Globals(), nil)
	if err != nil {
		return err
	}
	for variable, e := range fresh {
		e.Addresses = here
		if login, isSignOn := w.loginFor(variable); isSignOn {
			e.ID, e.Resource = rand.Text(), login.Resource
		}
		if w.standsApart(variable, e) {
			e.Addresses = addresses{}
		}
		fresh[variable] = e
	}
	if err := w.reload(); err != nil { // The login may have taken minutes.
		return err
	}
	for variable := range w.secrets(w.name).Members() {
		if _, isReplaced := fresh[variable]; !isReplaced {
			_ = w.admit(variable) // It binds an old secret, which stays if it is for this address.
		}
	}
	user, err := w.try(fresh)
	if err != nil {
		return err
	}

	var undo []incur.Setting
	for _, flag := range flags {
		saved, err := w.save(flag)
		if err != nil {
			return w.restore(undo, err)
		}
		flag.Value = saved.before
		undo = append(undo, flag)
	}
	return w.restore(undo, w.replaceSecrets(user, fresh))
}

// try checks the profile as it would be with fresh, and returns its user.
func (w workspace) try(fresh entries) (user string, err error) {
	if variables := slices.Collect(maps.Keys(fresh)); len(variables) == 1 && w.isExtra(variables[0]) {
		return w.user(w.name), nil
	}
	w.credentials = withValue(w.credentials, []string{"profiles", w.name, "secrets"}, w.merged(w.secrets(w.name), fresh))
	if w, err = w.bound(w.profile(w.name)); err != nil {
		return "", err
	}
	w.call = w.call.WithContext(context.WithValue(w.call.Context(), trialKey{}, fresh))
	return w.check("the login was not stored")
}

// merged returns the fresh secrets, and those of old that are for the call's addresses too, or that this login has nothing to do with.
func (w workspace) merged(old jsonx.Value, fresh entries) jsonx.Value {
	all, isApart := jsonx.Value("{}"), len(fresh) > 0
	for variable, e := range fresh {
		isApart = isApart && w.standsApart(variable, e)
	}
	for variable, stored := range old.Members() {
		if e := decode[entry](stored); isApart || w.standsApart(variable, e) || w.checkAddresses(variable, e.Addresses) == nil {
			all = all.With(variable, stored)
		}
	}
	for _, variable := range slices.Sorted(maps.Keys(fresh)) {
		all = all.With(variable, encode(fresh[variable]))
	}
	return all
}

// check runs the author's Check, if there is one, and puts failure before its error.
func (w workspace) check(failure string) (user string, err error) {
	if w.options().Check == nil {
		return "", nil
	}
	if user, err = w.options().Check(w.call); err == nil {
		return user, nil
	}
	e := incur.AsError(incur.Wrap(err, "%s", failure))
	if e.Code == incur.CodeUnknown {
		e.Code = CodeLoginFailed
	}
	return "", e
}

// restore puts the flags of a login back as they were if it has failed with err.
func (w workspace) restore(flags []incur.Setting, err error) error {
	if err == nil {
		return nil
	}
	e := incur.AsError(err)
	w.call = w.call.WithContext(context.WithoutCancel(w.call.Context()))
	for _, flag := range flags {
		if _, fault := w.save(flag); fault != nil {
			e.Hint = "The login was not stored, but " + flag.Key + " has changed. Log in again, or set it back."
		}
	}
	return e
}

// replaceSecrets writes the secrets with their addresses in one step, and then deletes the keyring's items that they replace.
func (w workspace) replaceSecrets(user string, fresh entries) error {
	for variable, e := range fresh {
		if w.env.Kind() == incur.Local {
			fresh[variable] = w.keep(variable, e)
		}
	}
	var before, after jsonx.Value
	err := w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		before = valueAt(content, "profiles", w.name, "secrets")
		after = w.merged(before, fresh)
		changes := []change{{[]string{"profiles", w.name, "user"}, jsonx.Quote(user)}, {[]string{"profiles", w.name, "secrets"}, after}}
		if _, isOver := fresh[decode[pending](valueAt(content, "pending", w.name)).Variable]; isOver {
			changes = append(changes, removal(content, "pending", w.name)...)
		}
		return changes
	})
	if err != nil {
		w.discard(itemsIn(encode(fresh)))
		return err
	}
	w.discard(slices.DeleteFunc(itemsIn(before), func(item string) bool { return slices.Contains(itemsIn(after), item) }))
	return nil
}

// Package account gives an app settings, named profiles and a stored login.
//
// A profile's values lie over the config file's. The app's global secrets are
// stored for each profile, in the system's keyring or in a private file.
package account

import (
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/seam"
)

// Options configures [Install]. Every field may be left out.
type Options struct {
	// Check tries a login before it is stored, and for 'auth status --check'. It returns whose the
	// login is, or "". The global flags of c, the new secrets among them, are those that calls will get.
	Check func(c *incur.Call) (user string, err error)
	// Login, if set, gets the secrets for 'auth login', which otherwise asks for each.
	// c has the global flags that the login is for, and no stored secret.
	Login func(c *incur.Call) ([]Credential, error)
	// Addresses names the global flags, without dashes, and the variables that decide where a secret is
	// sent. A stored secret is used only while they are as they were at login. If it is nil, they are the flags
	// with a name such as url, host or endpoint, the local ones that hold an address, and a mount's PREFIX_BASE_URL.
	Addresses []string
}

// Credential is a secret to store.
type Credential struct {
	// Variable names the global secret. It may be left out if the app has only one.
	Variable string
	Secret   incur.Secret
	// Expires, unless it is zero, is when calls stop getting the secret.
	Expires time.Time
}

// The codes of the package's own failures.
const (
	// CodeKeyring says that a stored secret is in a keyring that does not answer, or has lost it.
	CodeKeyring = "KEYRING_UNAVAILABLE"
	// CodeLoginFailed is for a login that was refused, and for an error of [Options.Check] that has no code of its own.
	CodeLoginFailed = "LOGIN_FAILED"
	// CodeLoginPending says that a person must approve a login. Its details are the "url" to open, the
	// "code" if there is one, and when it "expires". 'auth login --resume' waits for the approval.
	CodeLoginPending = "LOGIN_PENDING"
	// CodeLoginRequired says that there is no login, or that it has ended.
	CodeLoginRequired = "LOGIN_REQUIRED"
	// CodeWrongAddress says that a call has another address than its stored secret is for.
	// Its details are the setting, the address at login as "stored", and the call's as "current".
	CodeWrongAddress = "WRONG_ADDRESS"
)

// installed holds an app's options.
var installed seam.Slot[*Options]

// Install adds the flag --profile and the groups config, profile and auth. An app with
// no [incur.Config] gets one, in its own folder of the user's config directory.
// If package oauth has called it already, it only sets the options.
func Install(app *incur.App, opts Options) {
	installed.Set(app, &opts)
	if signon.Installed.Of(app) != nil {
		return
	}
	signon.Installed.Set(app, &signon.Registry{Token: token, Holder: holder, LoginLine: loginLineOf})
	app.Use(explainSetUp, explainRefusal)
	for _, e := range []incur.Extension{
		{Name: "config", Summary: "Show and change settings", Commands: configCommands()},
		{Name: "profile", Summary: "List, choose and remove profiles", Commands: profileCommands()},
		{Name: "auth", Summary: "Log in and out", Commands: authCommands(app)},
	} {
		e.Profiles = openProfile
		app.Extend(e)
	}
}

func openProfile(env incur.Env, name string) (incur.Profile, error) {
	s, err := load(env)
	if err == nil {
		name, err = s.existing(name)
	}
	return s.profile(name), err
}

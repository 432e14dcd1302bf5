// Package account gives an app settings, named profiles and a stored login.
//
// A profile's values lie over the config file's. The app's global secrets are
// stored for each profile, in the system's keyring or in a private file.
package account

import "github.com/incurgo/incur-go/incur"

// Options configures [Install]. Every field may be left out.
type Options struct {
	// Check tries a login before it is stored, and returns whose it is, or "".
	// The global flags of c, the new secrets among them, are those that calls will get.
	Check func(c *incur.Call) (user string, err error)
}

// The codes of the package's own failures.
const (
	// CodeKeyring says that a stored secret is in a keyring that does not answer, or has lost it.
	CodeKeyring = "KEYRING_UNAVAILABLE"
	// CodeLoginFailed is for an error of [Options.Check] that has no code of its own.
	CodeLoginFailed = "LOGIN_FAILED"
)

// Install adds the flag --profile and the groups config, profile and auth. An app with
// no [incur.Config] gets one, in its own folder of the user's config directory.
func Install(app *incur.App, opts Options) {
	for _, e := range []incur.Extension{
		{Name: "config", Summary: "Show and change settings", Commands: configCommands()},
		{Name: "profile", Summary: "List, choose and remove profiles", Commands: profileCommands()},
		{Name: "auth", Summary: "Log in and out", Commands: authCommands(opts)},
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

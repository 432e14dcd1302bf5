package account

import (
	"cmp"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

type status struct {
	Profile  string         `json:"profile"`
	LoggedIn bool           `json:"loggedIn" help:"Whether a call would have any of the secrets."`
	User     string         `json:"user,omitempty" help:"Whose the stored login was found to be."`
	Secrets  []secretStatus `json:"secrets"`
}

type secretStatus struct {
	Variable string `json:"variable"`
	Source   string `json:"source" help:"What a call uses: env, keyring, file or none."`
	Stored   string `json:"stored,omitempty" help:"Where one is stored: keyring or file."`
	File     string `json:"file,omitempty"`
}

const (
	inKeyring = "keyring"
	inFile    = "file"
	nowhere   = "none"
)

func authCommands(opts Options) []incur.Definition {
	return []incur.Definition{
		incur.Command[loginArgs, status]{
			Name: "login", Summary: "Store the profile's secrets", Run: opts.login, Text: showStatus,
			Description: "It asks for each secret, or reads it from stdin: all of that for one secret, else a line for each. " +
				"The tool's global flags, which its own help lists, can be given too, and are stored with the login.",
		},
		incur.Command[incur.None, status]{
			Name: "status", Summary: "Show where the profile's secrets come from", Effect: incur.ReadOnly, Text: showStatus,
			Run: func(c *incur.Context[incur.None]) (status, error) { return statusOf(c.Call) },
		},
		incur.Command[incur.None, status]{Name: "logout", Summary: "Delete the profile's stored secrets", Idempotent: true, Run: logout, Text: showStatus},
	}
}

func (w workspace) globalSecrets() []incur.Setting {
	return slices.DeleteFunc(w.settings.Globals(), func(s incur.Setting) bool { return !s.Secret })
}

func statusOf(c *incur.Call) (status, error) {
	w, err := open(c, store.existing)
	if err != nil {
		return status{}, err
	}
	result := status{Profile: w.name}
	for _, secret := range w.globalSecrets() {
		s := secretStatus{Variable: secret.Key}
		if entry := w.secrets(w.name).Get(secret.Key); entry.Get("keyring") != "" {
			s.Stored = inKeyring
		} else if entry != "" {
			s.Stored, s.File = inFile, w.credentialsFile.path
		}
		if slices.ContainsFunc(secret.Names, func(name string) bool { return c.Env.Get(name) != "" }) {
			s.Source = string(incur.FromEnv)
		} else if s.Source = cmp.Or(s.Stored, nowhere); s.Stored != "" {
			result.User = w.user(w.name)
		}
		result.LoggedIn, result.Secrets = result.LoggedIn || s.Source != nowhere, append(result.Secrets, s)
	}
	if !result.LoggedIn && len(result.Secrets) > 0 {
		c.Suggest("Log in", "auth", "login")
	}
	return result, nil
}

func logout(c *incur.Context[incur.None]) (status, error) {
	w, err := open(c.Call, store.existing)
	if err == nil {
		err = w.declareProfile() // which may have had nothing but its login
	}
	if err == nil {
		err = w.forgetLogin()
	}
	if err != nil {
		return status{}, err
	}
	return statusOf(c.Call)
}

func (w workspace) declareProfile() error {
	return w.profilesFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		if w.name == defaultProfile || valueAt(content, "profiles", w.name) != "" {
			return nil
		}
		return []change{{[]string{"profiles", w.name}, "{}"}}
	})
}

func (w workspace) forgetLogin() error {
	var old jsonx.Value
	err := w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		if old = valueAt(content, "profiles", w.name); old == "" {
			return nil
		}
		return []change{{path: []string{"profiles", w.name}}}
	})
	if err == nil {
		w.discard(w.call, old.Get("secrets"))
	}
	return err
}

func showStatus(v *output.View, s status) {
	switch profile := output.Muted.Paint("(profile " + s.Profile + ")"); {
	case !s.LoggedIn:
		v.Line("Not logged in %s", profile)
	case s.User == "":
		v.Line("%s Logged in %s", output.Good.Paint("✓"), profile)
	default:
		v.Line("%s Logged in as %s %s", output.Good.Paint("✓"), output.Strong.Paint(s.User), profile)
	}
	for _, secret := range s.Secrets {
		where := map[string]string{inKeyring: "in the system's keyring", inFile: "in " + secret.File, nowhere: "not set"}
		switch {
		case secret.Source != string(incur.FromEnv):
			v.Line("  %s is %s", secret.Variable, where[secret.Source])
		case secret.Stored == "":
			v.Line("  %s is set as a variable", secret.Variable)
		default:
			v.Line("  %s is set as a variable, which beats the one %s", secret.Variable, where[secret.Stored])
		}
	}
}

package account

import (
	"context"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account/internal/signon"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

func authCommands(app *incur.App) []incur.Definition {
	return []incur.Definition{
		// Its flags depend on what is installed later.
		incur.Lazy{Name: "login", Summary: "Log in", Load: func(context.Context, incur.Env) ([]incur.Definition, error) {
			return []incur.Definition{loginCommand(app)}, nil
		}},
		incur.Command[statusArgs, status]{
			Name: "status", Summary: "Show where the profile's credentials come from", Effect: incur.ReadOnly, Run: checkedStatus, Text: showStatus,
		},
		// It is not marked read-only, so that no rule for harmless commands lets an agent print the secret.
		incur.Command[tokenArgs, output.Raw]{Name: "token", Summary: "Print the secret that calls use, for a script", Idempotent: true, Run: printToken},
		incur.Command[incur.None, status]{Name: "logout", Summary: "Delete the profile's stored secrets", Idempotent: true, Run: logout, Text: showStatus},
	}
}

func loginCommand(app *incur.App) incur.Definition {
	const aboutFlags = "The tool's global flags, which its own help lists, can be given too, and are stored with the login."
	if len(signon.Installed.Of(app).Logins) > 0 {
		return incur.Command[signOnArgs, status]{
			Summary: "Log in", Run: signOn, Text: showStatus,
			Description: "A person approves it in a browser, or with a code. With nobody at the terminal it fails at once with " + CodeLoginPending +
				", which has the address for the person; then run it with --resume. " + aboutFlags,
		}
	}
	if installed.Of(app).Login != nil {
		return incur.Command[ownLoginArgs, status]{
			Summary: "Log in", Description: aboutFlags, Text: showStatus,
			Run: func(c *incur.Context[ownLoginArgs]) (status, error) { return loginBy(c.Call, c.Args.get) },
		}
	}
	return incur.Command[loginArgs, status]{
		Summary: "Store the profile's secrets", Text: showStatus,
		Description: "It asks for each secret, or reads it from stdin: all of that for one secret, else a line for each. " + aboutFlags,
		Run: func(c *incur.Context[loginArgs]) (status, error) {
			return loginBy(c.Call, ownLoginArgs{Paste: c.Args}.get)
		},
	}
}

type tokenArgs struct {
	Variable string `arg:"" optional:"" help:"The secret, by its variable, if the tool has several."`
}

func printToken(c *incur.Context[tokenArgs]) (output.Raw, error) {
	w, err := open(c.Call, store.existing)
	if err == nil {
		w, err = w.asCallsHaveIt()
	}
	if err != nil {
		return nil, err
	}
	variable := c.Args.Variable
	login, isSignOn := w.loginFor(variable)
	if isSignOn {
		variable = login.Variable
	}
	setting, err := w.oneSecret(variable)
	if err != nil {
		return nil, err
	}
	secret := w.inVariables(setting)
	if isSignOn {
		secret, err = token(w.call, variable)
	} else if secret.Reveal() == "" {
		err = w.loginRequired(setting.Key)
	}
	if err != nil {
		return nil, err
	}
	return output.Raw(secret.Reveal() + "\n"), nil
}

// oneSecret returns the global secret of that variable, or for "" the only one.
func (w workspace) oneSecret(variable string) (incur.Setting, error) {
	named, err := w.secretsNamed(strings.Fields(variable))
	if err != nil {
		return incur.Setting{}, err
	}
	if len(named) > 1 {
		return incur.Setting{}, &incur.Error{Code: incur.CodeValidation, Message: "name one of the secrets " + strings.Join(keysOf(named), ", ")}
	}
	return named[0], nil
}

func keysOf(settings []incur.Setting) (keys []string) {
	for _, s := range settings {
		keys = append(keys, s.Key)
	}
	return keys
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
	if w.secrets(w.name).Len() > 0 {
		release, err := w.lock(w.call.Context(), renewalLock) // so that the latest proof is the one revoked
		if err != nil {
			return err
		}
		defer release()
		if err := w.reload(); err != nil {
			return err
		}
		w.revoke()
	}
	var old jsonx.Value
	err := w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		old = valueAt(content, "profiles", w.name)
		return append(removal(content, "profiles", w.name), removal(content, "pending", w.name)...)
	})
	if err == nil {
		w.discard(itemsIn(old.Get("secrets")))
	}
	return err
}

const statusUnauthorized = 401

// explainRefusal is middleware. It tells the operator what the store knows about a credential that a service has refused.
func explainRefusal(c *incur.Call, next incur.Next) (any, error) {
	result, err := next(c)
	e := incur.AsError(err)
	if e == nil || c.Remote || !isRefusal(e) {
		return result, err
	}
	w, fault := open(c, store.existing)
	if fault != nil {
		return result, err
	}
	refusal := err
	for _, secret := range w.globalSecrets() {
		var advice string
		switch stored := w.entry(w.name, secret.Key); {
		case stored.hasEnded() && secret.Source != incur.FromEnv:
			advice = "The stored " + secret.Key + " has expired. Run " + w.loginLineFor(secret.Key) + "."
		case stored.place() != "" && !stored.hasEnded() && secret.Source == incur.FromEnv:
			i := slices.IndexFunc(secret.Names, func(name string) bool { return c.Env.Get(name) != "" })
			advice = "The variable " + secret.Names[i] + " was used, and hides the stored login. Unset it to use that."
		}
		if !strings.Contains(e.Hint, advice) { // A command that this one has called may have said it.
			e.Hint, e.Cause = strings.TrimSpace(e.Hint+" "+advice), refusal
			err = e
		}
	}
	return nil, err
}

package account

import (
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/output"
)

func authCommands(opts Options) []incur.Definition {
	return []incur.Definition{
		loginCommand(opts),
		incur.Command[statusArgs, status]{
			Name: "status", Summary: "Show where the profile's credentials come from", Effect: incur.ReadOnly, Run: checkedStatus, Text: showStatus,
		},
		// It is not marked read-only, so that no rule for harmless commands lets an agent print the secret.
		incur.Command[tokenArgs, output.Raw]{Name: "token", Summary: "Print the secret that calls use, for a script", Idempotent: true, Run: printToken},
		incur.Command[incur.None, status]{Name: "logout", Summary: "Delete the profile's stored secrets", Idempotent: true, Run: logout, Text: showStatus},
	}
}

func loginCommand(opts Options) incur.Definition {
	const aboutFlags = "The tool's global flags, which its own help lists, can be given too, and are stored with the login."
	if opts.Login != nil {
		return incur.Command[ownLoginArgs, status]{Name: "login", Summary: "Log in", Description: aboutFlags, Run: ownLogin, Text: showStatus}
	}
	return incur.Command[loginArgs, status]{
		Name: "login", Summary: "Store the profile's secrets", Run: login, Text: showStatus,
		Description: "It asks for each secret, or reads it from stdin: all of that for one secret, else a line for each. " + aboutFlags,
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
	secret, err := w.oneSecret(c.Args.Variable)
	if err != nil {
		return nil, err
	}
	for _, variable := range secret.Names {
		if value := strings.TrimRight(w.call.Env.Get(variable), "\r\n"); value != "" {
			return output.Raw(value + "\n"), nil
		}
	}
	e := &incur.Error{Code: CodeLoginRequired, Message: "there is no " + secret.Key, Hint: "Set it, or run " + w.loginLine() + "."}
	if w.entry(w.name, secret.Key).hasEnded() {
		e.Message = "the stored " + secret.Key + " has expired"
	}
	return nil, e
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
	var old jsonx.Value
	err := w.credentialsFile.edit(w.call.Context(), func(content jsonx.Value) []change {
		if old = valueAt(content, "profiles", w.name); old == "" {
			return nil
		}
		return []change{{path: []string{"profiles", w.name}}}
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
			advice = "The stored " + secret.Key + " has expired. Run " + w.loginLine() + "."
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

package account

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/internal/jsonx"
	"github.com/incurgo/incur-go/internal/term/warning"
	"github.com/incurgo/incur-go/output"
)

type loginArgs struct {
	Variables []string `arg:"" optional:"" name:"variable" help:"The secrets to store, by their variables; by default all."`
}

// maxSecrets bounds what login reads from stdin.
const maxSecrets = 1 << 20

func (o Options) login(c *incur.Context[loginArgs]) (status, error) {
	w, err := open(c.Call, store.creatable)
	if err != nil {
		return status{}, err
	}
	wanted, err := w.secretsNamed(c.Args.Variables)
	if err != nil {
		return status{}, err
	}
	flags, err := w.flagsOnLine()
	if err != nil {
		return status{}, err
	}
	secrets, err := askFor(c.Call, wanted)
	if err != nil {
		return status{}, err
	}
	user, err := o.check(w, secrets)
	for i := 0; i < len(flags) && err == nil; i++ { // first, or the secrets could be sent to the old address
		_, err = w.save(flags[i])
	}
	if err == nil {
		err = w.saveLogin(user, secrets)
	}
	if err != nil {
		return status{}, err
	}
	return statusOf(c.Call)
}

// secretsNamed does not repeat a wrong name, which may be the secret itself.
func (w workspace) secretsNamed(variables []string) ([]incur.Setting, error) {
	all := w.globalSecrets()
	if len(all) == 0 {
		return nil, &incur.Error{Code: incur.CodeValidation, Message: w.env.App() + " has no secret to store"}
	}
	var named []incur.Setting
	var keys []string
	for _, s := range all {
		if keys = append(keys, s.Key); len(variables) == 0 || slices.Contains(variables, s.Key) {
			named = append(named, s)
		}
	}
	if slices.ContainsFunc(variables, func(name string) bool { return !slices.Contains(keys, name) }) {
		return nil, &incur.Error{
			Code: incur.CodeValidation, Message: "an argument is none of the variables " + strings.Join(keys, ", "), Hint: "The secret itself goes to the prompt or to stdin.",
		}
	}
	return named, nil
}

// flagsOnLine returns the global flags that the login was given, such as the address that it is for.
func (w workspace) flagsOnLine() ([]incur.Setting, error) {
	all, err := w.settings.List(w.profile(w.name))
	given := slices.DeleteFunc(all, func(s incur.Setting) bool {
		isForThisCall := s.Builtin && string(s.Value) == "true" // such as --debug
		return s.Source != incur.FromCommandLine || len(s.Command) > 0 || isForThisCall
	})
	for _, s := range given {
		err = cmp.Or(err, w.checkNotInProject(s))
	}
	return given, err
}

// askFor returns the secrets under their variables. One that is optional may be left empty.
func askFor(c *incur.Call, wanted []incur.Setting) (map[string]incur.Secret, error) {
	values, err := readValues(c, wanted)
	if err != nil {
		return nil, err
	}
	secrets, missing := map[string]incur.Secret{}, ""
	for i, s := range wanted {
		if i < len(values) && strings.TrimSpace(values[i]) != "" {
			secrets[s.Key] = incur.NewSecret(strings.TrimSpace(values[i]))
			c.Env.Redact(secrets[s.Key])
		} else if s.Required {
			missing = s.Key
		}
	}
	if missing != "" || len(secrets) == 0 {
		return nil, &incur.Error{
			Code: incur.CodeInputRequired, Message: "no " + cmp.Or(missing, wanted[0].Key) + " was given, so nothing was stored", Hint: "Type it at the prompt, or pipe it to stdin.",
		}
	}
	return secrets, nil
}

func readValues(c *incur.Call, wanted []incur.Setting) (values []string, err error) {
	for _, s := range wanted {
		c.Say("%s", output.Muted.Paint(cmp.Or(s.Help, "The value of "+s.Key+".")))
		secret, err := c.Password(s.Key)
		if e := incur.AsError(err); e != nil && e.Code == incur.CodeInputRequired {
			return readPipe(c, len(wanted))
		} else if err != nil {
			return nil, err
		}
		values = append(values, secret.Reveal())
	}
	return values, nil
}

// readPipe reads nothing from a terminal, at which nobody may be.
func readPipe(c *incur.Call, count int) ([]string, error) {
	if c.Stdin().(interface{ IsTerminal() bool }).IsTerminal() {
		return nil, nil
	}
	raw, err := io.ReadAll(io.LimitReader(c.Stdin(), maxSecrets+1))
	if err != nil {
		return nil, err
	}
	text, _, err := textfile.Decode(raw)
	lines := strings.Split(strings.TrimRight(string(text), "\r\n"), "\n")
	switch {
	case err != nil || len(raw) > maxSecrets:
		return nil, &incur.Error{Code: incur.CodeValidation, Message: "stdin must be text of at most 1 MiB"}
	case count == 1:
		return []string{string(text)}, nil
	case len(lines) > count:
		return nil, &incur.Error{Code: incur.CodeValidation, Message: fmt.Sprintf("stdin has %d lines for %d secrets", len(lines), count), Hint: "Name one variable to give it all of stdin."}
	}
	return lines, nil
}

// check binds the global flags even with no Check, so that a fault in the settings shows before anything is stored.
func (o Options) check(w workspace, secrets map[string]incur.Secret) (user string, err error) {
	profile := w.profile(w.name)
	for variable, secret := range secrets {
		profile.Secrets[variable] = func(context.Context, bool) (incur.Secret, error) { return secret, nil }
	}
	trial, err := w.settings.Bind(profile)
	if err != nil || o.Check == nil {
		return "", err
	}
	if user, err = o.Check(trial); err == nil {
		return user, nil
	}
	e := incur.AsError(incur.Wrap(err, "the login was not stored"))
	if e.Code == incur.CodeUnknown {
		e.Code = CodeLoginFailed
	}
	return "", e
}

func (w workspace) saveLogin(user string, secrets map[string]incur.Secret) error {
	ctx, entries := w.call.Context(), jsonx.Value("{}")
	for _, variable := range slices.Sorted(maps.Keys(secrets)) {
		entry, whyNoKeyring := w.keep(ctx, w.name, variable, secrets[variable])
		if entries = entries.With(variable, entry); whyNoKeyring != nil && ctx.Err() == nil {
			warning.Print(w.call.Stderr(), variable+" goes into a file, since no keyring took it: "+whyNoKeyring.Error())
		}
	}
	var replaced jsonx.Value
	err := w.credentialsFile.edit(ctx, func(content jsonx.Value) []change {
		changes := []change{{[]string{"profiles", w.name, "user"}, jsonx.Quote(user)}}
		for variable, entry := range entries.Members() {
			path := []string{"profiles", w.name, "secrets", variable}
			changes, replaced = append(changes, change{path, entry}), replaced.With(variable, cmp.Or(valueAt(content, path...), "null"))
		}
		return changes
	})
	if err != nil {
		replaced = entries
	}
	w.discard(w.call, replaced)
	return err
}

package account

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/files/textfile"
	"github.com/incurgo/incur-go/output"
)

type loginArgs struct {
	Variables []string `arg:"" optional:"" name:"variable" help:"The secrets to store, by their variables; by default all."`
}

// maxSecrets bounds what login reads from stdin.
const maxSecrets = 1 << 20

type ownLoginArgs struct {
	Paste     loginArgs `embed:""`
	WithToken bool      `help:"Ask for each secret, or read it from stdin."`
}

// get runs the author's login, unless there is none or the caller would rather paste.
func (a ownLoginArgs) get(w workspace) (entries, error) {
	if a.WithToken || len(a.Paste.Variables) > 0 || w.options().Login == nil {
		return w.paste(a.Paste.Variables, nil)
	}
	credentials, err := w.options().Login(w.call)
	if err != nil {
		return nil, err
	}
	return w.entriesFor(credentials)
}

// loginBy stores what get returns. It has a call with the login's global flags.
func loginBy(c *incur.Call, get func(workspace) (entries, error)) (status, error) {
	w, err := open(c, store.creatable)
	if err != nil {
		return status{}, err
	}
	flags, err := w.flagsOnLine()
	if err != nil {
		return status{}, err
	}
	bound, err := w.withoutSecrets()
	if err != nil {
		return status{}, err
	}
	fresh, err := get(bound)
	if err == nil {
		err = bound.saveLogin(fresh, flags)
	}
	if err != nil {
		return status{}, err
	}
	return statusOf(c)
}

// paste asks for the secrets of those variables, or for all. With a client certificate none is needed.
// head is what has been read from stdin already.
func (w workspace) paste(variables []string, head []byte) (entries, error) {
	hasCertificate := len(variables) == 0 && certificateIn(w.settings().Globals()) != nil
	if hasCertificate && len(w.globalSecrets()) == 0 {
		return nil, nil
	}
	wanted, err := w.secretsNamed(variables)
	if err != nil {
		return nil, err
	}
	values, err := readValues(w.call, wanted, head)
	if err != nil {
		return nil, err
	}
	var given []Credential
	var missing string
	for i, s := range wanted {
		if i < len(values) && strings.TrimSpace(values[i]) != "" {
			given = append(given, Credential{Variable: s.Key, Secret: incur.NewSecret(strings.TrimSpace(values[i]))})
		} else if s.Required {
			missing = s.Key
		}
	}
	switch {
	case missing != "" || len(given) == 0 && !hasCertificate:
		return nil, &incur.Error{
			Code: incur.CodeInputRequired, Message: "no " + cmp.Or(missing, wanted[0].Key) + " was given, so nothing was stored", Hint: "Type it at the prompt, or pipe it to stdin.",
		}
	case len(given) == 0:
		return nil, nil
	}
	return w.entriesFor(given)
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
		if keys = append(keys, s.Key); len(variables) == 0 && !w.isExtra(s.Key) || slices.Contains(variables, s.Key) {
			named = append(named, s)
		}
	}
	if len(variables) == 0 && len(named) == 0 {
		named = all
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
	// Only these are asked for, since a command's key would load its group, under a profile that may not exist yet.
	flags := slices.DeleteFunc(w.settings().Globals(), func(s incur.Setting) bool { return s.Secret })
	if len(flags) == 0 {
		return nil, nil
	}
	all, err := w.settings().List(w.settingsOf(w.name), keysOf(flags)...)
	given := slices.DeleteFunc(all, func(s incur.Setting) bool {
		isForThisCall := s.Builtin && string(s.Value) == "true" // such as --debug
		return s.Source != incur.FromCommandLine || isForThisCall
	})
	for _, s := range given {
		err = cmp.Or(err, w.checkNotInProject(s))
	}
	return given, err
}

func readValues(c *incur.Call, wanted []incur.Setting, head []byte) (values []string, err error) {
	if head != nil {
		return readPipe(c, len(wanted), head)
	}
	for _, s := range wanted {
		if incur.CanAsk(c) {
			c.Say("%s", output.Muted.Paint(cmp.Or(s.Help, "The value of "+s.Key+".")))
		}
		secret, err := c.Password(s.Key)
		if e := incur.AsError(err); e != nil && e.Code == incur.CodeInputRequired {
			return readPipe(c, len(wanted), nil)
		} else if err != nil {
			return nil, err
		}
		values = append(values, secret.Reveal())
	}
	return values, nil
}

func isTerminal(stdin io.Reader) bool { return stdin.(interface{ IsTerminal() bool }).IsTerminal() }

// pipePatience is the wait for a secret on stdin. An agent may leave that open and never write to it.
const pipePatience = time.Second

// peekPipe returns the beginning of any text that is piped to the call, or nil.
func peekPipe(c *incur.Call) []byte {
	if isTerminal(c.Stdin()) {
		return nil
	}
	ctx, cancel := context.WithTimeout(c.Context(), pipePatience)
	defer cancel()
	arrived := make(chan []byte, 1)
	go func() { // Not every kind of stdin gives up a read when ctx ends.
		head := make([]byte, 512)
		n, _ := c.WithContext(ctx).Stdin().Read(head) // A fault means that nothing is piped.
		arrived <- head[:n]
	}()
	select {
	case head := <-arrived:
		if len(bytes.TrimSpace(head)) > 0 {
			return head
		}
	case <-ctx.Done():
	}
	return nil
}

// readPipe reads nothing from a terminal, at which nobody may be.
func readPipe(c *incur.Call, count int, head []byte) ([]string, error) {
	if isTerminal(c.Stdin()) {
		return nil, nil
	}
	raw, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head), c.Stdin()), maxSecrets+1))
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

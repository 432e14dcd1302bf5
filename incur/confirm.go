package incur

import (
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/shellword"
)

// confirm lets a destructive command run after --yes or a person's yes. It asks once.
func (inv *invocation) confirm(c *Call) error {
	switch {
	case inv.confirmed.Load():
		return nil
	case inv.declined.Load():
		return cancelled("not confirmed, so nothing was run", exitInterrupted)
	}
	present, note := c.personPresent()
	if present {
		yes, err := c.Confirm("This is destructive. Run " + shellword.Join(append([]string{inv.app.name}, inv.repeat()...)) + "?")
		if err == nil {
			inv.confirmed.Store(yes)
			inv.declined.Store(!yes)
			return inv.confirm(c)
		}
		if AsError(err).Code != CodeInputRequired {
			return err
		}
	}
	with := func(flag string) []string {
		return inv.repeat(argv.Replacement{Flag: inv.app.builtins().control.Named(flag), Words: []string{"--" + flag}})
	}
	inv.suggest("Confirm and run", with("yes"))
	if inv.spec.dryRun {
		inv.suggest("See what it would do", with("dry-run"))
	}
	return &Error{
		Code: CodeConfirmationRequired, Message: c.Command + " is destructive and was not confirmed, so nothing was run",
		Hint: `Run it again with --yes, or with "yes": true in JSON input.` + note,
	}
}

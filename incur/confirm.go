package incur

import (
	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// confirm returns nil if a person lets a destructive command run. With nobody
// to ask, it suggests the calls that need no asking.
func confirm(c *Call) error {
	inv := c.inv
	line := shellword.Join(inv.app.argv(inv.repeat()))
	yes, err := inv.asker.confirmOnce(c, "This is destructive. Run "+line+"?")
	switch {
	case err == nil && yes:
		return nil
	case err == nil:
		return cancelled("not confirmed, so nothing was run", exitInterrupted)
	case AsError(err).Code != CodeInputRequired:
		return err
	case inv.request.mustAsk:
		return &Error{
			Code: CodeConfirmationRequired, Message: c.Command + " is destructive and no person has confirmed it, so nothing was run",
			Hint: "This server takes no \"yes\" from its caller. Ask your user to run the command.",
		}
	}

	suggestWith := func(description string, flag *input.Field) {
		inv.suggestions.add(inv.console, description, inv.repeat(argv.Replacement{Flag: flag, Words: []string{flag.Label()}}))
	}
	suggestWith("Confirm and run", inv.app.flags().yes)
	if inv.request.spec.dryRun {
		suggestWith("See what it would do", inv.app.flags().dryRun)
	}
	_, advice := inv.asker.personPresent(c)
	hint := `Run it again with --yes, or with "yes": true in JSON input.` + advice
	if inv.request.served {
		hint = `Call it again with "yes": true.`
	}
	return &Error{Code: CodeConfirmationRequired, Message: c.Command + " is destructive and was not confirmed, so nothing was run", Hint: hint}
}

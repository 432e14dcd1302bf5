package incur

import (
	"cmp"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/term/prompt"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// RequireConfirmation returns nil once a person has agreed to question, and otherwise the error that
// must end the call. They are asked on a terminal or through an MCP client; --yes and a dry run need no asking.
//
// A question is asked once in a call, and a [Destructive] command does not ask again afterwards.
// Call it before anything has changed, because an MCP client makes the call again with the answer.
func RequireConfirmation(c *Call, question string) error {
	return confirm(c, question, c.Command+" was not confirmed, so nothing was run: "+question)
}

// confirmDestructive asks before a destructive command runs, unless the call has been confirmed.
func (inv *invocation) confirmDestructive(c *Call, args any) error {
	if inv.isConfirmed.Load() || inv.needsNoAsking(c) {
		return nil
	}
	unasked := c.Command + " is destructive and was not confirmed, so nothing was run"
	if own := inv.request.spec.handler.question(c, args); own != "" {
		return confirm(c, own, unasked+": "+own)
	}
	return confirm(c, "This is destructive. Run "+shellword.Join(inv.app.argv(inv.repeat()))+"?", unasked)
}

// confirmRows asks once before a destructive command runs for all the rows of a batch.
func (inv *invocation) confirmRows() error {
	if inv.request.spec.effect != Destructive {
		return nil
	}
	lead := inv.subject() + " is destructive"
	return confirm(inv.call, lead+". Run "+shellword.Join(inv.app.argv(inv.repeat()))+"?", lead+" and was not confirmed, so nothing was run")
}

func (inv *invocation) needsNoAsking(c *Call) bool {
	return c.DryRun || inv.input.yes && !inv.request.mustAsk
}

// confirm asks question. unasked is the message of the failure if there is nobody to ask.
func confirm(c *Call, question, unasked string) error {
	inv := c.inv
	if inv.needsNoAsking(c) {
		return nil
	}
	// The rows of a batch share the asker, but an answer for one row is none for the next.
	asked := struct {
		by       *invocation
		question string
	}{inv.outermost(), question}
	answer, wasAsked := inv.asker.confirmations.Load(asked)
	if !wasAsked {
		var err error
		answer, err = inv.asker.put(c, yesOrNo(question), inv.request.isWholeCall() && !inv.hasLeftTraces())
		if e := AsError(err); e != nil && e.Code == CodeInputRequired {
			return confirmationRequired(c, question, unasked)
		} else if e != nil {
			return err
		}
		inv.asker.confirmations.Store(asked, answer)
	}
	if answer != prompt.Yes {
		return cancelled("not confirmed, so nothing was run", exitInterrupted)
	}
	inv.isConfirmed.Store(true)
	return nil
}

// runIfAgreed describes the suggested call that has --yes.
const runIfAgreed = "Run it, once the user has agreed"

// confirmationRequired suggests the calls that need no asking, and has a model ask its user first.
func confirmationRequired(c *Call, question, message string) error {
	inv := c.inv.outermost() // That is the call which the caller can make again.
	e := &Error{Code: CodeConfirmationRequired, Message: message, Details: map[string]any{"question": question}}
	if inv.request.mustAsk {
		e.Hint = `This server takes no "yes" from its caller. Ask your user to run the command.`
		return e
	}

	suggestWith := func(description string, flag *input.Field) {
		if inv.request.repeat != nil {
			inv.suggestions.add(inv.callState, description, inv.repeat(argv.Replacement{Flag: flag, Words: []string{flag.Label()}}))
		}
	}
	if !c.inv.followsAWrite() { // The same call would do that write again.
		suggestWith(runIfAgreed, inv.app.flags().yes)
	}
	if inv.request.spec.dryRun {
		suggestWith("See what it would do", inv.app.flags().dryRun)
	}
	_, advice := inv.asker.personPresent(c)
	how := `run it again with --yes, or with "yes": true in JSON input.`
	if inv.request.served {
		how = `call it again with "yes": true.`
	}
	e.Hint = "Ask your user first. If they agree, " + how + advice
	return e
}

// followsAWrite reports whether a step of this call, or of one around it, has changed something.
func (inv *invocation) followsAWrite() bool {
	outer := inv.request.outer
	return inv.hasWritten.Load() && !inv.call.Info().Idempotent || outer != nil && outer.inv.followsAWrite()
}

// onlyAsked reports whether the call, which has ended in err, stopped at a question before it had done anything.
func (inv *invocation) onlyAsked(err *Error) bool {
	code := cmp.Or(err, &Error{}).Code
	return inv.hasOpenQuestion.Load() && (code == CodeConfirmationRequired || code == CodeInputRequired)
}

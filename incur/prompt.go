package incur

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/input/argv"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/prompt"
	"github.com/incurgo/incur-go/internal/text/shellword"
)

// Select asks a person to pick one of choices.
//
// Like every prompt it asks only when c.Agent is false, stdin and stderr are
// terminals, and this is neither CI nor a coding agent's terminal. Otherwise it
// fails at once with INPUT_REQUIRED, so give agents an argument that makes the
// question needless. Ctrl-C cancels the call. A transport may [Request.Ask] in its place.
func (c *Call) Select(question string, choices ...string) (string, error) {
	if len(choices) == 0 {
		return "", &Error{Code: CodeInternal, Message: fmt.Sprintf("the question %q has no choices", question)}
	}
	return c.inv.asker.ask(c, prompt.Question{Kind: prompt.Select, Text: question, Choices: choices})
}

// Confirm asks a yes-or-no question, as [Call.Select] does; Enter means no.
// --yes does not answer it: that flag is for [Destructive] commands.
func (c *Call) Confirm(question string) (bool, error) {
	answer, err := c.inv.asker.ask(c, yesOrNo(question))
	return answer == prompt.Yes, err
}

// Input asks for a line of text, as [Call.Select] does.
func (c *Call) Input(question string) (string, error) {
	return c.inv.asker.ask(c, prompt.Question{Kind: prompt.Input, Text: question})
}

// Password is [Call.Input] without echo. The answer is redacted from the rest of the call.
func (c *Call) Password(question string) (Secret, error) {
	answer, err := c.inv.asker.ask(c, prompt.Question{Kind: prompt.Password, Text: question})
	if err != nil {
		return Secret{}, err
	}
	c.inv.redactor.Add(answer)
	return NewSecret(answer), nil
}

// Waited returns how long the call has stood at prompts so far, which a time
// limit should not count.
func (c *Call) Waited() time.Duration { return c.inv.asker.waited() }

// asker puts a call's questions to a person, if one is there.
type asker struct {
	*callState
	agent bool
	// relay passes a question on through the call's transport. It is nil on the command line.
	relay func(Question) (string, bool)

	mu sync.Mutex
	// ended is the time spent at prompts that have ended, and openSince the start of one that has not.
	ended     time.Duration
	openSince time.Time
	// confirmations holds the answer to each question that has preceded a destructive command.
	confirmations sync.Map
}

func (a *asker) ask(c *Call, q prompt.Question) (string, error) {
	return a.put(c, q, c.Outer == nil && c.Repeatable())
}

func (a *asker) put(c *Call, q prompt.Question, repeatable bool) (string, error) {
	q.Text = a.redactor.Text(q.Text)
	if a.relay != nil && q.Kind != prompt.Password {
		answer, answered := a.relay(Question{Text: q.Text, Choices: q.Choices, Repeatable: repeatable})
		if answered && (len(q.Choices) == 0 || slices.Contains(q.Choices, answer)) {
			return answer, nil
		}
	}
	present, advice := a.personPresent(c)
	if !present {
		return "", inputRequired(q, advice)
	}
	var answer string
	var err error
	a.screen.Lend(func(out io.Writer) {
		a.setOpenSince(time.Now())
		defer a.setOpenSince(time.Time{})
		answer, err = prompt.Ask(c.ctx, a.process.Stdin, out, a.screen.Info(), q)
	})
	switch {
	case errors.Is(err, prompt.ErrNobody):
		return "", inputRequired(q, advice)
	case errors.Is(err, prompt.ErrInterrupted):
		a.cancel(stopped(host.Interrupted))
		return "", interruption(a.ctx)
	}
	return answer, err
}

func inputRequired(q prompt.Question, advice string) *Error {
	details := map[string]any{"question": q.Text}
	hint := "Call again with the answer as an argument."
	if len(q.Choices) > 0 {
		details["choices"] = q.Choices
		hint = "Call again with the answer (" + input.OneOf(q.Choices, "") + ") as an argument."
	}
	return &Error{Code: CodeInputRequired, Message: "there is nobody to ask: " + q.Text, Hint: hint + advice, Details: details}
}

func yesOrNo(question string) prompt.Question {
	return prompt.Question{Kind: prompt.Confirm, Text: question, Choices: []string{prompt.Yes, prompt.No}}
}

// confirmOnce asks question, unless an earlier attempt of the call has had its answer.
func (a *asker) confirmOnce(c *Call, question string) (yes bool, err error) {
	answer, wasAsked := a.confirmations.Load(question)
	if !wasAsked {
		nothingHasRun := c.Outer == nil
		if answer, err = a.put(c, yesOrNo(question), nothingHasRun); err != nil {
			return false, err
		}
		a.confirmations.Store(question, answer)
	}
	return answer == prompt.Yes, nil
}

// personPresent reports whether a prompt may wait for an answer. When only a
// marker variable forbids it, advice says how to overrule that.
func (a *asker) personPresent(c *Call) (present bool, advice string) {
	if c.Agent || a.agent || !term.IsTerminal(a.process.Stdin) || !term.IsTerminal(a.process.Stderr) {
		return false, ""
	}
	if agent, ok := input.ParseBool(c.Env.Get("INCUR_AGENT")); ok && !agent {
		return true, ""
	}
	switch name := c.Env.CodingAgent(); {
	case name != "":
		return false, " This looks like the terminal of the coding agent " + name + "; if a person is here, set INCUR_AGENT=0."
	case c.Env.CI():
		return false, " This looks like CI; if a person is here, set INCUR_AGENT=0."
	}
	return true, ""
}

func (a *asker) waited() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.openSince.IsZero() {
		return a.ended
	}
	return a.ended + time.Since(a.openSince)
}

func (a *asker) setOpenSince(start time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.openSince.IsZero() {
		a.ended += time.Since(a.openSince)
	}
	a.openSince = start
}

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

	inv = inv.outermost() // That is the call which the caller can make again.
	suggestWith := func(description string, flag *input.Field) {
		if inv.request.repeat == nil {
			return
		}
		inv.suggestions.add(inv.callState, description, inv.repeat(argv.Replacement{Flag: flag, Words: []string{flag.Label()}}))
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

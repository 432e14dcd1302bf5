package incur

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/prompt"
)

// Select asks a person to pick one of choices.
//
// Like every prompt it asks only when c.Agent is false, stdin and stderr are
// terminals, and this is neither CI nor a coding agent's terminal. Otherwise it
// fails at once with INPUT_REQUIRED, so give agents an argument that makes the
// question needless. Ctrl-C cancels the call.
func (c *Call) Select(question string, choices ...string) (string, error) {
	if len(choices) == 0 {
		return "", &Error{Code: CodeInternal, Message: fmt.Sprintf("the question %q has no choices", question)}
	}
	return c.ask(prompt.Question{Kind: prompt.Select, Text: question, Choices: choices})
}

// Confirm asks a yes-or-no question, as [Call.Select] does; Enter means no.
// --yes does not answer it: that flag is for [Destructive] commands.
func (c *Call) Confirm(question string) (bool, error) {
	answer, err := c.ask(prompt.Question{Kind: prompt.Confirm, Text: question, Choices: []string{prompt.Yes, prompt.No}})
	return answer == prompt.Yes, err
}

// Input asks for a line of text, as [Call.Select] does.
func (c *Call) Input(question string) (string, error) {
	return c.ask(prompt.Question{Kind: prompt.Input, Text: question})
}

// Password is [Call.Input] without echo. The answer is redacted from the rest of the call.
func (c *Call) Password(question string) (Secret, error) {
	answer, err := c.ask(prompt.Question{Kind: prompt.Password, Text: question})
	if err != nil {
		return Secret{}, err
	}
	c.inv.keepSecret(answer)
	return NewSecret(answer), nil
}

func (c *Call) ask(q prompt.Question) (answer string, err error) {
	inv := c.inv
	q.Text = inv.redact(q.Text)
	present, note := c.personPresent()
	if err = prompt.ErrNobody; present {
		inv.screen.Lend(func(out io.Writer) {
			inv.setAsking(time.Now())
			defer inv.setAsking(time.Time{})
			answer, err = prompt.Ask(c.ctx, inv.process.Stdin, out, inv.screen.Info(), q)
		})
	}
	switch {
	case errors.Is(err, prompt.ErrNobody):
		details := map[string]any{"question": q.Text}
		hint := "Call again with the answer as an argument."
		if len(q.Choices) > 0 {
			details["choices"] = q.Choices
			hint = "Call again with the answer (" + input.OneOf(q.Choices, "") + ") as an argument."
		}
		return "", &Error{Code: CodeInputRequired, Message: "there is nobody to ask: " + q.Text, Hint: hint + note, Details: details}
	case errors.Is(err, prompt.ErrInterrupted):
		inv.cancel(cancelled("interrupted", exitInterrupted))
		return "", interruption(inv.ctx)
	}
	return answer, err
}

// Waited returns how long the call has stood at prompts so far, which a time
// limit should not count.
func (c *Call) Waited() time.Duration {
	c.inv.mu.Lock()
	defer c.inv.mu.Unlock()
	return c.inv.waitedSoFar()
}

func (inv *invocation) waitedSoFar() time.Duration {
	if inv.askedAt.IsZero() {
		return inv.waited
	}
	return inv.waited + time.Since(inv.askedAt)
}

func (inv *invocation) setAsking(since time.Time) {
	inv.mu.Lock()
	defer inv.mu.Unlock()
	inv.waited, inv.askedAt = inv.waitedSoFar(), since
}

// personPresent reports whether a prompt may wait for an answer. When only a
// marker variable forbids it, note says how to overrule that.
func (c *Call) personPresent() (present bool, note string) {
	p := c.inv.process
	if c.Agent || c.inv.agent || !term.IsTerminal(p.Stdin) || !term.IsTerminal(p.Stderr) {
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

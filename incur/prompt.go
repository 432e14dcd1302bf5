package incur

import (
	"fmt"
	"time"

	"github.com/incurgo/incur-go/internal/term/prompt"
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

package incur

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/process/host"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/prompt"
)

// Select asks a person to pick one of choices. Typing narrows a list of more than ten.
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
// --yes does not answer it: that flag is for [RequireConfirmation].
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

// CanAsk reports whether a person is at the terminal, so that a prompt would be shown there.
func CanAsk(c *Call) bool {
	present, _ := c.inv.asker.personPresent(c)
	return present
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
	// confirmations holds the answer to each question that has asked for a confirmation.
	confirmations sync.Map
}

func (a *asker) ask(c *Call, q prompt.Question) (string, error) {
	nothingHasRun := c.inv.runs.begun.Load() == 0 && !c.inv.hasLeftTraces()
	return a.put(c, q, c.inv.request.isWholeCall() && (nothingHasRun || c.Repeatable()))
}

func (a *asker) put(c *Call, q prompt.Question, repeatable bool) (string, error) {
	q.Text = a.redactor.Text(q.Text)
	if a.relay != nil && q.Kind != prompt.Password {
		answer, answered := a.relay(Question{Text: q.Text, Choices: q.Choices, Repeatable: repeatable})
		if answered && (len(q.Choices) == 0 || slices.Contains(q.Choices, answer)) {
			return answer, nil
		}
	}
	var answer string
	err := a.useTerminal(c, q, repeatable, func(out io.Writer) (err error) {
		answer, err = prompt.Ask(c.ctx, a.process.Stdin, out, a.screen.Info(), q)
		return err
	})
	return answer, err
}

// useTerminal gives ask the terminal to itself for the question q, if a person is there.
func (a *asker) useTerminal(c *Call, q prompt.Question, repeatable bool, ask func(out io.Writer) error) error {
	present, advice := a.personPresent(c)
	if !present {
		c.inv.hasOpenQuestion.Store(repeatable)
		return inputRequired(q, advice)
	}
	err := c.inv.refuseInsideForm(q.Text)
	if err != nil {
		return err
	}
	a.screen.Lend(func(out io.Writer) {
		a.setOpenSince(time.Now())
		defer a.setOpenSince(time.Time{})
		err = ask(out)
	})
	switch {
	case errors.Is(err, prompt.ErrNobody):
		return inputRequired(q, advice)
	case errors.Is(err, prompt.ErrInterrupted):
		a.cancel(stopped(host.Interrupted))
		return interruption(a.ctx)
	}
	return err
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

// Interact hands the terminal to run, which shows a form with a library such as huh.
// Progress is hidden meanwhile, messages wait, and the terminal is restored afterwards.
//
// Where [Call.Select] would find nobody on a terminal, run is not called, and the
// error is INPUT_REQUIRED with question, which should say what the form asks for.
//
// Ctrl-C cancels the call. It is known by the error that huh, Bubble Tea, survey or promptui
// returns; with another library, return context.Canceled. Give the form c.Context(), so that
// a signal ends it, and turn off its own handling of signals. Until run returns, the command can ask no other question.
func Interact(c *Call, question string, run func() error) error {
	if err := interruption(c.ctx); err != nil {
		return err
	}
	a := c.inv.asker
	q := prompt.Question{Kind: prompt.Input, Text: a.redactor.Text(question)}
	return a.useTerminal(c, q, false, func(io.Writer) error {
		c.inv.isInteracting.Store(true)
		defer c.inv.isInteracting.Store(false)
		err := prompt.HandOver(a.process.Stdin, run)
		if why := interruption(c.ctx); why != nil { // A form may take a signal for a wish to quit, and report no error.
			return why
		}
		return err
	})
}

// refuseInsideForm keeps a question from waiting for the form that has asked it.
func (inv *invocation) refuseInsideForm(question string) error {
	switch {
	case inv.isInteracting.Load():
		return &Error{Code: CodeInternal, Message: "a question was asked while Interact had the terminal: " + question}
	case inv.request.outer != nil:
		return inv.request.outer.inv.refuseInsideForm(question)
	}
	return nil
}

package incur

import (
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/prompt"
)

// asker puts a call's questions to a person, if one is there.
type asker struct {
	*console
	agent bool
	// relay is a transport's way to a person, or nil.
	relay func(Question) (string, bool)

	mu sync.Mutex
	// ended is the time spent at prompts that have ended, and openSince the start of one that has not.
	ended     time.Duration
	openSince time.Time
	// confirmation is the answer to the question before a destructive command, or "".
	confirmation string
}

func (a *asker) ask(c *Call, q prompt.Question) (string, error) { return a.put(c, q, c.Repeatable()) }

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
		a.cancel(cancelled("interrupted", exitInterrupted))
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
	a.mu.Lock()
	answer := a.confirmation
	a.mu.Unlock()
	if answer == "" {
		if answer, err = a.put(c, yesOrNo(question), true); err != nil { // nothing has run yet
			return false, err
		}
		a.mu.Lock()
		a.confirmation = answer
		a.mu.Unlock()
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

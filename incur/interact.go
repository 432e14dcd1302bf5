package incur

import (
	"io"

	"github.com/incurgo/incur-go/internal/term/prompt"
)

// Interact hands the terminal to run, which shows a form with a library such as huh.
// Progress is hidden meanwhile, messages wait, and the terminal is restored afterwards.
//
// Where [Call.Select] would find nobody on a terminal, run is not called, and the
// error is INPUT_REQUIRED with question, which should say what the form asks for.
//
// Ctrl-C cancels the call. It is known by the error that huh, Bubble Tea, survey or promptui
// returns; with another library, return context.Canceled. Give the form c.Context(), so that
// a signal ends it. Until run returns, the command can ask no other question.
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

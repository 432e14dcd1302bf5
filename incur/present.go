package incur

import (
	"errors"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/stdio"
	"github.com/incurgo/incur-go/output"
)

// present writes an answer to stdout and stderr. It returns the answer as the
// caller got it, which is a failure if writing failed.
func (c *cli) present(a answer) answer {
	if a.err != nil && c.pipeClosed() {
		c.fail(&a, closedPipe())
		return a
	}
	var text []byte
	if err := c.protect(func() (err error) { text, err = c.stdoutText(a); return err }); err != nil {
		c.fail(&a, err)
		text, _ = c.stdoutText(a) // a failure runs none of the author's code
	}
	onStdout := a.err != nil && c.failsOnStdout()
	if err := c.write(text); err != nil {
		if onStdout = false; a.err == nil || c.pipeClosed() {
			c.fail(&a, err)
		}
		if c.pipeClosed() {
			return a
		}
	}
	var notes strings.Builder
	// A pipe may swallow the envelope, as "| jq .data" does.
	if a.err != nil && (!onStdout || term.IsTerminal(c.process.Stderr) && !term.IsTerminal(c.process.Stdout)) {
		c.noteFailure(&notes, a.err)
	}
	if !onStdout && (a.err != nil || !c.writesMeta()) {
		c.noteMeta(&notes, a)
	}
	_, _ = c.screen.Write([]byte(notes.String())) // there is nowhere left to report to
	return a
}

func (c *cli) isRaw() bool { return c.spec != nil && c.node.isRaw() }

func (c *cli) isStream() bool { return c.spec != nil && c.spec.streams && !c.isRaw() }

// failsOnStdout keeps an envelope out of a file or a shell that expects raw bytes.
func (c *cli) failsOnStdout() bool { return c.view.isStructured() && (c.explicit || !c.isRaw()) }

// writesMeta reports whether stdout carries a success's next commands and notices.
func (c *cli) writesMeta() bool {
	return !c.isRaw() && (c.view.hasEnvelope() || c.isStream() && c.writesRecords())
}

func (c *cli) hidesData() bool {
	return !c.agent && c.spec != nil && c.spec.Policy == output.AgentOnly
}

func (c *cli) stdoutText(a answer) ([]byte, error) {
	switch {
	case a.err != nil && !c.failsOnStdout():
		return nil, nil
	case c.isStream():
		return c.closingText(a)
	case a.err != nil:
		return c.document(a)
	case c.isRaw():
		raw, _ := a.result.(output.Raw)
		return raw, nil
	case c.hidesData():
		return nil, nil
	case c.usesOwnText():
		return c.ownText(a.result)
	}
	return c.document(a)
}

func (c *cli) usesOwnText() bool {
	return c.view.format == output.Text && c.spec != nil && c.spec.drawsText && c.view.isWhole()
}

func (c *cli) ownText(result any) ([]byte, error) {
	view := &output.View{Width: c.view.screen.Width, Color: c.view.screen.Color}
	c.spec.handler.draw(view, result)
	text, err := view.Bytes()
	if err != nil {
		return nil, unencodable("the text view", err)
	}
	return text, nil
}

// write writes to stdout. A reader that has left cancels the call.
func (c *cli) write(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	if !c.agent {
		defer c.screen.Pause()()
	}
	err := stdio.Write(c.ctx, c.process.Stdout, text)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, stdio.ErrStalled):
		return interruption(c.ctx)
	case stdio.IsClosedPipe(err):
		c.cancel(closedPipe())
		return closedPipe()
	}
	return &Error{Code: CodeUnknown, Message: "the output cannot be written: " + err.Error(), Cause: err}
}

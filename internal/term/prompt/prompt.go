// Package prompt asks a person a question on a terminal. It sends no query,
// and restores the terminal however the question ends.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	xterm "golang.org/x/term"

	"github.com/incurgo/incur-go/internal/term"
)

// Kind is the sort of answer wanted.
type Kind uint8

// The kinds.
const (
	Input Kind = iota
	Password
	Confirm
	Select
)

// The answers to a [Confirm].
const (
	Yes = "yes"
	No  = "no"
)

var (
	// ErrInterrupted reports Ctrl-C, Ctrl-D or Escape.
	ErrInterrupted = errors.New("interrupted")
	// ErrNobody reports that there is no terminal to read an answer from.
	ErrNobody = errors.New("nobody to ask")
)

// Question is one prompt.
type Question struct {
	Kind    Kind
	Text    string
	Choices []string
}

// Script is a stdin that answers in a person's place.
type Script interface {
	NextAnswer() (answer string, ok bool)
}

// Ask puts q to the person at in and out, and gives up when ctx ends.
func Ask(ctx context.Context, in io.Reader, out io.Writer, info term.Info, q Question) (string, error) {
	if script, ok := in.(Script); ok {
		return askScript(script, out, q)
	}
	file, ok := in.(*os.File)
	if !ok {
		return "", ErrNobody
	}
	saved, err := xterm.MakeRaw(int(file.Fd()))
	isRaw := err == nil
	if isRaw {
		defer func() { _ = xterm.Restore(int(file.Fd()), saved) }()
	} else if !term.IsMintty(file) {
		return "", ErrNobody
	}
	t := terminal{keys: term.Interruptible(ctx, file), file: file, Writer: out, info: info, isRaw: isRaw}
	var answer string
	if q.Kind == Select && info.Redraw && isRaw {
		answer, err = t.menu(q)
	} else {
		answer, err = t.typed(q)
	}
	if errors.Is(err, io.EOF) {
		err = ErrInterrupted
	}
	return answer, err
}

func askScript(script Script, out io.Writer, q Question) (string, error) {
	typed, ok := script.NextAnswer()
	if !ok {
		return "", ErrNobody
	}
	answer, ok := q.accept(typed)
	if !ok {
		return "", fmt.Errorf("the scripted answer %q to %q is not one of %s", typed, q.Text, strings.Join(q.Choices, ", "))
	}
	if q.Kind == Password {
		typed = ""
	}
	_, err := fmt.Fprintf(out, "? %s %s\n", term.SafeLine(q.Text), term.SafeLine(typed))
	return answer, err
}

// accept turns a typed line into an answer.
func (q Question) accept(typed string) (string, bool) {
	switch q.Kind {
	case Confirm:
		switch strings.ToLower(strings.TrimSpace(typed)) {
		case "y", Yes:
			return Yes, true
		case "", "n", No:
			return No, true
		}
		return "", false
	case Select:
		if slices.Contains(q.Choices, typed) {
			return typed, true
		}
		if n, err := strconv.Atoi(strings.TrimSpace(typed)); err == nil && n >= 1 && n <= len(q.Choices) {
			return q.Choices[n-1], true
		}
		return "", false
	}
	return typed, true
}

// terminal is most often in raw mode, so a new line is "\r\n".
type terminal struct {
	io.Writer
	keys io.Reader
	file *os.File
	info term.Info
	// isRaw is false for a terminal that sends whole lines.
	isRaw bool
}

// Read takes one byte at a time, to leave what is typed ahead for the next prompt.
func (t terminal) Read(p []byte) (int, error) { return t.keys.Read(p[:1]) }

func (t terminal) lead(q Question) string {
	return t.info.Paint(term.Accent, "?") + " " + t.info.Paint(term.Strong, term.SafeLine(q.Text)) + " "
}

// typed reads lines until one is an answer. It serves Select too on a terminal that cannot show a menu.
func (t terminal) typed(q Question) (string, error) {
	lead := t.lead(q)
	switch q.Kind {
	case Confirm:
		lead += t.info.Paint(term.Muted, "[y/N]") + " "
	case Select:
		for i, choice := range q.Choices {
			fmt.Fprintf(t, "%3d) %s\r\n", i+1, term.SafeLine(choice))
		}
		lead += fmt.Sprintf("[1-%d] ", len(q.Choices))
	}
	editor := xterm.NewTerminal(t, lead)
	if err := editor.SetSize(t.info.Width, 0); err != nil {
		return "", err
	}
	read := editor.ReadLine
	if !t.isRaw {
		read = func() (string, error) { return t.readEdited(lead, q.Kind == Password) }
	} else if q.Kind == Password {
		read = func() (string, error) { return editor.ReadPassword(lead) }
	}
	for {
		line, err := read()
		if err != nil && !errors.Is(err, xterm.ErrPasteIndicator) {
			fmt.Fprint(t, "\r\n")
			return "", err
		}
		if answer, ok := q.accept(line); ok {
			return answer, nil
		}
	}
}

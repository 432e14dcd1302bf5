package prompt

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/incurgo/incur-go/internal/term"
	"github.com/incurgo/incur-go/internal/term/screen"
)

const (
	menuHeight = 10
	// escapeWait tells the Escape key from the start of an arrow key's sequence.
	escapeWait = 100 * time.Millisecond
)

type key uint8

const (
	keyOther key = iota
	keyUp
	keyDown
	keyEnter
	keyCancel
)

func (t terminal) menu(q Question) (answer string, err error) {
	fmt.Fprint(t, screen.HideCursor)
	defer func() {
		fmt.Fprint(t, screen.EraseBelow+t.lead(q)+t.info.Paint(term.Accent, term.SafeLine(answer))+"\r\n"+screen.ShowCursor)
	}()
	for at, count := 0, len(q.Choices); ; {
		t.drawMenu(q, at)
		pressed, err := t.readKey()
		switch {
		case err != nil:
			return "", err
		case pressed == keyCancel:
			return "", ErrInterrupted
		case pressed == keyEnter:
			return q.Choices[at], nil
		case pressed == keyUp:
			at = (at + count - 1) % count
		case pressed == keyDown:
			at = (at + 1) % count
		}
	}
}

// drawMenu shows the choices around at, and returns the cursor to its first line.
func (t terminal) drawMenu(q Question, at int) {
	width, height := t.info.Width, menuHeight
	if columns, rows := term.Size(t.Writer); columns > 0 && rows > 0 {
		width, height = columns, max(1, min(height, rows-3))
	}
	var lines []string
	for i, line := range term.Wrap(term.SafeLine(q.Text), width-3) {
		mark := t.info.Paint(term.Accent, "?")
		if i > 0 {
			mark = " "
		}
		lines = append(lines, mark+" "+t.info.Paint(term.Strong, line))
	}
	first := max(0, min(at-height/2, len(q.Choices)-height))
	for i := first; i < min(first+height, len(q.Choices)); i++ {
		choice := term.Truncate(term.SafeLine(q.Choices[i]), width-3)
		if i == at {
			lines = append(lines, t.info.Paint(term.Accent, "❯ "+choice))
		} else {
			lines = append(lines, "  "+choice)
		}
	}
	keys := fmt.Sprintf("  %d/%d  ↑↓ move, Enter picks", at+1, len(q.Choices))
	lines = append(lines, t.info.Paint(term.Muted, term.Truncate(keys, width-1)))
	fmt.Fprintf(t, "%s%s\r\x1b[%dA", screen.EraseBelow, strings.Join(lines, "\r\n"), len(lines)-1)
}

func (t terminal) readKey() (key, error) {
	const ctrlC, ctrlD, ctrlN, ctrlP, escape = 3, 4, 14, 16, 27
	b, err := t.readByte()
	switch b {
	case '\r', '\n':
		return keyEnter, err
	case ctrlC, ctrlD:
		return keyCancel, err
	case 'k', ctrlP:
		return keyUp, err
	case 'j', '\t', ctrlN:
		return keyDown, err
	case escape:
		if !term.Readable(t.file, escapeWait) {
			return keyCancel, err
		}
		return t.readSequence()
	}
	return keyOther, err
}

// readSequence reads the rest of "ESC [ … A" or "ESC O A".
func (t terminal) readSequence() (key, error) {
	b, err := t.readByte()
	if b != '[' && b != 'O' {
		return keyOther, err
	}
	for b, err = t.readByte(); err == nil && b >= ' ' && b < '@'; {
		b, err = t.readByte()
	}
	return map[byte]key{'A': keyUp, 'B': keyDown}[b], err
}

func (t terminal) readByte() (byte, error) {
	var b [1]byte
	_, err := io.ReadFull(t, b[:])
	return b[0], err
}

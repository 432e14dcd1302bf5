package prompt

import (
	"io"
	"time"
	"unicode/utf8"

	"github.com/incurgo/incur-go/internal/term"
)

// escapeWait tells the Escape key from the start of an arrow key's sequence.
const escapeWait = 100 * time.Millisecond

// key is a character that was typed, or one of the constants.
type key rune

const (
	keyOther key = -1 - iota
	keyUp
	keyDown
	keyPageUp
	keyPageDown
	keyHome
	keyEnd
	keyEnter
	keyBackspace
	keyClear
	keyEscape
	keyCancel
)

func (t terminal) readKey() (key, error) {
	const ctrlC, ctrlD, ctrlH, ctrlN, ctrlP, ctrlU, escape, del = 3, 4, 8, 14, 16, 21, 27, 127
	r, err := t.readRune()
	switch r {
	case '\r', '\n':
		return keyEnter, err
	case ctrlC, ctrlD:
		return keyCancel, err
	case ctrlP:
		return keyUp, err
	case '\t', ctrlN:
		return keyDown, err
	case ctrlH, del:
		return keyBackspace, err
	case ctrlU:
		return keyClear, err
	case escape:
		if !term.Readable(t.file, escapeWait) {
			return keyEscape, err
		}
		return t.readSequence()
	}
	if term.IsControl(r) || r == utf8.RuneError {
		return keyOther, err
	}
	return key(r), err
}

// readSequence reads the rest of "ESC [ … A", "ESC O A" or "ESC [ 5 ~".
func (t terminal) readSequence() (key, error) {
	r, err := t.readRune()
	if r != '[' && r != 'O' {
		return keyOther, err
	}
	number := ""
	for r, err = t.readRune(); err == nil && r >= ' ' && r < '@'; r, err = t.readRune() {
		number += string(r)
	}
	name := string(r)
	if r == '~' {
		name = number
	}
	switch name {
	case "A":
		return keyUp, err
	case "B":
		return keyDown, err
	case "5":
		return keyPageUp, err
	case "6":
		return keyPageDown, err
	case "H", "1", "7":
		return keyHome, err
	case "F", "4", "8":
		return keyEnd, err
	}
	return keyOther, err
}

func (t terminal) readRune() (rune, error) {
	var b [utf8.UTFMax]byte
	n := 0
	for ; !utf8.FullRune(b[:n]); n++ {
		if _, err := io.ReadFull(t, b[n:n+1]); err != nil {
			return 0, err
		}
	}
	r, _ := utf8.DecodeRune(b[:n])
	return r, nil
}

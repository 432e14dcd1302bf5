package prompt

import (
	"fmt"
	"strings"

	"github.com/incurgo/incur-go/internal/term/screen"
)

// A terminal that cannot be put in raw mode echoes by itself. A secret is made invisible
// there and kept on one row, so that it can be erased once it has been entered.
const (
	conceal = "\x1b[?7l\x1b[8m"
	reveal  = "\x1b[28m\x1b[?7h"
	rowUp   = "\x1b[A"
)

// readEdited reads a line that the terminal has edited and echoed by itself.
func (t terminal) readEdited(lead string, isSecret bool) (string, error) {
	switch {
	case !isSecret:
		fmt.Fprint(t, lead)
		return t.readLine()
	case !t.info.Redraw:
		fmt.Fprint(t, lead+"(this terminal shows what you type) ")
		return t.readLine()
	}
	fmt.Fprint(t, lead+conceal)
	line, err := t.readLine()
	if err != nil {
		fmt.Fprint(t, reveal+screen.EraseBelow+lead)
		return "", err
	}
	fmt.Fprint(t, reveal+rowUp+screen.EraseBelow+lead+"\r\n")
	return line, nil
}

func (t terminal) readLine() (string, error) {
	var line strings.Builder
	for {
		r, err := t.readRune()
		if err != nil || r == '\n' {
			return strings.TrimSuffix(line.String(), "\r"), err
		}
		line.WriteRune(r)
	}
}

// Package term knows what a stream can show, and measures, styles and makes
// safe the text for it. It never sends the terminal a query.
package term

import (
	"os"
	"strconv"

	"github.com/mattn/go-isatty"
	xterm "golang.org/x/term"
)

const fallbackWidth = 80

// Virtual is an in-memory stream that stands for a terminal.
type Virtual interface{ TerminalWidth() int }

// IsTerminal reports whether stream, a reader or writer, is a terminal.
func IsTerminal(stream any) bool {
	switch s := stream.(type) {
	case Virtual:
		return true
	case *os.File:
		return isatty.IsTerminal(s.Fd()) || IsMintty(s)
	}
	return false
}

// IsMintty reports whether file is a terminal of Cygwin or MSYS2, such as that of Git Bash.
// To a Windows program that is a pipe, which has no size and no raw mode.
func IsMintty(file *os.File) bool { return isatty.IsCygwinTerminal(file.Fd()) }

// Info describes an output stream.
type Info struct {
	Color bool
	// Redraw is true when the cursor can be moved.
	Redraw bool
	// Width is the number of columns, or 0 when lines may be of any length.
	Width int
}

// Inspect describes stream under the given environment. NO_COLOR beats
// CLICOLOR_FORCE, which beats TERM=dumb and the lack of a terminal.
func Inspect(stream any, getenv func(string) string) Info {
	var info Info
	capable := false
	if IsTerminal(stream) {
		capable = getenv("TERM") != "dumb" && enableEscapes(stream)
		_, virtual := stream.(Virtual)
		info.Redraw = capable && !virtual
		if info.Width = Columns(stream); info.Width == 0 {
			info.Width, _ = strconv.Atoi(getenv("COLUMNS"))
		}
		if info.Width <= 0 {
			info.Width = fallbackWidth
		}
	}
	force := getenv("CLICOLOR_FORCE")
	info.Color = getenv("NO_COLOR") == "" && (capable || force != "" && force != "0")
	return info
}

// Columns returns a terminal's present width, or 0 when it is unknown.
func Columns(stream any) int {
	if virtual, ok := stream.(Virtual); ok {
		return virtual.TerminalWidth()
	}
	columns, _ := Size(stream)
	return columns
}

// Size returns a real terminal's present columns and rows, or zeros.
func Size(stream any) (columns, rows int) {
	if file, ok := stream.(*os.File); ok {
		if columns, rows, err := xterm.GetSize(int(file.Fd())); err == nil {
			return columns, rows
		}
	}
	return 0, 0
}

// Package warning writes a server's warnings, which belong to no one call.
package warning

import (
	"fmt"
	"io"
	"strings"

	"github.com/incurgo/incur-go/internal/term"
)

// Print writes a line to stderr, which may be nil as in a Process.
func Print(stderr io.Writer, message string) {
	if stderr != nil {
		fmt.Fprintln(stderr, "Warning:", term.Safe(message))
	}
}

// OpenGlobals says which global flags a server's callers can set, if any. fix tells how to stop that.
func OpenGlobals(stderr io.Writer, flags []string, fix string) {
	if len(flags) > 0 {
		Print(stderr, "callers can set these global flags over yours: "+strings.Join(flags, ", ")+". To stop that, "+fix+".")
	}
}

// Package warning writes a server's warnings, which belong to no one call.
package warning

import (
	"fmt"
	"io"

	"github.com/incurgo/incur-go/internal/term"
)

// Print writes a line to stderr, which may be nil as in a Process.
func Print(stderr io.Writer, message string) {
	if stderr != nil {
		fmt.Fprintln(stderr, "Warning:", term.Safe(message))
	}
}

// Package seam gives the optional packages the parts of package incur that authors
// do not need. What is here can change, while a name that incur exports is kept for good.
package seam

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/seam/hook"
	"github.com/incurgo/incur-go/output"
)

// Core is implemented in incur/seam.go. If the two disagree, every program that imports this package fails at its start.
var Core = hook.Core.(interface {
	// Attached returns the values of app's slots, and AppOf the app that is running c. See [Slot].
	Attached(app *incur.App) map[any]any
	AppOf(c *incur.Call) (*incur.App, bool)

	// IsRow reports whether c runs one row of --each.
	IsRow(c *incur.Call) bool

	// Search returns those of commands that match words, the best first, as --search ranks them.
	// A server that has other names for them may set each Name to its own.
	Search(commands []incur.CommandInfo, words string) []incur.CommandInfo

	// Withheld returns the commands that l.Commands lacks for a reason that a caller may
	// be told: they are not allowed, or need a file. l.Find gives the reason.
	Withheld(l *incur.Listing) []incur.CommandInfo

	// Variables returns, in order, the variables that choose the profile, limit what is allowed, or set a flag or a
	// secret of the app or of a listed command. Whoever starts a server with a cleared environment should pass them on.
	Variables(l *incur.Listing) []string

	// StoredSettings returns the global flags as profile and the user's own config file
	// set them, whatever the command line, the variables and the working directory say.
	StoredSettings(s incur.Settings, profile incur.Profile) ([]incur.Setting, error)

	// Translate returns the path, input, filter and paging of the request that makes the same call as a suggested command
	// line. It reports false if a server's caller cannot make that call, as when the line names a file or sets a local flag.
	Translate(l *incur.Listing, next output.Suggestion) (incur.Request, bool)

	// Prefixes returns those of all that the command line can run, built-in, hidden and hosted commands included.
	// Plugins and shortcuts have none. It loads every Lazy, and fails if anything is left out.
	Prefixes(l *incur.Listing) ([]hook.Prefix, error)
})

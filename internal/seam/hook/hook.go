// Package hook is how package incur reaches package seam, which it cannot import.
package hook

// Core is set once, when package incur is initialised. Use it as seam.Core, which has its type.
var Core any

// Prefix is one way in which the command lines of a command begin. A program that
// judges a line by its first words, as an agent's rules do, needs no more than this.
type Prefix struct {
	// Words follow the app's name. Each is a name or an alias.
	Words []string
	// OnlyReads is set for a read-only command that is fit to run unwatched. A hidden one is not, nor
	// is one that its author keeps from servers, such as a raw request, which can reach any operation.
	OnlyReads bool
	// Exact is set if one more word could lead to another command, so that only the words alone stand for this one.
	Exact bool
	// LocalFlags are the spellings of its flags that name a file, are local as an address is, or can set such a flag.
	// They are listed only with OnlyReads.
	LocalFlags []string
}

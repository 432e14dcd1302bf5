package incur

import (
	"io"
	"os"
	"strings"

	"github.com/incurgo/incur-go/internal/input"
	"github.com/incurgo/incur-go/internal/transport/selection"
)

// Process is all that a call knows of the outside. A nil stream is empty, or discards.
type Process struct {
	// Args leaves out the program's name.
	Args []string
	// Env holds "NAME=value" entries; the last of a name wins.
	Env []string
	// Dir is the working directory. Empty means that of the real process.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// Offered, if set, narrows what [App.List], [App.Invoke] and every transport
	// serve from this process. A command for which it returns false is absent, under each
	// alias and from suggestions too. The command line ignores it.
	Offered func(CommandInfo) bool
	// LockGlobals keeps the callers of [App.Invoke], and of every transport, from
	// setting any global flag, as the tag local:"" does for one. The command line ignores it.
	LockGlobals bool

	// selections tell which groups Offered has no command in.
	selections []selection.Selection
	host       host
	// launch holds the flags that the command line of a server passes on to its calls.
	launch input.Values
}

// CurrentProcess returns the real process's arguments, variables, directory and streams.
func CurrentProcess() Process {
	dir, _ := os.Getwd() // without it, paths stay relative
	return Process{Args: os.Args[1:], Env: os.Environ(), Dir: dir, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

func (p Process) withDefaults() Process {
	if p.Stdin == nil {
		p.Stdin = strings.NewReader("")
	}
	if p.Stdout == nil {
		p.Stdout = io.Discard
	}
	if p.Stderr == nil {
		p.Stderr = io.Discard
	}
	if p.host == nil {
		p.host = noHost{}
	}
	return p
}

// forServedCall returns what a transport's call may use of p: neither its
// arguments, stdin and stdout, nor the real process.
func (p Process) forServedCall() Process {
	p.Args, p.Stdin, p.Stdout, p.host = nil, nil, nil, nil
	return p
}

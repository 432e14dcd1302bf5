// Package stdio moves the real process's standard streams out of reach of
// stray prints and child processes, and notices when their reader has left.
package stdio

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// TakeStdout returns the only handle to stdout. Whatever else writes to stdout
// from here on, in this process or a child, writes to stderr.
func TakeStdout() (*os.File, error) { return take(&os.Stdout, os.Stderr) }

// TakeStdin returns the only handle to stdin. Whatever else reads it finds it empty.
func TakeStdin() (*os.File, error) {
	empty, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	return take(&os.Stdin, empty)
}

// IsClosedPipe reports whether a write failed because its reader has left.
func IsClosedPipe(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return errors.Is(err, io.ErrClosedPipe) || isPipeErrno(errno)
}

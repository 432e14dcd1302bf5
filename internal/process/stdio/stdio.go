// Package stdio moves the real process's standard streams out of reach of
// stray prints and child processes, and notices when their reader has left.
package stdio

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"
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

// ErrStalled reports a write given up because its context had ended and nobody was reading.
var ErrStalled = errors.New("the reader has stalled")

// Write writes all of p, however slow the reader. Once ctx has ended it waits
// only for a reader that keeps reading, so that a signal always ends the process.
func Write(ctx context.Context, w io.Writer, p []byte) error {
	const patience = time.Second
	for len(p) > 0 {
		n := len(p)
		if file, ok := w.(*os.File); ok {
			for n = 0; n == 0; {
				ended := ctx.Err() != nil
				if n = min(writable(file, patience), len(p)); n == 0 && ended {
					return ErrStalled
				}
			}
		}
		if _, err := w.Write(p[:n]); err != nil {
			return err
		}
		p = p[n:]
	}
	return nil
}

// WatchReader calls gone if the reader of w leaves before stop is called. A
// writer with nothing to write would not notice that otherwise.
func WatchReader(w io.Writer, gone func()) (stop func()) {
	file, isFile := w.(*os.File)
	if !isFile {
		return func() {}
	}
	const interval = 100 * time.Millisecond
	var watcher sync.WaitGroup
	stopped := make(chan struct{})
	watcher.Go(func() {
		for !ReaderGone(file) {
			select {
			case <-stopped:
				return
			case <-time.After(interval):
			}
		}
		gone()
	})
	return func() {
		close(stopped)
		watcher.Wait()
	}
}

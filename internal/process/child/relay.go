package child

import (
	"io"
	"os"
	"time"

	"github.com/incurgo/incur-go/internal/term"
)

// Relay carries a child's output to a writer that is no file. Unlike os/exec's
// own copying, it does not wait for a grandchild that keeps the pipe open, and
// goes on copying for it.
type Relay struct {
	// File is the end for the child.
	File *os.File

	exited, drained chan struct{}
}

// NewRelay starts a relay to out. Call [Relay.Drain] when the child has exited, or has failed to start.
func NewRelay(out io.Writer) (*Relay, error) {
	pipe, file, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &Relay{File: file, exited: make(chan struct{}), drained: make(chan struct{})}
	go func() {
		defer pipe.Close()
		r.copyUntilDrained(out, pipe)
		close(r.drained)
		_, _ = io.Copy(out, pipe) // nobody is left to tell
	}()
	return r, nil
}

func (r *Relay) copyUntilDrained(out io.Writer, pipe *os.File) {
	const pollInterval = 50 * time.Millisecond
	buffer := make([]byte, 32<<10)
	for {
		wait := pollInterval
		select {
		case <-r.exited:
			wait = 0
		default:
		}
		if !term.Readable(pipe, wait) {
			if wait == 0 {
				return
			}
			continue
		}
		n, err := pipe.Read(buffer)
		_, _ = out.Write(buffer[:n]) // a child must not fail because its log cannot be shown
		if err != nil {
			return
		}
	}
}

// Drain waits until all that the child wrote has been passed on. Where that
// cannot be told apart from a grandchild's output, it waits for a second.
func (r *Relay) Drain() {
	_ = r.File.Close()
	close(r.exited)
	select {
	case <-r.drained:
	case <-time.After(time.Second):
	}
}

//go:build unix

package child

import (
	"os"
	"syscall"
)

// pause reports whether p is still there, and so whether its id is still its own.
func pause(p *os.Process) bool { return p.Signal(syscall.SIGSTOP) == nil }

func resume(p *os.Process) { _ = p.Signal(syscall.SIGCONT) }

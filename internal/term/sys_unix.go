//go:build unix

package term

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const maxSelectFD = 1024

func enableEscapes(any) bool { return true }

// Readable waits up to timeout for a read on file not to block. Where that
// cannot be known it reports true, and leaves the answer to the read.
func Readable(file *os.File, timeout time.Duration) bool {
	fd := int(file.Fd())
	if fd < 0 || fd >= maxSelectFD {
		return true
	}
	// select, because poll does not work on terminals under macOS.
	var set unix.FdSet
	set.Set(fd)
	limit := unix.NsecToTimeval(timeout.Nanoseconds())
	n, err := unix.Select(fd+1, &set, nil, nil, &limit)
	return !errors.Is(err, unix.EINTR) && n != 0
}

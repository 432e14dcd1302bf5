//go:build unix

package stdio

import (
	"errors"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// take works on descriptors, so it also covers C code and loggers that hold the old *os.File.
func take(stream **os.File, standIn *os.File) (*os.File, error) {
	const firstFree = 3
	fd := (*stream).Fd()
	private, err := unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, firstFree)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(private), (*stream).Name()), unix.Dup2(int(standIn.Fd()), int(fd))
}

// ReturnStdout undoes [TakeStdout], whose handle it closes.
func ReturnStdout(private *os.File) {
	_ = unix.Dup2(int(private.Fd()), int(os.Stdout.Fd())) // both are open
	_ = private.Close()
}

func isPipeErrno(errno syscall.Errno) bool { return errno == unix.EPIPE || errno == unix.ECONNRESET }

// ReaderGone reports, without writing, whether file is a pipe that nobody reads any more.
func ReaderGone(file *os.File) bool {
	fds := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}

// writable waits up to timeout for room in file, and returns how many bytes a
// write can then take without waiting: one page, which is what a pipe promises.
func writable(file *os.File, timeout time.Duration) int {
	const page = 4096
	fds := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	n, err := unix.Poll(fds, int(timeout.Milliseconds()))
	for errors.Is(err, unix.EINTR) {
		n, err = unix.Poll(fds, int(timeout.Milliseconds()))
	}
	if err == nil && n == 0 {
		return 0
	}
	return page
}

//go:build unix

package stdio

import (
	"os"
	"syscall"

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

func isPipeErrno(errno syscall.Errno) bool { return errno == unix.EPIPE || errno == unix.ECONNRESET }

// ReaderGone reports, without writing, whether file is a pipe that nobody reads any more.
func ReaderGone(file *os.File) bool {
	fds := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLOUT}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
}

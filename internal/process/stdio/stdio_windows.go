package stdio

import (
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// take swaps the variable and the standard handle. Code that kept the old
// *os.File still reaches the stream.
func take(stream **os.File, standIn *os.File) (*os.File, error) {
	which := uint32(windows.STD_OUTPUT_HANDLE)
	if stream == &os.Stdin {
		which = windows.STD_INPUT_HANDLE
	}
	private := *stream
	*stream = standIn
	return private, windows.SetStdHandle(which, windows.Handle(standIn.Fd()))
}

// ReturnStdout undoes [TakeStdout].
func ReturnStdout(private *os.File) { _, _ = take(&os.Stdout, private) }

func isPipeErrno(errno syscall.Errno) bool {
	return errno == windows.ERROR_BROKEN_PIPE || errno == windows.ERROR_NO_DATA
}

// ReaderGone reports false: only a write can tell.
func ReaderGone(*os.File) bool { return false }

// writable cannot tell, so a write may wait.
func writable(*os.File, time.Duration) int { return math.MaxInt }

package term

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// enableEscapes asks a console to interpret escape sequences. A Cygwin
// terminal is a pipe, has no console mode, and needs no asking.
func enableEscapes(stream any) bool {
	file, ok := stream.(*os.File)
	var mode uint32
	if !ok || windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) != nil {
		return true
	}
	return windows.SetConsoleMode(windows.Handle(file.Fd()), mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// Readable waits up to timeout for a line from mintty, where Ctrl-C does not end a read.
// For anything else it reports true: a console's read cannot be foretold from its
// handle, and to poll a pipe that carries data would slow it.
func Readable(file *os.File, timeout time.Duration) bool {
	if !IsMintty(file) || hasInput(file) {
		return true
	}
	time.Sleep(timeout)
	return hasInput(file)
}

// hasInput is also true of a pipe that has closed, so that the read can report it.
func hasInput(pipe *os.File) bool {
	var waiting uint32
	ok, _, _ := peekNamedPipe.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&waiting)), 0)
	return ok == 0 || waiting > 0
}

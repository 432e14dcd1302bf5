package term

import (
	"os"
	"time"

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

// Readable reports true: a console's read cannot be foretold from its handle,
// and Ctrl-C ends that read by itself.
func Readable(*os.File, time.Duration) bool { return true }

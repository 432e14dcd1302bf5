// Package busy waits for a file that another process has open. Windows does not
// replace or remove such a file, nor open one that is being replaced or removed.
// Readers and virus scanners let go soon. Other systems never wait here.
package busy

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Is reports whether err may mean that the file is in use. Windows gives the same
// error for some such files as for a lack of permission.
func Is(err error) bool {
	const accessDenied, sharingViolation = 5, 32
	errno, _ := errors.AsType[syscall.Errno](err)
	return runtime.GOOS == "windows" && (errno == accessDenied || errno == sharingViolation)
}

// Retry calls do again, for about two seconds, while it finds its file in use.
func Retry(do func() error) error {
	const tries, delay = 200, 10 * time.Millisecond
	for range tries {
		if err := do(); !Is(err) {
			return err
		}
		time.Sleep(delay)
	}
	return do()
}

// Get is [Retry] for a function such as [os.Open], [os.Stat] or [os.ReadFile].
func Get[T any](get func(path string) (T, error), path string) (value T, err error) {
	err = Retry(func() (err error) {
		value, err = get(path)
		return err
	})
	return value, err
}

// Rename is [os.Rename] with [Retry].
func Rename(from, to string) error { return Retry(func() error { return os.Rename(from, to) }) }

// Remove is [os.Remove] with [Retry].
func Remove(path string) error { return Retry(func() error { return os.Remove(path) }) }

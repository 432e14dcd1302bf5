package prompt

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	xterm "golang.org/x/term"
)

// HandOver runs another library's form on the terminal in, and restores that however the form ends.
func HandOver(in io.Reader, run func() error) error {
	file, ok := in.(*os.File)
	if !ok {
		return ErrNobody
	}
	if saved, err := xterm.GetState(int(file.Fd())); err == nil {
		defer func() { _ = xterm.Restore(int(file.Fd()), saved) }()
	}
	err := run()
	if isAbort(err) {
		return ErrInterrupted
	}
	return err
}

// isAbort reports whether err is a form's word for Ctrl-C. A form reads that key itself, so no
// signal comes, and its error is known by its text so that no such library has to be linked.
func isAbort(err error) bool {
	const huh, bubbleTea, survey, promptui = "user aborted", "program was interrupted", "interrupt", "^C"
	if err == nil {
		return false
	}
	if errors.Is(err, context.Canceled) || slices.Contains([]string{huh, bubbleTea, survey, promptui}, err.Error()) {
		return true
	}
	if join, ok := err.(interface{ Unwrap() []error }); ok {
		return slices.ContainsFunc(join.Unwrap(), isAbort)
	}
	return isAbort(errors.Unwrap(err))
}

package update

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// replace moves the old program aside first, because Windows renames a running program but does not replace it.
func replace(path, staged string) error {
	// A virus scanner often holds a new file. Waiting for it here keeps the time without a program short.
	ready, aside := scratchPath(path), scratchPath(path)
	if err := rename(staged, ready); err != nil {
		return err
	}
	defer os.Remove(ready)
	if err := rename(path, aside); err != nil {
		return err
	}
	err := rename(ready, path)
	if err != nil && rename(aside, path) != nil {
		return fmt.Errorf("%w; the old program is now %s, so rename that back", err, aside)
	}
	return err
}

// rename tries for two seconds while another process has the file open.
func rename(from, to string) (err error) {
	for range 100 {
		err = os.Rename(from, to)
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

// detach keeps cmd alive when the console closes, and opens no window for it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

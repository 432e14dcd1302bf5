package update

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/incurgo/incur-go/internal/files/busy"
)

const errDiskFull = windows.ERROR_DISK_FULL

// replace moves the old program aside first, because Windows renames a running program but does not replace it.
func replace(path, staged string) error {
	// A virus scanner often holds a new file. Waiting for it here keeps the time without a program short.
	ready, aside := scratchPath(path), scratchPath(path)
	if err := busy.Rename(staged, ready); err != nil {
		return err
	}
	defer os.Remove(ready)
	if err := busy.Rename(path, aside); err != nil {
		return err
	}
	err := busy.Rename(ready, path)
	if err != nil && busy.Rename(aside, path) != nil {
		return fmt.Errorf("%w; the old program is now %s, so rename that back", err, aside)
	}
	return err
}

func isRootInHomeOfUser(string) bool { return false }

// detach keeps cmd alive when the console closes, and opens no window for it.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}

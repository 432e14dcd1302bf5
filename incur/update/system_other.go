//go:build !windows

package update

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const errDiskFull = syscall.ENOSPC

func replace(path, staged string) error { return os.Rename(staged, path) }

// detach keeps cmd alive when the terminal closes. It also keeps from cmd the
// files that this process has inherited, since our caller may wait for those to close.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	open, _ := os.ReadDir("/dev/fd") // Without it, cmd holds them until it ends.
	for _, file := range open {
		if fd, _ := strconv.Atoi(file.Name()); fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
}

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

// isRootInHomeOfUser holds under a sudo that keeps HOME. A folder made there would lock that user out.
func isRootInHomeOfUser(home string) bool {
	if os.Geteuid() != 0 {
		return false
	}
	info, err := os.Stat(home)
	if err != nil {
		return false
	}
	ids, ok := info.Sys().(*syscall.Stat_t)
	return ok && ids.Uid != 0
}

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

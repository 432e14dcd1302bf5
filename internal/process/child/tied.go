package child

import (
	"os"
	"os/exec"
	"runtime"
)

// StartTied starts cmd, and closes exited once it has been waited for. On Linux
// it is killed with this process, even if that gets no chance to stop it.
func StartTied(cmd *exec.Cmd, exited chan<- struct{}) error {
	tie(cmd)
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // the tie is to the thread that starts it
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if started <- err; err == nil {
			_ = cmd.Wait()
			close(exited)
		}
	}()
	return <-started
}

// Family returns the running descendants of p, which cannot be found once it has ended.
func Family(p *os.Process) []*os.Process {
	var family []*os.Process
	parentOf := parents()
	if parentOf[p.Pid] != os.Getpid() { // its id may be another's by now
		return nil
	}
	for queue := []int{p.Pid}; len(queue) > 0; queue = queue[1:] {
		for pid, parent := range parentOf {
			if parent != queue[0] {
				continue
			}
			if found, err := os.FindProcess(pid); err == nil {
				family, queue = append(family, found), append(queue, pid)
			}
		}
	}
	return family
}

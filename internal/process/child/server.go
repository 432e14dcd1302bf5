package child

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"
)

// patience is how long a server has to end when its stdin closes, and again after SIGTERM.
const patience = time.Second

// Server is a child that answers on stdout until its stdin closes. On Linux it
// is killed with this process, even if that gets no chance to stop it.
// If it ends by itself, what it has started is killed.
type Server struct {
	Stdin  io.WriteCloser
	Stdout *os.File

	cmd    *exec.Cmd
	exited chan struct{}
	// mark is a variable that its descendants inherit. Once it has ended, nothing else shows whose they are.
	mark string
	// isStopping is set once Stop has listed its descendants.
	isStopping atomic.Bool
}

// StartServer starts cmd, whose stdin and stdout must be unset.
func StartServer(cmd *exec.Cmd) (*Server, error) {
	stdout, childEnd, err := os.Pipe() // Wait would close a StdoutPipe before its last answer is read.
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	cmd.Stdout, cmd.WaitDelay = childEnd, patience
	tie(cmd)
	s := &Server{Stdout: stdout, cmd: cmd, exited: make(chan struct{}), mark: fmt.Sprintf("INCUR_SERVER_%X=1", rand.Uint64())}
	cmd.Env = append(cmd.Environ(), s.mark)
	if s.Stdin, err = cmd.StdinPipe(); err == nil {
		started := make(chan error)
		go s.run(started)
		err = <-started
	}
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) run(started chan<- error) {
	runtime.LockOSThread() // The tie is to the thread that starts the child.
	defer runtime.UnlockOSThread()
	started <- s.cmd.Start()
	_ = s.cmd.Wait() // Its client learns of a failure from the closed pipe.
	if s.cmd.Process != nil && !s.isStopping.Load() {
		signalFamily(withVariable(s.mark), os.Kill)
		_ = s.Stdout.SetReadDeadline(time.Now().Add(patience)) // One that was not found may hold the pipe open.
	}
	close(s.exited)
}

// AwaitExit waits briefly, and reports whether the server has ended and all of its stderr is passed on.
func (s *Server) AwaitExit() bool {
	select {
	case <-s.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// Stop ends the server, and whatever it has started.
func (s *Server) Stop() {
	family := withDescendants([]*os.Process{s.cmd.Process}, exists) // They cannot be found once it has ended.
	_, isRunning := parents()[s.cmd.Process.Pid]
	s.isStopping.Store(isRunning)
	_ = s.Stdin.Close()
	if !s.AwaitExit() {
		stop(s.cmd.Process, s.exited, patience)
		<-s.exited
	}
	for _, orphan := range family[1:] {
		_ = orphan.Kill() // Most have ended.
	}
	_ = s.Stdout.Close()
}

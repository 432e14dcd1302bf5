package mcp

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

// maxMountedMessage is the longest answer that a mounted server may give.
const maxMountedMessage = 256 << 20

// serverProcess is a mounted server on stdio.
type serverProcess struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	// complaint is the end of its stderr, which is shown only with a failure.
	complaint child.Tail
	exited    chan struct{}
}

func startServer(env incur.Env, opts *MountOptions) (_ *serverProcess, err error) {
	program := opts.Command[0]
	if filepath.Base(program) == program {
		program = cmp.Or(onPath(env, program), program)
	}
	var token []string // which may be a stored one
	if value := env.Get(opts.TokenVariable); value != "" {
		token = []string{opts.TokenVariable + "=" + value}
	}
	p := &serverProcess{cmd: exec.Command(program, opts.Command[1:]...), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stderr, p.cmd.WaitDelay = env.Dir(), slices.Concat(env.Environ(), token, opts.Env), &p.complaint, exitPatience
	if p.stdout, p.cmd.Stdout, err = os.Pipe(); err != nil { // Wait would close a StdoutPipe before its last answer is read
		return nil, err
	}
	defer p.cmd.Stdout.(*os.File).Close()
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = child.StartTied(p.cmd, p.exited)
	}
	if err != nil {
		_ = p.stdout.Close()
		return nil, err
	}
	return p, nil
}

func (p *serverProcess) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: p.stdout, Writer: p.stdin, MaxLineLength: maxMountedMessage}
}

// exitPatience is how long a server has to end when its stdin closes, and again after SIGTERM.
const exitPatience = time.Second

// stop ends the server, and whatever it has started.
func (p *serverProcess) stop() {
	family := child.Family(p.cmd.Process)
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(exitPatience):
		child.Stop(p.cmd.Process, p.exited, exitPatience)
		<-p.exited
	}
	for _, orphan := range family {
		_ = orphan.Kill() // most have ended
	}
	_ = p.stdout.Close()
}

// lastWords returns the end of the stderr of a server that has stopped answering.
func (p *serverProcess) lastWords() string {
	select {
	case <-p.exited: // by when all of it has been read
	case <-time.After(exitPatience):
	}
	return p.complaint.Lines()
}

package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
)

// linePeer is a child process that reads and writes one JSON value a line.
type linePeer struct {
	*json.Encoder
	*json.Decoder
	cmd   *exec.Cmd
	stdin io.Closer
}

func startPeer(cmd *exec.Cmd) (*linePeer, error) {
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	cmd.Stderr = os.Stderr
	return &linePeer{json.NewEncoder(stdin), json.NewDecoder(stdout), cmd, stdin}, cmd.Start()
}

func (p *linePeer) stop() {
	_ = p.stdin.Close()
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// Package child finds and starts child processes, carries their output, and
// stops them with all that they have started.
package child

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Dirs returns the absolute folders of a PATH. A relative one would let a checkout supply a program.
func Dirs(searchPath string) []string {
	return slices.DeleteFunc(filepath.SplitList(searchPath), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// Find returns the program that a bare name starts on a PATH, or "".
func Find(searchPath, name string) string {
	if filepath.Base(name) != name {
		return ""
	}
	for _, dir := range Dirs(searchPath) {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program
		}
	}
	return ""
}

// Command is [exec.Command], but looks for the program on the call's PATH first.
func Command(searchPath, program string, args ...string) *exec.Cmd {
	return exec.Command(cmp.Or(Find(searchPath, program), program), args...)
}

// Inherit gives cmd the call's directory and variables, where it has none.
func Inherit(cmd *exec.Cmd, dir string, env []string) {
	cmd.Dir = cmp.Or(cmd.Dir, dir)
	if cmd.Env == nil {
		cmd.Env = append([]string{}, env...) // Nil would mean the real process's.
	}
}

// Run runs cmd until it or ctx ends. It returns only when all that a cancellation stops has ended.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	const grace = 5 * time.Second
	delayIsOurs := cmd.WaitDelay == 0
	if delayIsOurs {
		cmd.WaitDelay = grace // A grandchild may hold open the pipe to an author's buffer.
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	exited, stopped := make(chan struct{}), make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		defer close(stopped)
		stop(cmd.Process, exited, grace)
	})
	err := cmd.Wait()
	close(exited)
	if !spare() {
		<-stopped
	}
	if delayIsOurs && errors.Is(err, exec.ErrWaitDelay) { // The child itself succeeded.
		return nil
	}
	return err
}

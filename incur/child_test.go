//go:build unix

package incur_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

func shellCommand(script string) *incur.App {
	return appOf(incur.Command[incur.None, int]{Run: func(c *bare) (int, error) { return 0, c.Exec(exec.Command("sh", "-c", script)) }})
}

func TestAChildGetsTheTerminalAndItsInterrupts(t *testing.T) {
	const script = `test -t 0 -a -t 1 || exit 9; trap 'echo caught; exit 0' INT; echo ready; while :; do sleep 0.05; done`
	s := fixture(t).Terminal("exec", "sh", "-c", script).Expect("ready").Type(ctrlC).Expect("caught")
	if exit := s.Wait(); exit != 0 {
		t.Errorf("a child that handles Ctrl-C: exit %d after:\n%s", exit, s.Text())
	}
	const sleeper = "echo ready; exec sleep 600"
	if exit := fixture(t).Terminal("exec", "sh", "-c", sleeper).Expect("ready").Type(ctrlC).Wait(); exit != 130 {
		t.Errorf("a child that dies of Ctrl-C: exit %d", exit)
	}
	s = fixture(t).Terminal("exec", "sh", "-c", sleeper).Expect("ready")
	if signal(t, s.Cmd.Process, syscall.SIGTERM); s.Wait() != 143 {
		t.Errorf("SIGTERM did not reach the child:\n%s", s.Text())
	}
}

func TestAChildsComplaintReachesARemoteCaller(t *testing.T) {
	envelope, _ := shellCommand("echo bad revision >&2; exit 3").Invoke(t.Context(), incur.Request{})
	equal(t, envelope.Error.Message, "exit status 3: bad revision")
}

func TestCancellingEndsAChildsDescendants(t *testing.T) {
	// Each process holds the pipe open, so its end means that all of them have ended.
	log, stderr, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	exit := make(chan int, 1)
	go func() {
		defer stderr.Close()
		app := shellCommand(`sh -c 'sh -c "echo ready; exec sleep 60"; echo survived'; true`)
		exit <- app.Run(ctx, incur.Process{Env: os.Environ(), Stderr: stderr})
	}()
	lines := bufio.NewReader(log)
	if first, _ := lines.ReadString('\n'); first != "ready\n" {
		t.Fatalf("the child said %q", first)
	}
	cancel()
	rest, _ := io.ReadAll(lines)
	equal(t, string(rest), "")
	equal(t, <-exit, 130)
}

func TestAChildMayLeaveADaemonOverATransport(t *testing.T) {
	dir := t.TempDir()
	var stderr strings.Builder
	p := incur.Process{Env: os.Environ(), Dir: dir, Stderr: &stderr}
	_, err := shellCommand("sleep 600 & echo $! > pid; echo up").Invoke(t.Context(), incur.Request{Process: p})

	text, _ := os.ReadFile(filepath.Join(dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if pid <= 0 || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Errorf("the daemon %q was not left running", text)
	}
	equal(t, err, nil)
	equal(t, stderr.String(), "up\n")
}

//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Terminal is a program on a pseudo-terminal that answers no query.
type Terminal struct {
	Cmd *exec.Cmd

	t           testing.TB
	master, tty *os.File
	initial     *term.State
	drained     chan struct{}

	mu     sync.Mutex
	output []byte
	seen   int
}

// Terminal starts p on an 80-column terminal.
func (p Program) Terminal(args ...string) *Terminal { return OnTerminal(p.t, p.Command(args...), 80) }

// OnTerminal starts cmd with the terminal for each stream that it has not set.
func OnTerminal(t testing.TB, cmd *exec.Cmd, columns uint16) *Terminal {
	t.Helper()
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tty.Close(); master.Close() })
	s := &Terminal{Cmd: cmd, t: t, master: master, tty: tty, drained: make(chan struct{})}
	if s.initial, err = term.GetState(int(tty.Fd())); err != nil {
		t.Fatal(err)
	}
	if err := pty.Setsize(master, &pty.Winsize{Cols: columns, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	if cmd.Stdin == nil {
		cmd.Stdin = tty
	}
	if cmd.Stdout == nil {
		cmd.Stdout = tty
	}
	if cmd.Stderr == nil {
		cmd.Stderr = tty
	}
	const firstExtraFile = 3
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{tty}, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: firstExtraFile}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go s.drain()
	return s
}

func (s *Terminal) drain() {
	defer close(s.drained)
	for chunk := make([]byte, 4096); ; {
		n, err := s.master.Read(chunk)
		s.mu.Lock()
		s.output = append(s.output, chunk[:n]...)
		s.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// Raw returns every byte that the terminal has received.
func (s *Terminal) Raw() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.output)
}

var escapes = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]|\r")

// Text is Raw without escape sequences and carriage returns.
func (s *Terminal) Text() string { return escapes.ReplaceAllString(s.Raw(), "") }

// Expect waits until text appears after whatever was expected last.
func (s *Terminal) Expect(text string) *Terminal {
	s.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		shown := s.Text()
		if i := strings.Index(shown[min(s.seen, len(shown)):], text); i >= 0 {
			s.seen += i + len(text)
			return s
		}
	}
	s.t.Fatalf("%q did not appear in:\n%s", text, s.Text())
	return s
}

// Type sends keys.
func (s *Terminal) Type(keys string) *Terminal {
	s.t.Helper()
	if _, err := s.master.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	return s
}

// Wait returns the exit code. It fails the test if the program has left the
// terminal's modes changed or its cursor hidden.
func (s *Terminal) Wait() int {
	s.t.Helper()
	_ = s.Cmd.Wait() // the exit code tells
	// macOS revokes the terminal with its session, so there the modes cannot be read.
	if state, err := term.GetState(int(s.tty.Fd())); err == nil && !reflect.DeepEqual(state, s.initial) {
		s.t.Error("the terminal's modes, such as echo, were not restored")
	}
	s.tty.Close()
	<-s.drained
	if raw := s.Raw(); strings.LastIndex(raw, "\x1b[?25l") > strings.LastIndex(raw, "\x1b[?25h") {
		s.t.Error("the cursor was left hidden")
	}
	return s.Cmd.ProcessState.ExitCode()
}

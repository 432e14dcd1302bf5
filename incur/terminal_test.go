//go:build unix

package incur_test

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	ossignal "os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestMain(m *testing.M) {
	// Under nohup each child would ignore SIGHUP too. A signal that is caught here has its default there.
	if ossignal.Ignored(syscall.SIGHUP) {
		ossignal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	e2e.Main(m)
}

func fixture(t *testing.T) e2e.Program { return e2e.Build(t, "internal/testkit/fixture") }

const ctrlC, up, down = "\x03", "\x1b[A", "\x1b[B"
const pageUp, pageDown, end = "\x1b[5~", "\x1b[6~", "\x1b[F"

var questions = map[string]string{"select": "Which?", "confirm": "Sure?", "input": "Name?", "password": "Password?"}

func TestPromptsOnATerminal(t *testing.T) {
	for _, tc := range []struct{ kind, env, keys, want string }{
		{"select", "", "\r", "red"},
		{"select", "", down + down + up + "\r", "green"},
		{"select", "", "\x1bOA\r", "blue"},
		{"select", "", "jx\r", "green"},
		{"select", "", end + "\r", "blue"},
		{"long", "", pageDown + pageDown + pageUp + "\r", "item 30"},
		{"long", "", end + up + "\r", "item 1"},
		{"long", "", pageDown + "\x1b[1~" + pageUp + "\r", "item 40"},
		{"long", "", "3 ITEM" + down + "\r", "item 38"},
		{"long", "", "item 3\r", "item 3"},
		{"long", "", "jk ëë\x7f\r", "Zoë jk"},
		{"long", "", "none\r" + down + "\x15" + "17\r", "item 17"},
		{"select", "TERM=dumb", "9\r2\r", "green"},
		{"confirm", "", "what\rY\r", "confirmed true"},
		{"confirm", "", "\r", "confirmed false"},
		{"input", "", "Zoëx\x7f\r", "hello Zoë"},
		{"password", "", "hunter2\r", "length 7"},
		{"input", "CI=true INCUR_AGENT=0", "x\r", "hello x"},
	} {
		s := fixture(t).With(strings.Fields(tc.env)...).Terminal("ask", tc.kind).Expect(cmp.Or(questions[tc.kind], "Type to narrow")).Type(tc.keys)
		if exit := s.Wait(); exit != 0 || !strings.HasSuffix(s.Text(), "✓ Working\n"+tc.want+"\n") || strings.Contains(s.Raw(), "hunter2") {
			t.Errorf("%+v: exit %d after:\n%s", tc, exit, s.Text())
		}
	}
}

func TestAnInterruptedPromptRestoresTheTerminal(t *testing.T) {
	for kind, question := range questions {
		s := fixture(t).Terminal("ask", kind).Expect(question).Type(ctrlC)
		if exit := s.Wait(); exit != 130 {
			t.Errorf("Ctrl-C in %s: exit %d", kind, exit)
		}
		e2e.Contains(t, s.Text(), "cleaned up", "Error (CANCELLED)")

		// A terminal that never answers holds the prompt only until a signal.
		for sig, want := range map[syscall.Signal]int{syscall.SIGTERM: 143, syscall.SIGHUP: 129} {
			s = fixture(t).Terminal("ask", kind).Expect(question)
			signal(t, s.Cmd.Process, sig)
			if exit := s.Wait(); exit != want {
				t.Errorf("%v in %s: exit %d", sig, kind, exit)
			}
			e2e.Contains(t, s.Text(), "cleaned up")
		}
	}
}

func TestEscapeClearsWhatWasTypedBeforeItCancels(t *testing.T) {
	s := fixture(t).Terminal("ask", "long").Expect("Which?").Type("none").Expect("Nothing matches")
	equal(t, s.Type("\x1b").Expect("1/41").Type("\x1b").Wait(), 130)
}

func TestAFormHasTheTerminalToItself(t *testing.T) {
	s := fixture(t).Terminal("ask", "form").Expect("Press a key").Type("x")
	equal(t, s.Wait(), 0)
	e2e.Contains(t, s.Text(), "Press a keyheld back\n", "✓ Working\ngot x\n")

	s = fixture(t).Terminal("ask", "form").Expect("Press a key").Type(ctrlC)
	equal(t, s.Wait(), 130)
	e2e.Contains(t, s.Text(), "cleaned up", "Error (CANCELLED)")

	s = fixture(t).Terminal("ask", "nested")
	equal(t, s.Wait(), 1)
	e2e.Contains(t, s.Text(), "a question was asked while Interact had the terminal")

	s = fixture(t).With("CI=1").Terminal("ask", "form")
	equal(t, s.Wait(), 2)
	e2e.Contains(t, s.Text(), "Error (INPUT_REQUIRED)", "Which key?")
}

func signal(t *testing.T, p *os.Process, sig syscall.Signal) {
	t.Helper()
	if err := p.Signal(sig); err != nil {
		t.Fatal(err)
	}
}

func TestAPromptWithNobodyFailsAtOnce(t *testing.T) {
	for _, env := range []string{"CI=1", "GEMINI_CLI=1"} {
		s := fixture(t).With(env).Terminal("ask", "select")
		if exit := s.Wait(); exit != 2 {
			t.Errorf("%s: exit %d", env, exit)
		}
		e2e.Contains(t, s.Text(), "Error (INPUT_REQUIRED)", "red|green|blue", "INCUR_AGENT=0")
	}
	cmd := fixture(t).Command("ask", "input")
	cmd.Stdin = strings.NewReader("typed by nobody\n")
	if exit := e2e.OnTerminal(t, cmd, 80).Wait(); exit != 2 {
		t.Errorf("with stdin from a pipe: exit %d", exit)
	}
	s := fixture(t).Terminal("ask", "select", "--json")
	s.Wait()
	e2e.Contains(t, s.Text(), `"details":{"choices":["red","green","blue"],"question":"Which?"}`)
}

func TestConfirmationOnATerminal(t *testing.T) {
	each(t, map[string]int{"y\r": 0, "n\r": 130, ctrlC: 130}, func(t *testing.T, keys string, want int) {
		s := fixture(t).Terminal("wipe").Expect("Run fixture wipe? [y/N]").Type(keys)
		if exit := s.Wait(); exit != want || strings.Contains(s.Text(), "wiped") != (want == 0) {
			t.Errorf("%q: exit %d after:\n%s", keys, exit, s.Text())
		}
	})
}

func cleanedUp(t *testing.T, p e2e.Program) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(p.Dir, "cleaned")); err != nil {
		t.Errorf("deferred code did not run: %v", err)
	}
}

func TestCtrlCInASpinner(t *testing.T) {
	for _, how := range []string{"idle", "stdin"} {
		p := fixture(t)
		s := p.Terminal("wait", how).Expect("⠙ Waiting").Type(ctrlC)
		if exit := s.Wait(); exit != 130 {
			t.Errorf("%s: exit %d", how, exit)
		}
		e2e.Contains(t, s.Text(), "✗ Waiting: interrupted")
		cleanedUp(t, p)
	}
}

func TestASecondInterruptExitsAtOnce(t *testing.T) {
	s := fixture(t).Terminal("wait", "stubborn").Expect("Waiting").Type(ctrlC).Expect("not yet").Type(ctrlC)
	if exit := s.Wait(); exit != 130 {
		t.Errorf("exit %d", exit)
	}
}

// afterFirstLine starts a stream in a pipe, and acts once its first record has come.
func afterFirstLine(t *testing.T, p e2e.Program, how string, act func(*os.Process, io.Closer)) e2e.Result {
	t.Helper()
	var stderr bytes.Buffer
	cmd := p.Command("wait", how)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start: ", err)
	}
	lines := bufio.NewReader(stdout)
	if first, _ := lines.ReadString('\n'); first != `{"type":"chunk","data":0}`+"\n" {
		t.Errorf("the first record is %q", first)
	}
	act(cmd.Process, stdout)
	rest, _ := io.ReadAll(lines)
	_ = cmd.Wait()
	cleanedUp(t, p)
	return e2e.Result{Stdout: string(rest), Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode()}
}

func TestASignalClosesAStream(t *testing.T) {
	for sig, exit := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGHUP: 129} {
		r := afterFirstLine(t, fixture(t), "idle", func(p *os.Process, _ io.Closer) { signal(t, p, sig) })
		if r.Exit != exit || !strings.HasPrefix(r.Stdout, `{"type":"error","ok":false,"error":{"code":"CANCELLED"`) || strings.Count(r.Stdout, "\n") != 1 {
			t.Errorf("%v: %+v", sig, r)
		}
	}
}

func TestAClosedPipeEndsAStreamQuietly(t *testing.T) {
	for _, how := range []string{"endless", "idle"} {
		if r := afterFirstLine(t, fixture(t), how, func(_ *os.Process, pipe io.Closer) { pipe.Close() }); r.Exit != 141 || r.Stderr != "" {
			t.Errorf("%s: exit %d, stderr %q", how, r.Exit, r.Stderr)
		}
	}
}

func TestAStalledReaderDoesNotDefeatASignal(t *testing.T) {
	t.Parallel()
	p := fixture(t)
	cmd := p.Command("wait", "endless")
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start: ", err)
	}
	_, _ = stdout.Read(make([]byte, 1))
	time.Sleep(200 * time.Millisecond) // for the pipe to fill
	signal(t, cmd.Process, syscall.SIGTERM)
	_ = cmd.Wait()
	equal(t, cmd.ProcessState.ExitCode(), 143)
	cleanedUp(t, p)
}

// Real files start the goroutines that an in-memory run has no use for.
func TestNoGoroutineOutlivesACallOnATerminal(t *testing.T) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer tty.Close()
	helpers := func() int {
		stacks := make([]byte, 1<<20)
		return len(regexp.MustCompile(`\.(animate|WatchReader)\.func`).FindAll(stacks[:runtime.Stack(stacks, true)], -1))
	}
	appOf(incur.Command[incur.None, int]{Stream: func(c *bare, _ func(int) error) error {
		c.Progress("never ended", 0)
		for giveUp := time.Now().Add(10 * time.Second); helpers() < 2; runtime.Gosched() {
			if time.Now().After(giveUp) {
				t.Error("the spinner and the watcher of stdout did not both start")
				break
			}
		}
		return nil
	}}).Run(t.Context(), incur.Process{Stdin: tty, Stdout: tty, Stderr: tty})
	equal(t, helpers(), 0)
}

func TestWaitingForANamedPipeCanBeCancelled(t *testing.T) {
	each(t, map[string]string{"--input-json": "@", "--config": ""}, func(t *testing.T, flag, prefix string) {
		pipe := filepath.Join(t.TempDir(), "pipe.json")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer time.AfterFunc(20*time.Millisecond, cancel).Stop()
		equal(t, configApp().Run(ctx, incur.Process{Args: []string{"db", "list", flag, prefix + pipe}}), 130)
	})
}

func TestGoexitEndsARealProcessWithItsEnvelope(t *testing.T) {
	r := fixture(t).Pipe("all", "fail", "goexit")
	equal(t, r.Exit, 1)
	e2e.Contains(t, r.Stdout, `{"ok":false,"error":{"code":"INTERNAL"`)
}

func TestNoFormatSendsControlCharactersToATerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\u009b2J"
	for _, format := range []string{"csv", "md", "toon", "yaml", "json", "jsonl"} {
		s := fixture(t).Terminal("cell", hostile, "--format", format)
		if exit := s.Wait(); exit != 0 || strings.ContainsAny(s.Raw(), "\x1b\a\u009b") {
			t.Errorf("%s: exit %d after %q", format, exit, s.Raw())
		}
	}
	equal(t, fixture(t).Pipe("cell", hostile, "--format", "csv").Stdout, "text\n\""+hostile+"\"\n")
}

// Package incurtest runs an app in memory, as a person or as an agent.
//
// A [Shell] has a directory and variables of its own and touches no global
// state, so tests that use one can run in parallel.
package incurtest

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/testkit/tap"
)

// Shell runs command lines, one at a time. Set its fields between runs.
type Shell struct {
	// Env holds all the variables that the app sees. At first they put the home
	// directory in [Shell.Dir], turn colour off, and set INCUR_ENV=local so
	// that no test depends on its machine.
	Env map[string]string
	// Stdin is the standard input of each run.
	Stdin string
	// Header holds the headers of the calls over MCP and HTTP.
	Header map[string]string
	// Answers are what a person gives at the next run's prompts, or its MCP elicitations: a choice, "y"
	// or "n", or any text. One that is left over fails the test.
	Answers []string
	// Width is the number of columns of a person's terminal, at first 80.
	Width int
	// Volatile names the JSON keys, at any depth, whose values differ from run
	// to run, such as a duration. [Shell.SameData] does not compare those.
	Volatile []string

	t   testing.TB
	app *incur.App
	dir string
}

// New returns a shell for app in an empty directory that is removed with the test.
func New(t testing.TB, app *incur.App) *Shell {
	dir := filepath.Join(t.TempDir(), "home")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	return &Shell{t: t, app: app, dir: dir, Width: 80, Header: map[string]string{}, Env: map[string]string{
		"HOME": dir, "USERPROFILE": dir, "AppData": filepath.Join(dir, "AppData"), "NO_COLOR": "1", "INCUR_ENV": "local",
	}}
}

// Dir returns the working directory, which is also the home directory.
func (s *Shell) Dir() string { return s.dir }

// WriteFile creates a file, and its directories, under [Shell.Dir].
func (s *Shell) WriteFile(name, content string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

// Agent runs a command line with pipes for all three streams.
func (s *Shell) Agent(args ...string) Result {
	s.t.Helper()
	var stdout, stderr buffer
	result := s.run(args, strings.NewReader(s.Stdin), &stdout, &stderr)
	result.Stdout, result.Stderr = stdout.String(), stderr.String()
	return result
}

// Person runs a command line on a terminal. Progress shows only its last lines.
func (s *Shell) Person(args ...string) Result {
	s.t.Helper()
	stdout, stderr := &display{width: s.Width}, &display{width: s.Width}
	keys := &keyboard{Reader: strings.NewReader(s.Stdin), answers: s.Answers}
	s.Answers = nil
	result := s.run(args, keys, stdout, stderr)
	result.Stdout, result.Stderr = stdout.String(), stderr.String()
	if len(keys.answers) > 0 {
		s.t.Errorf("%q asked no question for the answers %q", args, keys.answers)
	}
	return result
}

func (s *Shell) run(args []string, stdin io.Reader, stdout, stderr io.Writer) Result {
	p := s.process(stderr)
	p.Args, p.Stdin, p.Stdout = args, stdin, stdout
	var r recorder
	r.ExitCode = s.app.Run(tap.With(s.t.Context(), &r), p)
	if r.dropped && r.Err != nil && r.Data == "" {
		s.t.Logf("%q returned a result beside its error, and no caller sees it. If that much was done, return incur.Partial(result, err).", args)
	}
	return r.Result
}

func (s *Shell) process(stderr io.Writer) incur.Process {
	p := incur.Process{Dir: s.dir, Stderr: stderr}
	for name, value := range s.Env {
		p.Env = append(p.Env, name+"="+value)
	}
	return p
}

// buffer takes a child's writes and the call's at once.
type buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

type display struct {
	buffer
	width int
}

func (d *display) TerminalWidth() int { return d.width }

type keyboard struct {
	io.Reader
	answers []string
}

func (*keyboard) TerminalWidth() int { return 0 }

func (k *keyboard) NextAnswer() (string, bool) {
	if len(k.answers) == 0 {
		return "", false
	}
	answer := k.answers[0]
	k.answers = k.answers[1:]
	return answer, true
}

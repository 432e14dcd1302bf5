// Package e2e builds the module's programs and runs them for tests, in a pipe
// or on a real pseudo-terminal.
package e2e

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

const module = "github.com/incurgo/incur-go/"

// patience ends a test that hangs. No test passes by being quick.
const patience = time.Minute

var (
	binDir string
	builds sync.Map // package to func() (string, error)
)

// Main is the TestMain of a package that calls [Build].
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "incur-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// Program is a built binary, and the surroundings in which it runs.
type Program struct {
	Path, Dir, Stdin string
	// Env is all that the program sees.
	Env []string

	t testing.TB
}

// Build compiles a package of the module once, and gives it an empty home directory.
func Build(t testing.TB, pkg string) Program {
	t.Helper()
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		binary := filepath.Join(binDir, path.Base(pkg))
		if runtime.GOOS == "windows" {
			binary += ".exe"
		}
		if out, err := exec.Command("go", "build", "-o", binary, module+pkg).CombinedOutput(); err != nil {
			return "", errors.New(string(out))
		}
		return binary, nil
	}))
	binary, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return At(t, binary)
}

// At is [Build] for a binary that exists.
func At(t testing.TB, binary string) Program {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	search := binDir + string(filepath.ListSeparator) + os.Getenv("PATH")
	return Program{Path: binary, Dir: dir, Env: []string{"HOME=" + dir, "USERPROFILE=" + dir, "TERM=xterm", "PATH=" + search}, t: t}
}

// With returns p with further variables.
func (p Program) With(env ...string) Program {
	p.Env = append(p.Env[:len(p.Env):len(p.Env)], env...)
	return p
}

// WriteFile creates a file, and its directories, under p.Dir.
func (p Program) WriteFile(name, content string) {
	p.t.Helper()
	name = filepath.Join(p.Dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
		p.t.Fatal(err)
	}
}

// Command returns the command for a run, which is killed if it outlasts the test.
func (p Program) Command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	p.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, p.Path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = p.Dir, p.Env, patience
	return cmd
}

// Result is how a run ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Pipe runs p with pipes for all three streams.
func (p Program) Pipe(args ...string) Result {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.Command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.Stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Contains fails the test for each of wants that text lacks.
func Contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// Lacks fails the test for each of unwanted that text holds.
func Lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

// Installed returns a program from PATH. Without it the test skips, or fails if INCUR_REQUIRE_ALL is 1.
func Installed(t testing.TB, name string) Program {
	t.Helper()
	binary, err := exec.LookPath(name)
	if err != nil && os.Getenv("INCUR_REQUIRE_ALL") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return At(t, binary)
}

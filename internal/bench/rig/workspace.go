// Package rig holds what the benchmarks share: a directory in which generated
// tools are built and run, and Markdown tables.
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/template"
)

// Module is the path of the framework under test.
const Module = "github.com/incurgo/incur-go"

// IncurVersion is the release of npm incur in npm/package.json.
const IncurVersion = "0.7.1"

// BuildFlags are given to every Go build.
var BuildFlags = []string{"-trimpath", "-buildvcs=false"}

// Workspace is a Go module and an npm project with the benchmarks' pinned dependencies.
type Workspace struct {
	Dir string
	// Cgo sets CGO_ENABLED for builds.
	Cgo bool

	source    string // this module's directory
	temporary bool
}

// Open prepares dir, or a temporary directory if dir is empty.
func Open(dir string) (*Workspace, error) {
	source, err := Output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", Module+"/internal/bench"))
	if err != nil {
		return nil, fmt.Errorf("run this from internal/bench: %w", err)
	}
	w := &Workspace{source: strings.TrimSpace(source), temporary: dir == ""}
	if w.temporary {
		w.Dir, err = os.MkdirTemp("", "incur-bench-")
	} else {
		w.Dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	if err := w.initModule(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) initModule() error {
	const marker = ".incur-bench"
	if entries, _ := os.ReadDir(w.Dir); len(entries) > 0 {
		if _, err := os.Stat(w.Path(marker)); err != nil {
			return fmt.Errorf("%s holds other files; name a new or empty directory", w.Dir)
		}
	}
	if err := errors.Join(w.Write(marker, nil), os.MkdirAll(w.Path("home"), 0o755), w.copy("go.mod"), w.copy("go.sum")); err != nil {
		return err
	}
	_, err := Output(w.goCommand("mod", "edit", "-module=tools", "-replace="+Module+"="+filepath.Join(w.source, "..", "..")))
	return err
}

// Close removes a temporary workspace.
func (w *Workspace) Close() {
	if w.temporary {
		os.RemoveAll(w.Dir)
	}
}

// Path returns the absolute path of a slash-separated name in the workspace.
func (w *Workspace) Path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

// Write stores a file, and makes its directory.
func (w *Workspace) Write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(w.Path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(w.Path(name), data, 0o644)
}

// Generate stores what t makes of data.
func (w *Workspace) Generate(name string, t *template.Template, data any) error {
	var text bytes.Buffer
	if err := t.Execute(&text, data); err != nil {
		return err
	}
	return w.Write(name, text.Bytes())
}

func (w *Workspace) copy(name string) error {
	data, err := os.ReadFile(filepath.Join(w.source, name))
	if err != nil {
		return err
	}
	return w.Write(filepath.Base(name), data)
}

func (w *Workspace) goCommand(args ...string) *exec.Cmd {
	cgo := "0"
	if w.Cgo {
		cgo = "1"
	}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = w.Dir, append(os.Environ(), "CGO_ENABLED="+cgo, "GOWORK=off", "GOFLAGS=-mod=mod")
	return cmd
}

// Build compiles pkg to bin/name and returns that path. The go command leaves
// a binary alone when nothing in it has changed.
func (w *Workspace) Build(name, pkg string) (string, error) { return w.build(name, pkg) }

// BuildWithFang is Build with the modules that package fang pins.
func (w *Workspace) BuildWithFang(name, pkg string) (string, error) {
	for _, extension := range []string{".mod", ".sum"} {
		text, err := os.ReadFile(filepath.Join(w.source, "fang", "go"+extension))
		if err = errors.Join(err, w.Write("fang"+extension, text)); err != nil {
			return "", err
		}
	}
	return w.build(name, pkg, "-modfile=fang.mod")
}

func (w *Workspace) build(name, pkg string, flags ...string) (string, error) {
	binary := w.Path("bin/" + name)
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := slices.Concat([]string{"build"}, BuildFlags, flags, []string{"-o", binary, pkg})
	_, err := Output(w.goCommand(args...))
	return binary, err
}

// InstallNPM installs the locked npm packages, unless they are there, and returns Node's path.
func (w *Workspace) InstallNPM() (node string, err error) {
	// A version manager's shim would be timed too, and needs the user's environment.
	if node, err = Output(exec.Command("node", "-p", "process.execPath")); err != nil {
		return "", err
	}
	node = strings.TrimSpace(node)
	lock, err := os.ReadFile(filepath.Join(w.source, "npm", "package-lock.json"))
	if err != nil {
		return "", err
	}
	const stamp = "node_modules/.installed-lock"
	if installed, _ := os.ReadFile(w.Path(stamp)); bytes.Equal(installed, lock) {
		return node, nil
	}
	if err := errors.Join(w.copy("npm/package.json"), w.copy("npm/package-lock.json")); err != nil {
		return "", err
	}
	cmd := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	cmd.Dir = w.Dir
	if _, err := Output(cmd); err != nil {
		return "", err
	}
	return node, w.Write(stamp, lock)
}

// Command runs a tool in the workspace's own home directory, with none of the user's variables.
func (w *Workspace) Command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = w.Path("home")
	cmd.Env = []string{"HOME=" + cmd.Dir, "USERPROFILE=" + cmd.Dir, "NO_UPDATE_NOTIFIER=1"}
	return cmd
}

// Output returns what cmd prints on stdout. Its error holds all that cmd printed.
func Output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout), err
}

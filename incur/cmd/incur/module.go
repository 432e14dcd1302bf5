package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/internal/process/child"
)

const framework = "github.com/incurgo/incur-go"

// madeByGo are the files that [goModule.complete] adds.
var madeByGo = []string{"go.mod", "go.sum", "manifest.json"}

// goModule is the module of a new tool.
type goModule struct {
	path string
	// checkout, if set, is the directory that replaces the framework.
	checkout string
}

const moduleHint = "Give --module a path such as github.com/you/tool."

// program is the name that go gives to the module's executable.
func (m goModule) program() string {
	unversioned, _, _ := module.SplitPathVersion(m.path)
	return path.Base(unversioned)
}

// check finds what it can without running go, so that a dry run finds it too.
func (m goModule) check() error {
	if _, _, ok := module.SplitPathVersion(m.path); !ok || module.CheckImportPath(m.path) != nil {
		return badInput(moduleHint, "%q cannot be a module's path", m.path)
	}
	if m.checkout == "" {
		return nil
	}
	goMod, _ := os.ReadFile(filepath.Join(m.checkout, "go.mod")) // one that cannot be read names no module
	if !regexp.MustCompile(`(?m)^module\s+` + regexp.QuoteMeta(framework) + `\s*$`).Match(goMod) {
		return badInput("Give the directory that holds its go.mod.", "--replace: %s is not a checkout of incur-go", m.checkout)
	}
	return nil
}

// complete builds the tool in a scratch directory, so that a failure leaves nothing behind, and adds madeByGo to files.
func (m goModule) complete(c *incur.Call, files map[string][]byte) error {
	scratch, err := os.MkdirTemp("", "incur-new")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := writeNew(scratch, files); err != nil {
		return err
	}
	g := goCommand{c, scratch}

	step := c.Progress("Fetching modules", 0)
	err = m.require(g)
	if step.End(err); err != nil {
		return err
	}
	step = c.Progress("Building the tool", 0)
	files["manifest.json"], err = g.run("", "run", ".", "manifest", "--compact", "--format", "text")
	if step.End(err); err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(filepath.Join(scratch, name)); err != nil {
			return err
		}
	}
	return nil
}

func (m goModule) require(g goCommand) error {
	if _, err := g.run(moduleHint, "mod", "init", "--", m.path); err != nil {
		return err
	}
	var err error
	if m.checkout == "" {
		_, err = g.run("If git fetches incur-go from a clone, set GOPRIVATE="+framework+". Or give --replace the directory of a checkout.", "get", framework+"@"+ownVersion())
	} else {
		// With the checkout's sums, modules that are in the cache need no network.
		if sums, err := os.ReadFile(filepath.Join(m.checkout, "go.sum")); err == nil {
			_ = os.WriteFile(filepath.Join(g.dir, "go.sum"), sums, 0o644) // go does without them
		}
		_, err = g.run("", "mod", "edit", "-require", framework+"@v0.0.0", "-replace", framework+"="+m.checkout)
	}
	if err == nil {
		_, err = g.run("", "mod", "edit", "-tool", framework+"/incur/cmd/incur")
	}
	if err == nil { // -e passes over what only the dependencies' own tests need; the build finds any other gap
		_, err = g.run("", "mod", "tidy", "-e")
	}
	return err
}

// ownVersion is the release that this program came from, which its templates fit.
func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == framework && info.Main.Sum != "" {
		return info.Main.Version
	}
	return "latest"
}

type goCommand struct {
	call *incur.Call
	dir  string
}

// run returns go's stdout. hint goes with a failure.
func (g goCommand) run(hint string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := child.Command(g.call.Env.Get("PATH"), "go", args...)
	cmd.Dir, cmd.Env = g.dir, append(g.call.Env.Environ(), "GOWORK=off")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(""), &stdout, &stderr
	switch err := g.call.Exec(cmd); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, &incur.Error{Code: "GO_FAILED", Message: "go is not on PATH, so nothing was written", Hint: "Install Go from https://go.dev/dl."}
	case err != nil && g.call.Context().Err() == nil:
		said := cmp.Or(strings.TrimSpace(stderr.String()+stdout.String()), err.Error())
		return nil, &incur.Error{Code: "GO_FAILED", Message: "'go " + strings.Join(args, " ") + "' failed, so nothing was written:\n" + said, Hint: hint}
	default:
		return stdout.Bytes(), err
	}
}

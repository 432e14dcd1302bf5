package mcp_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/incur/mcp"
)

// quickExit keeps a binary built with -race from sleeping for a second at its end.
const quickExit = "atexit_sleep_ms=0"

func TestBadLinesDoNotEndTheSession(t *testing.T) {
	t.Parallel()
	c := connect(t, newFixture(mcp.Options{}).App)
	for line, code := range map[string]int{
		"junk": -32700, `{"jsonrpc":"2.0"`: -32700, requestLine(9, "ping", "{}") + "x": -32700,
		`{"id":1}`: -32600, "[" + requestLine(9, "ping", "{}") + "]": -32600, strings.Repeat("x", 32<<20+1): -32600,
	} {
		c.send("\r\n" + line)
		equal(t, c.answer().Error.Code, code)
	}
	contains(t, c.call("echo", `{"id":1}`), `"ok":true`)
}

func TestCancel(t *testing.T) {
	f := newFixture(mcp.Options{})
	c := connect(t, f.App)
	c.start("tools/call", callParams("wait", `{}`))
	receive(t, f.waiting)
	contains(t, c.call("echo", `{"id":1}`), `"ok":true`) // calls run side by side
	c.send(cancelLine(c.id - 1))
	equal(t, receive(t, f.stopped), context.Canceled)
	c.in.Close()
	equal(t, receive(t, c.lines), "") // a cancelled call has no answer
}

func TestClosedInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(mcp.Options{})
		shell := incurtest.New(t, f.App)
		shell.Stdin = strings.Join([]string{
			requestLine(1, "initialize", initializeParams),
			requestLine(2, "tools/call", callParams("wait", `{}`)),
			requestLine(3, "tools/call", callParams("echo", `{"id":77}`)),
		}, "\n")
		r := shell.Agent("--mcp")
		contains(t, r.Stdout, `"version":"1.2.3"`, `"instructions":"Test things\n`, `"id":77`)
		equal(t, r.ExitCode, 0)
		equal(t, receive(t, f.stopped), context.Canceled)
	})
}

// startBinary runs the fixture as a real process.
func startBinary(t *testing.T) (*client, *exec.Cmd, *bytes.Buffer) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Args[0], "--mcp")
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"=tool", "GORACE="+quickExit), &stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return newClient(t, in, out), cmd, &stderr
}

func TestCommandsCannotReachThePipes(t *testing.T) {
	c, cmd, stderr := startBinary(t)
	equal(t, c.call("noise", `{}`), `{"ok":true,"data":0}`)
	c.in.Close()
	equal(t, receive(t, c.lines), "")
	equal(t, cmd.Wait(), nil)
	contains(t, stderr.String(), "printed\nchild read 0 bytes\n")
}

func TestSignalLetsCallsCleanUp(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	c, cmd, stderr := startBinary(t)
	c.start("tools/call", callParams("wait", `{}`))
	contains(t, receive(t, c.lines), `"message":"Waiting"`)
	equal(t, cmd.Process.Signal(syscall.SIGTERM), nil)
	equal(t, receive(t, c.lines), "")
	_ = cmd.Wait() // its code is checked below
	equal(t, cmd.ProcessState.ExitCode(), 143)
	contains(t, stderr.String(), "cleaned up")
}

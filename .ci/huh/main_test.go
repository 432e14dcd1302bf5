//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestACommandReturnsTheAnswersToAForm(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "order")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	var stdout strings.Builder
	cmd := e2e.At(t, binary).With("TERM=xterm-256color").Command("--json")
	cmd.Stdout = &stdout

	terminal := e2e.OnTerminal(t, cmd, 80)
	terminal.Expect("Your name?").Type("Ada\r")
	terminal.Expect("filter").Type("j\r") // The list has the focus once its keys are shown.
	if exit := terminal.Wait(); exit != 0 {
		t.Fatalf("exit code %d\n%s", exit, terminal.Text())
	}
	got := strings.Join(strings.Fields(stdout.String()), "")
	if want := `{"ok":true,"data":{"name":"Ada","size":"large"}}`; got != want {
		t.Errorf("stdout = %s, want %s", got, want)
	}
}

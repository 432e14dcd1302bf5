//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestAFormThroughInteract(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "order")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	order := e2e.At(t, binary).With("TERM=xterm-256color")
	open := func() *e2e.Terminal { return order.Terminal().Expect("Heating the oven").Expect("peppers") }
	ends := func(terminal *e2e.Terminal, exit int, text string) {
		t.Helper()
		if got := terminal.Wait(); got != exit || !strings.Contains(terminal.Text(), text) {
			t.Errorf("want exit code %d and %q, got %d after:\n%s", exit, text, got, terminal.Text())
		}
	}

	terminal := open()
	time.Sleep(300 * time.Millisecond) // A spinner that still ran would draw several frames.
	if _, since, _ := strings.Cut(terminal.Text(), "Which toppings?"); strings.Contains(since, "Heating") {
		t.Errorf("the spinner drew over the form:\n%s", since)
	}
	ends(terminal.Type("xjjx\r"), 0, "✓ Heating the oven\nolives\npeppers\n")

	ends(open().Type("\x03"), 130, "Error (CANCELLED)")

	terminal = open()
	if err := terminal.Cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	ends(terminal, 143, "Error (CANCELLED)")

	ends(order.Terminal("--json"), 2, `{"ok":false,"error":{"code":"INPUT_REQUIRED","message":"there is nobody to ask: Which toppings?"`)
}

package incur_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/incurtest"
	"github.com/incurgo/incur-go/internal/testkit/e2e"
)

func TestHelpMakesAServicesTextsReadable(t *testing.T) {
	sh := incurtest.New(t, appOf(incur.Dynamic{
		Name: "lock", Summary: "Lock a thread", Description: "> [!NOTE]\n> Only **owners** may [lock](https://a.test/lock).",
		Input: json.RawMessage(`{"type":"object","properties":{"why":{"type":"string","description":"The **reason**. Spam is the usual one."}}}`),
		Run:   func(*incur.Context[json.RawMessage]) (json.RawMessage, error) { return nil, nil },
	}))
	help := sh.Agent("lock", "--help").Stdout
	e2e.Contains(t, help, "Lock a thread\n\nUsage: tool lock [flags]\n", "\nNote: Only owners may lock [1].\n[1] https://a.test/lock\n", "--why TEXT  The reason.\n  (--schema has")
	e2e.Contains(t, sh.Agent("__complete", "fish", "lock", "--wh").Stdout, "The reason.\n")
	for _, line := range []string{"lock --schema", "lock --help --json", "lock --llms-full"} {
		e2e.Contains(t, sh.Agent(words(line)...).Stdout, "The **reason**. Spam is the usual one.")
	}
}

func TestHelpKeepsAnAuthorsTextsAndPutsALongOneAfterTheUsage(t *testing.T) {
	type args struct {
		Glob string `help:"A *glob*. It is matched twice."`
	}
	short, long := echo[args]("short"), echo[args]("long")
	short.Description, long.Description = "It is **short**.", strings.Repeat("It is long. ", 40)
	sh := incurtest.New(t, appOf(short, long))
	e2e.Contains(t, sh.Agent("short", "--help").Stdout, "It is **short**.\n\nUsage:", "A *glob*. It is matched twice.")
	e2e.Contains(t, sh.Agent("long", "--help").Stdout, "It is long.\n\nFlags:")
}

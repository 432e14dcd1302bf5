package completion_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/incurgo/incur-go/incur"
)

// toolName is the name under which the test binary is a tool for shells to complete.
const toolName = "my-tool.v2"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != toolName {
		os.Exit(m.Run())
	}
	if args := os.Args[1:]; len(args) == 0 || args[0] != "__complete" && args[0] != "completions" {
		received, _ := json.Marshal(args)
		fmt.Printf("RECEIVED %s\n", received)
		return
	}
	newTool().Main()
}

// awkward values differ in their first two characters, except where they share four.
var awkward = []string{
	"a1 two words", "a2 it's", `a3 "quoted"`, "a4$HOME", "a5:b:c", "a6 héllo 日本", `a7\back\`, "a8*?[x]{y,z}",
	"a9$(touch evaluated)", "b1`touch evaluated`", "b2;touch evaluated", "b3!bang&|<>#", "b4=x@y", "b5(touch evaluated)",
	"b6 ‘smart’", "~root", "'lead", "éa", "both one", "both$two",
}

type sendArgs struct {
	Value  string   `arg:"" optional:"" help:"What to send."`
	To     string   `help:"Who gets it: $(touch evaluated)."`
	Region string   `short:"r" enum:"eu west,us:east" default:"eu west" help:"Where it goes."`
	Tags   []string `enum:"red,green,light blue"`
	File   string   `type:"path"`
	Echo   string
}

func newTool() *incur.App {
	type context = incur.Context[sendArgs]
	run := func(*context) (incur.None, error) { return incur.None{}, nil }
	values := func(*context, string) []string {
		fmt.Println("stray output")
		return awkward
	}
	app := incur.New(toolName, incur.Options{})
	app.Add(
		incur.Command[sendArgs, incur.None]{
			Name: "send", Summary: "Send a value", Run: run,
			Complete: map[string]func(*context, string) []string{
				"value": values, "to": values,
				"echo": func(c *context, _ string) []string { return []string{"to " + c.Args.To} },
			},
		},
		incur.Command[sendArgs, incur.None]{Name: "seal", Summary: "Close it: for good", Run: run},
	)
	return app
}

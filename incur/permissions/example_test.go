package permissions_test

import (
	"context"
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/permissions"
)

func ExampleInstall() {
	run := func(*incur.Context[incur.None]) (bool, error) { return true, nil }
	app := incur.New("notes", incur.Options{})
	app.Add(
		incur.Command[incur.None, bool]{Name: "list", Effect: incur.ReadOnly, Run: run},
		incur.Command[incur.None, bool]{Name: "clear", Effect: incur.Destructive, Run: run},
	)
	mcp.Install(app, mcp.Options{})
	permissions.Install(app)

	app.Run(context.Background(), incur.Process{Args: []string{"permissions", "codex", "--format", "text"}, Stdout: os.Stdout})
	// Output:
	// # ~/.codex/rules/notes.rules: save this as that file.
	// prefix_rule(pattern = ["notes",["list","completions","permissions"]], decision = "allow")
	// prefix_rule(pattern = ["notes",["clear","mcp"]], decision = "prompt")
	//
	// # ~/.codex/config.toml: add this at the end, after 'notes mcp add codex'.
	// [mcp_servers."notes".tools."list"]
	// approval_mode = "approve"
	//
	// [mcp_servers."notes".tools."clear"]
	// approval_mode = "prompt"
}

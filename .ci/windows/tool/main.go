// Command tool has each part of the framework that behaves differently on Windows.
package main

import (
	"io"
	"os"
	"os/exec"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/manifest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/skills"
	"github.com/incurgo/incur-go/incur/update"
)

var version string

type settings struct {
	Region string
	Token  incur.Secret `env:"TOOL_TOKEN"`
}

var globals incur.Globals[settings]

type pathArgs struct {
	Path string `arg:"" type:"path"`
}

type fileArgs struct {
	File incur.File `arg:""`
}

func main() {
	app := incur.New("tool", incur.Options{Version: version})
	app.Add(globals,
		incur.Command[incur.None, string]{Name: "region", Effect: incur.ReadOnly, Run: region},
		incur.Command[pathArgs, string]{Name: "resolve", Effect: incur.ReadOnly, Run: resolve},
		incur.Command[fileArgs, string]{Name: "read", Effect: incur.ReadOnly, Run: read},
		incur.Command[incur.None, string]{Name: "noisy", Effect: incur.ReadOnly, Run: noisy},
		incur.Command[incur.None, string]{Name: "choose", Effect: incur.ReadOnly, Run: choose},
	)
	account.Install(app, account.Options{})
	httpclient.Install(app, httpclient.Options{})
	manifest.Install(app)
	mcp.Install(app, mcp.Options{})
	skills.Install(app, skills.Options{})
	// The variables stand in for what a release would have built in.
	update.Install(app, update.Options{URL: os.Getenv("BUILT_URL"), PublicKeys: []string{os.Getenv("BUILT_KEY")}})
	app.Main()
}

func region(c *incur.Context[incur.None]) (string, error) { return globals.Get(c.Call).Region, nil }

func resolve(c *incur.Context[pathArgs]) (string, error) { return c.Args.Path, nil }

func read(c *incur.Context[fileArgs]) (string, error) {
	file, err := c.Args.File.Open(c.Call)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return string(content), err
}

// noisy prints past the framework, and has a child do so too.
func noisy(c *incur.Context[incur.None]) (string, error) {
	_, _ = os.Stdout.WriteString("a stray line\n")
	return "quiet", c.Exec(exec.Command("cmd", "/c", "echo", "a child's line"))
}

func choose(c *incur.Context[incur.None]) (string, error) {
	return c.Select("Which region?", "north", "south")
}

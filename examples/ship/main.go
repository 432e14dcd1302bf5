// Ship publishes a directory as checksummed releases under a local state directory.
package main

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/jq"
	"github.com/incurgo/incur-go/incur/manifest"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/skills"
	"github.com/incurgo/incur-go/middleware"
)

func main() { newApp().Main() }

type globalFlags struct {
	StateDir string `type:"path" default:".ship" env:"SHIP_STATE_DIR" local:"" help:"Where releases and targets are kept."`
	Log      bool   `env:"SHIP_LOG" help:"Log each call on stderr."`
}

var globals incur.Globals[globalFlags]

func newApp() *incur.App {
	app := incur.New("ship", incur.Options{
		Summary: "Publish a directory as checksummed releases",
		Config:  &incur.Config{Paths: []string{"ship.json", "ship.yaml", incur.InConfigDir + "/ship/config.yaml"}},
	})
	app.Use(logOnRequest)
	app.Add(globals, buildCommand(), deployCommand(), statusCommand(), rollbackCommand(), logsCommand())
	app.Add(incur.Example{Summary: "Make a release, and try it", Args: []string{"build", "dist"}}, incur.Example{Args: []string{"deploy", "staging"}})
	app.Group("releases", incur.GroupOptions{Summary: "List and remove releases"}).Add(listCommand(), pruneCommand())
	httpapi.Install(app, httpapi.Options{MCP: mcp.Install(app, mcp.Options{}).Handler})
	jq.Install(app, jq.Options{})
	manifest.Install(app)
	skills.Install(app, skills.Options{})
	return app
}

// logOnRequest shows middleware that reads a global flag.
func logOnRequest(c *incur.Call, next incur.Next) (any, error) {
	if !globals.Get(c).Log {
		return next(c)
	}
	return middleware.Slog(middleware.SlogOptions{Args: true})(c, next)
}

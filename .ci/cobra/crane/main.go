// Command crane is that tool, hosted.
package main

import (
	"os"

	"github.com/google/go-containerregistry/cmd/crane/cmd"
	"github.com/google/go-containerregistry/pkg/logs"
	"github.com/spf13/cobra"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/mcp"
)

func main() {
	logs.Warn.SetOutput(os.Stderr)
	logs.Progress.SetOutput(os.Stderr)
	app := incur.New("crane", incur.Options{})
	cobracli.Install(app, func() *cobra.Command { return cmd.Root }, cobracli.Options{
		Offer: map[string]incur.Effect{"ls": incur.ReadOnly, "manifest": incur.ReadOnly, "delete": incur.Destructive},
		JSON:  map[string][]string{"manifest": nil},
	})
	mcp.Install(app, mcp.Options{})
	app.Main()
}

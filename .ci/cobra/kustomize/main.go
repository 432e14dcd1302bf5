// Command kustomize is that tool, hosted.
package main

import (
	"sigs.k8s.io/kustomize/kustomize/v5/commands"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/cobracli"
	"github.com/incurgo/incur-go/incur/mcp"
)

func main() {
	app := incur.New("kustomize", incur.Options{})
	cobracli.Install(app, commands.NewDefaultCommand, cobracli.Options{
		Offer:    map[string]incur.Effect{"build": incur.ReadOnly},
		Withhold: []string{"output", "enable-exec", "enable-alpha-plugins", "enable-helm", "helm-command", "load-restrictor"},
	})
	mcp.Install(app, mcp.Options{})
	app.Main()
}

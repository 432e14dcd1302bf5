// Mounter has two reference MCP servers and ship as its commands. It finds them on PATH.
package main

import (
	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/mcp"
)

func main() {
	app := incur.New("mounter", incur.Options{})
	app.Add(mcp.Mount("fs", mcp.MountOptions{Command: []string{"mcp-server-filesystem", "."}}))
	app.Add(mcp.Mount("everything", mcp.MountOptions{Command: []string{"mcp-server-everything"}}))
	app.Add(mcp.Mount("ship", mcp.MountOptions{Command: []string{"ship", "--mcp"}}))
	mcp.Install(app, mcp.Options{})
	app.Main()
}

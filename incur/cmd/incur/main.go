// Incur is the tool for those who build tools on incur-go.
package main

import (
	"os"
	"slices"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/manifest"
)

func main() {
	app := newApp()
	if document, rest, isCall := apiCall(app, os.Args[1:]); isCall {
		app, os.Args = newAPIApp(document), append(os.Args[:1], rest...)
		if !slices.ContainsFunc(rest, func(word string) bool { return !isFlag(word) }) {
			failIfUnreadable(app, document)
		}
	}
	app.Main()
}

func newApp() *incur.App {
	app := incur.New("incur", incur.Options{Summary: "Build tools on incur-go"})
	app.Add(newCommand(), diffCommand(), apiCommand())
	app.Group("openapi", incur.GroupOptions{Summary: "Work with OpenAPI documents"}).Add(compileCommand())
	app.Group("release", incur.GroupOptions{Summary: "Sign and package a tool's releases"}).Add(releaseCommands()...)
	httpclient.Install(app, httpclient.Options{})
	manifest.Install(app)
	return app
}

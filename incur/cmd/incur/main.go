// Incur is the tool for those who build tools on incur-go.
package main

import "github.com/incurgo/incur-go/incur"

func main() { newApp().Main() }

func newApp() *incur.App {
	app := incur.New("incur", incur.Options{Summary: "Build tools on incur-go"})
	app.Group("openapi", incur.GroupOptions{Summary: "Work with OpenAPI documents"}).Add(compileCommand())
	return app
}

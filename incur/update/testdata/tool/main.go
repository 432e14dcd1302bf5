// Command tool updates itself. Its variables stand in for what a release would have built in.
package main

import (
	"os"
	"strings"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/skills"
	"github.com/incurgo/incur-go/incur/update"
)

func main() {
	app := incur.New("tool", incur.Options{Version: os.Getenv("BUILT_VERSION"), Summary: os.Getenv("BUILT_SUMMARY")})
	app.Add(incur.Command[incur.None, string]{
		Name: "greet", Effect: incur.ReadOnly,
		Run: func(*incur.Context[incur.None]) (string, error) { return "hello", nil },
	})
	httpclient.Install(app, httpclient.Options{})
	skills.Install(app, skills.Options{})
	update.Install(app, update.Options{
		Repository: os.Getenv("BUILT_REPOSITORY"), URL: os.Getenv("BUILT_URL"), PublicKeys: strings.Fields(os.Getenv("BUILT_KEYS")),
	})
	app.Main()
}

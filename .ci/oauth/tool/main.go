// Command tool is a client whose every address is both a service and its OpenID provider. It also mounts the MCP server at NOTES_URL.
package main

import (
	"os"

	"github.com/incurgo/incur-go/incur"
	"github.com/incurgo/incur-go/incur/account"
	"github.com/incurgo/incur-go/incur/account/oauth"
	"github.com/incurgo/incur-go/incur/httpapi"
	"github.com/incurgo/incur-go/incur/httpclient"
	"github.com/incurgo/incur-go/incur/mcp"
	"github.com/incurgo/incur-go/incur/openapi"
)

type server struct {
	URL string `local:""`
}

var globals incur.Globals[server]

const document = `
openapi: 3.0.0
info: {title: Service, version: "1"}
security: [{sso: []}]
components:
  securitySchemes:
    sso: {type: openIdConnect, openIdConnectUrl: /.well-known/openid-configuration}
paths:
  /api/me:
    get:
      operationId: me
      responses:
        "200": {description: The user., content: {application/json: {schema: {type: string}}}}
`

func main() {
	app := incur.New("tool", incur.Options{})
	httpclient.Install(app, httpclient.Options{})
	httpapi.Install(app, httpapi.Options{})
	account.Install(app, account.Options{Check: func(c *incur.Call) (string, error) { return incur.CallCommand[string](c, "api me", nil) }})
	oauth.Install(app, oauth.Options{ClientID: "cli", Configure: func(c *incur.Call, opts *oauth.Options) error {
		opts.Issuer = globals.Get(c).URL
		return nil
	}})
	app.Add(globals, openapi.Mount("api", openapi.Options{
		Document:    []byte(document),
		BaseURLFor:  func(c *incur.Call) string { return globals.Get(c).URL },
		Credentials: map[string]func(*incur.Call) (incur.Secret, error){"TOKEN": oauth.Token},
	}))
	if address := os.Getenv("NOTES_URL"); address != "" {
		oauth.Install(app, oauth.Options{Resource: address, ClientID: os.Getenv("NOTES_CLIENT"), Variable: "NOTES_TOKEN", Extra: true})
		app.Add(mcp.Mount("notes", mcp.MountOptions{URL: address, TokenVariable: "NOTES_TOKEN"}))
	}
	app.Main()
}
